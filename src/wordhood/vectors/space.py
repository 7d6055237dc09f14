"""Cosines among the rows of one matrix, dense or sparse, and the exact top k of any scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.runtime.blas import single_threaded_blas

Matrix = Any
"""A NumPy array, or a SciPy `csr_array`."""

_BLOCK_NUMBERS = 1 << 18


def is_sparse(matrix: Matrix) -> bool:
    # Asked without importing SciPy, which a query on dense vectors should not wait for.
    return hasattr(matrix, "toarray")


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if is_sparse(matrix) else matrix


def row_lengths(matrix: Matrix) -> Array:
    if is_sparse(matrix):
        return np.sqrt(matrix.power(2) @ np.ones(matrix.shape[1])).astype(np.float32)
    return np.sqrt(np.vecdot(matrix, matrix))


def scaled(matrix: Matrix, factors: Array, axis: int) -> Matrix:
    """Multiply each row (axis 0) or each column (axis 1) by its factor."""
    factors = factors.astype(np.float32)
    if not is_sparse(matrix):
        return matrix * (factors if axis else factors[:, None])
    each = factors[matrix.indices] if axis else factors.repeat(np.diff(matrix.indptr))
    return type(matrix)((matrix.data * each, matrix.indices, matrix.indptr), matrix.shape)


def inverse(values: Array) -> Array:
    """One over each value, and zero for zero."""
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)


def unit_length(matrix: Matrix) -> Matrix:
    """Each row at length 1. A zero row stays zero."""
    return scaled(matrix, inverse(row_lengths(matrix)), axis=0)


@dataclass(frozen=True, eq=False)
class Space:
    """A matrix with its rows' lengths. A replicate's rows are stored scaled, hence two kinds."""

    matrix: Matrix
    norms: Array
    """The length of each row as stored. Zero for a word with no vector."""
    lengths: Array
    """The length of each word's vector."""

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        lengths = row_lengths(matrix)
        return cls(matrix, lengths, lengths)

    def has(self, rows: Sequence[int]) -> bool:
        return bool(self.norms[list(rows)].all())

    def vectors(self, rows: Sequence[int]) -> Array:
        at = np.array(rows, np.int64)
        return dense(self.matrix[at]) * (self.lengths[at] / self.norms[at])[:, None]

    def cosines(self, units: Array) -> Array:
        """(queries, words): cosines with some unit vectors. Words with no vector get NaN."""
        height, width = self.matrix.shape
        if is_sparse(self.matrix):
            dots = np.array([self.matrix @ unit for unit in units], np.float32)
        else:
            dots, step = np.empty((len(units), height), np.float32), max(1, _BLOCK_NUMBERS // width)
            for first in range(0, height, step):
                # Replicates are integers; a block this small is converted within the cache.
                block = self.matrix[first : first + step].astype(np.float32, copy=False)
                # Unlike a matrix product, this gives equal rows equal results on any thread count.
                dots[:, first : first + step] = np.vecdot(block, units[:, None])
        dots /= np.where(self.norms > 0, self.norms, np.nan)
        return np.clip(dots, -1, 1, out=dots)


def unit(vectors: Array) -> Array:
    """Each vector at length 1, or NaN if it has no direction."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, np.nan)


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


def rotation(source: Array, target: Array) -> Array:
    """The orthogonal matrix R that brings `source @ R` closest to `target`, row for row."""
    with single_threaded_blas():
        left, _, right = np.linalg.svd((source.T @ target).astype(np.float64))
        return (left @ right).astype(np.float32)
