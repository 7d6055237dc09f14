"""Reads tables as spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from statistics import median
from typing import Any, NamedTuple, Protocol

from wordhood.errors import FormatError, OptionError
from wordhood.io.folders import PathLike
from wordhood.io.inputs import Input
from wordhood.io.limits import MAX_ITEMS

WordList = PathLike | Iterable[str]
"""A file of words, or the words."""
Pairs = PathLike | Mapping[str, Any]
"""A file of two columns, or a dictionary."""


class Frame(Protocol):
    """A data frame."""

    @property
    def columns(self) -> Any: ...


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


Fields = tuple[int, list[str]]
"""A row's line number and cells. An empty cell is an empty string."""

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<= )-?\d+,\d+(?!\S)")
_MEANT_AS_NUMBER = re.compile(r"[-+−.]?\d.*|.*\d[.,]\d.*|n/?a|nan|-?inf\w*|#.+[!a]", re.IGNORECASE)
_MOST_CELLS = 100 * MAX_ITEMS


class Columns(NamedTuple):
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


def read_grid(file: Input, encoding: str = "utf-8", headings: str = "") -> Columns:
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
    return Columns(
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


_HEADINGS = {"word", "words", "phrase", "phrases", "term", "token", "form", "stopword", "stop word"}


def read_words(source: Any, encoding: str = "utf-8", flag: str = "--encoding") -> list[str]:
    """One word a line, a sheet's first column, or a single row. A collection is taken as it is."""
    if not isinstance(source, str | os.PathLike):
        words = list(source) if isinstance(source, Iterable) else [source]
        if not all(isinstance(word, str) for word in words):
            raise OptionError("A word list must be a file, or a collection of strings.")
        return words
    file = replace(Input.of(source), encoding_flag=flag)
    rows = [cells for _, cells in _rows(file, encoding)]
    if len(rows) == 1:
        return rows[0]
    # R and pandas put a column of row numbers first, under an empty heading.
    if all(len(cells) == len(rows[0]) + 1 and cells[0].isdigit() for cells in rows[1:]):
        return [cells[1] for cells in rows[1:]]
    if file.suffix in SHEET_SUFFIXES or len(rows[0]) > 1:
        headed = [i for i, cells in enumerate(rows[:5]) if column_name(cells[0]) in _HEADINGS]
        rows = rows[headed[0] + 1 :] if headed else rows
    return [cells[0] for cells in rows]


def chosen_words(given: Any, name: str) -> list[str]:
    """One word, several, or a file of them given as a `Path`."""
    words = [given] if isinstance(given, str) else read_words(given)
    if not words:
        raise OptionError(f"{name} is empty. Give at least one word.")
    return list(dict.fromkeys(words))


def comma_separated(given: Any) -> tuple[str, ...]:
    """Items given one by one, or with commas between them."""
    items = [given] if isinstance(given, str) else given
    parts = (part.strip() for item in items for part in str(item).split(","))
    return tuple(filter(None, parts))


def read_pairs(
    source: Any, encoding: str = "utf-8", flag: str = "--encoding"
) -> list[tuple[str, str, str]]:
    """Each pair of a two-column file or a mapping, after where it stands."""
    if isinstance(source, Mapping):
        return [(f"The entry {key!r}", str(key), str(value)) for key, value in source.items()]
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"Expected a file or a dictionary, got {type(source).__name__}.")
    file, pairs = replace(Input.of(source), encoding_flag=flag), []
    for position, (line, cells) in enumerate(_rows(file, encoding)):
        if len(cells) == 1:
            spaced = re.fullmatch(r"(.+?)(?:,? +(?:-> +|=> +|→ +)?)([^ ]+)", cells[0])
            split = spaced or re.fullmatch(r"(.+)[,;](.+)", cells[0])
            cells = list(split.groups()) if split else cells
        if len(cells) >= 2:
            pairs.append((f"{file.place}, line {line},", cells[0], cells[1]))
        elif pairs or position > 3:  # Otherwise it is a title.
            raise FormatError(f"{file.place}, line {line}, has one column instead of two.")
    return pairs


def _rows(file: Input, encoding: str) -> list[tuple[int, list[str]]]:
    rows: Iterable[tuple[int, list[Any]]]
    if file.suffix in (".csv", ".xlsx"):
        rows = read_rows(file, encoding)
    else:
        lines = enumerate(file.lines(encoding), 1)
        rows = ((n, line.split("\t")) for n, line in lines if not re.match(r"# \D", line))
    # Only ASCII spaces are padding: published vocabularies hold words made of the other kinds.
    cleaned = ((n, [str(c).strip(" \n") for c in cells if c is not None]) for n, cells in rows)
    found = [(line, list(filter(None, cells))) for line, cells in cleaned if any(cells)]
    if not found:
        raise FormatError(f"{file.place} is empty.")
    return found
