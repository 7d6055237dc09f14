"""Cosines among the rows of one matrix, and the exact top k of any scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordhood.core.arrays import Array

_BLOCK_NUMBERS = 1 << 16


@dataclass(frozen=True, eq=False)
class Space:
    matrix: Array
    lengths: Array
    """Zero for a word with no vector."""

    @classmethod
    def of(cls, matrix: Array) -> Self:
        return cls(matrix, np.sqrt(np.vecdot(matrix, matrix)))

    def has(self, rows: Sequence[int]) -> bool:
        return bool(self.lengths[list(rows)].all())

    def units(self, rows: Sequence[int]) -> Array:
        return self.matrix[list(rows)] / self.lengths[list(rows), None]

    def cosines(self, units: Array) -> Array:
        """(queries, words): cosines with some unit vectors. Words with no vector get NaN."""
        dots = np.empty((len(units), len(self.matrix)), np.float32)
        step = max(1, _BLOCK_NUMBERS // self.matrix.shape[1])
        for first in range(0, len(self.matrix), step):
            # Replicates are integers; a block this small is converted within the cache.
            block = self.matrix[first : first + step].astype(np.float32, copy=False)
            # Unlike a matrix product, this gives equal rows equal results on any number of threads.
            dots[:, first : first + step] = np.vecdot(block, units[:, None])
        dots /= np.where(self.lengths > 0, self.lengths, np.nan)
        return np.clip(dots, -1, 1, out=dots)


def top(scores: Array, k: int, precedence: Array) -> Array:
    """The positions of the `k` highest scores, best first. NaN is no score.

    Of equal scores, the one with the lower `precedence` comes first.
    """
    k = min(k, int(np.count_nonzero(~np.isnan(scores))))
    if not k:
        return np.empty(0, np.int64)
    contenders = np.flatnonzero(scores >= -np.partition(-scores, k - 1)[k - 1])
    return contenders[np.lexsort((precedence[contenders], -scores[contenders]))[:k]]


def ranks(scores: Array, positions: Array, precedence: Array) -> Array:
    """Where `top` would put these positions, counting from 1; NaN for those with no score."""
    found = np.full(len(positions), np.nan)
    scored = ~np.isnan(scores[positions])
    if scored.any():
        worst = scores[positions[scored]].min()
        order = top(scores, int(np.count_nonzero(scores >= worst)), precedence)
        places = np.empty(len(scores))
        places[order] = np.arange(1, len(order) + 1)
        found[scored] = places[positions[scored]]
    return found
