"""Reads small files of test items or ratings, which may lack a header and use any separator."""

import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import Any, NamedTuple

from wordhood.core.inputs import Input
from wordhood.core.limits import MAX_ITEMS
from wordhood.core.sheets import WORKBOOK_SUFFIXES, column_name, read_rows

Fields = tuple[int, list[str]]
"""A row's line number and cells. An empty cell is an empty string."""

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<= )-?\d+,\d+(?!\S)")
_SAMPLE = 200


class Grid(NamedTuple):
    file: Input
    header: list[str]
    """In lower case. Without a header, the names are empty."""
    rows: list[Fields]
    """All as long as the header."""
    numeric: list[int]
    """The columns that mostly hold numbers."""
    skipped: list[int]
    """The lines taken for a title, header or comment."""

    @property
    def textual(self) -> list[int]:
        return [place for place in range(len(self.header)) if place not in self.numeric]

    def named(self, pattern: str, among: Collection[int] | None = None) -> list[int]:
        """The columns whose heading matches."""
        places = range(len(self.header)) if among is None else among
        return [place for place in places if re.fullmatch(pattern, self.header[place])]

    def texts(self, place: int) -> list[str]:
        """A column in which every cell must be filled."""
        for line, cells in self.rows:
            if not cells[place]:
                raise self.file.error(
                    f"{self.file.place}, line {line}, has fewer cells than the other rows. "
                    "Complete the row, or delete it."
                )
        return [cells[place] for _, cells in self.rows]

    def numbers(self, place: int) -> list[float]:
        values = []
        for (line, _), cell in zip(self.rows, self.texts(place), strict=True):
            if (value := number(cell)) is None:
                raise self.file.error(
                    f"{self.file.place}, line {line}, has {cell!r} where a number should be. "
                    "Correct the row, or delete it."
                )
            values.append(value)
        return values


def number(cell: str) -> float | None:
    """The value of a cell with a decimal point or comma, or None."""
    cell = cell.replace("−", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def read_fields(file: Input, encoding: str = "utf-8") -> list[Fields]:
    """Every row that is not empty. Besides a sheet's separators, colons and spaces serve."""
    rows: Any
    if file.suffix in WORKBOOK_SUFFIXES or _mostly(file, encoding, "[\t;,|]"):
        rows = read_rows(file, encoding)
    else:
        separator = ":" if _mostly(file, encoding, r"\S:\S") else None
        lines = enumerate(file.lines(encoding), 1)
        rows = ((line, text.split(separator)) for line, text in lines if text.strip())
    found = [(line, list(map(_text, cells))) for line, cells in islice(rows, MAX_ITEMS + 1)]
    if not found:
        raise file.error(f"{file.place} is empty.")
    if len(found) > MAX_ITEMS:
        raise file.error(f"{file.place} has over {MAX_ITEMS:,} rows. Use a part of it.")
    return found


def read_grid(file: Input, encoding: str = "utf-8", headings: str = "") -> Grid:
    """The rows below any title and header, without row numbers and empty columns.

    A header is known by text above a column of numbers, or by cells that match `headings`.
    """
    rows = read_fields(file, encoding)
    width = max(len(cells) for _, cells in rows)
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    # The end of a file is free of titles.
    tail = [cells for _, cells in rows[len(rows) // 2 :][-_SAMPLE:]]
    numeric = [
        place
        for place in range(width)
        if 2 * sum(number(cells[place]) is not None for cells in tail) > len(tail)
    ]
    usual, agreeing = Counter(map(_filled, tail)).most_common(1)[0]

    def is_shifted(cells: list[str]) -> bool:
        """Data with a cell too many, as from a space within a word."""
        last = cells[_filled(cells) - 1]
        return _filled(cells) > usual and number(last) is not None and not last.isdecimal()

    def is_header(cells: list[str]) -> bool:
        names = [column_name(cell).lstrip("# ") for cell in cells]
        if _filled(cells) < 2 or is_shifted(cells):
            return False
        if numeric and any(re.match(r"[^\W\d]", names[place]) for place in numeric):
            return number(names[numeric[0]]) is None or len(numeric) > 1
        known = sum(bool(name and re.fullmatch(headings, name)) for name in names)
        return known >= 2 and 2 * known > _filled(cells) and not _has_number(cells, numeric)

    def is_title(cells: list[str]) -> bool:
        if _has_number(cells, numeric) or is_shifted(cells) or cells[0].startswith(":"):
            return False
        is_regular = agreeing > 0.8 * len(tail)
        odd = _filled(cells) != usual if is_regular else _filled(cells) < min(2, usual)
        return odd or cells[0].startswith("#")

    first = next(
        (i for i, (_, cells) in enumerate(rows) if not (is_header(cells) or is_title(cells))), None
    )
    if first is None:
        raise file.error(f"{file.place} has nothing below its header.")
    above = [cells for _, cells in rows[:first]]
    header = next((cells for cells in above[::-1] if is_header(cells)), [""] * width)
    if not header[-1] and header[0] and _are_row_numbers([cells[0] for _, cells in rows[first:]]):
        header = ["", *header[:-1]]  # R writes no heading above its row names.

    def is_data(cells: list[str]) -> bool:
        is_comment = cells[0].startswith("#") and is_title(cells)
        return not is_comment and cells not in above

    body = [row for row in rows[first:] if is_data(row[1])]
    columns = list(zip(*(cells for _, cells in body), strict=True))
    kept = [place for place, column in enumerate(columns) if any(column)]
    if len(kept) > 2 and _are_row_numbers(columns[kept[0]]):
        del kept[0]
    lines = {line for line, _ in body}
    return Grid(
        file,
        [column_name(header[place]).lstrip("# ") for place in kept],
        [(line, [cells[place] for place in kept]) for line, cells in body],
        [new for new, old in enumerate(kept) if old in numeric],
        [line for line, _ in rows if line not in lines],
    )


def _mostly(file: Input, encoding: str, pattern: str) -> bool:
    lines = [line.strip() for line in islice(file.lines(encoding), _SAMPLE) if line.strip()]
    lines = [_DECIMAL_COMMA.sub("", line) for line in lines[len(lines) // 2 :]]
    return 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines)


def _text(cell: Any) -> str:
    if isinstance(cell, bool):  # A spreadsheet's reading of the words "true" and "false".
        return str(cell).lower()
    return "" if cell is None else str(cell).strip()


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _has_number(cells: list[str], numeric: list[int]) -> bool:
    """Even a mistyped one, so that a faulty first row is not taken for a title."""
    return bool(numeric) and all(re.match(r"[-+−.]?\d", cells[place]) for place in numeric[:1])


def _are_row_numbers(cells: Collection[str]) -> bool:
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    values = list(map(int, cells))
    return values == sorted(set(values))
