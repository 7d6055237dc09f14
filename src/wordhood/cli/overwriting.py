"""Refuses, before any command starts, an output that would replace one of its inputs."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from inspect import BoundArguments
from pathlib import Path
from typing import Any

from wordhood.errors import StorageError
from wordhood.io.folders import read_manifest, stored_kind, stored_part
from wordhood.io.outputs import MANIFEST

READ = object()
"""Marks a parameter whose strings may name inputs. Any `Path` that is not `Written` is one."""

_REPORT_MARK = b'<meta name="generator" content="wordhood">'


@dataclass(frozen=True)
class Written:
    """Marks a parameter that names an output."""

    files: Callable[[Path, Mapping[str, Any]], list[Path]] = lambda path, arguments: [path]
    """All that is written under this name, given the command's arguments."""
    resumes: bool = False
    """The command goes on with the work in this folder, and replaces none without --overwrite."""


def check_outputs(bound: BoundArguments) -> None:
    """Raise if an output among a command's arguments is an input, holds one, or is part of one."""
    arguments = dict(bound.arguments)
    output = arguments.pop("output", None)
    overwrite = arguments.get("overwrite") or getattr(output, "overwrite", False)
    outputs = [report] if (report := getattr(output, "report", None)) else []
    read: list[tuple[Any, bool]] = []
    for name, value in arguments.items():
        marks = getattr(bound.signature.parameters[name].annotation, "__metadata__", ())
        written = next((mark for mark in marks if isinstance(mark, Written)), None)
        if written is None:
            read.append((value, READ in marks))
        elif value is not None and (overwrite or not written.resumes):
            outputs += written.files(value, arguments)
    for path in filter(Path.exists, outputs):
        _refuse_stored_file(path)
        for source in (found for value, is_marked in read for found in _paths(value, is_marked)):
            if not _keeps_corpus(path, source, arguments) and _replaces(path, source):
                raise StorageError(
                    f"Writing {path} would replace what this command reads from {source}. "
                    "An input is never replaced, even with --overwrite. Choose another output name."
                )


def _paths(value: Any, is_marked: bool) -> Iterator[Path]:
    """The existing files and folders that an argument names. A plain word names none."""
    for item in value if isinstance(value, list | tuple) else [value]:
        is_name = isinstance(item, str) and (is_marked or "." in item.strip(".") or "/" in item)
        if is_name or isinstance(item, Path):
            # Path.exists would raise on a very long name.
            matches = [item] if os.path.exists(item) else glob.glob(str(item), recursive=True)  # noqa: PTH110, PTH207
            yield from map(Path, matches)


def _refuse_stored_file(output: Path) -> None:
    """Keep every file of a stored folder, which may be read unnamed, as a change's corpus is."""
    file = output.resolve()
    kind = stored_kind(file.parent)
    if kind and file.name in (MANIFEST, *read_manifest(file.parent, kind)["files"]):
        raise StorageError(f"{output} is part of a stored {kind}. Choose another output name.")


def _keeps_corpus(output: Path, source: Path, arguments: Mapping[str, Any]) -> bool:
    """A study that is done again from all of its own corpus leaves that as it is."""
    if stored_kind(output) != "study" or arguments.get("where"):
        return False
    return stored_part(source, "corpus").resolve() == stored_part(output, "corpus").resolve()


def _replaces(output: Path, source: Path) -> bool:
    if source.is_dir() and output.is_file():
        return not _is_report(output) and any(map(output.samefile, _files(source)))
    parts = [stored_part(source, kind) for kind in ("corpus", "model", "change")]
    for path in filter(Path.exists, [source, *parts, *_word_lists(source)]):
        # Both where it is named and where a link leads.
        places = [Path(os.path.abspath(path)), path.resolve()]  # noqa: PTH100
        holders = (holder for place in places for holder in (place, *place.parents))
        if any(holder.exists() and output.samefile(holder) for holder in holders):
            return True
    return False


def _is_report(file: Path) -> bool:
    """An earlier report may lie among the texts, and is not one of them."""
    with file.open("rb") as stream:
        return _REPORT_MARK in stream.read(1000)


def _files(folder: Path) -> Iterator[Path]:
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
        else:
            visited.add(real)
            yield from (path for name in names if (path := Path(parent, name)).exists())


def _word_lists(source: Path) -> list[Path]:
    """The files beside a matrix of bare numbers in which its words are looked for."""
    from wordhood.io.inputs import uncompressed
    from wordhood.vectors.formats import npy, text

    own = uncompressed(source.name)
    patterns = {".npy": npy.WORD_FILES, ".tsv": text.LABEL_FILES}.get(own.suffix.lower(), ())
    names = {pattern.replace("{}", own.stem) for pattern in patterns}
    beside = source.parent.iterdir() if names else ()
    return [path for path in beside if uncompressed(path.name).name in names]
