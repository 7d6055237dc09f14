"""Deals each period's documents into folds. How the folds differ gives a history its intervals."""

from typing import NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.stats import Z, wilson_interval

FOLDS = 10
FEWEST_FOLDS = 3

# Student's 97.5% quantiles, by the number of folds. SciPy is too slow to import for a query.
_STUDENT = np.array(
    [np.nan, np.nan, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262]
)


class Estimate(NamedTuple):
    value: Array
    low: Array
    high: Array

    def columns(self, name: str) -> dict[str, Array]:
        return {
            f"{name}{end}": values.astype(np.float32).ravel()
            for end, values in zip(("", "_low", "_high"), self, strict=True)
        }


def deal(periods: Array, units: Array, seed: int) -> Array:
    """Each document's period times `FOLDS` plus its fold, or -1. A unit stays together."""
    generator, slots = np.random.default_rng(seed), np.full(periods.size, -1)
    for period in range(periods.max() + 1):
        inside = periods == period
        distinct, places = np.unique(units[inside], return_inverse=True)
        slots[inside] = period * FOLDS + generator.permutation(distinct.size)[places] % FOLDS
    return slots


def jackknife(value: Array, without: Array, used: Array) -> Estimate:
    """`without` has the value without each fold along its last axis; `used` folds hold data."""
    folds = used.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        centre = np.where(used, without, 0).sum(axis=-1) / folds
        squares = np.where(used, (without - centre[..., None]) ** 2, 0).sum(axis=-1)
        margin = _quantile(folds) * np.sqrt(squares * (folds - 1) / folds)
    return Estimate(value, value - margin, value + margin)


def rate(hits: Array, trials: Array) -> Estimate:
    """A share, from counts in folds along the last axis.

    Wilson's interval, with the trials discounted by how much more than chance the folds differ.
    """
    folds, all_hits, all_trials = (trials > 0).sum(axis=-1), hits.sum(axis=-1), trials.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = all_hits / all_trials
        scatter = np.square(hits - share[..., None] * trials).sum(axis=-1) * folds / (folds - 1)
        discount = np.fmax(scatter / all_hits, 1) * (_quantile(folds) / Z) ** 2
        return Estimate(share, *wilson_interval(all_hits / discount, all_trials / discount))


def _quantile(folds: Array) -> Array:
    return np.where(folds >= FEWEST_FOLDS, _STUDENT[folds], np.nan)
