"""Reads small files of test items or ratings, which may lack a header and use any separator."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any, NamedTuple

from wordhood.core.inputs import Input
from wordhood.core.limits import MAX_ITEMS
from wordhood.core.sheets import WORKBOOK_SUFFIXES, column_name, read_rows

Fields = tuple[int, list[str]]
"""A row's line number and cells. An empty cell is an empty string."""

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<= )-?\d+,\d+(?!\S)")
_MEANT_AS_NUMBER = re.compile(r"[-+−.]?\d.*|.*\d[.,]\d.*|n/?a|nan|-?inf\w*|#.+[!a]", re.IGNORECASE)
_SAMPLE = 200
_MOST_CELLS = 100 * MAX_ITEMS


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
    if width * len(rows) > _MOST_CELLS:
        raise file.error(f"{file.place} has rows of up to {width:,} cells. Check its separator.")
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    # The end of a file is free of titles.
    shape = _Shape([cells for _, cells in rows[len(rows) // 2 :][-_SAMPLE:]], headings)
    above = shape.preamble(cells for _, cells in rows)
    body = [row for row in rows[len(above) :] if not (row[1] in above or shape.is_comment(row[1]))]
    if not body:
        raise file.error(f"{file.place} has nothing below its header.")
    columns = list(zip(*(cells for _, cells in body), strict=True))
    header = next(filter(shape.is_header, above[::-1]), [""] * width)
    kept = [place for place, column in enumerate(columns) if any(column)]
    if len(kept) > 2 and _are_row_numbers(columns[kept[0]]):
        del kept[0]
        if header[0] and not header[-1]:  # R writes no heading above its row names.
            header = ["", *header[:-1]]
    lines = {line for line, _ in body}
    return Grid(
        file,
        [_heading(header[place]) for place in kept],
        [(line, [cells[place] for place in kept]) for line, cells in body],
        [new for new, old in enumerate(kept) if old in shape.numeric],
        [line for line, _ in rows if line not in lines],
    )


class _Shape:
    """What the rows of data look like, and so which rows are something else."""

    def __init__(self, data: list[list[str]], headings: str) -> None:
        self.numeric = [
            place
            for place, column in enumerate(zip(*data, strict=True))
            if 2 * sum(number(cell) is not None for cell in column) > len(data)
        ]
        self._usual, agreeing = Counter(map(_filled, data)).most_common(1)[0]
        self._is_regular, self._headings = agreeing > 0.8 * len(data), headings

    def preamble(self, rows: Iterable[list[str]]) -> list[list[str]]:
        above = []
        for cells in rows:
            if not (self.is_header(cells) or self._is_title(cells)):
                break
            above.append(cells)
            if (
                self.is_header(cells)
                and _filled(cells) >= self._usual - 1
                and self._known(cells) > 1
            ):
                break
        return above

    def is_header(self, cells: list[str]) -> bool:
        if _filled(cells) < 2 or self._is_data(cells):
            return False
        if any(re.match(r"[^\W\d]", cells[place]) for place in self.numeric):
            return True
        return 2 * self._known(cells) > max(2, _filled(cells))

    def is_comment(self, cells: list[str]) -> bool:
        return cells[0].startswith("#") and not self._is_data(cells)

    def _is_title(self, cells: list[str]) -> bool:
        if self._is_data(cells) or cells[0].startswith(":"):
            return False
        filled = _filled(cells)
        odd = filled != self._usual if self._is_regular else filled < min(2, self._usual)
        return odd or cells[0].startswith("#")

    def _is_data(self, cells: list[str]) -> bool:
        """Even with a mistyped number or a cell too many, so that it is not silently skipped."""
        last = cells[_filled(cells) - 1]
        if _filled(cells) > self._usual and number(last) is not None and not last.isdecimal():
            return True
        if not self.numeric:
            return bool(re.match(r"#\w", cells[0])) and self._known(cells) < 2  # A hashtag.
        return bool(_MEANT_AS_NUMBER.fullmatch(cells[self.numeric[0]]))

    def _known(self, cells: list[str]) -> int:
        return sum(bool(cell and re.fullmatch(self._headings, _heading(cell))) for cell in cells)


def _heading(cell: str) -> str:
    return column_name(cell).lstrip("# ")


def _mostly(file: Input, encoding: str, pattern: str) -> bool:
    lines = [line.strip() for line in islice(file.lines(encoding), _SAMPLE)]
    lines = [line for line in lines if line and not line.startswith((":", "# "))]
    lines = [_DECIMAL_COMMA.sub("", line) for line in lines[len(lines) // 2 :]]
    return 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines)


def _text(cell: Any) -> str:
    if isinstance(cell, str) and cell.isascii():
        return cell.strip()
    if isinstance(cell, bool):  # A spreadsheet's reading of the words "true" and "false".
        return str(cell).lower()
    return "" if cell is None else unicodedata.normalize("NFC", str(cell).strip())


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _are_row_numbers(cells: Collection[str]) -> bool:
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    values = list(map(int, cells))
    return values == sorted(set(values))
