"""How far words move between spaces whose rows are the same words."""

import numpy as np

from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.vectors.search.nearest import nearest, unit_rows
from wordhood.vectors.space import Matrix, Space, is_sparse, rotation

_QUERIES = 4096


def procrustes(source: Array, target: Array) -> Array:
    """The rotation that brings the rows of `source` closest to those of `target`, at length 1."""
    rows = np.arange(len(source))
    return rotation(unit_rows(Space.of(source), rows), unit_rows(Space.of(target), rows))


def cosine_distances(one: Matrix, other: Matrix, rows: Array) -> Array:
    """One minus the cosine of each of these rows; NaN where either matrix has no vector."""
    spaces = Space.of(one), Space.of(other)
    first, second = (unit_rows(space, rows) for space in spaces)
    cosines = first.multiply(second).sum(axis=1) if is_sparse(first) else np.vecdot(first, second)
    known = (spaces[0].norms[rows] > 0) & (spaces[1].norms[rows] > 0)
    return np.where(known, np.clip(1 - cosines, 0, 2), np.nan)


def neighbor_count(wanted: int, candidates: int) -> int:
    """Limit neighbours to a tenth of the words, since lists of most words always agree."""
    return min(wanted, max(candidates // 10, 1))


def overlap_distances(
    one: Matrix, other: Matrix, rows: Array, among: Array, k: int, workers: Workers
) -> Array:
    """The share of a word's `k` neighbours that the two do not share (Gonen et al., 2020)."""
    spaces, order = (Space.of(one), Space.of(other)), np.arange(one.shape[0])
    distances = np.empty(rows.size, np.float32)
    for first in range(0, rows.size, _QUERIES):
        part = slice(first, first + _QUERIES)
        lists = [nearest(s, rows[part], k, order, workers, among=among).rows for s in spaces]
        both = np.sort(np.hstack(lists), axis=1)
        shared = ((both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)).sum(axis=1)
        distances[part] = np.where(both[:, 0] >= 0, 1 - shared / k, np.nan)
    return distances
