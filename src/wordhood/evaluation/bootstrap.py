"""The metrics, as weighted scores of a test's items, and the bootstrap that draws the weights."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordhood.arrays import Array
from wordhood.stats import Scale, bootstrap_interval

NO_UNIT = -1
_NUMBERS_AT_ONCE = 1 << 20


class Metric(ABC):
    """What one run of one model did on each item, and how that adds up to a score."""

    @abstractmethod
    def weighted(self, items: Array, units: Array, weights: Array) -> Array:
        """The score of `items` for each column of `weights`, which has a row for each unit.

        An item weighs the product of its two `units`.
        """

    @abstractmethod
    def outcomes(self) -> Array:
        """A value for each item, which is equal for two runs if they did the same on it."""

    def bearing(self, mask: Array) -> Array:
        """The items of `mask` that the score depends on."""
        return mask

    def over_all(self, mask: Array) -> float | None:
        """The score if every item outside `mask` counts as wrong, where that has a meaning."""
        return None


@dataclass(frozen=True, eq=False)
class Ratio(Metric):
    """One sum over another, such as accuracy or F1. Without `below`, the mean of `above`."""

    above: Array
    below: Array | None = None

    def weighted(self, items: Array, units: Array, weights: Array) -> Array:
        def total(values: Array) -> Array:
            pairs = csr_array((values.astype(weights.dtype), tuple(units.T)), (len(weights),) * 2)
            return np.einsum("ij,ij->j", pairs @ weights, weights)

        below = np.ones(items.size) if self.below is None else self.below[items]
        return total(self.above[items]) / total(below)

    def outcomes(self) -> Array:
        return self.above if self.below is None else self.above + 1j * self.below

    def bearing(self, mask: Array) -> Array:
        return mask if self.below is None else mask & (self.below > 0)

    def over_all(self, mask: Array) -> float | None:
        return self.above[mask].sum() / mask.size if self.below is None else None


@dataclass(frozen=True, eq=False)
class Correlation(Metric):
    predicted: Array
    rated: Array
    by_rank: bool

    def weighted(self, items: Array, units: Array, weights: Array) -> Array:
        weights = weights[units[:, 0]]
        centre = _centred_ranks if self.by_rank else _centred
        x, y = centre(self.predicted[items], weights), centre(self.rated[items], weights)
        xy, xx, yy = (np.einsum("ij,ij,ij->j", weights, *pair) for pair in ((x, y), (x, x), (y, y)))
        return (xy / np.sqrt(xx) / np.sqrt(yy)).clip(-1, 1)

    def outcomes(self) -> Array:
        return self.predicted.round(5)


def _centred(values: Array, weights: Array) -> Array:
    column = values[:, None].astype(np.float64)
    centred = column - (column * weights).sum(axis=0) / weights.sum(axis=0)
    return np.where(np.abs(centred) < 1e-12, 0, centred)


def _centred_ranks(values: Array, weights: Array) -> Array:
    """As if each item stood in the list as often as its weight says. Ties share their ranks."""
    distinct, level = np.unique(values, return_inverse=True)
    levels = csr_array((np.ones(values.size, weights.dtype), (level, np.arange(values.size))))
    masses = levels @ weights
    ends = masses.cumsum(axis=0)
    return (ends - (masses + ends[distinct.size - 1]) / 2)[level]


class Bootstrap:
    """Poisson resamples of a test's units. All models get the same ones, which pairs them."""

    def __init__(self, units: Array, resamples: int, seed: int) -> None:
        self._units, self.resamples = units, resamples
        generator = np.random.default_rng(seed)
        self._weights = np.ones((units.max() + 2, resamples), np.uint8)  # The last is `NO_UNIT`.
        drawn, step = self._weights[:-1], _NUMBERS_AT_ONCE // resamples
        for first in range(0, len(drawn), step):
            drawn[first : first + step] = generator.poisson(size=drawn[first : first + step].shape)

    def scores(self, metric: Metric, mask: Array) -> Array:
        """The score of the items in `mask`, then that of each resample. NaN is no score."""
        items = np.flatnonzero(mask)
        if not items.size:
            return np.full(1 + self.resamples, np.nan)
        used, units = np.unique(self._units[items], return_inverse=True)
        units, step = units.reshape(-1, 2), max(1, _NUMBERS_AT_ONCE // used.size)
        if isinstance(metric, Correlation):
            step = max(1, _NUMBERS_AT_ONCE // items.size)
        with np.errstate(invalid="ignore", divide="ignore"):
            parts = [metric.weighted(items, units, np.ones((used.size, 1)))]
            for first in range(0, self.resamples, step):
                weights = self._weights[used, first : first + step].astype(np.float32)
                parts.append(metric.weighted(items, units, weights))
        return np.concatenate(parts)

    def estimate(self, metric: Metric, mask: Array, scores: Array | None = None) -> dict[str, Any]:
        """Columns `score`, `low` and `high`. `scores` are those of `mask`, if they are known."""
        scores = self.scores(metric, mask) if scores is None else scores
        scale = self.scale(metric.bearing(mask), is_correlation=isinstance(metric, Correlation))
        return bootstrap_interval(scores[None], scale).row("score")

    def scale(self, mask: Array, *, is_correlation: bool) -> Scale:
        units = self.independent(mask)
        return Scale(-1, units) if is_correlation else Scale(0, units, int(mask.sum()))

    def independent(self, mask: Array) -> int:
        """How many separate pieces of evidence the items in `mask` are."""
        units = np.unique(self._units[mask])
        return int(min(np.count_nonzero(units != NO_UNIT), np.count_nonzero(mask)))
