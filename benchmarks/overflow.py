"""Counts more than 2**31 tokens, as many copies of a corpus, and checks every cell.

python -m benchmarks.overflow CORPUS
"""

import argparse

import numpy as np

import wordhood
from wordhood.runtime.using import using
from wordhood.runtime.workers import Workers
from wordhood.training.cooccurrence.window_counts import count_windows
from wordhood.training.options import WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.vocabulary import choose_words


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--tokens", type=int, default=2**31)
    given = parser.parse_args()
    corpus = wordhood.Corpus.read(given.corpus)
    options = WindowOptions(min_count=1, window=1, subsample=0)
    vocabulary, copies = choose_words(corpus, options), given.tokens // corpus.tokens.size + 1
    once, often = (
        Sample(corpus, vocabulary, np.tile([0, corpus.tokens.size], (n, 1))) for n in (1, copies)
    )
    with using(memory="4GB"), Workers() as workers:
        few, many = (count_windows(text, options, workers).to_scipy() for text in (once, often))
    assert np.array_equal(often.counts, copies * vocabulary.counts)
    assert np.array_equal(many.indices, few.indices)
    assert np.array_equal(many.data, (few.data.astype(np.int64) * copies).astype(np.float32))
    print(f"{often.counts.sum():,} tokens: all {many.nnz:,} cells right, up to {many.max():,.0f}.")


if __name__ == "__main__":
    main()
