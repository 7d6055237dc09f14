"""Turns a source (paths, strings, token lists, a DataFrame) into documents."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats import records
from wordhood.corpus.formats.registry import FORMATS, UNREADABLE
from wordhood.errors import CorpusError, OptionError
from wordhood.io.inputs import Input
from wordhood.io.tables import column_name
from wordhood.runtime.workers import Workers


def classify(source: Any) -> tuple[str, Any]:
    """Say whether `source` is "paths", "texts", "tokens" or a "frame", and return its items."""
    if isinstance(source, str | os.PathLike):
        return "paths", [source]
    if hasattr(source, "itertuples"):
        return "frame", source
    if not isinstance(source, Iterable) or isinstance(source, dict | bytes):
        raise CorpusError(
            f"Expected paths, strings, token lists or a DataFrame, got {type(source).__name__}."
        )
    rest = iter(source)
    head = list(islice(rest, 20))
    if not head or any(isinstance(item, os.PathLike) for item in head):
        kind = "paths"
    elif strings := [item for item in head if isinstance(item, str)]:
        is_prose = any(
            re.search(r"\s|。", text) and not re.search(r"\.\w+$", text) for text in strings
        )
        named = any(len(text) < 500 and "\0" not in text and glob.glob(text) for text in strings)  # noqa: PTH207
        kind = "texts" if is_prose and not named else "paths"
    else:
        kind = "tokens"
    return kind, chain(head, rest)


def text_documents(texts: Iterable[str]) -> Iterator[Document]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise CorpusError(f"Text {number} is {type(text).__name__}, but must be a string.")
        yield Document(str(number), [text])


def token_documents(token_lists: Iterable[Iterable[str]]) -> Iterator[Document]:
    for number, given in enumerate(token_lists, 1):
        try:
            if isinstance(given, str | dict):
                raise TypeError(f"it is one {type(given).__name__}")
            tokens = list(given)
            sentence = Sentence(" ".join(tokens), tokens)
        except TypeError as error:
            raise CorpusError(f"Item {number} must be a list of strings: {error}.") from None
        yield Document(str(number), [sentence])


def frame_rows(frame: Any) -> tuple[list[str], Iterator[tuple[int, list[Any]]]]:
    """A DataFrame's column names and numbered rows, with None for whatever is missing."""
    if any(frame.index.names):
        frame = frame.reset_index(drop=frame.index.name in frame.columns)
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return list(map(column_name, frame.columns)), enumerate(map(list, cells), 1)


def frame_documents(frame: Any, reading: Reading) -> Iterator[Document]:
    return records.from_rows(*frame_rows(frame), "The DataFrame", "", reading)


def file_documents(files: list[Input], reading: Reading, workers: Workers) -> Iterator[Document]:
    options = reading.options
    for position, file in enumerate(files):
        if file.suffix in UNREADABLE:
            raise CorpusError(
                f"{file.place} is in a format that is not read. {UNREADABLE[file.suffix]}"
            )
        format = FORMATS.get(file.suffix, FORMATS[".txt"])
        if (options.lemma or options.pos) and not format.annotated:
            raise OptionError(
                f"lemma and pos need CoNLL-U or TEI files, and {file.place} is neither."
            )
        workers.report("Reading", position / len(files) if len(files) > 1 else None)
        for document in format.read(file, reading):
            reading.files.append(file.name)
            yield document
