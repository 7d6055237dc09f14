"""Vectors of character n-grams, from which fastText models make a vector for any word."""

from typing import NamedTuple

import numpy as np

from wordhood.arrays import Array


class Subwords(NamedTuple):
    matrix: Array
    used: Array | None
    """The bucket of each row, in order. None if every bucket has a row."""
    buckets: int
    shortest: int
    longest: int

    def vector(self, word: str) -> Array:
        """The mean over the word's n-grams. Those that training never met count as zero."""
        from wordhood.vectors.parts.ngrams import ngram_buckets

        _, buckets = ngram_buckets([word.encode(errors="replace")], *self[2:])
        rows = buckets
        if self.used is not None:
            rows = np.searchsorted(self.used, buckets[np.isin(buckets, self.used)])
        return self.matrix[rows].sum(axis=0) / np.float32(max(buckets.size, 1))
