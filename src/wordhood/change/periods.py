"""Cuts a corpus into periods by a column of years or dates."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.change.options import MAX_GROUPS, MAX_PERIODS, PeriodOptions
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.metadata import dates
from wordhood.corpus.units import group_documents
from wordhood.errors import CorpusError, OptionError, listing, notify

_USUAL_PERIODS = 10
_ROUND_SPANS = sorted([25, *(step * 10**power for power in range(16) for step in (1, 2, 5))])
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_MONTHS, _DAYS = 12, 12 * 31
_BEFORE_CHRIST = re.compile(r"\bb\.? ?c(?:\.?e)?\b|\bv\. ?chr", re.IGNORECASE)
_EARLY = {"pre", "prewar", "before", "early", "earlier", "old", "older", "past"}
_LATE = {"post", "postwar", "after", "late", "later", "new", "newer", "modern", "recent", "present"}


class Periods(NamedTuple):
    labels: list[str]
    numbers: Array
    """For each document, its period's place in `labels`, or -1 if it has no date."""
    bounds: list[list[float]]
    """The first and the last time of each period, in years."""


def split_periods(corpus: Corpus, by: str, options: PeriodOptions) -> Periods:
    """Periods without documents are left out."""
    values, places = group_documents(corpus, by)
    if len(values) < 2:
        raise CorpusError(
            f"Periods need at least two values of {by}, but it has {listing(values) or 'none'}."
        )
    times = moments(values)
    if times is None:
        return _named_periods(values, places, by, options)
    # Dates in words, or with the day first, do not sort by their spelling.
    order = np.argsort(times, kind="stable")
    values, places = _reordered(values, places, order)
    tokens = np.bincount(places + 1, np.diff(corpus.document_edges))[1:]
    labels, of_value, bounds = _cut(values, times[order], tokens, options)
    if not 2 <= len(labels) <= MAX_PERIODS:
        remedy = "shorter periods" if len(labels) < 2 else "longer periods"
        raise OptionError(
            f"{by} runs from {values[0]} to {values[-1]}, and these options cut it into "
            f"{len(labels)} instead of 2 to {MAX_PERIODS} periods. Choose {remedy} with --period, "
            "--edges or --equal-periods."
        )
    if options.equal_periods and len(labels) < options.equal_periods:
        notify(f"The values of {by} allow only {len(labels)} periods of about equal size.")
    return Periods(labels, np.append(of_value, -1)[places], bounds)


def splits(periods: int) -> Array:
    """(periods, split points): 1 for the periods after each point."""
    return np.tri(periods, periods - 1, -1, np.float32)


def moments(values: list[Any]) -> Array | None:
    """The times of a column's values, if all have one. With unclear dates, only years count."""
    order = dates.order_of(values)
    times = [_time(value, order) for value in values]
    if None in times:
        return None
    is_unclear = order is None and any(map(dates.is_ambiguous, values))
    return np.array(times) // 1 if is_unclear else np.array(times)


def find_period(labels: list[str], bounds: list[list[float]], wanted: Any) -> int:
    """The period with that label, or the one that holds that year or date."""
    text = str(wanted).replace("–", "-")
    if text in labels:
        return labels.index(text)
    if (time := _moment(text)) is not None:
        holding = [n for n, (first, last) in enumerate(bounds) if first <= time <= last]
        holding = holding or [n for n, (first, _) in enumerate(bounds) if str(int(first)) == text]
        if len(holding) == 1:
            return holding[0]
    raise OptionError(f"There is no period {text!r}, only {listing(labels, MAX_PERIODS)}.")


def _time(value: Any, order: str | None) -> float | None:
    """A number as it is, or a date as a year with a fraction."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return float(value)
    date = dates.parse(value, order)
    return date and date.year + ((date.month or 1) - 1) / _MONTHS + ((date.day or 1) - 1) / _DAYS


def _moment(text: str) -> float | None:
    """A time that the user typed, which has to be clear by itself."""
    return None if dates.is_ambiguous(text) else _time(text, None)


def _reordered(values: list[Any], places: Array, order: Any) -> tuple[list[Any], Array]:
    return [values[place] for place in order], np.append(np.argsort(order), -1)[places]


def _cut(
    values: list[Any], times: Array, tokens: Array, options: PeriodOptions
) -> tuple[list[str], Array, list[list[float]]]:
    span = options.period
    if options.edges is not None:
        slots = np.searchsorted(_edges(options.listed_edges), times, side="right")
    elif options.equal_periods:
        middles = (np.cumsum(tokens) - tokens / 2) / (tokens.sum() + 1)
        slots = middles * options.equal_periods // 1
    elif span is None and len(values) <= _USUAL_PERIODS:
        slots = times
    elif span is None and times[0] // 1 == times[-1] // 1:
        months = (times * _MONTHS + 1e-6) // 1
        slots = months if months[0] < months[-1] else times
    else:
        fitting = (
            s for s in _ROUND_SPANS if np.unique(_span_starts(times, s)).size <= _USUAL_PERIODS
        )
        span = span or next(fitting, _ROUND_SPANS[-1])
        slots = _span_starts(times, span)
    used, of_value = np.unique(slots, return_inverse=True)
    if span:
        starts = list(map(int, used))
        labels = [_label(start, start + span - 1) for start in starts]
        return labels, of_value, [[start, start + span - 1e-6] for start in starts]
    ends = [np.flatnonzero(of_value == number)[[0, -1]] for number in range(used.size)]
    labels = [_label(values[first], values[last]) for first, last in ends]
    return labels, of_value, [times[pair].tolist() for pair in ends]


def _span_starts(times: Array, span: int) -> Array:
    """The first span starts at the last round year up to the earliest time."""
    roundness = math.gcd(span, 10) if span % 100 else 100
    origin = times.min() // roundness * roundness
    return origin + (times - origin) // span * span


def _label(first: Any, last: Any) -> str:
    if first == last:
        return str(first)
    return f"{first} to {last}" if re.search(r"[^\d.]", f"{first}{last}") else f"{first}-{last}"


def _edges(given: tuple[str, ...]) -> list[float]:
    edges = []
    for text in given:
        if (time := _moment(text)) is None:
            raise OptionError(f"The edge {text!r} is no year or date. Write 1914 or 1914-07-28.")
        edges.append(time)
    return sorted(edges)


def _named_periods(values: list[str], places: Array, by: str, options: PeriodOptions) -> Periods:
    """Values such as "1850s", "Q3 2019" and "before" are periods already."""
    keys = list(map(_place_in_time, values))
    all_or_none_numbered = len({bool(numbers) for numbers, _ in keys}) == 1
    is_ordered = all_or_none_numbered and len(set(keys)) == len(values) <= MAX_PERIODS
    if options.cuts_periods or not (is_ordered or len(values) == 2):
        example = next(value for value in values if _time(value, None) is None)
        raise OptionError(
            f"{by} holds text, such as {example!r}, so it cannot be cut into periods. "
            "Choose a column of years or dates, or compare groups with contrast."
        )
    order = sorted(range(len(values)), key=keys.__getitem__) if is_ordered else [0, 1]
    labels, places = _reordered(values, places, order)
    if not (is_ordered and keys[0][0]):
        notify(f"{by} holds no dates, so the order is taken to be {', '.join(labels)}.")
    return Periods(labels, places, [])


def _place_in_time(name: str) -> tuple[tuple[int, ...], int]:
    """Its numbers with years first, and then whether it is called early or late."""
    numbers = sorted(re.findall(r"\d+", name), key=lambda digits: len(digits) != 4)
    sign = -1 if _BEFORE_CHRIST.search(name) else 1
    words = set(re.findall(r"[^\W\d_]+", name.lower()))
    stage = bool(words & _LATE) - bool(words & _EARLY)
    return tuple(sign * int(digits) for digits in numbers), stage


UNCHOSEN = -2
"""The label of a document in a group that was not asked for."""


def choose_groups(corpus: Corpus, by: str, wanted: Sequence[Any] = ()) -> tuple[list[str], Array]:
    """The groups' names, and each document's place among them. Without a value, it has -1."""
    values, numbers = group_documents(corpus, by)
    names = list(map(str, values))
    places = {name.casefold(): place for place, name in enumerate(names)}
    for name in wanted:
        if str(name).casefold() not in places:
            raise OptionError(f"No document has the {by} {name!r}, only {listing(names, 12)}.")
    chosen = list(dict.fromkeys(places[str(name).casefold()] for name in wanted))
    chosen = chosen or list(range(len(names)))
    if not 2 <= len(chosen) <= MAX_GROUPS:
        raise OptionError(
            f"From 2 to {MAX_GROUPS} groups can be compared, but {by} gives {len(chosen):,}: "
            f"{listing([names[place] for place in chosen])}. Choose another column or groups."
        )
    renumbered = np.append(np.full(len(names), UNCHOSEN), -1)
    renumbered[chosen] = np.arange(len(chosen))
    return [names[place] for place in chosen], renumbered[numbers]
