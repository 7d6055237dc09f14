"""Checks `enough`: it sees a tenth of a corpus, and predicts what the two halves give.

    python -m benchmarks.enough CORPUS... --cache FOLDER [--draws 1 2]

Each CORPUS is a prepared one. The models of its halves are kept in FOLDER under its name.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import wordhood
from benchmarks.halves import Run, sides, trained
from benchmarks.stable import neighbours
from wordhood.corpus.rewrite import select

NAMED = 40
HEADINGS = (
    "Corpus | Tokens seen | Largest measured | Predicted | Interval | Halves | Error | "
    "Words: mean error | Words: in interval | Cost"
)


def models_of_halves(corpus, name, cache, options):
    folders = [cache / f"{name}-{side}" for side in (0, 1)]
    if not all(folder.exists() for folder in folders):
        run = Run(name, corpus.tokens.size // 2, "stable")
        for model, folder in zip(trained(corpus, run, **options), folders, strict=True):
            model.save(folder, overwrite=True)
    return [wordhood.load(folder) for folder in folders]


def overlaps(models, words):
    one, other = (neighbours(model, words, model.weights) for model in models)
    return np.array([len(one.get(word, set()) & other.get(word, set())) / 10 for word in words])


def predicted(rows, tokens):
    """Overlap, low and high at a size between those of the rows."""
    sizes = np.log([row.tokens for row in rows])
    ends = "overlap", "low", "high"
    return [np.interp(np.log(tokens), sizes, [row[end] for row in rows]) for end in ends]


def check(corpus, models, run, options):
    """The cells of one row."""
    seen, half = select(corpus, np.flatnonzero(sides(corpus, run) == 0)), corpus.tokens.size / 2
    frequent = [word for word, count in zip(seen.words, seen.counts, strict=True) if count >= 20]
    named = np.random.default_rng(run.split).choice(frequent, NAMED, replace=False).tolist()
    times = [time.process_time()]
    wordhood.train(seen, "stable", progress=False, **options)
    times.append(time.process_time())
    result = wordhood.enough(seen, named, progress=False, **options)
    once, cost = np.diff([*times, time.process_time()])
    truth = overlaps(models, result.part("followed")["word"]).mean()
    value, low, high = predicted(result, half)
    curves = ([row for row in result.part("words") if row.word == word] for word in named)
    values, lows, highs = np.array([predicted(rows, half) for rows in curves]).T
    own = overlaps(models, named)
    return [
        f"{seen.tokens.size:,}",
        f"{[row.overlap for row in result if row.measured][-1]:.3f}",
        f"{value:.3f} | {low:.2f} to {high:.2f} | {truth:.3f} | {value - truth:+.3f}",
        f"{np.abs(values - own).mean():.2f} | {np.sum((lows <= own) & (own <= highs))} of {NAMED}",
        f"{cost / once:.1f}×",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--draws", type=int, nargs="+", default=[1], help="seeds of the tenths")
    parser.add_argument("--fraction", type=int, default=10, help="10 for a tenth")
    parser.add_argument("--dim", type=int, default=300)
    given = parser.parse_args()
    options = {"dim": given.dim, "threads": 1}
    given.cache.mkdir(exist_ok=True)
    print(f"| {HEADINGS} |\n{'| --- ' * (HEADINGS.count('|') + 1)}|")
    for path in given.corpora:
        corpus = wordhood.Corpus.load(path)
        models = models_of_halves(corpus, path.name, given.cache, options)
        for draw in given.draws:
            run = Run(path.name, corpus.tokens.size // given.fraction, split=draw)
            print(
                f"| {' | '.join([path.name, *check(corpus, models, run, options)])} |", flush=True
            )


if __name__ == "__main__":
    main()
