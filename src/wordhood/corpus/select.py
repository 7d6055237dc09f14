"""Finds documents by their metadata."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from wordhood.corpus.metadata import dates
from wordhood.corpus.metadata.columns import date_style_of
from wordhood.corpus.tokens import TokenizedTexts
from wordhood.errors import CorpusError, OptionError, counted, listing, notify
from wordhood.io.tables import column_name

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.*)", re.DOTALL)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def column(corpus: TokenizedTexts, name: str) -> list[Any]:
    """A metadata column's value for each document. The column "document" holds their names."""
    columns = corpus.metadata | {"document": corpus.names}
    if column_name(name) not in columns:
        hint = "" if corpus.metadata else " Give a sheet with --metadata."
        raise OptionError(f"There is no column {name!r}, only {listing(list(columns), 20)}.{hint}")
    return columns[column_name(name)]


def values_in_order(corpus: TokenizedTexts, name: str) -> list[Any]:
    """A column's distinct values, sorted. Dates and times of day are in order of time."""
    return dates.in_order(column(corpus, name), date_style_of(name, corpus.provenance))


def matching(
    corpus: TokenizedTexts, conditions: Sequence[str], values: Mapping[str, Any]
) -> list[int]:
    """The documents that meet every condition. One that lacks a tested value meets none."""
    tests = [_parse(condition) for condition in conditions]
    for name, value in values.items():
        several = isinstance(value, Iterable) and not isinstance(value, str)
        tests.append((name, "=", [str(one) for one in (value if several else [value])]))
    chosen = list(range(len(corpus)))
    for name, sign, wanted in tests:
        cells = column(corpus, name)
        known = sorted(set(cells) - {None})
        test = _test(name, sign, wanted, known, date_style_of(name, corpus.provenance))
        passing = set(filter(test, known))
        if blank := [corpus.names[i] for i in chosen if cells[i] is None]:
            notify(f"Left out {counted(len(blank), 'document')} with no {name}: {listing(blank)}.")
        chosen = [i for i in chosen if cells[i] in passing]
        if not chosen:
            raise CorpusError(
                f"No document is left by {name}{sign}{'|'.join(wanted)}. "
                f"The values of {name} are {listing(values_in_order(corpus, name), 12)}."
            )
    return chosen


def _parse(condition: str) -> tuple[str, str, list[str]]:
    if not (match := _CONDITION.fullmatch(condition.strip())):
        raise OptionError(
            f"Cannot read the condition {condition!r}. Write it like party=Whig, "
            "party=Whig|Federalist, year>=1850 or year=1850..1899, in quotes."
        )
    return (
        match[1],
        match[2].replace("==", "="),
        [part.strip("\"' ") for part in match[3].split("|")],
    )


def _test(
    name: str, sign: str, wanted: list[str], known: list[Any], style: str | None
) -> Callable[[Any], bool]:
    is_number = not any(isinstance(value, str) for value in known)
    if is_number and known and min(known) >= 10**7:
        # Numbers such as Unix times are dates, if the condition names a year or a day.
        limits = [limit for text in wanted for limit in text.split("..")]
        is_number = any(re.fullmatch(r"\d{5,}.*", own) or not dates.parse(own) for own in limits)
        is_number = is_number or not all(dates.read_column(map(str, known), style).dates.values())
    read = dates.read_column([] if is_number else map(str, known), style)
    is_date = not (is_number or read.unordered) and all(read.dates.values())

    def holds(compare: Any, value: Any, text: str) -> bool:
        if is_number:
            if re.search(r",(?:\d{3}|.*,)", text):
                raise OptionError(
                    f"The comma in {text!r} is ambiguous. Write 1000 or 1.5, "
                    "and put | between alternatives."
                )
            try:
                return compare(value, float(text.replace(",", ".")))
            except ValueError:
                raise OptionError(f"{name} holds numbers, and {text!r} is not one.") from None
        if is_date:
            if not (date := read.dates.get(text) or dates.parse(text)):
                raise OptionError(f"{name} holds dates. Write {text!r} like 1850-03-24.")
            # A year or a month stands for all of its days.
            own, parts = (tuple(filter(None, day or ())) for day in (read.dates[str(value)], date))
            return compare(own[: len(parts)], parts)
        return compare(value.casefold(), unicodedata.normalize("NFC", text).casefold())

    def equals(value: Any, text: str) -> bool:
        low, dots, high = text.partition("..")
        if dots and (is_number or is_date):
            return holds(operator.ge, value, low) and holds(operator.le, value, high)
        return holds(operator.eq, value, text)

    if sign in _ORDERINGS:
        if not (is_number or is_date):
            hint = " If these are dates, read the texts with --date-format."
            raise OptionError(
                f"{name} holds text, such as {known[-1]!r}, so {sign} cannot apply."
                f"{hint if read.unordered or read.undecided else ''}"
            )
        return lambda value: any(holds(_ORDERINGS[sign], value, text) for text in wanted)
    for text in [] if is_number or is_date else wanted:
        if not any(equals(value, text) for value in known):
            raise OptionError(
                f"No document has the {name} {text!r}. The values are {listing(known, 12)}."
            )
    return lambda value: any(equals(value, text) for text in wanted) == (sign == "=")
