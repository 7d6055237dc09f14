"""Intervals, corrections and verdicts that several analyses share. Every interval is a 95% one."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array

ALPHA = 0.05
Z = 1.959963984540054
"""The half-width of a normal interval, in standard errors."""
BETTER, UNCLEAR, TOO_LITTLE = "better", "no clear difference", "too little data"


FEWEST_FOLDS = 3
# Student's 97.5% quantiles, by the number of folds. SciPy is too slow to import for a query.
_STUDENT = np.array(
    [np.nan, np.nan, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262]
)


class Estimate(NamedTuple):
    """A number or an array, with its interval."""

    value: Any
    low: Any = np.nan
    high: Any = np.nan

    def columns(self, name: str) -> dict[str, Array]:
        return {
            f"{name}{end}": values.astype(np.float32).ravel()
            for end, values in zip(("", "_low", "_high"), self, strict=True)
        }


def jackknife_error(without: Any, used: Array | None = None) -> Any:
    """The standard error, from the value without each fold along the last axis.

    `used` says which folds hold data; by default all do.
    """
    without = np.asarray(without)
    used = np.ones(without.shape, bool) if used is None else used
    folds = used.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        centre = np.where(used, without, 0).sum(axis=-1) / folds
        squares = np.where(used, (without - centre[..., None]) ** 2, 0).sum(axis=-1)
        return np.sqrt(squares * (folds - 1) / folds)


def jackknife(value: Array, without: Array, used: Array) -> Estimate:
    """Student's interval around `value`, for up to ten folds. See `jackknife_error`."""
    margin = fold_margin(used.sum(axis=-1)) * jackknife_error(without, used)
    return Estimate(value, value - margin, value + margin)


def fold_margin(folds: Array) -> Array:
    """`student_margin` for up to ten folds; NaN for too few."""
    return np.where(folds >= FEWEST_FOLDS, _STUDENT[folds], np.nan)


def student_margin(freedom: float) -> float:
    """Like `Z`, for standard errors that were estimated with so many degrees of freedom."""
    from scipy.special import stdtrit

    return stdtrit(freedom, 1 - ALPHA / 2)


def percentile_interval(draws: Array) -> Array:
    """Low and high along the first axis, leaving out NaN."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # Nothing but NaN gives NaN.
        return np.nanquantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=0)


def wilson_interval(hits: Any, trials: Any) -> Array:
    """Low and high for a share of independent trials; NaN where there are none."""
    hits, trials = np.asarray(hits, np.float64), np.where(np.asarray(trials) > 0, trials, np.nan)
    spread = Z * np.sqrt(hits * (trials - hits) / trials + Z**2 / 4)
    return np.clip((hits + Z**2 / 2 + np.array([-spread, spread])) / (trials + Z**2), 0, 1)


def holm(p_values: Any) -> Array:
    """Adjusted so that the chance of any false alarm is controlled. NaN is no test."""
    adjusted = np.array(p_values, np.float64)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    stepped = adjusted[order] * np.arange(order.size, 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted


DIFFERS, NO_EVIDENCE = "usage differs", "no evidence"


def false_discovery_rates(p_values: Array) -> Array:
    """Benjamini and Hochberg's q. NaN is no test."""
    from scipy.stats import false_discovery_control

    rates, tested = np.full(len(p_values), np.nan), ~np.isnan(p_values)
    if tested.any():
        rates[tested] = false_discovery_control(p_values[tested])
    return rates


def verdicts(rates: Array) -> list[str]:
    return [TOO_LITTLE if math.isnan(q) else DIFFERS if q < ALPHA else NO_EVIDENCE for q in rates]
