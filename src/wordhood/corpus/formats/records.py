"""Tables and JSON: one document a row, with the other columns as its metadata."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.errors import CorpusError, listing
from wordhood.io.inputs import Input
from wordhood.io.tables import column_name, read_sheet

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


def from_rows(
    header: list[str],
    rows: Iterable[tuple[int, list[Any]]],
    place: str,
    name: str,
    reading: Reading,
) -> Iterator[Document]:
    for number, cells in rows:
        yield _document(dict(zip(header, cells, strict=True)), place, name, number, reading)


def read_spreadsheet(file: Input, reading: Reading) -> Iterator[Document]:
    wanted = column_name(reading.options.text_column)
    header, rows = read_sheet(file, reading.options.encoding, lambda names: wanted in names)
    return from_rows(header, rows, file.place, file.name, reading)


def read_parquet(file: Input, reading: Reading) -> Iterator[Document]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with ExitStack() as stack:
        try:
            table = ParquetFile(file.seekable(stack))
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.allowance().check(sum(group.total_byte_size for group in groups))
            records = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(256))
            for number, record in enumerate(records, 1):
                yield _document(_named(record), file.place, file.name, number, reading)
        except (pyarrow.ArrowException, OSError) as error:
            raise CorpusError(f"{file.place} is not a readable Parquet file: {error}") from error


def read_json(file: Input, reading: Reading) -> Iterator[Document]:
    """JSON Lines, or one list of objects."""

    def parse(text: str, first_line: int) -> Any:
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            line = first_line + getattr(error, "lineno", 1) - 1
            problem = getattr(error, "msg", "it is nested too deeply")
            raise CorpusError(f"{file.place}, line {line}, is not valid JSON: {problem}.") from None

    def records() -> Iterator[tuple[int, Any]]:
        lines = enumerate(file.lines(reading.options.encoding), 1)
        for position, (number, line) in enumerate(pair for pair in lines if pair[1].strip()):
            if not position and line.lstrip().startswith("["):
                yield from enumerate(parse(line + "".join(rest for _, rest in lines), number), 1)
            else:
                yield number, parse(line.rstrip(), number)

    for number, record in records():
        if not isinstance(record, dict):
            raise CorpusError(
                f'{file.place}, record {number}, is not an object such as {{"text": "..."}}.'
            )
        yield _document(_named(record), file.place, file.name, number, reading)


def _named(record: Mapping[str, Any]) -> dict[str, Any]:
    """Columns in lower case, with nested ones as "outer.inner"."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        inner = value.items() if isinstance(value, dict) else [(None, value)]
        flat |= {column_name(key if sub is None else f"{key}.{sub}"): cell for sub, cell in inner}
    return flat


def _document(
    record: dict[str, Any], place: str, name: str, number: int, reading: Reading
) -> Document:
    column = column_name(reading.options.text_column)
    if column not in record:
        raise CorpusError(
            f"{place}, row {number}, has no column {column!r}, only {listing(list(record), 12)}. "
            "Name the one with the text by --text-column."
        )
    text = record.pop(column)
    content: Any = [] if text is None else [str(text)]
    if isinstance(text, Iterable) and not isinstance(text, str):
        tokens = list(text)
        if not all(isinstance(token, str) for token in tokens):
            raise CorpusError(
                f"{place}, row {number}: {column} is neither text nor a list of tokens."
            )
        content = [Sentence(" ".join(tokens), tokens)]
    own = next((record[key] for key in ID_COLUMNS if record.get(key) is not None), None)
    return Document(
        str(own) if own is not None else f"{name}:{number}".lstrip(":"), content, record
    )
