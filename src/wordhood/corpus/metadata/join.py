"""Joins a metadata sheet to documents by their file names."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from wordhood.corpus.formats.records import ID_COLUMNS
from wordhood.corpus.formats.registry import FORMATS, UNREADABLE
from wordhood.corpus.metadata.columns import tidy
from wordhood.errors import CorpusError, counted, listing
from wordhood.io.inputs import uncompressed
from wordhood.io.tables import Line


def join_sheet(
    header: list[str],
    rows: list[Line],
    place: str,
    names: Sequence[str],
    files: Sequence[str],
    date_order: str | None,
    problems: list[str],
) -> dict[str, list[Any]]:
    """The sheet's columns, with one value or None for each document, which has one of `files`."""
    finder = _Finder(names)
    key = _key_column(header, rows, finder, place)
    if key is None and files:  # The sheet may describe files that each hold several documents.
        finder, names = _Finder(files), files
        key = _key_column(header, rows, finder, place)
    if key is None:
        raise CorpusError(f"No column of {place} names the texts, such as {names[0]}. Add one.")
    if finder.find(header[key]) and header[key] not in ID_COLUMNS:
        raise CorpusError(f"{place} has no header: its first row names a text. Add column names.")
    row_of: dict[int, Line] = {}
    missing = []
    for line, cells in rows:
        matches = finder.find(cells[key])
        if not matches:
            missing.append(f"{cells[key] or 'no name'} (line {line})")
        elif len({names[match] for match in matches}) > 1:
            raise CorpusError(
                f"{place}, line {line}: {cells[key]} could be any of "
                f"{listing([names[match] for match in matches])}. Add the folder or extension."
            )
        for match in matches:
            first_line, first_cells = row_of.setdefault(match, (line, cells))
            if first_cells != cells:
                raise CorpusError(
                    f"{place}, lines {first_line} and {line}, both describe {names[match]}. "
                    "Keep one."
                )
    if missing:
        problems.append(f"{counted(len(missing), 'row')} for missing files: {listing(missing)}.")
    if unlisted := list(dict.fromkeys(name for i, name in enumerate(names) if i not in row_of)):
        problems.append(f"{counted(len(unlisted), 'file')} with no row: {listing(unlisted)}.")
    joined = [row_of.get(position, (0, [None] * len(header))) for position in range(len(names))]
    columns = {name: [cells[i] for _, cells in joined] for i, name in enumerate(header)}
    return tidy(columns, lambda position: f"line {joined[position][0]}", date_order, problems)


def _key_column(header: list[str], rows: list[Line], finder: "_Finder", place: str) -> int | None:
    sample = [cells for _, cells in rows[:: len(rows) // 5000 + 1]]
    joins = [[finder.find(cells[column])[:1] for cells in sample] for column in range(len(header))]
    hits = [len({match for matches in join for match in matches}) for join in joins]

    likely = [column for column, count in enumerate(hits) if count and 2 * count >= max(hits)]
    worded = [c for c in likely if any(not str(cells[c] or 0).isdigit() for cells in sample)]
    if worded or not likely:
        return max(worded, key=lambda c: (hits[c], header[c] in ID_COLUMNS), default=None)
    # A running number may match files called 1.txt, 2.txt by accident, so only a heading can tell.
    named = [c for name in ID_COLUMNS for c in likely if header[c] == name]
    best, *rivals = named[:1] or likely
    for rival in rivals:
        if joins[rival] != joins[best]:
            raise CorpusError(
                f"Both {header[best]} and {header[rival]} in {place} could name the texts. "
                "Call the right column file."
            )
    return best


class _Finder:
    """Finds documents by name, with or without folders and extension, in any letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._by_stem: dict[str, list[tuple[int, list[str], str]]] = defaultdict(list)
        for position, name in enumerate(names):
            folders, stem, suffix = _parts(name)
            self._by_stem[stem].append((position, folders, suffix))

    def find(self, cell: Any) -> list[int]:
        """The documents that fit best."""
        if cell is None:
            return []
        text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
        folders, stem, suffix = _parts(text)
        fits = {
            position: (
                min(len(folders), len(own)),
                suffix == own_suffix,
                text in self._names[position],
            )
            for position, own, own_suffix in self._by_stem.get(stem, ())
            if all(a == b for a, b in zip(folders[::-1], own[::-1], strict=False))
        }
        best = max(fits.values(), default=None)
        return [position for position, fit in fits.items() if fit == best]


def _parts(name: str) -> tuple[list[str], str, str]:
    path = uncompressed(unicodedata.normalize("NFC", name).casefold())
    suffix = path.suffix if path.suffix in FORMATS or path.suffix in UNREADABLE else ""
    stem = path.name.removesuffix(suffix)
    # Spreadsheets drop the leading zeros of 007.
    return list(path.parts[:-1]), stem.lstrip("0") if stem.isdigit() else stem, suffix
