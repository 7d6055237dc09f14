"""Neighbour measures that hold hubs back: CSLS and mutual proximity."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import ndtr, ndtri

from wordhood.arrays import Array
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.vectors.search.nearest import nearest, unit_rows
from wordhood.vectors.space import Space, dense, is_sparse

_LOCAL = 10
_PROBES = 1024
_BATCH = 256
_BLOCK_ROWS = 4096


class HubCorrection(ABC):
    """Scores pairs from their cosine and from how close each word is to others."""

    def __init__(self, space: Space, workers: Workers) -> None:
        self.space, self._workers = space, workers
        self._filled = np.flatnonzero(space.norms)
        self._probes = self._filled[:: self._filled.size // _PROBES + 1]

    @abstractmethod
    def rescore(self, cosines: Array, rows: Array, columns: Array, bars: Array) -> Array:
        """The scores of a block of pairs, as `nearest` takes them."""

    @abstractmethod
    def query(self, cosines: Array, k: int, wanted: Array) -> Array:
        """Every word's score with one query, given their cosines; NaN for those left out.

        The scores are exact down to the `k`th and to the worst of the rows `wanted`.
        """

    @staticmethod
    def shown(scores: Array) -> Array:
        """Scores on the measure's published scale."""
        return scores


class Csls(HubCorrection):
    """Twice the cosine, less each word's mean cosine with its 10 nearest (Conneau et al., 2018)."""

    def __init__(self, space: Space, workers: Workers) -> None:
        super().__init__(space, workers)
        self._density = np.full(len(space.norms), np.nan, np.float32)

    def prepare(self) -> "Csls":
        """Find every word's density, as `rescore` needs."""
        self._density[self._filled] = self._densities(self._filled)
        return self

    def rescore(self, cosines: Array, rows: Array, columns: Array, bars: Array) -> Array:
        return 2 * cosines - self._density[rows, None] - self._density[columns]

    def query(self, cosines: Array, k: int, wanted: Array) -> Array:
        # A word is no closer to a few probes than to its true neighbours, which bounds its score.
        # Only the words whose bound is high enough need the full search.
        pending = ~np.isnan(cosines)
        if not pending.any():
            return cosines
        own = np.sort(cosines[pending])[-_LOCAL:].mean()
        scores, size = 2 * cosines - own, max(k, _BATCH)
        if self._probes.size > _LOCAL:
            scores[self._filled] -= self._densities(self._filled, self._probes)
        exact, batch = np.zeros_like(pending), wanted[pending[wanted]]
        while True:
            scores[batch] = 2 * cosines[batch] - own - self._densities(batch)
            exact[batch], pending[batch] = True, False
            known = np.sort(scores[exact])
            bar = np.fmin.reduce(scores[wanted], initial=known[-k] if known.size >= k else -np.inf)
            contenders = np.flatnonzero(pending & (scores >= bar))
            if not contenders.size:
                return scores
            batch, size = contenders[np.argsort(-scores[contenders])[:size]], 2 * size

    def _densities(self, rows: Array, among: Array | None = None) -> Array:
        order, size = np.arange(len(self.space.norms)), max(1, min(_LOCAL, self._filled.size - 1))
        return nearest(self.space, rows, size, order, self._workers, among=among).scores.mean(
            axis=1
        )


class MutualProximity(HubCorrection):
    """The chance that each word is nearer to the other than a random word is.

    Each word's cosines are taken to be normal (Schnitzer et al., 2012). Close pairs' chances round
    to 1, so scores are their normal quantiles.
    """

    def __init__(self, space: Space, workers: Workers) -> None:
        super().__init__(space, workers)
        others = self._probes if is_sparse(space.matrix) else self._filled
        with single_threaded_blas():
            sums, squares = self._sums(others)
        itself = np.isin(np.arange(len(space.norms)), others)
        number = np.maximum(others.size - itself, 1)
        self._mean = ((sums - itself) / number).astype(np.float32)
        variance = (squares - itself) / number - self._mean**2
        self._spread = np.sqrt(np.maximum(variance, 1e-12)).astype(np.float32)

    def rescore(self, cosines: Array, rows: Array, columns: Array, bars: Array) -> Array:
        one = (cosines - self._mean[rows, None]) / self._spread[rows, None]
        other = (cosines - self._mean[columns]) / self._spread[columns]
        scores = np.minimum(one, other)  # The score is never above this.
        promising = scores > bars[:, None]
        scores[promising] = _both(one[promising], other[promising])
        return scores

    def query(self, cosines: Array, k: int, wanted: Array) -> Array:
        known = cosines[~np.isnan(cosines)]
        if not known.size:
            return cosines
        one = (cosines - known.mean()) / max(known.std(), 1e-6)
        return _both(one, (cosines - self._mean) / self._spread).astype(np.float32)

    @staticmethod
    def shown(scores: Array) -> Array:
        return ndtr(scores.astype(np.float64))

    def _sums(self, others: Array) -> Array:
        """The sums of each word's cosines with `others`, and of their squares."""
        firsts = range(0, len(self.space.norms), _BLOCK_ROWS)

        def block(first: int) -> Array:
            return unit_rows(self.space, slice(first, first + _BLOCK_ROWS))

        if is_sparse(self.space.matrix):
            probes = unit_rows(self.space, others).T
            cosines = (dense(block(first) @ probes) for first in firsts)
            return np.hstack([(own.sum(axis=1), np.vecdot(own, own)) for own in cosines])
        total = sum(block(first).sum(axis=0, dtype=np.float64) for first in firsts)
        products = self._workers.map(lambda first: (own := block(first)).T @ own, firsts)
        gram = sum(product.astype(np.float64) for product in products)

        def sums(first: int) -> tuple[Array, Array]:
            own = block(first).astype(np.float64)
            return own @ total, np.vecdot(own @ gram, own)

        return np.hstack(self._workers.run(sums, firsts))


CORRECTIONS: dict[str, type[HubCorrection]] = {"csls": Csls, "mutual-proximity": MutualProximity}


def _both(one: Array, other: Array) -> Array:
    """The z-score of the product of two z-scores' probabilities, precise in the upper tail."""
    one, other = (ndtr(-own.astype(np.float64).clip(-8, 37)) for own in (one, other))
    return -ndtri(np.minimum(one + other - one * other, 1 - 1e-16))
