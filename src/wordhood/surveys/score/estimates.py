"""Scores and differences over votes, with their intervals.

Votes on one query word are not independent, so the query is the unit throughout. A score is a
ratio of two sums over queries, given as one array of numerators and one of denominators.
"""

import numpy as np

from wordhood.arrays import Array
from wordhood.stats import Estimate, Scale, difference_test, jackknife_variance, score_interval


def ratio(numerators: Array, denominators: Array, lowest: float = 0) -> Estimate:
    """A share, or with a `lowest` of -1, a kappa. One query gives no interval."""
    scale = Scale(lowest, int(np.count_nonzero(denominators)))
    if not scale.units:
        return Estimate(np.nan)
    without = _without_each(numerators, denominators)[denominators > 0]
    score = numerators.sum() / denominators.sum()
    estimate = score_interval(score, [jackknife_variance(without)], scale)
    return estimate if scale.units > 1 else Estimate(estimate.value)


def difference(numerators: Array, denominators: Array, swap_p: float) -> tuple[Estimate, float]:
    """The first column's score minus the second's, and a p that is at least the swap test's."""
    scores = numerators.sum(axis=0) / denominators.sum(axis=0)
    without = _without_each(numerators, denominators)[denominators.any(axis=1)]
    variance = jackknife_variance(without[:, 0] - without[:, 1])
    scale = Scale(0, np.count_nonzero(denominators, axis=0).min())
    return difference_test(scores[0] - scores[1], [variance], scale, swap_p)


def _without_each(numerators: Array, denominators: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):
        return (numerators.sum(axis=0) - numerators) / (denominators.sum(axis=0) - denominators)
