"""Compares `stable` with a prior against no prior, and against the prior alone.

    python -m benchmarks.prior CORPORA [--corpus un] [--tokens 100000] [--prior VECTORS]

CORPORA is as for benchmarks.recurrence. The prior is by default `stable` on Wikipedia. Accuracy is
as in benchmarks.stable, and is the mean of three samples. All models have the sample's words only.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import wordhood
from benchmarks.corpora import read_corpus
from benchmarks.halves import Run, sides
from benchmarks.stable import COMMONEST, LEAST_COUNT, neighbours, shared
from wordhood.corpus.rewrite import select

SAMPLES = 3


def measure(sample, prior, reference):
    plain = wordhood.train(sample, "stable", progress=False)
    blend = wordhood.train(sample, "stable", start_from=prior, progress=False)
    models = {
        "no prior": plain,
        "prior alone": wordhood.Vectors(blend.words, blend.prior),
        "with prior": blend,
    }
    # Words that the prior lacks are not asked about, as it would get them all wrong.
    rows = COMMONEST + np.flatnonzero(blend.prior[COMMONEST:].any(axis=1))
    truth = neighbours(reference, [plain.words[row] for row in rows])
    rare = {word for word in truth if plain.counts[plain.index[word]] < LEAST_COUNT}
    for name, model in models.items():
        row = {"model": name}
        for metric, weights in (("", plain.weights), (" by cosine", None)):
            lists = neighbours(model, truth, weights)
            row[f"rare{metric}"] = shared(lists, truth, rare)
            row[f"common{metric}"] = shared(lists, truth, truth.keys() - rare)
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", default="un")
    parser.add_argument("--tokens", type=int, default=100_000)
    parser.add_argument("--prior", type=Path)
    given = parser.parse_args()
    corpus = read_corpus(given.corpus, given.corpora)
    prior = given.prior or wordhood.train(
        read_corpus("wikipedia", given.corpora), "stable", progress=False
    )
    found = sides(corpus, Run(given.corpus, given.tokens, split=7))
    rest = select(corpus, np.flatnonzero(found >= SAMPLES))
    reference = wordhood.train(rest, "svd", min_count=10, progress=False)
    samples = (select(corpus, np.flatnonzero(found == side)) for side in range(SAMPLES))
    table = pd.DataFrame(row for sample in samples for row in measure(sample, prior, reference))
    print(table.groupby("model").mean().round(3).to_string())


if __name__ == "__main__":
    main()
