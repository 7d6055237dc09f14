"""Bisecting spherical k-means with global refinement, after CLUTO's repeated bisection.

It maximises cohesion, the summed lengths of the clusters' vector sums, and never sees the classes.
"""

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array
from wordhood.runtime.workers import Workers

_RESTARTS = 10
_MOST_PASSES = 50


def bisecting_clusters(cosines: Array, count: int, workers: Workers) -> Array:
    """A cluster number for each word, given the cosines among them."""
    generator = np.random.default_rng(0)

    def best_split(words: Array) -> tuple[float, Array, Array]:
        workers.check()
        if words.size < 2:
            return -np.inf, words, words[:0]
        own = cosines if words.size == len(cosines) else cosines[np.ix_(words, words)]
        starts = [generator.permutation(words.size) % 2 for _ in range(_RESTARTS)]
        cohesions = workers.run(lambda sides: _refined(own, sides, 2), starts)
        sides = starts[int(np.argmax(cohesions))]
        gain = max(cohesions) - np.sqrt(max(own.sum(dtype=np.float64), 0))
        return gain, words[sides == 0], words[sides == 1]

    splits = [best_split(np.arange(len(cosines)))]
    while len(splits) < count:
        _, *halves = splits.pop(int(np.argmax([split[0] for split in splits])))
        splits += map(best_split, halves)
    clusters = np.empty(len(cosines), np.int64)
    for number, (_, *halves) in enumerate(splits):
        clusters[np.concatenate(halves)] = number
    _refined(cosines, clusters, count)
    return clusters


def _refined(cosines: Array, clusters: Array, count: int) -> float:
    """Move single words while that adds cohesion, and return it."""
    belongs = (clusters == np.arange(count)[:, None]).astype(np.float32)
    dots = belongs @ cosines
    squares, sizes = np.vecdot(dots, belongs, dtype=np.float64), np.bincount(clusters)
    for _ in range(_MOST_PASSES):
        if not _move_words(cosines, clusters, dots, squares, sizes):
            break
    return float(np.sqrt(squares.clip(0)).sum())


@kernel
def _move_words(cosines: Array, clusters: Array, dots: Array, squares: Array, sizes: Array) -> int:
    """Move single words to the clusters where they add most cohesion.

    `dots` are of each cluster's sum with each word, and `squares` of each sum with itself.
    """
    moved = 0
    for word in range(len(clusters)):
        old = new = clusters[word]
        without = max(squares[old] - 2 * dots[old, word] + 1, 0.0)
        best = np.sqrt(max(squares[old], 0.0)) - np.sqrt(without) + 1e-6
        for other in range(len(sizes) if sizes[old] > 1 else 0):
            length = np.sqrt(max(squares[other], 0.0))
            gain = np.sqrt(max(squares[other] + 2 * dots[other, word] + 1, 0.0)) - length
            if other != old and gain > best:
                best, new = gain, other
        if new != old:
            squares[old], squares[new] = without, squares[new] + 2 * dots[new, word] + 1
            for i in range(len(clusters)):
                dots[old, i] -= cosines[word, i]
            for i in range(len(clusters)):
                dots[new, i] += cosines[word, i]
            sizes[old], sizes[new], clusters[word] = sizes[old] - 1, sizes[new] + 1, new
            moved += 1
    return moved
