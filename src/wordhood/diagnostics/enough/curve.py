"""Extends measured overlaps to larger sizes. docs/enough.md gives the form and its test."""

from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.diagnostics.enough.samples import MULTIPLES, Overlaps
from wordhood.stats import Estimate, Z, wilson_interval

_GOAL = 0.5
_OWN_SHARE = 1 / 3
_TRIALS = 7
"""A word's overlap scatters around its estimate as a share of this many trials does."""
# Overlap is 1 - (1 + x**_RISE)**-_LEVELLING, where x is in proportion to the text. These three
# were fitted on the German books and the addresses.
_RISE, _LEVELLING, _SLOPE_MARGIN = 1.2, 0.3, 0.25


def _straightened(overlap: Any) -> Array:
    """Overlap on a scale where it rises in step with the logarithm of the amount of text."""
    return np.log(np.expm1(-np.log1p(-np.clip(overlap, 1e-3, 1 - 1e-3)) / _LEVELLING)) / _RISE


def _overlap(straightened: Array) -> Array:
    return -np.expm1(-_LEVELLING * np.logaddexp(0, _RISE * straightened))


def _curve(sizes: list[Overlaps], weights: Array, slope: float) -> Array:
    """The weighted mean overlap of the words at each measured size, and then each extended one."""
    measured = [size.shares[size.multiple].mean(axis=0) @ weights for size in sizes]
    starts = [sizes[-1].shares[multiple].mean(axis=0) @ weights for multiple in MULTIPLES]
    growth = np.log(np.array(MULTIPLES) / 0.5)
    return np.append(measured, _overlap(_straightened(starts) + slope * growth))


def overall_curve(sizes: list[Overlaps], columns: Array) -> tuple[Estimate, float]:
    """The mean overlap of these words, and the slope along which it is extended."""
    # Small samples gain faster than the form says, as words pass min_count. That does not last,
    # but a text that gains more slowly is believed.
    last = sizes[-3:]
    heights = _straightened([size.shares[0.5][:, columns].mean() for size in last])
    slope = float(np.polyfit(np.log([size.tokens for size in last]), heights, 1)[0].clip(0, 1))
    weights = np.bincount(columns, minlength=sizes[0].shares[0.5].shape[1]) / columns.size
    value, margins = _curve(sizes, weights, slope), []
    for size in sizes:
        shares = size.shares[size.multiple][:, columns]
        of_words = shares.mean(axis=0).var(ddof=1) / columns.size
        of_pairs = shares.mean(axis=1).var(ddof=1) if len(shares) > 1 else 0
        margins.append(Z * np.sqrt(of_words + of_pairs))
    measured, extended = value[: len(sizes)], _straightened(value[len(sizes) :])
    at_half = np.diff(_straightened([measured[-1], measured[-1] + margins[-1]]))
    doubt = np.hypot(at_half, _SLOPE_MARGIN * np.log(np.array(MULTIPLES) / 0.5))
    low = np.append(np.maximum(measured - margins, 0), _overlap(extended - doubt))
    high = np.append(np.minimum(measured + margins, 1), _overlap(extended + doubt))
    return Estimate(value, np.minimum(low, value), np.maximum(high, value)), slope


def word_curve(sizes: list[Overlaps], pool: Array, slope: float) -> Estimate:
    """The overlap of the first word of `pool`, drawn towards the mean of the others."""
    weights = np.zeros(sizes[0].shares[0.5].shape[1])
    weights[pool[0]], weights[pool[1:]] = _OWN_SHARE, (1 - _OWN_SHARE) / (pool.size - 1)
    value = _curve(sizes, weights, slope).clip(0, 1)
    slopes = (_curve(sizes, weights, slope + sign * _SLOPE_MARGIN) for sign in (-1, 1))
    ends = zip(wilson_interval(value * _TRIALS, _TRIALS), slopes, strict=True)
    below, above = (np.hypot(own - value, curve - value) for own, curve in ends)
    return Estimate(value, np.maximum(value - below, 0), np.minimum(value + above, 1))


def crossing(tokens: Array, overlaps: Array) -> int | None:
    """The size from which overlap stays at the goal or above; None if it ends below."""
    below = np.flatnonzero(overlaps < _GOAL)
    if not below.size:
        return int(tokens[0])
    if below[-1] == tokens.size - 1:
        return None
    step = slice(below[-1], below[-1] + 2)
    logarithm = np.interp(_straightened(_GOAL), _straightened(overlaps[step]), np.log(tokens[step]))
    return round(float(np.exp(logarithm)))
