"""Cuts a workbook or a text file into rows of cells."""

import csv
import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, pairwise
from typing import Any

from wordhood.errors import WordhoodError, listing
from wordhood.io.inputs import WORKBOOK_SUFFIXES, Input

SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)

Line = tuple[int, list[Any]]
"""A row's line number and cells. An empty cell is None."""

_SAMPLE = 200
_NO_SEPARATOR = "\0"
_DECIMAL_COMMA = re.compile(r"(?<= )-?\d+,\d+(?!\S)")
# The mark of a comment stays with its first word, so that a header in a comment lines up.
_SPACED_CELL = re.compile(r"^#+ +[^\s\d]\S*|\S+")


class _BareNA(str):
    """The text NA without quotes. Each view decides whether it is a word or a missing value."""


MISSING = _BareNA("NA")
"""In a file that puts quotes around its text, as R's write.csv does."""
MAYBE_MISSING = _BareNA("NA")
"""In any other file, where Namibia's code would look the same."""


def sheet_rows(
    file: Input, encoding: str, is_header: Callable[[list[str]], bool]
) -> Iterator[Line]:
    """The rows of a workbook, or of CSV with any separator. Empty rows are left out."""
    if file.suffix == ".numbers":
        raise file.error(f"{file.place} is in a format that is not read. Save it as .xlsx or .csv.")
    is_workbook = file.suffix in WORKBOOK_SUFFIXES
    for line, cells in _workbook_rows(file) if is_workbook else _csv(file, encoding, is_header):
        cells = [cell.strip() or None if type(cell) is str else cell for cell in cells]
        is_fence = len(cells) == 1 and re.fullmatch(r"```\w*", str(cells[0]))  # From Markdown.
        if not is_fence and any(cell is not None for cell in cells):
            yield line, cells


def typed_rows(
    file: Input, encoding: str, is_header: Callable[[list[str]], bool]
) -> Iterator[Line]:
    """As `sheet_rows`, but colons or spaces may separate the cells too."""
    if file.suffix in (*WORKBOOK_SUFFIXES, ".numbers") or _most_lines(file, encoding, "[\t;,|]"):
        return sheet_rows(file, encoding, is_header)
    split = re.compile(":").split if _most_lines(file, encoding, r"\S:\S") else _SPACED_CELL.findall
    lines = enumerate(map(str.strip, file.lines(encoding)), 1)
    return ((line, split(text)) for line, text in lines if text)


def list_rows(file: Input, encoding: str, is_header: Callable[[list[str]], bool]) -> Iterator[Line]:
    """As `sheet_rows`, but in plain text only tabs separate, since words hold commas and quotes."""
    if file.suffix in (*SHEET_SUFFIXES, ".numbers") and file.suffix != ".tsv":
        yield from sheet_rows(file, encoding, is_header)
        return
    for line, text in enumerate(file.lines(encoding), 1):
        # Only ASCII spaces are padding: published vocabularies hold words made of the other kinds.
        cells = [cell.strip(" \n") for cell in text.split("\t")]
        if re.match(r'"\w*" ["\d]', text):  # R's write.table, with its defaults.
            cells = next(csv.reader([text], delimiter=" "))
        elif '"' in text and len(cells) > 1:
            cells = [re.sub(r'^"([^"]+)"$|^""$', r"\1", cell) for cell in cells]
        if any(cells):
            yield line, cells


def other_sheets(file: Input) -> str:
    """A sentence to add to an error about a workbook's columns. Empty if it has no other sheet."""
    if file.suffix not in WORKBOOK_SUFFIXES:
        return ""
    with _workbook(file) as (book, chosen, others):
        filled = [n for n in others if book.get_sheet_by_name(n, load_merged_cells=False).height]
    if not filled:
        return ""
    return (
        f" That is the sheet {chosen}. The workbook also has {listing(filled, 12)}; to read one, "
        f"give {file.place.removesuffix(f'#{file.sheet}')}#{filled[0]}."
    )


@contextmanager
def _workbook(file: Input) -> Iterator[tuple[Any, str, list[str]]]:
    """The open workbook, the name of the sheet to read, and those of the other visible ones."""
    import python_calamine as calamine

    with ExitStack() as stack:
        with file.open() as stream:
            if stream.read(2) == b"PK":
                file.members(stack)  # Checks how far it unpacks.
        try:
            book = stack.enter_context(calamine.load_workbook(file.seekable(stack)))
            visible = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            named = [n for n in book.sheet_names if n.casefold() == file.sheet.casefold()]
            if not (chosen := named if file.sheet else visible):
                raise file.error(f"There is no sheet {file.place}. Name one of {listing(visible)}.")
            yield book, chosen[0], [name for name in visible if name != chosen[0]]
        except calamine.PasswordError:
            raise file.error(f"{file.place} needs a password. Save a copy without one.") from None
        except BaseException as error:
            # Rust's panics are no Exception, and have no class that can be imported.
            failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
            if not failed or isinstance(error, WordhoodError):
                raise
            raise file.error(
                f"{file.place} is damaged, too large or no workbook ({error}). Save it as CSV."
            ) from error


def _workbook_rows(file: Input) -> Iterator[Line]:
    from python_calamine import CellError

    def value(cell: Any) -> Any:
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        if type(cell) is datetime.date:
            return datetime.datetime(cell.year, cell.month, cell.day)
        if isinstance(cell, CellError):
            return cell.value
        return MAYBE_MISSING if cell == "NA" else cell

    with _workbook(file) as (book, chosen, _):
        sheet = book.get_sheet_by_name(chosen, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return enumerate((list(map(value, cells)) for cells in rows), 1)


def _csv(file: Input, encoding: str, is_header: Callable[[list[str]], bool]) -> Iterator[Line]:
    csv.field_size_limit(2**31 - 1)  # A cell may hold a whole book.
    lines = file.lines(encoding)
    sample = list(islice(lines, _SAMPLE))
    if declared := re.fullmatch(r'"?sep=([^"\n ])"?\n', "".join(sample[:1]), re.IGNORECASE):
        sample[0], separator = "\n", declared[1]
    else:
        separator = _separator(sample, is_header)
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True, "skipinitialspace": True}
    if separator == "\t" and _has_bare_quotes(sample):
        dialect["quoting"] = csv.QUOTE_NONE
    edge = re.escape(separator)
    needless_quotes = re.compile(rf'(?:^|{edge})"(?!NA")\w+"(?:{edge}|$)')
    bare = MISSING if any(map(needless_quotes.search, sample)) else MAYBE_MISSING
    written: list[str] = []

    def remembered(text: str) -> str:
        written.append(text)
        return text

    line = 1
    try:
        for cells in csv.reader(map(remembered, chain(sample, lines)), **dialect):
            if separator == "\t" and _hides_rows(cells, len(written) - 1):
                raise csv.Error("it swallows the next rows")
            if "NA" in cells:
                # The csv module does not say what was quoted, so mark that and read the row again.
                marked = csv.reader((text.replace('"NA"', '"NA."') for text in written), **dialect)
                cells = [bare if m == "NA" else c for c, m in zip(cells, next(marked), strict=True)]
            yield line, cells
            line += len(written)
            written.clear()
    except csv.Error as error:
        raise file.error(
            f"{file.place}, line {line}, has a quotation mark that is not closed or not doubled "
            f"({error}). Save the file again from a spreadsheet."
        ) from error


def _separator(sample: list[str], is_header: Callable[[list[str]], bool]) -> str:
    """The one that cuts most lines into rows of one width, unless the file is a single column."""
    tables = {mark: list(csv.reader(sample, delimiter=mark)) for mark in "\t;,|"}

    def regularity(mark: str) -> tuple[float, int, bool]:
        widths = Counter(len(row) for row in tables[mark] if row)
        rows, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 1))
        return rows / max(1, widths.total()), width, not rows and mark == ","

    best = max(tables, key=regularity)
    rows = [row for row in tables[best] if row and not row[0].startswith((": ", "# "))]
    cuts_header = any(len(row) > 1 and is_header(row) for row in rows[:30])
    cuts_most = 2 * sum(len(row) > 1 for row in rows) >= len(rows)
    if cuts_header and cuts_most:
        return best
    # A single heading stands first, or below a title and an empty line.
    for before, row in pairwise([[], *tables[best][:6]]):
        if len(row) == 1 and row in rows and (not before or row is rows[0]) and is_header(row):
            below = rows[rows.index(row) + 1 :]
            is_numbered = all(len(cells) > 1 and cells[0].isdecimal() for cells in below)
            return best if is_numbered else _NO_SEPARATOR
    return best if cuts_header or cuts_most or best == "," else _NO_SEPARATOR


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


def _most_lines(file: Input, encoding: str, pattern: str) -> bool:
    lines = [line.strip() for line in islice(file.lines(encoding), _SAMPLE)]
    lines = [line for line in lines if line and not line.startswith((":", "# "))]
    lines = [_DECIMAL_COMMA.sub("", line) for line in lines[len(lines) // 2 :]]
    return 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines)
