"""Joins a metadata sheet to documents by their file names."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from wordhood.core.errors import CorpusError, counted, listing, notify
from wordhood.core.folders import PathLike


def join_sheet(sheet: PathLike, names: Sequence[str]) -> dict[str, list[Any]]:
    """The sheet's columns, with one value or None for each document."""
    header, rows = _read(sheet)
    positions = {key: i for i, name in enumerate(names) for key in _keys(name)}
    matches = [
        [positions.get(cell.casefold()) for cell in column] for column in zip(*rows, strict=True)
    ]
    hits = [len(set(column) - {None}) for column in matches]
    if not any(hits):
        raise CorpusError(f"No column of {sheet} names the texts, such as {names[0]}. Add one.")
    key = hits.index(max(hits))
    row_of = {i: row for i, row in zip(matches[key], rows, strict=True) if i is not None}
    if missing := [row[key] for i, row in zip(matches[key], rows, strict=True) if i is None]:
        notify(f"{sheet} names {counted(len(missing), 'missing file')}: {listing(missing)}.")
    if unlisted := [name for i, name in enumerate(names) if i not in row_of]:
        notify(f"{sheet} has no row for {counted(len(unlisted), 'file')}: {listing(unlisted)}.")
    return {
        column: _typed([row_of[i][place] if i in row_of else "" for i in range(len(names))])
        for place, column in enumerate(header)
    }


def _read(sheet: PathLike) -> tuple[list[str], list[list[str]]]:
    try:
        with Path(sheet).open(encoding="utf-8-sig", newline="") as file:
            header, *rows = [[cell.strip() for cell in row] for row in csv.reader(file) if any(row)]
    except (OSError, ValueError, csv.Error) as error:
        raise CorpusError(f"Cannot read the metadata sheet {sheet}: {error}.") from error
    return header, [(row + [""] * len(header))[: len(header)] for row in rows]


def _keys(name: str) -> set[str]:
    path = PurePosixPath(name.casefold())
    return {str(path), path.name, path.stem}


def _typed(cells: list[str]) -> list[Any]:
    whole = all(re.fullmatch(r"(-?[1-9]\d*|0)?", cell) for cell in cells)
    return [(int(cell) if whole else cell) if cell else None for cell in cells]
