"""Reads tables as spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from statistics import median
from typing import Any, NamedTuple

from wordhood.core.inputs import Input

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")

Line = tuple[int, list[Any]]
"""A row's line number and cells. An empty cell is None."""

_SAMPLE = 200


class Sheet(NamedTuple):
    header: list[str]
    """Column names, in lower case."""
    rows: Iterator[Line]
    """Each as long as the header."""


def column_name(cell: Any) -> str:
    return " ".join(str("" if cell is None else cell).lower().split())


def read_sheet(
    file: Input, encoding: str, is_header: Callable[[list[str]], bool] = lambda names: False
) -> Sheet:
    """The header is the first row that `is_header` knows, or else the first that is a full row."""
    rows = read_rows(file, encoding)
    top = list(islice(rows, 30))
    if not top:
        raise file.error(f"{file.place} is empty.")
    names = [list(map(column_name, cells)) for _, cells in top]
    # R and pandas leave the first heading empty.
    filled = [sum(map(bool, row)) + (not row[0]) for row in names]
    enough = max(median(filled), min(2, max(filled)))
    full = (i for i, count in enumerate(filled) if count >= enough)
    # A cell of data may read like a heading, but then a row as full stands above it.
    titles = [
        0 if row[0].endswith(":") else count for row, count in zip(names, filled, strict=True)
    ]
    known = (
        i
        for i, row in enumerate(names)
        if is_header(row) and max(titles[:i], default=0) < max(filled[i], 2)
    )
    first = next(chain(known, full))
    header = [name or f"column {place}" for place, name in enumerate(names[first], 1)]
    if repeated := [name for name, count in Counter(header).items() if count > 1]:
        raise file.error(
            f"{file.place}, line {top[first][0]}: two columns are called {repeated[0]!r}. "
            "Rename one."
        )

    def body() -> Iterator[Line]:
        for line, cells in chain(top[first + 1 :], rows):
            if any(cell is not None for cell in cells[len(header) :]):
                raise file.error(
                    f"{file.place}, line {line}, has more cells than the header's {len(header)}. "
                    "Name every column, and put quotes around text that holds the separator."
                )
            # A file made by joining several repeats their header.
            if column_name(cells[0]) != header[0] or list(map(column_name, cells)) != names[first]:
                yield line, (cells + [None] * len(header))[: len(header)]

    return Sheet(header, body())


def read_rows(file: Input, encoding: str) -> Iterator[Line]:
    """Every row that is not empty."""
    if file.suffix in WORKBOOK_SUFFIXES[1:]:
        raise file.error(f"{file.place} is in a format that is not read. Save it as .xlsx or .csv.")
    for line, cells in _workbook(file) if file.suffix == ".xlsx" else _delimited(file, encoding):
        cells = [cell.strip() or None if isinstance(cell, str) else cell for cell in cells]
        if any(cell is not None for cell in cells):
            yield line, cells


def _workbook(file: Input) -> Iterator[Line]:
    import openpyxl

    with ExitStack() as stack:
        file.members(stack)  # Checks how far it unpacks.
        try:
            book = openpyxl.load_workbook(file.seekable(stack), read_only=True, data_only=True)
            sheet = next(page for page in book.worksheets if page.sheet_state == "visible")
            sheet.reset_dimensions()  # Some programs state them wrongly.
            yield from enumerate(map(list, sheet.iter_rows(values_only=True)), 1)
        except (KeyError, ValueError, SyntaxError, OSError) as error:
            raise file.error(f"{file.place} is not a readable workbook: {error}.") from error


def _delimited(file: Input, encoding: str) -> Iterator[Line]:
    csv.field_size_limit(2**31 - 1)  # A cell may hold a whole book.
    lines = file.lines(encoding)
    sample = list(islice(lines, _SAMPLE))
    if declared := re.fullmatch(r'"?sep=(.)"?\n', "".join(sample[:1]), re.IGNORECASE):
        sample[0], separator = "\n", declared[1]
    else:
        separator = max("\t;,|", key=lambda candidate: _regularity(sample, candidate))
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True, "skipinitialspace": True}
    if separator == "\t" and _has_bare_quotes(sample):
        dialect["quoting"] = csv.QUOTE_NONE
    reader, line = csv.reader(chain(sample, lines), **dialect), 1
    try:
        for cells in reader:
            if (
                separator == "\t"
                and reader.line_num > line
                and _hides_rows(cells, reader.line_num - line)
            ):
                raise csv.Error("it swallows the next rows")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise file.error(
            f"{file.place}, line {line}, has a quotation mark that is not closed or not doubled "
            f"({error}). Save the file again from a spreadsheet."
        ) from error


def _regularity(sample: list[str], separator: str) -> tuple[float, int, bool]:
    """How well a separator cuts the lines into rows of one width."""
    widths = Counter(len(row) for row in csv.reader(sample, delimiter=separator) if row)
    rows, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 1))
    return rows / max(1, widths.total()), width, not rows and separator == ","


def _has_bare_quotes(sample: list[str]) -> bool:
    """Many programs write tab-separated text without treating quotation marks specially."""
    try:
        rows = list(csv.reader(sample, delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" not in str(error) or len(sample) < _SAMPLE
    return any(_hides_rows(cells, "".join(cells).count("\n")) for cells in rows)


def _hides_rows(cells: list[str], line_ends: int) -> bool:
    """Whether a row of several lines has as many tabs as that many rows would."""
    return 0 < line_ends <= "".join(cells).count("\t")
