"""Tells what a user gave as texts: paths, strings, token lists or a table in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats import cells, records
from wordhood.errors import CorpusError, listing
from wordhood.results import Table

_SAMPLE = 20


class SourceKind(Enum):
    PATHS = auto()
    TEXTS = auto()
    """Strings, or lists of paragraphs."""
    TOKENS = auto()
    ROWS = auto()
    """Mappings from column names to cells."""


@dataclass(frozen=True)
class TextSource:
    kind: SourceKind
    items: Iterable[Any]
    """They may be readable only once."""


def classify(source: Any, *, tokenized: bool = False) -> TextSource:
    """Strings are taken for paths unless one of the first few reads like a sentence."""
    if isinstance(source, str | os.PathLike):
        return TextSource(SourceKind.PATHS, [source])
    head, items = _peek(source)
    if not head or any(isinstance(item, os.PathLike) for item in head):
        return TextSource(SourceKind.PATHS, items)
    if not isinstance(head[0], str):
        return in_memory(items, tokenized=tokenized)
    strings = [item for item in head if isinstance(item, str)]
    paths = list(filter(_leads_to_files, strings))
    prose = [
        text
        for text in strings
        if text not in paths and re.search(r"\s|。", text) and not re.search(r"\.\w+$", text)
    ]
    if prose and paths:
        raise CorpusError(
            f"{paths[0]!r} is a path, but there is no file or folder {prose[0][:60]!r}. Correct "
            "it, or if these are texts, give them to Corpus.from_texts."
        )
    return TextSource(SourceKind.TEXTS if prose else SourceKind.PATHS, items)


def in_memory(source: Any, *, tokenized: bool = False) -> TextSource:
    """Like `classify`, but no string is a path. With `tokenized`, every list holds tokens."""
    head, items = _peek([source] if isinstance(source, str) else source)
    if not head or isinstance(head[0], Mapping):
        return TextSource(SourceKind.ROWS if head else SourceKind.TEXTS, items)
    lists = [item for item in head if isinstance(item, list)]
    if lists and (tokenized or not cells.are_paragraphs(lists)):
        return TextSource(SourceKind.TOKENS, items)
    return TextSource(SourceKind.TEXTS, items)


def documents(source: TextSource, reading: Reading) -> Iterator[Document]:
    """The documents of a source in memory. Each item gives one, even if it has no text."""
    if source.kind is SourceKind.ROWS:
        return records.documents(enumerate(source.items, 1), None, reading)
    if source.kind is SourceKind.TOKENS:
        return _token_documents(source.items)
    return _text_documents(source.items, reading)


def table_rows(table: Any) -> list[Mapping[Any, Any]] | None:
    """The rows of a table in memory, or of a named Series. None for anything else."""
    if (column := _series(table)) is not None and getattr(table, "name", None):
        index = getattr(table, "index", None)
        table = table.to_frame() if any(getattr(index, "names", ())) else {table.name: column}
    if not cells.is_list(table) and not hasattr(type(table), "columns"):
        return list(_dictionary_rows(table)) if isinstance(table, Mapping) else None
    rows = list(_items(table))
    return rows if all(isinstance(row, Mapping) for row in rows) else None


def _peek(source: Any) -> tuple[list[Any], Iterator[Any]]:
    """The first few items, and all of them."""
    rest = iter(_items(source))
    head = list(islice(rest, _SAMPLE))
    if any(hasattr(type(item), "columns") for item in head):
        raise CorpusError("This is a list of tables. Join them into one table.")
    head = [list(item) if cells.is_list(item) else item for item in head]
    return head, chain(head, rest)


def _items(source: Any) -> Iterable[Any]:
    """A table's rows, a Series' values, or the items of any other ordered collection."""
    if isinstance(source, Mapping):
        return _dictionary_rows(source)
    if isinstance(source, Table):
        return _dictionary_rows({name: source[name] for name in source.columns})
    if hasattr(type(source), "columns"):
        return _frame_rows(source)
    if hasattr(source, "with_format") and hasattr(source, "features"):  # A Hugging Face dataset.
        return source.with_format(None)
    if (column := _series(source)) is not None:
        is_text = any(isinstance(cell, str) for cell in column)
        return [cell if cell is not None else "" if is_text else [] for cell in column]
    if isinstance(source, Set) and not isinstance(source, type({}.keys())):
        raise CorpusError("A set has no order, so results would not repeat. Give a sorted list.")
    if not cells.is_list(source):
        raise CorpusError(
            f"Expected paths, strings, token lists or a table, got {type(source).__name__}."
        )
    return source


def _series(source: Any) -> list[Any] | None:
    """The values of a column from pandas, Polars or Arrow, with None for missing ones."""
    if hasattr(type(source), "columns") or not hasattr(source, "__len__"):
        return None
    if hasattr(source, "notna"):
        return source.astype(object).where(source.notna(), None).tolist()
    if hasattr(source, "to_pylist"):
        return source.to_pylist()
    return source.to_list() if hasattr(source, "null_count") else None


def _frame_rows(frame: Any) -> Iterator[dict[Any, Any]]:
    import narwhals

    if narwhals.dependencies.is_pandas_like_dataframe(frame):
        if any(frame.index.names):
            frame = frame.reset_index(drop=frame.index.name in frame.columns)
        if repeated := list(frame.columns[frame.columns.duplicated()]):
            raise CorpusError(f"Two columns of the table are called {repeated[0]!r}. Rename one.")
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        return (dict(zip(frame.columns, row, strict=True)) for row in rows)
    if hasattr(frame, "to_pylist"):  # Narwhals takes Arrow's tables, but not its batches.
        return iter(frame.to_pylist())
    table = narwhals.from_native(frame, pass_through=True)
    if isinstance(table, narwhals.LazyFrame):
        table = table.collect()
    if not isinstance(table, narwhals.DataFrame):
        raise CorpusError(
            f"A {type(frame).__name__} is not a kind of table that can be read. Convert it to a "
            "dictionary of columns, or to a pandas or Polars frame."
        )
    return table.iter_rows(named=True)


def _dictionary_rows(table: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    if hasattr(table, "with_format"):
        raise CorpusError(f"This dataset has the splits {listing(list(table))}. Give one of them.")
    columns = {}
    for name, values in table.items():
        if not cells.is_list(values) or isinstance(values, Set):
            raise CorpusError(
                f"A dictionary must hold columns, but its {name!r} is a {type(values).__name__}. "
                'Give a list for each column, as in {"id": [...], "text": [...]}.'
            )
        columns[name] = _series(values) or list(values)
    if len({len(column) for column in columns.values()}) > 1:
        lengths = [f"{name} has {len(column):,}" for name, column in columns.items()]
        raise CorpusError(f"The columns must have equally many values, but {listing(lengths)}.")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _leads_to_files(text: str) -> bool:
    """Whether it is a file or folder, or a pattern within a folder. Nothing is expanded."""
    start, *pattern = re.split(r"[*?[]", text[:1000], maxsplit=1)
    places = [text, os.path.dirname(start)] if pattern else [text]  # noqa: PTH120
    # Path.exists would raise on a long text.
    return any(re.search(r"\w", place) and os.path.exists(place) for place in places)  # noqa: PTH110


def _text_documents(texts: Iterable[Any], reading: Reading) -> Iterator[Document]:
    sample, texts = cells.sample(texts, lambda text: text)
    content = cells.CellReader(sample, reading)
    for number, text in enumerate(texts, 1):
        if not (isinstance(text, str) or cells.is_list(text)):
            raise CorpusError(f"Text {number} is {type(text).__name__}, but must be a string.")
        yield Document(str(number), content(text, f"text {number}"))


def _token_documents(token_lists: Iterable[Iterable[str]]) -> Iterator[Document]:
    for number, given in enumerate(token_lists, 1):
        try:
            if isinstance(given, str | dict):
                raise TypeError(f"it is one {type(given).__name__}")
            tokens = list(given)
            sentence = Sentence(" ".join(tokens), tokens)
        except TypeError as error:
            raise CorpusError(f"Item {number} must be a list of strings: {error}.") from None
        yield Document(str(number), [sentence])
