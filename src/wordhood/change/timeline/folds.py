"""Splits each period's documents into random folds, which give a history its intervals."""

import numpy as np

from wordhood.arrays import Array
from wordhood.stats import Estimate, Z, fold_margin, wilson_interval

FOLDS = 10
_ROUNDING = 1e-5


def assign_folds(periods: Array, units: Array, seed: int) -> Array:
    """Each document's slot: its period times `FOLDS` plus its fold, or -1. Units stay whole."""
    generator, slots = np.random.default_rng(seed), np.full(periods.size, -1)
    for period in range(periods.max() + 1):
        inside = periods == period
        distinct, places = np.unique(units[inside], return_inverse=True)
        slots[inside] = period * FOLDS + generator.permutation(distinct.size)[places] % FOLDS
    return slots


def unless_flat(estimate: Estimate) -> Estimate:
    """Drop each interval that has no width: a few samples that all agree show no certainty."""
    value, low, high = estimate
    return Estimate(value, *np.where(high - low > _ROUNDING, [low, high], np.nan))


def rate(hits: Array, trials: Array) -> Estimate:
    """A share, from counts in folds along the last axis.

    Wilson's interval, with the trials discounted by how much more than chance the folds differ.
    """
    folds, all_hits, all_trials = (trials > 0).sum(axis=-1), hits.sum(axis=-1), trials.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = all_hits / all_trials
        scatter = np.square(hits - share[..., None] * trials).sum(axis=-1) * folds / (folds - 1)
        discount = np.fmax(scatter / all_hits, 1) * (fold_margin(folds) / Z) ** 2
        return Estimate(share, *wilson_interval(all_hits / discount, all_trials / discount))
