"""Reads the small lists that users type or export: words, and pairs such as word and count."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from wordhood.core.errors import FormatError, OptionError
from wordhood.core.inputs import Input
from wordhood.core.sheets import SHEET_SUFFIXES, column_name, read_rows

_HEADINGS = {"word", "words", "phrase", "phrases", "term", "token", "form", "stopword", "stop word"}


def read_words(source: Any, encoding: str = "utf-8", flag: str = "--encoding") -> list[str]:
    """One word a line, a sheet's first column, or a single row. A collection is taken as it is."""
    if not isinstance(source, str | os.PathLike):
        words = list(source) if isinstance(source, Iterable) else [source]
        if not all(isinstance(word, str) for word in words):
            raise OptionError("A word list must be a file, or a collection of strings.")
        return words
    file = replace(Input.of(source), encoding_flag=flag)
    rows = [cells for _, cells in _rows(file, encoding)]
    if len(rows) == 1:
        return rows[0]
    # R and pandas put a column of row numbers first, under an empty heading.
    if all(len(cells) == len(rows[0]) + 1 and cells[0].isdigit() for cells in rows[1:]):
        return [cells[1] for cells in rows[1:]]
    if file.suffix in SHEET_SUFFIXES or len(rows[0]) > 1:
        headed = [i for i, cells in enumerate(rows[:5]) if column_name(cells[0]) in _HEADINGS]
        rows = rows[headed[0] + 1 :] if headed else rows
    return [cells[0] for cells in rows]


def chosen_words(given: Any, name: str) -> list[str]:
    """One word, several, or a file of them given as a `Path`."""
    words = [given] if isinstance(given, str) else read_words(given)
    if not words:
        raise OptionError(f"{name} is empty. Give at least one word.")
    return list(dict.fromkeys(words))


def comma_separated(given: Any) -> tuple[str, ...]:
    """Items given one by one, or with commas between them."""
    items = [given] if isinstance(given, str) else given
    parts = (part.strip() for item in items for part in str(item).split(","))
    return tuple(filter(None, parts))


def read_pairs(
    source: Any, encoding: str = "utf-8", flag: str = "--encoding"
) -> list[tuple[str, str, str]]:
    """Each pair of a two-column file or a mapping, after where it stands."""
    if isinstance(source, Mapping):
        return [(f"The entry {key!r}", str(key), str(value)) for key, value in source.items()]
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"Expected a file or a dictionary, got {type(source).__name__}.")
    file, pairs = replace(Input.of(source), encoding_flag=flag), []
    for position, (line, cells) in enumerate(_rows(file, encoding)):
        if len(cells) == 1:
            spaced = re.fullmatch(r"(.+?)(?:,? +(?:-> +|=> +|→ +)?)([^ ]+)", cells[0])
            split = spaced or re.fullmatch(r"(.+)[,;](.+)", cells[0])
            cells = list(split.groups()) if split else cells
        if len(cells) >= 2:
            pairs.append((f"{file.place}, line {line},", cells[0], cells[1]))
        elif pairs or position > 3:  # Otherwise it is a title.
            raise FormatError(f"{file.place}, line {line}, has one column instead of two.")
    return pairs


def _rows(file: Input, encoding: str) -> list[tuple[int, list[str]]]:
    rows: Iterable[tuple[int, list[Any]]]
    if file.suffix in (".csv", ".xlsx"):
        rows = read_rows(file, encoding)
    else:
        lines = enumerate(file.lines(encoding), 1)
        rows = ((n, line.split("\t")) for n, line in lines if not re.match(r"# \D", line))
    # Only ASCII spaces are padding: published vocabularies hold words made of the other kinds.
    cleaned = ((n, [str(c).strip(" \n") for c in cells if c is not None]) for n, cells in rows)
    found = [(line, list(filter(None, cells))) for line, cells in cleaned if any(cells)]
    if not found:
        raise FormatError(f"{file.place} is empty.")
    return found
