"""Counts for histories: how often each word occurs in each period, and beside which words."""

from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.change.timeline.folds import FOLDS, rate
from wordhood.change.timeline.timeline import first_and_last
from wordhood.corpus.units import document_stretches
from wordhood.runtime.workers import Workers
from wordhood.stats import FEWEST_FOLDS
from wordhood.training.cooccurrence.window_counts import count_windows
from wordhood.training.options import NegativeOptions, WindowOptions
from wordhood.training.sample import Sample

_FOLLOWED = 2
"""How many typical contexts to take by each measure, from a word's first and last periods."""
_FEWEST_PAIRS = 5


class _PeriodCounts(NamedTuple):
    """The counts of one period. Each array has the folds along its last axis."""

    occurrences: Array
    tokens: Array
    pairs: list[Any]
    """A sparse matrix of words by contexts for each fold that has any."""
    totals: Array

    def expected_shares(self) -> Array:
        """Each context's share of any word's window, by chance (Levy et al., 2015)."""
        smoothed = self.totals.sum(axis=1) ** NegativeOptions.smoothing
        return smoothed / max(smoothed.sum(), 1)


def count_histories(whole: Sample, slots: Array, window: int, workers: Workers) -> dict[str, Array]:
    """Count words and their contexts in each period, as the fields of a `Timeline`."""
    periods = range(slots.max() // FOLDS + 1)

    def choose(period: int, own: Workers) -> tuple[Array, Array]:
        counted = _count(whole, slots, period, window, own)
        return counted.occurrences.sum(axis=1), _typical(counted)

    chosen = workers.jobs(choose, periods, stage="Choosing contexts", at_once=4)
    counts, best = map(np.array, zip(*chosen, strict=True))
    followed = np.concatenate(
        [best[end, np.arange(whole.size)] for end in first_and_last(counts.T)], axis=-1
    )

    def follow(period: int, own: Workers) -> tuple[Array, ...]:
        # Counted again, since keeping every period's pairs would take far more memory.
        counted = _count(whole, slots, period, window, own)
        frequency = np.array(rate(counted.occurrences, counted.tokens), np.float32)
        return frequency.T, *_follow(counted, followed)

    columns = zip(*workers.jobs(follow, periods, stage="Counting contexts", at_once=4), strict=True)
    names = "frequency", "pairs", "associations"
    stacked = {name: np.stack(own, axis=1) for name, own in zip(names, columns, strict=True)}
    return stacked | {"counts": counts.T.copy(), "followed": followed}


def _count(
    whole: Sample, slots: Array, period: int, window: int, workers: Workers
) -> _PeriodCounts:
    options = WindowOptions(window=window, window_weighting="flat", subsample=0, delete_rare=False)
    stretches, shape = document_stretches(whole.corpus), (whole.size, FOLDS)
    counted = _PeriodCounts(np.zeros(shape, np.int64), np.zeros(FOLDS), [], np.zeros(shape))
    for fold in range(FOLDS):
        sample = replace(whole, stretches=stretches[slots == period * FOLDS + fold])
        counted.tokens[fold] = np.diff(sample.stretches).sum()
        if counted.tokens[fold] and sample.counts.any():
            pairs = count_windows(sample, options, workers)
            counted.occurrences[:, fold] = sample.counts
            counted.totals[:, len(counted.pairs)] = pairs.row_sums(workers)
            counted.pairs.append(pairs.to_scipy())
    return counted


def _scores(observed: Array, expected: Array) -> Array:
    """PPMI, and the logarithm of χ². Both are zero for a pair that is rarer than chance."""
    with np.errstate(invalid="ignore", divide="ignore"):
        ratios = [observed / expected, np.maximum(observed - expected, 0) ** 2 / expected]
        return np.log(np.maximum(ratios, 1))


def _typical(period: _PeriodCounts) -> Array:
    """(words, measures, places): the best contexts that occur in several folds, or -1."""
    best = np.full((len(period.totals), 2, _FOLLOWED), -1, np.int32)
    if not period.pairs:
        return best
    spread = reduce(add, (pairs.sign() for pairs in period.pairs)).data
    cells = reduce(add, period.pairs).tocoo()
    kept = (cells.data >= _FEWEST_PAIRS) & (cells.row != cells.col)
    kept &= spread >= min(FEWEST_FOLDS, len(period.pairs))
    words, contexts = cells.row[kept], cells.col[kept]
    expected = period.totals.sum(axis=1)[words] * period.expected_shares()[contexts]
    places = np.arange(words.size) - np.searchsorted(words, words)
    for measure, scores in enumerate(_scores(cells.data[kept], expected)):
        order = np.lexsort((-scores, words))
        top = (places < _FOLLOWED) & (scores[order] > 0)
        best[words[top], measure, places[top]] = contexts[order][top]
    return best


def _follow(period: _PeriodCounts, followed: Array) -> tuple[Array, Array]:
    """Each followed pair's count, and its score with a low and a high end."""
    contexts = np.maximum(followed, 0)
    words = np.arange(len(followed)).repeat(followed[0].size)
    hits = np.zeros((*followed.shape, FOLDS))
    for fold, pairs in enumerate(period.pairs):
        hits[..., fold] = pairs[words, contexts.ravel()].reshape(followed.shape)
    totals = period.totals[:, None, None]
    windows = totals.sum(axis=-1)
    # A context that the period lacks altogether is not typical of it.
    expected = windows * np.maximum(period.expected_shares()[contexts], 1e-300)
    scores = _scores(np.array(rate(hits, totals)) * windows, expected)
    scores = np.stack([scores[0, :, :, 0], scores[1, :, :, 1]], axis=2)
    scores[1:, period.expected_shares()[contexts] == 0] = np.nan
    return hits.sum(axis=-1).astype(np.int64), np.moveaxis(scores, 0, -1).astype(np.float32)
