"""Do two independent consensus models of `sgns` agree better than two single runs, at no loss?

    python -m benchmarks.consensus CORPORA [--tokens 3000000] [--runs 8]

CORPORA is as for benchmarks.recurrence. The text is a random choice of Wikipedia articles.
"""

import argparse
from pathlib import Path

import numpy as np

import wordhood
from benchmarks.corpora import read_corpus
from benchmarks.halves import Run, halves
from benchmarks.quality import ENGLISH, scores


def compare(label, pair):
    overlaps = [
        wordhood.reliability(pair, top=top, progress=False)[-1].value
        for top in (1000, len(pair[0]))
    ]
    marks = np.mean([list(scores(own.words, own.matrix).values()) for own in pair], axis=0)
    cells = [f"{1 - overlap:.1%}" for overlap in overlaps] + [
        f"{m:.3f}" for m in (*marks, marks.mean())
    ]
    print("|", " | ".join([label, *cells]), "|", flush=True)


def report(models):
    print("| Models | Disagree, 1,000 commonest | all words |", " | ".join(ENGLISH), "| Mean |")
    compare("Single runs", [model.replace(replicates=None) for model in models])
    compare("Consensus", [wordhood.consensus(model) for model in models])


def train(corpus, runs, seed):
    return wordhood.train(corpus, "sgns", replicates=runs - 1, vary="seed", seed=seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, default=3_000_000)
    parser.add_argument("--runs", type=int, default=8, help="in each consensus")
    given = parser.parse_args()
    corpus, _ = halves(read_corpus("wikipedia", given.corpora), Run("wikipedia", given.tokens))
    report([train(corpus, given.runs, seed) for seed in (1, 2)])


if __name__ == "__main__":
    main()
