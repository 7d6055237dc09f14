"""The one reader of years and dates. What could be read in two ways is not read.

A style is what the user said about them: "dmy", "mdy", a format with % codes, or None.
"""

import datetime
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from wordhood.errors import OptionError

UNORDERED = "Say which comes first with --date-order dmy or mdy."
UNDECIDED = (
    "can be read in more than one way. Say how with --date-format, such as %d/%m/18%y for days of "
    "the 1800s, %y for recent years, %Y for years as written, or %s for Unix time."
)
SERIAL = "looks like a spreadsheet's count of days. Format the column as dates, and save it again."
OTHER_CENTURY = "Name any other century in --date-format, as in %d/%m/18%y."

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
_CLOCK = (
    r"(\d\d?)(?=[:h]\d\d| ?[ap]\.?m\b)(?:[:h](\d\d))?(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\b\.?)?"
)
_CLOCK_FIRST = re.compile(rf"^{_CLOCK}(?: ?(?:utc|gmt|z))?[ ,·–-]+(?:on )?")
_CLOCK_AFTER = re.compile(rf"(?:,? +(?:(?:at|um|à|-|·) +)?|[t_]){_CLOCK}.*?(?P<year> \d{{4}})?$")
_COMPACT_STAMP = re.compile(r"(\d{8})(?:t\d{4}(?:\d\d)?|\d{6})(?:z|[-+]\d{4})?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_ERA = re.compile(r"(?<![^\W\d])(?:(b\.? ?c(?:\.?e)?|v\. ?chr)|a\.? ?d|c\.?e|n\. ?chr)\b\.?")
_EITHER_ORDER = re.compile(r"(\d\d?)([-/., ])[-/., ]*(\d\d?)[-/., ]+\d{3,4}\D*")
_SHORT_YEAR = re.compile(
    r"(\d\d?([-/.])\d\d?\2"  # 3/14/19
    r"|\d\d?[^\W\d]{0,2}\.?[-/ ]?[^\W\d]{3,}\.?[-/ ]?"  # 14-Mar-19
    r"|[^\W\d]{3,}\.? \d\d?[^\W\d]{0,2},? )'?(\d\d)"  # March 14th, 19
)
_SMALL_NUMBER = re.compile(r"\d\d?|-\d|-9{2,4}")
"""Such a number may be a year of antiquity, the end of a later year, or a code for no answer."""

_DAY_COUNT = re.compile(r"([1-6]\d{4}|[1-8]\d{2,3})(?:[.,]\d+)?")
"""Spreadsheets store a date as the days since 1900, and a small count looks like a year."""

_FIRST_SHORT_YEAR = 1935
"""Two-digit years lie in the hundred years from this one."""
_FIRST_CLEAR_YEAR = 1969
"""Other programs put two-digit years before this one in the next century, so the user must say."""
_LAST_YEAR = 2199
_EPOCH = datetime.datetime(1970, 1, 1)
_EXAMPLE = datetime.datetime(2001, 3, 24, tzinfo=datetime.UTC)


class Date(NamedTuple):
    year: int
    """Negative before Christ: -44 is 44 BC. There is no year 0."""
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        year = f"{self.year:05}" if self.year < 0 else f"{self.year:04}"
        return "-".join([year, *(f"{n:02}" for n in self[1:] if n)])

    @property
    def time(self) -> float:
        """The year with a fraction, in which each month is a twelfth."""
        return self.year + ((self.month or 1) - 1) / 12 + ((self.day or 1) - 1) / (12 * 31)


class DateColumn(NamedTuple):
    dates: dict[str, Date | None]
    """The date of each distinct cell, or None if it is unreadable."""
    unordered: list[str]
    """Cells such as 03/04/1850, of which only the year is known."""
    undecided: list[str]
    """Unreadable cells that a format would decide, such as 24/03/50."""
    completed: list[str]
    """Cells whose two-digit year was given a century that the user did not name."""
    serial: list[str]
    """Unreadable cells that look like a spreadsheet's count of days, such as 43538."""


def read_column(cells: Iterable[str], style: str | None) -> DateColumn:
    """Read a column's cells together, since one may show how another is meant."""
    distinct = list(dict.fromkeys(cells))
    if style is None or "%" not in style:
        return _read_unformatted(distinct, style, completes=True)
    form = _Format(style)
    dates = {cell: form.read(cell) for cell in distinct}
    # The format is for all columns, and one of plain years does not follow it.
    others = [cell for cell in distinct if not dates[cell]]
    rest = _read_unformatted(others, form.order, completes=False)
    completed = [cell for cell in distinct if dates[cell]] if form.assumes_century else []
    return rest._replace(dates=dates | rest.dates, completed=completed)


def parse(text: str) -> Date | None:
    """Read a date that the user typed, which has to be clear by itself."""
    column = read_column([text], None)
    return None if column.unordered else column.dates[text]


def hours(cell: str) -> float | None:
    """The hours since midnight, if the cell is only a time of day, such as 2:30 pm."""
    if not (clock := re.fullmatch(_CLOCK, cell.strip().lower())):
        return None
    hour, minute, second = (int(number or 0) for number in clock.groups()[:3])
    if hour > (12 if clock[4] else 24) or max(minute, second) > 59:
        return None
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] == "p" else 0)
    return hour + minute / 60 + second / 3600


def in_order(values: Iterable[Any], style: str | None) -> list[Any]:
    """A column's distinct values: by time if all are dates or times of day, and else as sorted."""
    ordered = sorted(set(values) - {None})
    if not all(isinstance(value, str) for value in ordered):
        return ordered
    days = read_column(ordered, style).dates
    times = {text: date.time if date else None for text, date in days.items()}
    if None in times.values():
        times = {text: hours(text) for text in ordered}
    return ordered if None in times.values() else sorted(ordered, key=lambda text: times[text] or 0)


def split_era(text: str) -> tuple[str, int]:
    """Lower-case text without its BC or AD, and -1 for BC, 1 for AD, or 0 if it has neither."""
    if not (era := _ERA.search(text)):
        return text, 0
    return (text[: era.start()] + text[era.end() :]).strip(), -1 if era[1] else 1


class _Format:
    """The codes of `strptime`, and also %s for Unix time and 18%y for years of the 1800s."""

    def __init__(self, style: str) -> None:
        century = re.search(r"(\d\d)%y", style)
        self._first_year = int(century[1]) * 100 if century else _FIRST_SHORT_YEAR
        self._style = re.sub(r"\d\d(?=%y)|(?<=%)[-#]", "", style.strip())
        self._codes = codes = "".join(re.findall(r"%(.)", self._style))
        self.assumes_century = "y" in codes and not century
        self.order = None
        if "d" in codes and "m" in codes:
            self.order = "dmy" if codes.index("d") < codes.index("m") else "mdy"
        with suppress(ValueError, re.error):
            self._example = "985392000" if self._style == "%s" else _EXAMPLE.strftime(self._style)
            if self._style == "%s" or self._strptime(self._example).year == _EXAMPLE.year:
                return
        raise OptionError(
            f"Cannot use the date format {style!r}. It needs a year, and each code once: %Y for "
            "1850, %y for 50, %m for 03, %b for Mar, %B for March and %d for the day."
        )

    def read(self, cell: str) -> Date | None:
        if self._style == "%Y" and re.fullmatch(r"-?\d{1,4}", cell):
            return _checked(cell)
        if re.fullmatch(r"\d{4}", cell) and len(self._example) != 4:
            return None  # A plain year, which %d%m%y or %s would also take.
        if cell.isdecimal():  # Spreadsheets drop leading zeros.
            cell = cell.zfill(len(self._example))
        for text in (cell, _bare(cell)):  # The format need not mention the time of day.
            with suppress(ValueError, OverflowError):
                if self._style == "%s":
                    return _unix_date(text) or _after_epoch(float(text))
                found, codes = self._strptime(text), set(self._codes)
                year = _full_year(found.year, self._first_year) if "y" in codes else found.year
                known = 2 if codes & set("djcx") else 1 if codes & set("mbB") else 0
                return _checked(year, *[found.month, found.day][:known])
        return None

    def _strptime(self, text: str) -> datetime.datetime:
        return datetime.datetime.strptime(text, self._style)


def _read_unformatted(cells: list[str], order: str | None, *, completes: bool) -> DateColumn:
    bare = {cell: _bare(cell) for cell in cells}
    texts = list(dict.fromkeys(bare.values()))
    found = {text: _parse(text, None) for text in texts} | _unix_dates(texts)
    counts = {text: int(match[1]) for text in texts if (match := _DAY_COUNT.fullmatch(text))}
    serial = {text for text, count in counts.items() if count > _LAST_YEAR}
    if 2 * len(serial) >= len(counts):  # Fewer may be slips of the pen among years.
        serial = set(counts)
    found |= dict.fromkeys(serial)
    years = sorted(date.year for date in found.values() if date) or [_LAST_YEAR]
    small = [text for text in texts if _SMALL_NUMBER.fullmatch(text)]
    short = {text: match for text in texts if (match := _SHORT_YEAR.fullmatch(text))}
    full = {}
    if years[(len(years) - 1) // 2] < 1000:
        found |= {text: _checked(text) for text in small if text[0] != "-" or years[0] < 0}
    elif completes:
        full = _with_centuries(short, small, order) if years[0] >= _FIRST_CLEAR_YEAR else {}
    spelled = {text: full.get(text, text) for text in texts if found[text] or text in full}
    shown = order or _shown_order(spelled.values())
    for text, own in spelled.items():
        if text in full or (shown and _EITHER_ORDER.fullmatch(own)):
            found[text] = _parse(own, shown)
    unordered = {text for text, own in spelled.items() if not shown and _is_unordered(own)}
    doubtful = {*small, *short, *filter(_UNIX_TIME.fullmatch, texts)}
    return DateColumn(
        {cell: found[text] for cell, text in bare.items()},
        [cell for cell, text in bare.items() if text in unordered],
        [cell for cell, text in bare.items() if text in doubtful and not found[text]],
        [cell for cell, text in bare.items() if text in full and found[text]],
        [cell for cell, text in bare.items() if text in serial],
    )


def _with_centuries(
    short: dict[str, re.Match[str]], small: list[str], order: str | None
) -> dict[str, str]:
    """Each text with its two-digit year written out, or none if any of them is in doubt."""
    parts = {text: (match[1], match[3]) for text, match in short.items()}
    # Only a leading zero shows that bare numbers are years with the century left out.
    if any(re.fullmatch(r"0\d", text) for text in small):
        parts |= {text: ("", text) for text in small if text.isdecimal()}
    years = {text: _full_year(int(end), _FIRST_SHORT_YEAR) for text, (_, end) in parts.items()}
    if min(years.values(), default=_LAST_YEAR) < _FIRST_CLEAR_YEAR:
        return {}
    # With hyphens the year often comes first, as in 19-03-14.
    hyphenated = [text for text, match in short.items() if match[2] == "-"]
    if hyphenated and not order and all(_parse(f"20{text}", None) for text in hyphenated):
        return {}
    return {text: f"{start}{years[text]}" for text, (start, _) in parts.items()}


def _full_year(year: int, first: int) -> int:
    """The year with the same last two digits in the hundred years from `first`."""
    return first + (year - first) % 100


def _unix_dates(texts: Collection[str]) -> dict[str, Date | None]:
    """Read the texts that are Unix times, unless all could also be like 2019031410."""
    stamps = list(filter(_UNIX_TIME.fullmatch, texts))
    if all(
        re.fullmatch(r"\d{8}(?:[01]\d|2[0-3])(?:[0-5]\d)?", stamp) and _parse(stamp[:8], None)
        for stamp in stamps
    ):
        return {}
    return {stamp: _unix_date(stamp) for stamp in stamps}


def _unix_date(text: str) -> Date | None:
    """The day in UTC of a time in seconds or milliseconds, from 1973 on."""
    stamp = _UNIX_TIME.fullmatch(text)
    return _after_epoch(int(stamp[1])) if stamp else None


def _after_epoch(seconds: float) -> Date | None:
    return _checked(*(_EPOCH + datetime.timedelta(seconds=seconds)).timetuple()[:3])


def _shown_order(texts: Iterable[str]) -> str | None:
    """Whether a column puts the day first ("dmy") or the month ("mdy"), if any date shows it."""
    matches = [match for text in texts if (match := _EITHER_ORDER.fullmatch(text))]
    # Dots put the day first by custom, which says nothing about dates written otherwise.
    shown = {"dmy" for match in matches if int(match[1]) > 12 and match[2] != "."}
    shown |= {"mdy" for match in matches if int(match[3]) > 12}
    if "mdy" in shown and any(int(match[1]) > 12 for match in matches):
        return None
    return shown.pop() if shown else None


def _is_unordered(text: str) -> bool:
    if not (match := _EITHER_ORDER.fullmatch(text)) or match[2] == ".":
        return False
    first, second = int(match[1]), int(match[3])
    return first != second and 1 <= first <= 12 and 1 <= second <= 12


def _bare(cell: Any) -> str:
    """The cell in lower case, without its weekday and time of day."""
    text = _CLOCK_FIRST.sub("", " ".join(str(cell).lower().split()).lstrip("'"))
    text = _WEEKDAY.sub("", text)
    if stamp := _COMPACT_STAMP.fullmatch(text):
        return stamp[1]
    if not (clock := _CLOCK_AFTER.search(text)):
        return text
    before = text[: clock.start()]
    # Twitter puts the year last: Wed Oct 10 20:19:24 +0000 2018.
    return before if re.search(r"\d{4}", before) else before + (clock["year"] or "")


def _parse(text: str, order: str | None) -> Date | None:
    """Read a bare date whose year is written in full."""
    text, era = split_era(text.replace("−", "-"))
    if text.startswith("-") and not era and not _SMALL_NUMBER.fullmatch(text):
        text, era = text[1:], -1
    sign, digits = era or 1, "1,4" if era else "3,4"
    if whole := re.fullmatch(
        rf"(\d{{{digits}}})(?:[.,]0+)?|([12])[,.' ](\d{{3}})(?:[.,]0+)?", text
    ):
        return _checked(sign * int("".join(filter(None, whole.groups()))))
    if not era and (compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)):
        return _checked(*compact.groups())
    span = re.fullmatch(r"\d\d(\d\d)/(\d\d)", text)  # 1711/12 is two years, not December.
    if (span and int(span[2]) == int(span[1]) + 1) or not re.fullmatch(r"\w[\w\s.,/-]*", text):
        return None
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b", "", text)
    parts = re.findall(r"\d+|[^\W\d]+", plain)
    names, numbers = [p for p in parts if not p.isdecimal()], [p for p in parts if p.isdecimal()]
    if len(parts) > 3 or len(names) > 1 or not numbers or max(map(len, numbers)) > 4:
        return None
    # Without a day or the name of a month, 850.3 is more likely a number.
    least = 3 if names or len(parts) == 3 else 4
    places = [place for place, number in enumerate(numbers) if len(number) >= least]
    places = places or ([len(numbers) - 1] if era and names else [])
    if len(places) != 1:
        return None
    year, others = sign * int(numbers.pop(places[0])), numbers
    if any(len(number) > 2 for number in others):
        return None
    if names:
        month = _month(names[0])
        return _checked(year, month, *others) if month else None
    if places == [0] or len(others) < 2:
        return _checked(year, *others)
    if order is None and _is_unordered(text):
        return _checked(year)
    day_first = order == "dmy" or (order is None and int(others[1]) <= 12)
    return _checked(year, *(others[::-1] if day_first else others))


def _month(name: str) -> int | None:
    months = enumerate(_MONTH_NAMES, 1)
    found = [n for n, names in months if any(full.startswith(name) for full in names.split())]
    return found[0] if len(name) >= 3 and len(found) == 1 else None


def _checked(*parts: Any) -> Date | None:
    """The date of a year, and perhaps a month and a day, if there is such a date."""
    year, *rest = map(int, parts)
    try:
        datetime.date(year if year > 0 else 4, *[*rest, 1, 1][:2])
    except ValueError:
        return None
    return Date(year, *rest) if year and -9999 <= year <= _LAST_YEAR else None
