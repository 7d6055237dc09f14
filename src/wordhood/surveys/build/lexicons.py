"""Word classes from a sheet, from a CoNLL-U corpus and from WordNet."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from statistics import median
from typing import Any

from wordhood.corpus.files import Found
from wordhood.errors import FormatError, OptionError, counted, listing, notify
from wordhood.io.inputs import Input
from wordhood.io.outputs import PathLike
from wordhood.io.tables import column_name, is_identifier, number, read_sheet
from wordhood.io.tables.frames import is_frame, table_rows
from wordhood.surveys.build.wordnet import read_wordnet
from wordhood.surveys.options import SHEET_FLAG, SurveyOptions

Classes = dict[int, dict[str, str]]
"""For each word, by its place in the pool, its value in each column."""
Find = Callable[[str], int | None]

UNLABELLED = "unlabelled"
MAX_VALUES = 20

_WORD_HEADINGS = ("word", "words", "query", "lemma", "term", "form", "token")
_OWN_COLUMNS = ("word", "count", "frequency", "rank")
_MISSING = re.compile(r"#?n/?a|nan|-|#.+[!?]")
"""Includes a spreadsheet's errors, such as #DIV/0!."""
_OPEN_CLASSES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


def read_lexicons(options: SurveyOptions, find: Find) -> dict[str, Classes]:
    """The word classes of each source, by its option's name, with only the columns to balance."""
    sources: dict[str, Classes] = {}
    if options.sheet is not None:
        sources["sheet"] = read_word_sheet(options, find)
    if options.conllu is not None:
        sources["conllu"] = read_conllu(options.conllu, find)
    if options.wordnet is not None:
        sources["wordnet"] = _found(read_wordnet(options.wordnet), find)
    for name, classes in sources.items():
        if not classes:
            source = "The word sheet" if name == "sheet" else getattr(options, name)
            raise FormatError(
                f"{source} has no usable word that the models share. Check the language, and that "
                "the words are spelled as in the models."
            )
    wanted = _wanted(options)
    known = [name for classes in sources.values() for name in next(iter(classes.values()))]
    if missing := sorted(wanted - set(known)):
        raise OptionError(
            f"There is no column {listing(missing)} to balance. Name one of the columns of "
            "--sheet, or pos or abstractness with --conllu or --wordnet."
        )
    return {
        option: {
            place: {name: value for name, value in row.items() if name in (wanted or row)}
            for place, row in classes.items()
        }
        for option, classes in sources.items()
    }


def read_word_sheet(options: SurveyOptions, find: Find) -> Classes:
    header, rows, hint = _sheet_rows(options.sheet, options.sheet_encoding)
    heading = next((name for name in _WORD_HEADINGS if name in header), None)
    if heading is None:
        raise FormatError(
            f"The word sheet has no column called word, only {listing(header)}. Put a row of "
            f"headings above the words, such as: word, pos, abstractness.{hint}"
        )
    records = [dict(zip(header, cells, strict=True)) for cells in rows]
    kept: dict[int, dict[str, Any]] = {}
    for record in records:
        word = record.pop(heading)
        if word is not None and (place := find(str(word))) is not None:
            kept.setdefault(place, record)
    if kept and len(kept) < len(records):
        notify(
            f"Left out {counted(len(records) - len(kept), 'row')} of the word sheet, whose words "
            "are repeated or not in every model."
        )
    columns, wanted = {}, _wanted(options)
    for name in filter(heading.__ne__, header if kept else ()):
        if not wanted or _renamed(name) in wanted:
            cells = [record[name] for record in kept.values()]
            columns[_renamed(name)] = _labels(name, cells, asked_for=bool(wanted))
    return {
        place: {name: labels[row] for name, labels in columns.items() if labels}
        for row, place in enumerate(kept)
    }


def read_conllu(path: PathLike, find: Find) -> Classes:
    """The words whose commonest tag is that of a noun, verb, adjective or adverb."""
    uses = Counter[tuple[str, str]]()
    with ExitStack() as stack:
        for file in Found([path], None, stack).files:
            tokens = (line.split("\t") for line in file.lines("utf-8"))
            uses.update((t[1], t[3].strip()) for t in tokens if len(t) > 3 and t[0].isdigit())
    if not any(tag in _OPEN_CLASSES for _, tag in uses):
        raise FormatError(
            f"{path} has no token tagged {', '.join(_OPEN_CLASSES)}. Give CoNLL-U files, with "
            "tabs between the columns and universal tags in the fourth."
        )
    tags: dict[int, Counter[str]] = {}
    for (form, tag), count in sorted(uses.items()):
        place = find(form)
        # A model without a spelling rule of its own may still be in lower case.
        if (place := find(form.lower()) if place is None else place) is not None:
            tags.setdefault(place, Counter())[tag] += count
    usual = {place: own.most_common(1)[0][0] for place, own in tags.items()}
    return {p: {"pos": _OPEN_CLASSES[tag]} for p, tag in usual.items() if tag in _OPEN_CLASSES}


def _found(entries: Mapping[str, dict[str, str]], find: Find) -> Classes:
    return {place: row for word, row in entries.items() if (place := find(word)) is not None}


def _sheet_rows(source: Any, encoding: str) -> tuple[list[str], list[list[Any]], str]:
    """The header, the rows, and what an error about the columns should add."""
    if isinstance(source, str | os.PathLike):
        file = replace(Input.of(source), encoding_flag=SHEET_FLAG)
        sheet = read_sheet(file, encoding, lambda names: any(n in _WORD_HEADINGS for n in names))
        return sheet.header, [cells for _, cells in sheet.rows], sheet.hint
    if not is_frame(source) and not isinstance(source, Mapping):
        raise OptionError("sheet must be a file, a DataFrame or a dictionary of columns.")
    if not (rows := list(table_rows(source, OptionError))):
        raise FormatError("The word sheet has no rows. Give it a row for each word.")
    return list(map(column_name, rows[0])), [list(row.values()) for row in rows], ""


def _labels(column: str, cells: list[Any], asked_for: bool) -> list[str]:
    """A column's cells as a few classes, or nothing if it does not sort words into any."""
    texts = [unicodedata.normalize("NFKC", column_name(cell)).rstrip(".") for cell in cells]
    texts = ["" if _MISSING.fullmatch(text) else text for text in texts]
    values = set(texts) - {""}
    numbers = {text: value for text in values if (value := number(text)) is not None}
    unwanted = not asked_for and (is_identifier(column, texts) or len(values) < 2)
    if len(numbers) > max(3, len(values) / 2) and not unwanted:
        if strays := sorted(values - numbers.keys()):
            raise FormatError(
                f"The word sheet's column {column!r} has {listing(strays)} among its numbers. "
                "Correct or empty those cells, or choose other columns with --balance."
            )
        texts = _halves(texts, numbers)
    too_many = len(set(texts)) > MAX_VALUES
    if too_many and asked_for:
        raise OptionError(
            f"The column {column!r} has {len(values):,} different values, and at most "
            f"{MAX_VALUES} can be balanced. Merge some, or choose another column."
        )
    if too_many or unwanted or (not asked_for and texts.count("") > len(texts) / 2):
        notify(f"The column {column!r} is not balanced: it does not sort most words into classes.")
        return []
    return [text or UNLABELLED for text in texts]


def _halves(texts: list[str], numbers: dict[str, float]) -> list[str]:
    """Ratings, such as those of concreteness, are cut at their median."""
    # Never at the top value, which would leave the upper half empty.
    second_highest = min(sorted(set(numbers.values()))[-2:])
    middle = min(median(numbers[text] for text in texts if text), second_highest)
    return [
        text and (f"over {middle:g}" if numbers[text] > middle else f"up to {middle:g}")
        for text in texts
    ]


def _renamed(column: str) -> str:
    return f"sheet {column}" if column in _OWN_COLUMNS else column


def _wanted(options: SurveyOptions) -> set[str]:
    return {_renamed(column_name(name)) for name in options.balance}
