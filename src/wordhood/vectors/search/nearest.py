"""The exact top k of many words at once, by blocked matrix products."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import Matrix, Space, dense, inverse, is_sparse, scaled

if TYPE_CHECKING:
    from wordhood.runtime.gpu import Gpu

_QUERIES = 1024
_CANDIDATES = 1024
_SPARSE_QUERIES = 64
_SCANNED_AT_ONCE = 64

Rescore = Callable[[Array, Array, Array, Array], Array]
"""Turns a block of cosines into other scores, given its rows, its columns, and a bar for each row.

A score under its bar does not matter, and may be any other number under the bar.
"""


class Nearest(NamedTuple):
    """(queries, k), best first. Places that cannot be filled hold row -1 and NaN."""

    rows: Array
    scores: Array


def unit_rows(space: Space, rows: Array | slice = slice(None)) -> Matrix:
    """Those rows at length 1, as float32. A word with no vector stays zero."""
    return scaled(space.matrix[rows], inverse(space.norms[rows]), axis=0)


def nearest(
    space: Space,
    queries: Array,
    k: int,
    precedence: Array,
    workers: Workers,
    *,
    among: Array | None = None,
    rescore: Rescore | None = None,
    weights: Array | None = None,
) -> Nearest:
    """The `k` rows of highest cosine with each of the rows `queries`, which never get themselves.

    `among` limits the candidates to those rows. Ties go to the lower `precedence`. With a model's
    `weights`, each cosine is multiplied by those of both words, as in `Vectors.neighbors`. The
    blocks are fixed, so the result does not depend on the threads.
    """
    if weights is not None:
        space = replace(space, norms=space.norms * inverse(weights))
    queries = np.asarray(queries, np.int64)
    candidates = np.arange(len(space.norms)) if among is None else np.asarray(among, np.int64)
    candidates = candidates[space.norms[candidates] > 0]
    # In this order, a later candidate must be strictly better to displace an earlier one.
    candidates = candidates[np.argsort(precedence[candidates], kind="stable")]
    found = Nearest(
        np.full((queries.size, k), -1, np.int64), np.full((queries.size, k), -np.inf, np.float32)
    )
    sparse = is_sparse(space.matrix)
    step, width = (_SPARSE_QUERIES, max(1, candidates.size)) if sparse else (_QUERIES, _CANDIDATES)
    whole = unit_rows(space, candidates) if sparse else None

    def search(first: int) -> None:
        part = slice(first, first + step)
        units = dense(unit_rows(space, queries[part]))
        for start in range(0, candidates.size, width):
            workers.check()
            block = candidates[start : start + width]
            if whole is None:
                cosines = units @ unit_rows(space, block).T
            else:
                cosines = np.ascontiguousarray((whole @ units.T).T)
            if rescore:
                cosines = rescore(cosines, queries[part], block, found.scores[part, 0])
            _keep_best(cosines, start, block, queries[part], found.rows[part], found.scores[part])
        _sort_heaps(candidates, found.rows[part], found.scores[part])

    if (gpu := workers.resources.gpu) and k and candidates.size and not (sparse or rescore):
        found = _on_gpu(space, queries, candidates, k, gpu, workers)
    else:
        with single_threaded_blas():
            workers.run(search, range(0, queries.size if k else 0, step))
    found.rows[space.norms[queries] == 0] = -1
    scores = found.scores if rescore else found.scores.clip(-1, 1)
    return Nearest(found.rows, np.where(found.rows < 0, np.nan, scores))


def _on_gpu(
    space: Space, queries: Array, candidates: Array, k: int, gpu: "Gpu", workers: Workers
) -> Nearest:
    from wordhood.vectors.search.gpu import search

    selves = np.full(len(space.norms), -1)
    selves[candidates] = np.arange(candidates.size)
    units = unit_rows(space, queries), unit_rows(space, candidates)
    places, scores = search(*units, selves[queries], k, gpu, workers)
    return Nearest(np.where(np.isneginf(scores), -1, candidates[places]), scores)


@kernel
def _sink(places: Array, scores: Array, size: int, place: int, score: float) -> None:
    """Replace a heap's root, which is its worst entry: the lowest score, then the latest place."""
    at, child = 0, 1
    while child < size:
        if child + 1 < size:
            left, right = scores[child], scores[child + 1]
            child += (right < left) | ((right == left) & (places[child + 1] > places[child]))
        if scores[child] > score or (scores[child] == score and places[child] < place):
            break
        places[at], scores[at] = places[child], scores[child]
        at, child = child, 2 * child + 1
    places[at], scores[at] = place, score


@kernel
def _keep_best(
    cosines: Array, start: int, block: Array, queries: Array, places: Array, scores: Array
) -> None:
    for i in range(len(queries)):
        for first in range(0, block.size, _SCANNED_AT_ONCE):
            chunk, bar, better = cosines[i, first : first + _SCANNED_AT_ONCE], scores[i, 0], False
            for j in range(chunk.size):  # Without a branch, so that it runs on vector units.
                better |= chunk[j] > bar
            for j in range(chunk.size if better else 0):
                if chunk[j] > scores[i, 0] and block[first + j] != queries[i]:
                    _sink(places[i], scores[i], places.shape[1], start + first + j, chunk[j])


@kernel
def _sort_heaps(candidates: Array, places: Array, scores: Array) -> None:
    """Sort each query's heap, best first, and turn places among the candidates into rows."""
    for i in range(len(places)):
        for last in range(places.shape[1] - 1, -1, -1):
            place, score = places[i, 0], scores[i, 0]
            _sink(places[i], scores[i], last, places[i, last], scores[i, last])
            places[i, last], scores[i, last] = candidates[place] if place >= 0 else -1, score
