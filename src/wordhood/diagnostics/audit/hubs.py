"""Who turns up as a neighbour: the power law (Schnabel et al., 2015), and hubs (Culy, 2018)."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import rankdata

from wordhood.arrays import Array
from wordhood.diagnostics.audit.samples import Search, Subject
from wordhood.diagnostics.frequency import stratified
from wordhood.diagnostics.grading import (
    EVIDENCE,
    GROUPS,
    NONE,
    Effect,
    Outcome,
    by_sign,
    means_by,
)
from wordhood.errors import counted, listing

K, HUB_LISTS = 10, 20

_DEPTH = 1000
_PERCENTILE_SAMPLE = 1000
_LEAST_SLOPE = 0.01
_SKEWNESS_CUTS = 1, 2, 4
_DRAWS = 5
_BATCH = 4096


class Neighbourhoods:
    """The tests that need nearest neighbours, which share their searches."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._exact = subject.search.places.size <= subject.budget

    def power_law(self) -> Outcome:
        return self._power_law(self._deep)

    def sampled_power_law(self) -> Outcome:
        sample = stratified(
            np.arange(len(self._deep)), _PERCENTILE_SAMPLE, self._subject.generator(5)
        )
        return self._power_law(self._deep[sample])

    def hubs(self) -> Outcome:
        places, lists = np.concatenate(self._occurrences, axis=1)
        estimates = [_skewness(own) for _, own in self._occurrences]
        values = [estimate.value for estimate in estimates]
        error = np.std(values, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0
        estimate = Effect(float(np.mean(values)), float(error))
        largest = [(places[at], lists[at]) for at in np.argsort(-lists, kind="stable")[:5]]
        share, about = np.mean(lists > HUB_LISTS), ""
        if not self._exact:
            whole, seen = self._skewness_of_all()
            # A sample of words can miss the few hubs that most lists have.
            if whole.grade([0], null=estimate.value) != NONE:
                estimate = whole
            scale, about = seen.size / len(self._deep), "about "
            largest = [(at, seen[at] * scale) for at in np.argsort(-seen, kind="stable")[:5]]
        verdict = estimate.grade(_SKEWNESS_CUTS)
        if estimate.value <= EVIDENCE * np.sqrt(6 / lists.size):  # What chance gives so few words.
            verdict = NONE
        named = [f"{self._subject.word(at)} ({about}{number:,.0f})" for at, number in largest]
        meaning = f"{share:.1%} of words are hubs, found in over {HUB_LISTS} top-{K} lists" + (
            "." if verdict == NONE else f", and a few crowd the rest out: {listing(named)}."
        )
        numbers, words = np.unique(lists, return_counts=True)
        rows = [{"lists": n, "share": w / lists.size} for n, w in zip(numbers, words, strict=True)]
        return Outcome(verdict, meaning, estimate, np.unique(places).size, rows)

    def hubs_by_frequency(self) -> Outcome:
        """The value is the hubs' mean percentile, from -1 for the rarest words to 1."""
        places, lists = np.concatenate(self._occurrences, axis=1)
        is_hub, subject = lists > HUB_LISTS, self._subject
        hubs = np.unique(places[is_hub]).size
        value = 2 * subject.percentiles[places[is_hub]].mean() - 1 if hubs else 0.0
        estimate = Effect(value, np.sqrt(1 / (3 * hubs)) if hubs else 0)
        verdict = estimate.signed_grade()
        meaning = by_sign(
            verdict,
            "Hubs tend to be frequent words.",
            "Hubs tend to be rare words.",
            f"With {counted(hubs, 'hub')}, no frequency stands out.",
        )
        bands = subject.frequencies.bands(100)
        shares = means_by(bands[places], is_hub)
        rows = [
            {"percentile": 100 - 100 * (band + 0.5) / shares.size, "share": share}
            for band, share in enumerate(shares)
        ]
        return Outcome(verdict, meaning, estimate, np.unique(places).size, rows, (-1, 1))

    @cached_property
    def _deep(self) -> Array:
        """(queries, depth): long lists for every word, or for as many as the budget allows."""
        subject, search = self._subject, self._subject.search
        size = search.places.size
        most = subject.budget // (5 if self._exact else 10)
        queries = stratified(np.arange(size), most, subject.generator(4))
        return self._lists(search, queries, min(_DEPTH, max(K, size // 5)))

    @cached_property
    def _occurrences(self) -> list[Array]:
        """(2, words): places, and how many lists have each. Of all words, or several samples."""
        subject = self._subject
        samples = (subject.sample(subject.budget // 3, draw) for draw in range(_DRAWS))
        found = []
        for search in [subject.search] if self._exact else map(subject.search_among, samples):
            lists = self._lists(search, np.arange(search.places.size), K)
            found.append(
                np.array([search.places, np.bincount(lists.ravel(), minlength=len(lists))])
            )
        return found

    def _lists(self, search: Search, queries: Array, k: int) -> Array:
        lists = np.empty((queries.size, k), np.int32)
        for first in range(0, queries.size, _BATCH):
            self._subject.workers.report(f"Finding the {k:,} nearest words", first / queries.size)
            lists[first : first + _BATCH] = search.nearest(queries[first : first + _BATCH], k)
        return lists

    def _skewness_of_all(self) -> tuple[Effect, Array]:
        """Of all words, from the sampled lists; and how many of those have each word."""
        lists, size = self._deep[:, :K], len(self._subject)
        seen = np.bincount(lists.ravel(), minlength=size)
        groups = (lists[group::GROUPS] for group in range(GROUPS))
        without = [_thinned_skewness(seen - np.bincount(g.ravel(), minlength=size)) for g in groups]
        return Effect.jackknife(_thinned_skewness(seen), without), seen

    def _power_law(self, lists: Array) -> Outcome:
        subject = self._subject
        ranks = rankdata(-subject.percentiles)[subject.search.places]
        sums = np.array([ranks[lists[group::GROUPS]].sum(axis=0) for group in range(GROUPS)])
        total, positions = sums.sum(axis=0), np.arange(1, lists.shape[1] + 1)
        x, y = np.log(positions), np.log(total / len(lists))
        slope, intercept = np.polyfit(x, y, 1)
        estimate = Effect.jackknife(slope, np.polyfit(x, np.log(total - sums).T, 1)[0])
        fit = 1 - np.var(y - slope * x) / max(np.var(y), 1e-30)
        verdict, meaning = _read_power_law(estimate, fit)
        shown = np.unique(np.geomspace(1, positions.size, 60).round().astype(int)) - 1
        rows = [
            {"position": at + 1, "rank": np.exp(y[at]), "fitted": np.exp(intercept + slope * x[at])}
            for at in shown
        ]
        return Outcome(verdict, meaning, estimate, len(lists), rows)


def _read_power_law(slope: Effect, fit: float) -> tuple[str, str]:
    if slope.signed_grade([_LEAST_SLOPE]) == NONE:
        return NONE, "Near and far neighbours are about equally frequent."
    if slope.value < 0:
        return "inverse", f"Nearer neighbours are rarer words than farther ones (R² {fit:.2f})."
    verdict, how = ("good", "by") if fit >= 0.9 else ("so-so", "but only roughly by")
    return verdict, f"Nearer neighbours are more frequent words, {how} a power law (R² {fit:.2f})."


def _skewness(values: Array) -> Effect:
    centred = values - values.mean()
    return Effect(float(np.mean(centred**3) / max(float(np.var(values)), 1e-12) ** 1.5))


def _thinned_skewness(seen: Array) -> Any:
    """Sampling the lists scales the nth factorial moment by the nth power of the share sampled."""
    share, seen = seen.mean() / K, seen.astype(np.float64)
    second = np.mean(seen * (seen - 1)) / share**2 - K**2
    third = np.mean(seen * (seen - 1) * (seen - 2)) / share**3 - 3 * K * second - K**3
    return (third + 3 * second + K) / max(second + K, K) ** 1.5
