"""Simulates a corpus ten times as long as a real one, with words and pairs that grow alike.

    python -m benchmarks.growing CORPUS

grows the first tenth of CORPUS, and compares the outcome with the whole of it.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import wordhood
from wordhood.runtime.workers import Workers
from wordhood.training.cooccurrence.window_counts import count_windows
from wordhood.training.options import WindowOptions
from wordhood.training.sample import whole_sample

COPIES = 10
_RARE = 1.2
"""A word that occurs this often is respelled in half of the copies."""
_SWAPPED = 0.38


def write_copies(corpus, folder, copies, sentences=None):
    """The first is the text itself. In each other, some rare words have a spelling of its own, and
    some tokens give way to a word of about the same frequency, which makes new pairs.
    """
    ends = corpus.sentence_starts[1:][:sentences]
    tokens = corpus.tokens[: ends[-1]]
    counts = np.bincount(tokens)
    by_rank = np.argsort(-counts, kind="stable")
    ranks, words = np.argsort(by_rank), np.array(corpus.words[: counts.size], object)
    folder.mkdir()
    for copy in range(copies):
        generator, own, spellings = np.random.default_rng(copy), tokens.copy(), words.copy()
        if copy:
            respelled = generator.random(counts.size) < 1 / (1 + counts / _RARE)
            spellings[respelled] += "q" + chr(ord("a") + copy)
            swapped = np.flatnonzero(generator.random(own.size) < _SWAPPED)
            near = ranks[own[swapped]] * generator.lognormal(0, 0.1, swapped.size)
            own[swapped] = by_rank[np.rint(near).astype(int).clip(0, counts.size - 1)]
        text = spellings[own]
        text[ends - 1] += "."
        (folder / f"{copy}.txt").write_text(" ".join(text.tolist()), encoding="utf-8")


def sizes(corpus):
    options = WindowOptions()
    sample = whole_sample(corpus, options)
    with Workers() as workers:
        cells = count_windows(sample, options, workers).cells
    return corpus.tokens.size, len(corpus.words), sample.size, cells


def main():
    real = wordhood.Corpus.read(sys.argv[1], progress=False)
    with tempfile.TemporaryDirectory() as folder:
        tenth = np.searchsorted(real.sentence_starts, real.tokens.size // COPIES)
        write_copies(real, Path(folder, "texts"), COPIES, tenth)
        grown = wordhood.Corpus.read(Path(folder, "texts"), progress=False)
    print("| Text | Tokens | Distinct words | Seen five times | Cells |\n" + "| --- " * 5 + "|")
    for name, corpus in (("Real", real), ("Grown from its first tenth", grown)):
        print(f"| {name} | {' | '.join(f'{size:,}' for size in sizes(corpus))} |")


if __name__ == "__main__":
    main()
