"""Intervals, corrections and verdicts that several analyses share. Every interval is a 95% one."""

import math
import warnings
from typing import Any

import numpy as np

from wordhood.arrays import Array

ALPHA = 0.05
Z = 1.959963984540054
"""The half-width of a normal interval, in standard errors."""
BETTER, UNCLEAR, TOO_LITTLE = "better", "no clear difference", "too little data"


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


def verdicts(rates: Array) -> list[str]:
    return [TOO_LITTLE if math.isnan(q) else DIFFERS if q < ALPHA else NO_EVIDENCE for q in rates]
