"""Tells what a user gave as texts: paths, strings, token lists or a table in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats import cells, records
from wordhood.errors import CorpusError
from wordhood.io.tables.frames import is_frame, is_list, series_values, table_rows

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
    labels: list[Any] | None = None
    """The index, if they come from pandas."""


def classify(source: Any, *, tokenized: bool = False) -> TextSource:
    """Strings are taken for paths unless one of the first few reads like a sentence."""
    if isinstance(source, str | os.PathLike):
        return TextSource(SourceKind.PATHS, [source])
    head, items = _peek(source)
    if not head or any(isinstance(item, os.PathLike) for item in head):
        return TextSource(SourceKind.PATHS, items)
    if not isinstance(head[0], str):
        return replace(in_memory(items, tokenized=tokenized), labels=row_labels(source))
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
    return TextSource(SourceKind.TEXTS if prose else SourceKind.PATHS, items, row_labels(source))


def in_memory(source: Any, *, tokenized: bool = False) -> TextSource:
    """Like `classify`, but no string is a path. With `tokenized`, every list holds tokens."""
    head, items = _peek([source] if isinstance(source, str) else source)
    lists = [item for item in head if isinstance(item, list)]
    if head and isinstance(head[0], Mapping):
        kind = SourceKind.ROWS
    elif lists and (tokenized or not cells.are_paragraphs(lists)):
        kind = SourceKind.TOKENS
    else:
        kind = SourceKind.TEXTS
    return TextSource(kind, items, row_labels(source))


def documents(source: TextSource, reading: Reading) -> Iterator[Document]:
    """The documents of a source in memory. Each item gives one, even if it has no text."""
    if source.kind is SourceKind.ROWS:
        return records.documents(enumerate(source.items, 1), None, reading)
    if source.kind is SourceKind.TOKENS:
        return _token_documents(source.items)
    return _text_documents(source.items, reading)


def sheet_records(table: Any) -> list[Mapping[Any, Any]] | None:
    """The rows of a table in memory, or of a named Series. None for anything else."""
    if (column := series_values(table)) is not None and getattr(table, "name", None):
        index = getattr(table, "index", None)
        table = table.to_frame() if any(getattr(index, "names", ())) else {table.name: column}
    if not (is_list(table) or is_frame(table) or isinstance(table, Mapping)):
        return None
    rows = list(_items(table))
    return rows if all(isinstance(row, Mapping) for row in rows) else None


def row_labels(source: Any) -> list[Any] | None:
    """The index of a pandas frame or Series. None for anything else."""
    return source.index.tolist() if hasattr(source, "iloc") else None


def _peek(source: Any) -> tuple[list[Any], Iterator[Any]]:
    """The first few items, and all of them."""
    rest = iter(_items(source))
    head = list(islice(rest, _SAMPLE))
    if any(map(is_frame, head)):
        raise CorpusError("This is a list of tables. Join them into one table.")
    head = [list(item) if is_list(item) else item for item in head]
    return head, chain(head, rest)


def _items(source: Any) -> Iterable[Any]:
    """A table's rows, a Series' values, or the items of any other ordered collection."""
    if isinstance(source, Mapping) or is_frame(source):
        return table_rows(source, CorpusError)
    if (column := series_values(source)) is not None:
        is_text = any(isinstance(cell, str) for cell in column)
        return [cell if cell is not None else "" if is_text else [] for cell in column]
    if isinstance(source, Set) and not isinstance(source, type({}.keys())):
        raise CorpusError("A set has no order, so results would not repeat. Give a sorted list.")
    if not is_list(source):
        raise CorpusError(
            f"Expected paths, strings, token lists or a table, got {type(source).__name__}."
        )
    return source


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
        if not (isinstance(text, str) or is_list(text)):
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
