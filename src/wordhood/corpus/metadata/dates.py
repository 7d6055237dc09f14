"""Reads years and dates in their usual spellings."""

import datetime
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_MONTH_NAMES = (
    "january januar janvier jänner enero",
    "february februar février febrero",
    "march märz mars mrz marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]?\s*")
_TIME = re.compile(r"(?:,? +|t)\d\d?:\d\d.*$")
_EITHER_ORDER = re.compile(r"(\d\d?)([-/ ])(\d\d?)\2\d{4}")


class Date(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        return "-".join([f"{self.year:04}", *(f"{n:02}" for n in self[1:] if n)])


def order_of(cells: Sequence[Any]) -> str | None:
    """Whether a column puts the day first ("dmy") or the month ("mdy"), if any cell shows it."""
    matches = [match for cell in cells if (match := _EITHER_ORDER.fullmatch(_bare(cell)))]
    shown = {"dmy" for m in matches if int(m[1]) > 12} | {"mdy" for m in matches if int(m[3]) > 12}
    return shown.pop() if len(shown) == 1 else None


def is_ambiguous(cell: Any) -> bool:
    match = _EITHER_ORDER.fullmatch(_bare(cell))
    return bool(
        match and int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12
    )


def parse(cell: Any, order: str | None) -> Date | None:
    """None if it is not certainly one date. Without `order`, 03/04/1850 gives only its year."""
    text = _bare(cell)
    if whole := re.fullmatch(
        r"(\d{3,4})(?:[.,]0+)?|([12])[,.' \u00a0\u202f](\d{3})(?:[.,]0+)?", text
    ):
        return _checked("".join(filter(None, whole.groups())))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return _checked(*compact.groups())
    span = re.fullmatch(r"\d\d(\d\d)/(\d\d)", text)  # 1711/12 is two years, not December.
    if span and int(span[2]) == int(span[1]) + 1:
        return None
    if not re.fullmatch(r"\w[\w\s.,/-]*", text):
        return None
    parts = re.findall(
        r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b", "", text)
    )
    names, numbers = [p for p in parts if not p.isdecimal()], [p for p in parts if p.isdecimal()]
    years, others = [n for n in numbers if len(n) == 4], [n for n in numbers if len(n) <= 2]
    if len(years) != 1 or len(parts) > 3 or len(names) > 1 or len(others) + 1 != len(numbers):
        return None
    if names:
        month = _month(names[0])
        return _checked(years[0], month, *others) if month else None
    if parts[0] == years[0] or len(others) < 2:
        return _checked(years[0], *others)
    if is_ambiguous(cell) and order is None:
        return _checked(years[0])
    day_first = int(others[1]) <= 12 and (int(others[0]) > 12 or (order or "dmy") == "dmy")
    return _checked(years[0], *(others[::-1] if day_first else others))


def _bare(cell: Any) -> str:
    return _TIME.sub("", _WEEKDAY.sub("", str(cell).strip().lower().lstrip("'")))


def _month(name: str) -> int | None:
    months = enumerate(_MONTH_NAMES, 1)
    found = [n for n, names in months if any(full.startswith(name) for full in names.split())]
    return found[0] if len(name) >= 3 and len(found) == 1 else None


def _checked(*parts: Any) -> Date | None:
    numbers = list(map(int, parts))
    try:
        datetime.date(*[*numbers, 1, 1][:3])
    except ValueError:
        return None
    return Date(*numbers) if numbers[0] < 2200 else None
