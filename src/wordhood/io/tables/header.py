"""The rules that tell titles, the header, comments and row numbers from a table's data."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import Any

CATEGORY = "category|class|group|label|type|kategorie|klasse|sentiment|polarity"
"""Headings of a column that sorts the rows into a few classes."""

IsHeader = Callable[[list[str]], bool]
"""Whether these names, in lower case, are the headings that a caller looks for."""
Cells = list[str]
"""A row as text. An empty cell is an empty string."""

SAVED_INDEX = (
    r"(column \d+)?|unnamed.*|index|level_0|__index.*|row([ _.]?(n[or]|num.*|names?|id))?|\.+1"
)
"""What pandas, Polars and R call the row numbers that they save."""

_MOST_TITLES = 30
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_MEANT_AS_NUMBER = re.compile(r"[-+−.]?\d.*|.*\d[.,]\d.*|n/?a|nan|-?inf\w*|#.+[!a]", re.IGNORECASE)
_ID = re.compile(r"(.*[ _.])?id")
_ROW_NUMBER = re.compile(rf"idx|n[or]\.?|#|rank|{SAVED_INDEX}")


def column_name(cell: Any) -> str:
    """A heading in lower case, with single spaces."""
    return " ".join(str("" if cell is None else cell).lower().split())


def number(cell: str) -> float | None:
    """The value of a cell with a decimal point or comma, or None."""
    cell = cell.replace("−", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def mostly(pattern: str) -> IsHeader:
    """Make a test that takes a row for the header if most of its names match, and two at least."""

    def is_header(names: list[str]) -> bool:
        known = sum(bool(re.fullmatch(pattern, name.lstrip("# "))) for name in names if name)
        return 2 * known > max(2, _filled(names))

    return is_header


def is_identifier(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column only names the rows: it is called id, or is an index of numbers."""
    if _ID.fullmatch(heading):
        return True
    return bool(_ROW_NUMBER.fullmatch(heading)) and all(re.search(r"\d", cell) for cell in cells)


def are_row_numbers(cells: Sequence[str], gaps: bool = False) -> bool:
    """Whether the cells count up from 0 or 1. With `gaps`, any rising whole numbers do."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = {after - before for before, after in pairwise(map(int, cells))}
    return min(steps) > 0 if gaps else steps == {1} and int(cells[0]) < 2


class TableStart:
    """Finds, among a table's first rows, its header and where its data begins.

    `needs` is the number of cells that make a row of data, or None if that is as many as most rows
    have. With `headed`, the table must have a header.
    """

    def __init__(
        self,
        top: Sequence[tuple[int, Cells]],
        is_header: IsHeader,
        *,
        headed: bool = False,
        needs: int | None = None,
    ) -> None:
        width = max(len(cells) for _, cells in top)
        self._rows = rows = [cells + [""] * (width - len(cells)) for _, cells in top]
        self._lines, self._headed, self._needs = [line for line, _ in top], headed, needs
        # The later rows are free of titles.
        data = [cells for cells in rows if not cells[0].startswith("# ")] or rows
        data = data[len(data) // 2 :]
        self.numeric = numeric_columns(data)
        self._usual, agreeing = Counter(map(_filled, data)).most_common(1)[0]
        self._is_regular = agreeing > 0.8 * len(data)

        comments = len(list(takewhile(self.is_comment, rows)))
        places = range(min(len(rows), comments + _MOST_TITLES))
        known = [
            i
            for i in places
            if self._is_known(i, is_header) and self._has_only_titles_above(i, known=True)
        ]
        if headed:
            sizes = sorted(_filled(cells) + (not cells[0]) for cells in rows)
            enough = max(sizes[len(sizes) // 2], min(2, sizes[-1]))
            likely = [i for i, row in enumerate(rows) if _filled(row) + (not row[0]) >= enough][:1]
        else:
            likely = [
                i for i in places if self._looks_like_header(i) and self._has_only_titles_above(i)
            ][::-1]
        self.header = next(iter(known + likely), None)
        """The position of the header among the rows, if there is one."""
        titles = len(list(takewhile(self._is_title, rows)))
        self.first = titles if self.header is None else self.header + 1
        """The position of the first row of data."""

    def is_comment(self, cells: Cells) -> bool:
        """Whether a row starts with # and a space. In a table of numbers, # is enough."""
        if not cells[0].startswith("#") or self._is_data(cells):
            return False
        return bool(re.match(r"#+ +\D", cells[0]) or (self.numeric and not self._needs))

    def _is_known(self, place: int, is_header: IsHeader) -> bool:
        cells = self._rows[place]
        return is_header(list(map(column_name, cells))) and (
            self._headed or not self._is_data(cells)
        )

    def _looks_like_header(self, place: int) -> bool:
        """Whether a row looks like a header by its shape, whatever names the caller expects."""
        cells, below = self._rows[place], self._rows[place + 1 :]
        if not below:
            return False
        # R and pandas put no heading above the row names, and pandas may number the columns.
        numbered = cells[1:] == list(map(str, range(len(cells) - 1)))
        if not cells[0] and (numbered or all(row[0].isdecimal() for row in below)):
            return True
        if self._is_data(cells) or _filled(cells) < max(1, self._usual - 1):
            return False
        if _filled(cells) == 1 and cells[0]:  # R's write.table heads only the column of data.
            return are_row_numbers([row[0] for row in below]) and all(any(r[1:]) for r in below)
        if self._needs and self.is_comment(cells):
            return False
        for heading, column in zip(cells, zip(*below, strict=True), strict=True):
            # A category's heading stands above values that repeat. A word map has no categories.
            values = set(map(str.lower, column))
            is_category = self._needs != 2 and re.fullmatch(CATEGORY, heading.lower())
            if is_category and heading.lower() not in values and len(values) < len(column):
                return True
        return any(re.match(r"#|[^\W\d]", cells[column]) for column in self.numeric)

    def _has_only_titles_above(self, header: int, known: bool = False) -> bool:
        """Whether every row above `header` may be a title."""
        size = _filled(self._rows[header])
        is_apart = self._lines[header] > self._lines[max(header - 1, 0)] + 1
        for place, cells in enumerate(self._rows[:header]):
            filled = _filled(cells)
            if cells[0].startswith(":") and not self._headed:  # It opens a section of the data.
                return False
            if self.is_comment(cells) or (cells[0].endswith(":") and size > 1):
                continue
            if self._headed:
                fits = filled < size or (filled == 1 and is_apart)
            else:
                # A title above a single column looks like an entry, so it has to stand apart.
                is_phrase = filled == 1 and " " in cells[0] and is_apart and header < 4
                is_short = filled < min(size, self._usual) and not self._is_data(cells)
                is_heading = known and self._looks_like_header(place)
                fits = is_phrase or is_short or is_heading or self._is_title(cells)
            if not fits:
                return False
        return True

    def _is_title(self, cells: Cells) -> bool:
        """Whether the row cannot be data, so that it is a title even without a header below it."""
        if self._is_data(cells) or cells[0].startswith(":"):
            return False
        filled = _filled(cells)
        if self._needs:
            return filled < self._needs or self.is_comment(cells)
        odd = filled != self._usual if self._is_regular else filled < min(2, self._usual)
        return odd or self.is_comment(cells)

    def _is_data(self, cells: Cells) -> bool:
        """Whether a row holds numbers as the data does, even mistyped or in a cell too many."""
        last = cells[_filled(cells) - 1]
        if _filled(cells) > self._usual and number(last) is not None and not last.isdecimal():
            return True
        numbers = [cells[place] for place in self.numeric[:1] if place < len(cells)]
        return any(map(_MEANT_AS_NUMBER.fullmatch, numbers))


def numeric_columns(rows: Sequence[Cells]) -> list[int]:
    """The columns in which most cells are numbers."""
    return [
        place
        for place, column in enumerate(zip(*rows, strict=True))
        if 2 * sum(number(cell) is not None for cell in column) > len(rows)
    ]


def _filled(cells: Cells) -> int:
    return len(cells) - cells.count("")
