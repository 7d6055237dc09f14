"""Turns what the user names (files, folders, strings, token lists) into documents."""

import codecs
import hashlib
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wordhood.core.errors import CorpusError, counted, listing, notify, reading
from wordhood.core.folders import PathLike, stored_kind
from wordhood.core.workers import Workers
from wordhood.corpus.documents import Document, Sentence
from wordhood.corpus.options import ReadOptions

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
TEXT_SUFFIXES = ("", ".txt", ".text", ".md")

_PIECE_CHARACTERS = 1 << 19

# A byte that cannot be decoded becomes NUL, which no text holds, so one search finds both faults.
codecs.register_error("wordhood.nul", lambda error: ("\0", error.end))


def classify(source: Any) -> tuple[str, Iterable[Any]]:
    """Say whether `source` is "paths", "texts" or "tokens", and return its items."""
    if isinstance(source, str | os.PathLike):
        return "paths", [source]
    if not isinstance(source, Iterable):
        raise CorpusError(f"Expected paths, strings or token lists, got {type(source).__name__}.")
    rest = iter(source)
    head = list(islice(rest, 20))
    if all(isinstance(item, str) for item in head):
        is_prose = any(re.search(r"\s", item) and not re.search(r"\.\w+$", item) for item in head)
        kind = "texts" if is_prose and not any(map(os.path.exists, head)) else "paths"
    elif isinstance(head[0], str):
        kind = "paths" if any(isinstance(item, os.PathLike) for item in head) else "texts"
    else:
        kind = "paths" if isinstance(head[0], os.PathLike) else "tokens"
    return kind, chain(head, rest)


def text_documents(texts: Iterable[str]) -> Iterator[Document]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise CorpusError(f"Text {number} is {type(text).__name__}, but must be a string.")
        yield Document(str(number), [text])


def token_documents(token_lists: Iterable[Iterable[str]]) -> Iterator[Document]:
    for number, given in enumerate(token_lists, 1):
        try:
            if isinstance(given, str):
                raise TypeError("it is one string")
            tokens = list(given)
            sentence = Sentence(" ".join(tokens), tokens)
        except TypeError as error:
            raise CorpusError(f"Item {number} must be a list of strings: {error}.") from None
        yield Document(str(number), [sentence])


def find_files(paths: Sequence[PathLike], ignore: Sequence[PathLike] = ()) -> dict[str, Path]:
    """The files to read, by document name, in an order that is the same on every system."""
    found: dict[Path, tuple[str, Path]] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a very long name)
            raise CorpusError(f"There is no file or folder {path}. Check the path.")
        if kind := stored_kind(path):
            raise CorpusError(f"{path} is a stored {kind}, not a folder of texts.")
        files = _folder_files(path, ignore) if path.is_dir() else [path]
        for file in files:
            name = file.relative_to(path if path.is_dir() else path.parent).as_posix()
            if found.setdefault(file.resolve(), (name, file))[1] is not file:
                notify(f"{file} was given twice, and is read once.")
    if not found:
        raise CorpusError(
            f"There are no text files in {listing(paths) or 'the empty list'}. Name a file, or a "
            "folder that holds .txt files."
        )
    if len({name for name, _ in found.values()}) < len(found):
        # Equal names in different folders are told apart by those folders.
        files = [file.absolute() for _, file in found.values()]
        root = os.path.commonpath(files)
        return {_composed(file.relative_to(root).as_posix()): file for file in files}
    return {_composed(name): file for name, file in found.values()}


def file_documents(
    files: dict[str, Path], options: ReadOptions, workers: Workers, inputs: list[dict[str, Any]]
) -> Iterator[Document]:
    """One document a file. Each file's checksum is added to `inputs`."""
    from xopen import xopen

    def pieces(name: str, path: Path, share: float) -> Iterator[str]:
        with reading(path, CorpusError):
            with path.open("rb") as raw:
                digest = hashlib.file_digest(raw, "sha256").hexdigest()
                inputs.append({"file": name, "bytes": raw.tell(), "sha256": digest})
            with xopen(path, "rb", threads=0) as stream:
                for piece in decode(stream, str(path), options.encoding):
                    workers.report("Reading", share if len(files) > 1 else None)
                    yield piece

    for position, (name, path) in enumerate(files.items()):
        yield Document(name, pieces(name, path, position / len(files)))


def decode(stream: Any, name: str, encoding: str) -> Iterator[str]:
    text, line = io.TextIOWrapper(stream, encoding, "wordhood.nul", newline=""), 1
    while piece := text.read(_PIECE_CHARACTERS):
        if (fault := piece.find("\0")) >= 0:
            line += piece.count("\n", 0, fault)
            raise CorpusError(
                f"{name}, line {line}, is not {encoding} text. Give the file's encoding with "
                "--encoding, such as cp1252 or utf-16 (encoding= in Python)."
            )
        line += piece.count("\n")
        yield piece


def _folder_files(folder: Path, ignore: Sequence[PathLike]) -> list[Path]:
    texts: list[Path] = []
    others: list[Path] = []
    ignored = {Path(path).resolve() for path in ignore}
    for parent, folders, names in os.walk(folder):
        folders[:] = [f for f in folders if f[0] != "." and not stored_kind(Path(parent, f))]
        for file in (Path(parent, name) for name in names if name[0] != "."):
            if file.resolve() not in ignored:
                plain = file.with_suffix("") if file.suffix.lower() in COMPRESSED_SUFFIXES else file
                (texts if plain.suffix.lower() in TEXT_SUFFIXES else others).append(file)
    if others:
        notify(
            f"Skipped {counted(len(others), 'file')} in {folder} not named like text: "
            f"{listing(sorted(file.name for file in others))}. To read one, name it."
        )
    return sorted(texts, key=lambda file: _composed(file.as_posix()))


def _composed(name: str) -> str:
    # macOS stores accents in file names apart from their letters.
    return unicodedata.normalize("NFC", name)
