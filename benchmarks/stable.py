"""Compares `stable` with `svd` on disjoint samples of four corpora.

    python -m benchmarks.stable CORPORA [--sizes 0.3 1 5] [--whole]

CORPORA is as for benchmarks.recurrence. Overlap is the share of a word's top 10 that two samples
have in common. Accuracy is the share that is in the top 10 of `svd` on all the remaining text.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import wordhood
from benchmarks.calibration_runs import CORPORA
from benchmarks.corpora import read_corpus
from benchmarks.halves import Run, sides
from benchmarks.quality import ENGLISH, GERMAN, scores
from wordhood.corpus.rewrite import select
from wordhood.vectors.space import unit_length

QUERIES, COMMONEST, LEAST_COUNT = 1000, 100, 20
RATIOS = ["overlap", "accuracy", "rare accuracy", "cosine overlap", "cosine accuracy", "count"]


def neighbours(model, words, weights=None):
    units, known = unit_length(model.matrix), [word for word in words if word in model.index]
    cosines = units[model.rows(known)] @ units.T * (1 if weights is None else weights)
    cosines[np.arange(len(known)), model.rows(known)] = -np.inf
    best = np.argpartition(-cosines, 10)[:, :10]
    return {word: {model.words[row] for row in own} for word, own in zip(known, best, strict=True)}


def shared(lists, others, words):
    return np.mean([len(lists[word] & others.get(word, set())) for word in words]) / 10


def score(model, name):
    sets = GERMAN if name == "german" else ENGLISH
    return np.mean(list(scores(model.words, model.matrix, sets).values()))


def measure(name, corpus, tokens):
    """A row of figures for each method."""
    found = sides(corpus, Run(name, tokens, split=7))
    samples = [select(corpus, np.flatnonzero(found == side)) for side in (0, 1)]
    # Where two samples leave less than one, the other sample counts as remaining text.
    is_small = corpus.tokens.size < 3 * tokens
    rest = select(corpus, np.flatnonzero(found >= (1 if is_small else 2)))
    reference = wordhood.train(rest, "svd", min_count=10, progress=False)
    for method in ("svd", "stable"):
        one, other = (wordhood.train(sample, method, progress=False) for sample in samples)
        words = one.words[COMMONEST : np.count_nonzero(one.counts >= LEAST_COUNT)]
        words = [words[i] for i in np.unique(np.linspace(0, len(words) - 1, QUERIES).astype(int))]
        truth, row = neighbours(reference, words), {"method": method}
        for prefix, is_plain in (("cosine ", True), ("", False)):
            first, second = (
                neighbours(model, words, None if is_plain else model.weights)
                for model in (one, other)
            )
            row[f"{prefix}overlap"] = shared(first, second, words)
            row[f"{prefix}accuracy"] = shared(first, truth, truth)
        row["rare accuracy"] = shared(first, truth, list(truth)[-len(truth) // 3 :])
        row["count"] = np.median(one.counts[one.rows(w for own in first.values() for w in own)])
        yield row | {"score": np.mean([score(model, name) for model in (one, other)])}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sizes", type=float, nargs="*", default=[0.3, 1, 5], help="in millions")
    parser.add_argument("--whole", action="store_true", help="also score the whole corpora")
    given, rows = parser.parse_args(), []
    for name in CORPORA:
        corpus = read_corpus(name, given.corpora)
        for size in (size for size in given.sizes if 2e6 * size <= corpus.tokens.size):
            found = measure(name, corpus, int(size * 1e6))
            rows += [{"corpus": name, "size": size} | row for row in found]
        for method in ("svd", "stable") if given.whole else ():
            whole = score(wordhood.train(corpus, method, progress=False), name)
            rows.append({"corpus": name, "size": np.inf, "method": method, "score": whole})
    table = pd.DataFrame(rows).set_index(["method", "size", "corpus"]).sort_index()
    print(table.round(3).to_string())
    ratios = (table.loc["stable"] / table.loc["svd"])[RATIOS].dropna()
    print(ratios.round(2).to_string(), "\nGeometric means:", sep="\n")
    print(np.exp(np.log(ratios).mean()).round(2).to_string(), "\nGain in score:", sep="\n")
    print((table.loc["stable"] - table.loc["svd"])["score"].groupby("size").mean().round(3))


if __name__ == "__main__":
    main()
