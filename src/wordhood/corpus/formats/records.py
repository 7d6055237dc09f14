"""Tables and JSON: one document a row, with the other columns as its metadata."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, starmap
from typing import Any

from wordhood.corpus.documents import BrokenRecord, Document, Reading
from wordhood.corpus.formats import cells
from wordhood.errors import CorpusError, listing, needing_extra
from wordhood.io.inputs import Input
from wordhood.io.tables import column_name, other_sheets, read_sheet
from wordhood.io.tables.sheets import too_many_cells

ID_COLUMNS = (
    "file",
    "filename",
    "file name",
    "file_name",
    "fileid",
    "path",
    "id",
    "doc_id",
    "document",
)

Record = tuple[int | str, Any]
"""A row's number, and its cells by column."""

_ABSENT = object()
_JSON = json.JSONDecoder(strict=False)


def documents(rows: Iterable[Record], file: Input | None, reading: Reading) -> Iterator[Document]:
    """A row without the text is counted. In memory, with no `file`, it is an empty document."""
    wanted, table = reading.options.text_column, file.place if file else "the table"
    parted = ((number, *_text_and_metadata(row, wanted, table)) for number, row in rows)
    sample, named = cells.sample(parted, lambda row: row[1])
    if sample and all(text is _ABSENT for text in sample):
        raise _no_text_column(list(next(named)[2]), wanted, file)
    reading.read_a_table = True
    content = cells.CellReader(sample, reading)
    for number, text, metadata in named:
        place = f"{table}, row {number}"
        if text is _ABSENT and file:
            reading.drop("records with no text", place)
            continue
        for column, cell in metadata.items():
            if isinstance(cell, str) and not cell.isascii():
                metadata[column] = cells.well_formed(cell, place, reading)
        name = next((metadata[key] for key in ID_COLUMNS if metadata.get(key) is not None), None)
        if name is None:
            name = f"{file.name}:{number}" if file else number
        yield Document(str(name), content(None if text is _ABSENT else text, place), metadata)


def flattened(row: Mapping[Any, Any]) -> dict[str, Any]:
    """A row's cells under lower-case column names, with nested ones as "outer.inner"."""
    return _in_lower_case(_unnested(row))


def _in_lower_case(row: dict[Any, Any]) -> dict[str, Any]:
    return dict(zip(_lower_case(tuple(row)), row.values(), strict=True))


def _unnested(row: Mapping[Any, Any]) -> dict[Any, Any]:
    flat: dict[Any, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat.update((f"{key}.{inner}", cell) for inner, cell in value.items())
        else:
            flat[key] = value
    return flat


@lru_cache(256)
def _lower_case(keys: tuple[Any, ...]) -> list[str]:
    """Of names that differ only in case, the one in lower case stays, and the others get a (2)."""
    names: dict[Any, str] = {}
    taken = set()
    for key in sorted(keys, key=lambda key: key != column_name(key)):
        name, copies = column_name(key), 1
        while name in taken:
            copies += 1
            name = f"{column_name(key)} ({copies})"
        names[key] = name
        taken.add(name)
    return [names[key] for key in keys]


@lru_cache(256)
def _text_keys(keys: tuple[Any, ...], wanted: str) -> list[Any]:
    if wanted in keys:
        return [wanted]
    return [key for key in keys if column_name(key) == column_name(wanted)]


def _text_and_metadata(row: Any, wanted: str, table: str) -> tuple[Any, dict[str, Any]]:
    if type(row) is not dict and not isinstance(row, Mapping):
        raise CorpusError(f"Each row of {table} must be a dictionary, got {type(row).__name__}.")
    flat = _unnested(row)
    keys = _text_keys(tuple(flat), wanted)
    if len(keys) > 1:
        raise CorpusError(
            f"Either of {listing(keys)} in {table} could hold the text. Name one by --text-column."
        )
    text = flat.pop(keys[0]) if keys else _ABSENT
    return text, _in_lower_case(flat)


def _no_text_column(columns: list[str], wanted: str, file: Input | None) -> CorpusError:
    table, hint = (file.place, other_sheets(file)) if file else ("The table", "")
    return CorpusError(
        f"{table} has no column {wanted!r}, only {listing(columns, 12)}. Name the one with the "
        f"text by --text-column.{hint}"
    )


def read_spreadsheet(file: Input, reading: Reading) -> Iterator[Document]:
    wanted = column_name(reading.options.text_column)
    header, rows = read_sheet(
        file, reading.options.encoding, lambda names: wanted in names, as_written=True
    )
    if wanted not in map(column_name, header):
        raise _no_text_column(list(map(column_name, header)), wanted, file)

    def record(line: int, row: list[Any]) -> Record | BrokenRecord:
        if len(row) == len(header):
            return line, dict(zip(header, row, strict=True))
        place = f"{file.place}, line {line}"
        return BrokenRecord(place, too_many_cells(place, len(header)))

    whole = reading.without_broken(starmap(record, rows), "rows with more cells than the header")
    return documents(whole, file, reading)


def read_parquet(file: Input, reading: Reading) -> Iterator[Document]:
    with needing_extra("parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetFile

    with ExitStack() as stack:
        try:
            table = ParquetFile(file.seekable(stack))
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.allowance().check(sum(group.total_byte_size for group in groups))
            rows = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
            yield from documents(enumerate(rows, 1), file, reading)
        except (pyarrow.ArrowException, OSError) as error:
            raise CorpusError(f"{file.place} is not a readable Parquet file: {error}") from error


def read_json(file: Input, reading: Reading) -> Iterator[Document]:
    """JSON Lines, or a list of objects. An object may also wrap such a list."""

    def record(number: int | str, value: Any) -> Record | BrokenRecord:
        if isinstance(value, dict):
            return number, value
        error = f'{file.place}, record {number}, is not an object such as {{"text": "..."}}.'
        place = f"{file.place}, row {number}"
        return BrokenRecord(place, str(value) if isinstance(value, CorpusError) else error)

    found = starmap(record, _json_values(file, reading.options.encoding))
    whole = reading.without_broken(found, "records that are not JSON objects", share=0.5)
    wanted = reading.options.text_column
    return documents((own for pair in whole for own in _unwrapped(*pair, wanted)), file, reading)


def _json_values(file: Input, encoding: str) -> Iterator[Record]:
    """Each line's value or error, or the items of a file that is one list."""

    def parsed(text: str, first_line: int) -> Any:
        try:
            return _JSON.decode(text)
        except (ValueError, RecursionError) as error:
            line = first_line + getattr(error, "lineno", 1) - 1
            problem = getattr(error, "msg", "it is nested too deeply")
            return CorpusError(f"{file.place}, line {line}, is not valid JSON: {problem}.")

    lines = enumerate(file.lines(encoding), 1)
    for position, (number, line) in enumerate(pair for pair in lines if pair[1].strip()):
        value, opening = parsed(line.rstrip().removesuffix(","), number), line.strip()
        goes_on = opening[0] == "[" or (opening[0] == "{" and opening[-1] in "{[,")
        if position or isinstance(value, dict) or not goes_on:
            yield number, value
        else:
            rest = "".join(later for _, later in lines)
            value = parsed(line + rest, number) if rest.strip() else value
            yield from enumerate(value if isinstance(value, list) else [value], 1)


def _unwrapped(number: int | str, record: dict[str, Any], wanted: str) -> Iterator[Record]:
    """The record, or if it has no text but one list of records with text, those."""

    def has_text(item: Any) -> bool:
        return isinstance(item, dict) and bool(_text_keys(tuple(_unnested(item)), wanted))

    lists = []
    if wanted not in record and not has_text(record):
        lists = [v for v in record.values() if isinstance(v, list) and any(map(has_text, v))]
    if len(lists) != 1:
        yield number, record
        return
    shared = {key: value for key, value in record.items() if not isinstance(value, list | dict)}
    for key in [key for key in shared if column_name(key) in ID_COLUMNS]:
        shared[f"parent.{key}"] = shared.pop(key)
    for position, item in enumerate(lists[0], 1):
        yield f"{number}.{position}", shared | item if isinstance(item, dict) else {}
