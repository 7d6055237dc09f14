"""Reads a metadata sheet, and joins its rows to documents by name, by a key or by position."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wordhood.corpus.formats.records import ID_COLUMNS, flattened
from wordhood.corpus.formats.registry import FORMATS, UNREADABLE
from wordhood.corpus.metadata.columns import tidy
from wordhood.corpus.options import SIDE_FLAG, ReadOptions
from wordhood.corpus.sources import row_labels, sheet_records
from wordhood.corpus.tokens import TokenizedTexts
from wordhood.errors import CorpusError, OptionError, counted, listing, notify
from wordhood.io.inputs import Input, uncompressed
from wordhood.io.tables import Line, column_name, read_sheet
from wordhood.io.tables.header import SAVED_INDEX

_ROW_NUMBERS = re.compile(f"{SAVED_INDEX}|x")  # R's read.csv calls a nameless column X.
_ASK_FOR_KEY = "Name the right column with --metadata-key."


class MetadataSheet(NamedTuple):
    header: list[str]
    rows: list[Line]
    place: str
    hint: str = ""
    """A sentence on a workbook's other sheets, for errors about the columns."""
    misaligned: bool = False
    """Whether its pandas index pairs its rows with other texts than their positions do."""


def read_metadata(
    file: Input | None, options: ReadOptions, labels: list[Any] | None = None
) -> MetadataSheet | None:
    """Read `file`, or else the options' table in memory, if any. `labels` are the texts' index."""
    if file:
        keys = [column_name(options.metadata_key)] if options.metadata_key else ID_COLUMNS

        def is_header(names: list[str]) -> bool:
            return sum(map(bool, names)) > 1 and any(name in keys for name in names)

        sheet = read_sheet(replace(file, encoding_flag=SIDE_FLAG), options.side_encoding, is_header)
        return MetadataSheet(sheet.header, list(sheet.rows), file.place, sheet.hint)
    if options.metadata is None:
        return None
    if (given := sheet_records(options.metadata)) is None:
        raise OptionError(
            "metadata must be a file, a data frame, a dictionary of columns, a list of "
            f"dictionaries or a Series with a name, got {type(options.metadata).__name__}."
        )
    records = list(map(flattened, given))
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [(number, list(map(record.get, header))) for number, record in enumerate(records, 1)]
    misaligned = _disagree(labels, row_labels(options.metadata))
    return MetadataSheet(header, rows, "the metadata", misaligned=misaligned)


def _disagree(one: list[Any] | None, other: list[Any] | None) -> bool:
    """Whether two indexes show that only one side was sorted, or that each was filtered apart."""
    if one is None or other is None or one == other or set(one).isdisjoint(other):
        return False
    # An index that counts from 0 may be new, and then says nothing about labels that it lacks.
    return set(one) == set(other) or list(range(len(one))) not in (one, other)


def join_sheet(
    sheet: MetadataSheet,
    corpus: TokenizedTexts,
    files: Sequence[str],
    options: ReadOptions,
    problems: list[str],
) -> dict[str, list[Any]]:
    """The sheet's columns, with one value or None for each document.

    `files` has the file of each document, and is empty for texts in memory.
    """
    if options.metadata_key is not None:
        rows = _rows_by_named_key(sheet, corpus, files, options, problems)
    else:
        rows = _rows_by_name(sheet, corpus, files, problems) or _rows_by_position(sheet, corpus)
    columns = {name: [cells[i] for _, cells in rows] for i, name in enumerate(sheet.header)}
    return tidy(columns, lambda position: f"line {rows[position][0]}", options.date_style, problems)


def _rows_by_position(sheet: MetadataSheet, corpus: TokenizedTexts) -> list[Line]:
    if "where" in corpus.provenance and all(map(str.isdecimal, corpus.names)):
        # The names of the selected texts are their former positions.
        by_position = dict(enumerate(sheet.rows, 1))
        return [by_position.get(int(name), _no_row(sheet)) for name in corpus.names]
    if len(sheet.rows) != len(corpus):
        raise CorpusError(
            f"Texts in memory pair with rows by position, but there are "
            f"{counted(len(corpus), 'text')} and {counted(len(sheet.rows), 'row')} in "
            f"{sheet.place}. Give a row for each text, or name a column to join on by metadata_key."
        )
    if sheet.misaligned:
        raise CorpusError(
            "The texts and the metadata have different indexes, as if only one was sorted or "
            "filtered. To pair them by index, give metadata.loc[texts.index]. To pair them in "
            "order, call reset_index(drop=True) on both."
        )
    for column, name in enumerate(sheet.header):
        keys = [str(cells[column]) for _, cells in sheet.rows] if name in ID_COLUMNS else []
        if keys != corpus.names and set(keys) == set(corpus.names):
            notify(
                f"The texts were paired with the rows of {sheet.place} in order. If its {name} "
                f"counts the texts from 1, give metadata_key={name!r}."
            )
    return sheet.rows


def _rows_by_named_key(
    sheet: MetadataSheet,
    corpus: TokenizedTexts,
    files: Sequence[str],
    options: ReadOptions,
    problems: list[str],
) -> list[Line]:
    name = column_name(options.metadata_key)
    if name not in sheet.header:
        raise OptionError(
            f"{sheet.place} has no column {name!r}, only {listing(sheet.header, 12)}. "
            f"{_ASK_FOR_KEY}{sheet.hint}"
        )
    key = sheet.header.index(name)
    keys = [cells[key] for _, cells in sheet.rows]
    ways: list[tuple[Sequence[str], Callable[[Any], list[int]]]] = []
    if name in corpus.metadata and name != _naming_column(corpus):
        # Read like the texts' own column, 1850.0 equals 1850, and a date has one spelling.
        keys = tidy({name: keys}, str, options.date_style, []).get(name, keys)
        values = [f"(no {name})" if v is None else str(v).casefold() for v in corpus.metadata[name]]
        documents = defaultdict(list)
        for position, value in enumerate(values):
            documents[value].append(position)
        ways.append((values, lambda cell: documents.get(str(cell).casefold(), [])))
    else:
        ways += [(names, _Finder(names).find) for names in (corpus.names, files) if names]
    for names, find in ways:
        if any(matches := [[] if cell is None else find(cell) for cell in keys]):
            return _matched_rows(sheet, key, matches, names, problems)
    raise CorpusError(
        f"No value of {name} in {sheet.place} matches the texts, which have "
        f"{listing(ways[0][0], 3)}. {_ASK_FOR_KEY}"
    )


def _rows_by_name(
    sheet: MetadataSheet, corpus: TokenizedTexts, files: Sequence[str], problems: list[str]
) -> list[Line] | None:
    """Join on the column that holds the texts' names. None if they must pair by position."""
    own = _naming_column(corpus)
    if not files and own is None:
        return None
    # The sheet may describe files that each hold several documents.
    for names in filter(None, (corpus.names, files)):
        finder = _Finder(names)
        key = _key_column(sheet, finder, own, len(set(names)) if files else None)
        if key is None:
            continue
        if finder.find(sheet.header[key]) and sheet.header[key] not in ID_COLUMNS:
            raise CorpusError(
                f"{sheet.place} has no header: its first row names a text. Add column names."
            )
        matches = [finder.find(cells[key]) for _, cells in sheet.rows]
        return _matched_rows(sheet, key, matches, names, problems)
    if files or own in sheet.header:
        raise CorpusError(
            f"No column of {sheet.place} names the texts, such as {(files or corpus.names)[0]}. "
            f"Add one, or name it with --metadata-key.{sheet.hint}"
        )
    return None


def _naming_column(corpus: TokenizedTexts) -> str | None:
    """The documents' own column that gave them their names."""
    return next((c for c in ID_COLUMNS if set(corpus.metadata.get(c, ())) - {None}), None)


def _no_row(sheet: MetadataSheet) -> Line:
    return 0, [None] * len(sheet.header)


def _matched_rows(
    sheet: MetadataSheet,
    key: int,
    matches: list[list[int]],
    names: Sequence[str],
    problems: list[str],
) -> list[Line]:
    """The row of each document, given the documents that each row `matches`."""
    row_of: dict[int, Line] = {}
    missing = []
    for (line, cells), documents in zip(sheet.rows, matches, strict=True):
        if not documents:
            missing.append(f"{cells[key] or 'no name'} (line {line})")
        elif len({names[document] for document in documents}) > 1:
            raise CorpusError(
                f"{sheet.place}, line {line}: {cells[key]} could be any of "
                f"{listing([names[i] for i in documents])}. Add the folder or extension."
            )
        for document in documents:
            first_line, first_cells = row_of.setdefault(document, (line, cells))
            if first_cells != cells:
                raise CorpusError(
                    f"{sheet.place}, lines {first_line} and {line}, both describe "
                    f"{names[document]}. Keep one."
                )
    if missing:
        problems.append(f"{counted(len(missing), 'row')} for missing files: {listing(missing)}.")
    if unlisted := list(dict.fromkeys(name for i, name in enumerate(names) if i not in row_of)):
        problems.append(f"{counted(len(unlisted), 'file')} with no row: {listing(unlisted)}.")
    return [row_of.get(position, _no_row(sheet)) for position in range(len(names))]


def _key_column(
    sheet: MetadataSheet, finder: "_Finder", own: str | None, texts: int | None
) -> int | None:
    """The column that names the most documents. `own` is the documents' column of names.

    Numbers may match names by accident. So a column of them needs a heading such as "file", or,
    given the number of `texts`, must name each just once or hold no small numbers.
    """
    header, rows, place = sheet.header, sheet.rows, sheet.place
    sample = [cells for _, cells in rows[:: len(rows) // 5000 + 1]]
    joins = [[finder.find(cells[column])[:1] for cells in sample] for column in range(len(header))]
    hits = [len({match for matches in join for match in matches}) for join in joins]
    likely = [column for column, count in enumerate(hits) if count and 2 * count >= max(hits)]
    written = {c: [str(cells[c] or 0).removesuffix(".0") for cells in sample] for c in likely}
    if worded := [c for c in likely if not all(map(str.isdecimal, written[c]))]:
        return max(worded, key=lambda c: (hits[c], header[c] in ID_COLUMNS))

    named = [c for name in (own, *ID_COLUMNS) for c in likely if header[c] == name]
    if named and (header[named[0]] != "id" or own == "id"):
        return named[0]
    candidates = named + [
        c
        for c in likely
        if texts
        and not _ROW_NUMBERS.fullmatch(header[c])
        and (
            (hits[c] == len(sample) and len(rows) >= texts)
            or min(filter(None, map(int, written[c])), default=0) > max(texts, len(rows))
        )
    ]
    for rival in candidates[1:]:
        if joins[rival] != joins[candidates[0]]:
            raise CorpusError(
                f"Both {header[candidates[0]]} and {header[rival]} in {place} could name the "
                f"texts. {_ASK_FOR_KEY}"
            )
    return next(iter(candidates), None)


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
