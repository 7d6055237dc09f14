"""Tables with their header found: `Sheet` streams any cells, and `Columns` holds text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from wordhood.errors import WordhoodError, counted, listing, notify
from wordhood.io.inputs import Input
from wordhood.io.limits import MAX_CELLS, MAX_ITEMS
from wordhood.io.tables.header import (
    Cells,
    IsHeader,
    TableStart,
    are_row_numbers,
    column_name,
    is_identifier,
    mostly,
    number,
    numeric_columns,
)
from wordhood.io.tables.rows import (
    MAYBE_MISSING,
    MISSING,
    Line,
    other_sheets,
    sheet_rows,
    typed_rows,
)

_SAMPLE = 200
_NA_AS_CODE = (
    "NA is read as a code like the others in the column {}. If it means missing, empty those cells."
)
_NA_AS_MISSING = "NA is read as missing in the column {}. If it is a value, write it out."


@dataclass(frozen=True)
class Sheet:
    """A table that has a header. It unpacks as `header, rows`."""

    header: list[str]
    """Column names, in lower case unless read `as_written`."""
    rows: Iterator[Line]
    """Each as long as the header."""
    file: Input

    def __iter__(self) -> Iterator[Any]:
        return iter((self.header, self.rows))

    @property
    def hint(self) -> str:
        """A sentence to add to an error about the columns: a workbook's other sheets, if any."""
        return other_sheets(self.file)


def read_sheet(
    file: Input,
    encoding: str,
    is_header: IsHeader = lambda names: False,
    *,
    as_written: bool = False,
) -> Sheet:
    """Read a table that must have a header. Every column is kept, as any may join it to texts.

    With `as_written`, names keep their letter case, and a row may be longer than the header.
    """
    rows = sheet_rows(file, encoding, lambda cells: is_header(list(map(column_name, cells))))
    top = list(islice(rows, _SAMPLE // 4))
    if not top:
        raise _empty(file)
    first = TableStart(as_text(top), is_header, headed=True).first
    header_line, written = as_text(top)[first - 1]
    names = list(map(column_name, written))
    header = [name or f"column {n}" for n, name in enumerate(written if as_written else names, 1)]
    if repeated := [name for name, count in Counter(header).items() if count > 1]:
        raise file.error(
            f"{file.place}, line {header_line}: two columns are called {repeated[0]!r}. "
            f"Rename one.{other_sheets(file)}"
        )
    width = len(header)
    # Where quotes cannot tell, NA is missing, except as the text itself or among other codes.
    keeps_na = {place for place, name in enumerate(names) if is_header([name])}
    notices = {}
    for place in set(range(width)) - keeps_na:
        values = {_text(cells[place]) for _, cells in top[first:] if place < len(cells)}
        values -= {"", "NA"}
        if values and all(re.fullmatch("[A-Z]{2}", value) for value in values):
            keeps_na.add(place)
            notices[place] = _NA_AS_CODE.format(header[place])
        elif not values or not all(re.search(r"\d", value) for value in values):
            notices[place] = _NA_AS_MISSING.format(header[place])

    def body() -> Iterator[Line]:
        for line, cells in chain(top[first:], rows):
            is_long = any(cell is not None for cell in cells[width:])
            if is_long and not as_written:
                raise file.error(too_many_cells(f"{file.place}, line {line}", width))
            if _repeats(cells, names):
                continue
            for place, cell in enumerate(cells if "NA" in cells else ()):
                if cell is MAYBE_MISSING:
                    cells[place] = "NA" if place in keeps_na else None
                    if place in notices:
                        notify(f"{file.place}, line {line}: {notices.pop(place)}")
                elif cell is MISSING:
                    cells[place] = None
            yield line, cells if is_long else (cells + [None] * width)[:width]

    return Sheet(header, body(), file)


def too_many_cells(place: str, width: int) -> str:
    return (
        f"{place}, has more cells than the header's {width}. Name every column, and put quotes "
        "around text that holds the separator."
    )


class Columns(NamedTuple):
    """A table's data as text, without row numbers and empty columns."""

    file: Input
    header: list[str]
    """In lower case. Without a header, the names are empty."""
    rows: list[tuple[int, Cells]]
    """Line numbers and cells, all as many as the header's."""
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
                    f"{self.file.place}, line {line}, has fewer cells than the other rows, or a "
                    "missing value. Complete the row, or delete it."
                )
        return [cells[place] for _, cells in self.rows]

    def numbers(self, place: int) -> list[float]:
        """A column in which every cell must be a number."""
        values = []
        for (line, _), cell in zip(self.rows, self.texts(place), strict=True):
            if (value := number(cell)) is None:
                raise self.file.error(
                    f"{self.file.place}, line {line}, has {cell!r} where a number should be. "
                    "Correct the row, or delete it."
                )
            values.append(value)
        return values

    def report_skipped(self, even_header: bool = False) -> None:
        """Give a notice of skipped lines. A lone header of several columns usually needs none."""
        is_plain_header = len(self.skipped) == 1 and len(self.header) > 1 and any(self.header)
        if self.file.is_users and self.skipped and (even_header or not is_plain_header):
            notify(
                f"{self.file.place}: took {counted(len(self.skipped), 'line')} for a title, header "
                f"or comment: {listing(self.skipped)}."
            )


def read_grid(file: Input, encoding: str = "utf-8", headings: str = "") -> Columns:
    """Read a test set or ratings. `headings` is a pattern for the column names to expect."""
    is_header = mostly(headings)
    rows = list(islice(typed_rows(file, encoding, is_header), MAX_ITEMS + 1))
    if len(rows) > MAX_ITEMS:
        raise file.error(f"{file.place} has over {MAX_ITEMS:,} rows. Use a part of it.")

    def composed(cell: Any) -> str:
        return "" if cell is MISSING else unicodedata.normalize("NFC", _text(cell).strip())

    texts = [(line, list(map(composed, cells))) for line, cells in rows]
    return as_columns(file, [row for row in texts if any(row[1])], is_header)


def as_columns(
    file: Input, rows: list[tuple[int, Cells]], is_header: IsHeader, needs: int | None = None
) -> Columns:
    """Find the data in a table that may lack a header. `needs` is as for `TableStart`."""
    if not rows:
        raise _empty(file)
    width = max(len(cells) for _, cells in rows)
    if width * len(rows) > MAX_CELLS:
        raise file.error(f"{file.place} has rows of up to {width:,} cells. Check its separator.")
    for _, cells in rows:
        cells += [""] * (width - len(cells))
    start = TableStart(rows[:_SAMPLE], is_header, needs=needs)
    names = [] if start.header is None else list(map(column_name, rows[start.header][1]))
    body, skipped = [], [line for line, _ in rows[: start.first]]
    for line, cells in rows[start.first :]:
        if start.is_comment(cells) or _repeats(cells, names):
            skipped.append(line)
        else:
            body.append((line, cells))
    if not body:
        raise file.error(f"{file.place} has nothing below its header.{other_sheets(file)}")

    columns = list(zip(*(cells for _, cells in body), strict=True))
    kept = [place for place, column in enumerate(columns) if any(column)]
    header = [name.lstrip("# ") or name for name in names] or [""] * width
    if header[0] and not header[-1] and are_row_numbers(columns[0], gaps=True):
        header = ["", *header[:-1]]  # R's write.table leaves out the cell above the row names.
    first, is_spare = kept[0], len(kept) > (needs or 2)
    headed = [place for place in kept if header[place] or place == first] if names else []
    labels = {place for place in headed if is_identifier(header[place], columns[place])}
    if is_spare and are_row_numbers(columns[first], gaps=not names):
        labels.add(first)
    if needs:  # So that another column is not read in place of an empty one.
        kept = [place for place in range(width) if place in kept or header[place]]
    if not (kept := [place for place in kept if place not in labels]):
        raise file.error(f"{file.place} holds only row numbers.{other_sheets(file)}")
    if len(kept) < width:
        body = [(line, [cells[place] for place in kept]) for line, cells in body]
    numeric = numeric_columns([cells for _, cells in body[len(body) // 2 :][-_SAMPLE:]])
    return Columns(file, [header[place] for place in kept], body, numeric, skipped)


def as_text(rows: Iterable[Line]) -> list[tuple[int, Cells]]:
    return [(line, list(map(_text, cells))) for line, cells in rows]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):  # A spreadsheet's reading of the words "true" and "false".
        return str(cell).lower()
    return "" if cell is None else str(cell)


def _repeats(cells: list[Any], names: list[str]) -> bool:
    """Whether a row is the header again, as in a file made by joining several."""
    if len(names) < 2 or column_name(cells[0]) != names[0]:
        return False
    return list(map(column_name, cells)) == names


def _empty(file: Input) -> WordhoodError:
    return file.error(f"{file.place} is empty.{other_sheets(file)}")
