"""The tables of vector formats, and how a file finds its reader."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import webencodings

from wordhood.errors import FormatError, NotVectorsError, listing
from wordhood.io.inputs import ARCHIVE_SUFFIXES, Input, uncompressed
from wordhood.io.outputs import PathLike
from wordhood.vectors.formats import binary, fasttext, npy, pickled, text
from wordhood.vectors.formats.entries import Entries
from wordhood.vectors.formats.layout import find_layout
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.word_matrix import WordMatrix

READERS: list[Any] = [pickled, npy, fasttext, binary]
"""Modules with `recognises(first bytes)` and `read(entries)`. What none of them knows is text."""


class Writer(NamedTuple):
    """How one format is written."""

    suffixes: tuple[str, ...]
    unfit: re.Pattern[str]
    """Finds what would keep a word from reading back."""
    parts: tuple[Callable[[WordMatrix, IO[bytes]], None], ...]
    """What writes each of its files."""
    files: Callable[[Path], list[Path]] = lambda path: [path]


def _with_labels(path: Path) -> list[Path]:
    return [path, path.with_name(f"{uncompressed(path.name).stem}.metadata.tsv")]


_NEVER = r"^\ufeff|[\n\r\x00-\x08\ud800-\udfff]"
_SPACED, _TABBED = re.compile(rf"[ \t]|{_NEVER}"), re.compile(rf"\t|^\s+$|{_NEVER}")

WRITERS = {
    "word2vec": Writer((".txt", ".vec"), _SPACED, (text.write_word2vec,)),
    "word2vec-binary": Writer((".bin",), _SPACED, (binary.write,)),
    "glove": Writer((".glove",), _SPACED, (text.write_glove,)),
    "csv": Writer((".csv",), re.compile(_NEVER), (text.write_csv,)),
    "projector": Writer(
        (".tsv",),
        _TABBED,
        (text.write_projector_numbers, text.write_projector_labels),
        _with_labels,
    ),
}


def read_file(
    path: PathLike, options: LoadOptions, wanted: set[str] | None, stack: ExitStack
) -> WordMatrix:
    """Read a vector file of any format. With `wanted`, keep only those words."""
    file = Input.of(path)
    head = _head(file)
    if file.suffix in ARCHIVE_SUFFIXES or head.startswith(b"PK\x03\x04"):
        file, beside = _choose_member(file, options, stack)
        head = _head(file)
    else:
        beside = map(Input.of, Path(path).parent.glob("*"))
    reader = next((module for module in READERS if module.recognises(head)), text)
    return reader.read(Entries(file, beside, options, wanted))


def _head(file: Input) -> bytes:
    with file.open() as stream:
        return stream.read(1 << 16)


def _choose_member(archive: Input, options: LoadOptions, stack: ExitStack) -> tuple[Input, Any]:
    members = archive.members(stack)
    if options.member is not None:
        found = [m for m in members if options.member in (m.name, PurePosixPath(m.name).name)]
    else:
        found = [member for member in members[:1000] if _holds_vectors(_head(member))]
    if len(found) > 1 or (options.member and not found):
        names = listing([member.name for member in found or members], 10)
        raise FormatError(f"Choose one file in {archive.place} with --member: {names}.")
    if not found:
        raise NotVectorsError(f"{archive.place} holds no vector file.")
    return found[0], members


def _holds_vectors(head: bytes) -> bool:
    if any(module.recognises(head) for module in READERS):
        return True
    lines = webencodings.decode(head, "utf-8")[0].encode().split(b"\n")
    layout = find_layout(lines[: min(20, len(lines) - 1)] or lines)
    # A word and one number is a list of counts.
    return layout is not None and (layout.dim > 1 or layout.declared is not None)
