"""Intervals and tests for means over votes.

Votes on one query word are not independent, so the query is the unit throughout. A score is a
ratio of two sums over queries, given as one array of numerators and one of denominators.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.stats import Z, student_margin, wilson_interval

_DRAWS_AT_ONCE = 1000


class Estimate(NamedTuple):
    score: float
    low: float = np.nan
    high: float = np.nan


def share(numerators: Array, denominators: Array) -> Estimate:
    """With Wilson's interval, for as many independent votes as would be equally precise."""
    queries = _size(denominators)
    if not queries:
        return Estimate(np.nan)
    score = float(np.clip(numerators.sum() / denominators.sum(), 0, 1))
    if queries < 2:
        return Estimate(score)
    variance = _variance(_influences(numerators, denominators), queries)
    # A few queries that happen to agree show no spread, which must not pass for precision.
    trials = min(score * (1 - score) / variance if variance > 1e-12 else queries, queries**2)
    trials *= (Z / student_margin(queries - 1)) ** 2
    low, high = wilson_interval(score * trials, trials)
    return Estimate(score, min(low, score), max(high, score))


def difference(numerators: Array, denominators: Array) -> Estimate:
    """The first column's score minus the second's, paired by query."""
    scores = numerators.sum(axis=0) / denominators.sum(axis=0)
    first, second = map(_influences, numerators.T, denominators.T)
    gap, queries = scores[0] - scores[1], _size(denominators.sum(axis=1))
    return _around(gap, first - second, queries)


def ratio(numerators: Array, denominators: Array) -> Estimate:
    score = numerators.sum() / denominators.sum()
    return _around(score, _influences(numerators, denominators), _size(denominators))


def swap_test(
    numerators: Array, denominators: Array, pairs: list[tuple[int, int]], draws: int, seed: int
) -> Array:
    """Two-sided p for each pair of columns, by swapping the two at random within queries."""
    first, second = np.array(pairs).T

    def gaps(swaps: Array) -> Array:
        sums = []
        for values in (numerators, denominators):
            moved = swaps @ (values[:, second] - values[:, first])
            sums.append((values.sum(axis=0)[first] + moved, values.sum(axis=0)[second] - moved))
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.abs(sums[0][0] / sums[1][0] - sums[0][1] / sums[1][1])

    observed = gaps(np.zeros((1, len(numerators))))
    # A swap that leaves one model without votes gives NaN, and counts against a difference.
    smaller = sum(
        (gaps(swaps.astype(np.float64)) < observed - 1e-9).sum(axis=0)
        for swaps in _draws(2, len(numerators), draws, seed)
    )
    return (1 + draws - np.asarray(smaller)) / (1 + draws)


def chance_test(shares: Array, observed: float, draws: int, seed: int) -> float:
    """One-sided p that words picked at random would have got the intruders' total share.

    `shares` is (questions, options). Raters who agree on a wrong word thus do not inflate it.
    """
    questions = np.arange(len(shares))
    as_high = sum(
        np.count_nonzero(shares[questions, picks].sum(axis=1) >= observed - 1e-9)
        for picks in _draws(shares.shape[1], len(shares), draws, seed)
    )
    return float((1 + as_high) / (1 + draws))


def _draws(choices: int, width: int, draws: int, seed: int) -> Iterator[Array]:
    generator = np.random.default_rng(seed)
    for done in range(0, draws, _DRAWS_AT_ONCE):
        size = min(_DRAWS_AT_ONCE, draws - done), width
        yield generator.integers(choices, size=size, dtype=np.uint8)


def _size(denominators: Array) -> int:
    return int(np.count_nonzero(denominators))


def _influences(numerators: Array, denominators: Array) -> Array:
    total = denominators.sum()
    return (numerators - numerators.sum() / total * denominators) / total


def _variance(influences: Array, queries: int) -> float:
    return float(np.square(influences).sum() * queries / (queries - 1))


def _around(score: float, influences: Array, queries: int) -> Estimate:
    if queries < 2:
        return Estimate(score)
    margin = student_margin(queries - 1) * np.sqrt(_variance(influences, queries))
    return Estimate(score, max(score - margin, -1), min(score + margin, 1))
