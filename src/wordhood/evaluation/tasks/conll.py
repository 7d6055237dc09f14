"""Reads tagged sentences: a token a line, and an empty line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io.inputs import Input
from wordhood.io.limits import MAX_ITEMS
from wordhood.io.tables import column_name, mostly

SPAN_TAG = re.compile(r"O|[BIESLU](-.+)?")
_is_header = mostly(r"id|(token|word|form|lemma|tag|label|u?pos|chunk|ner)s?")
_CONLLU_COLUMNS = 10
_UPOS = 3


class TaggedToken(NamedTuple):
    word: str
    tag: str
    hint: str = ""
    """A given part of speech, which the tagger may use."""


def read_tagged(file: Input, options: BenchmarkOptions) -> list[list[TaggedToken]]:
    sentences = _rows(file, options)
    rows = [cells for sentence in sentences for _, cells in sentence]
    if len(rows) > MAX_ITEMS:
        raise file.error(f"{file.place} has over {MAX_ITEMS:,} tokens. Use a part of it.")
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if width < 2:
        raise file.error(f"{file.place} needs a token and its tag on each line.")
    sentences = [list(_tokens_only(file, sentence, width)) for sentence in sentences]
    rows = [cells for sentence in sentences for _, cells in sentence]
    word = int(width > 2 and all(cells[0].isdecimal() for cells in rows))
    tag = _tag_column(rows, word) if options.tag_column is None else options.tag_column - 1
    if tag >= width or tag == word:
        raise file.error(
            f"{file.place} has {width} columns, with the tokens in column {word + 1}, "
            f"so column {tag + 1} cannot hold the tags."
        )
    # The published chunking task supplies parts of speech. In other files they might leak the tag.
    hints = not file.is_users and width == 3
    return [
        [TaggedToken(cells[word], cells[tag], cells[1] if hints else "") for _, cells in sentence]
        for sentence in sentences
        if sentence
    ]


def _rows(file: Input, options: BenchmarkOptions) -> list[list[tuple[int, list[str]]]]:
    lines = list(enumerate(map(str.strip, file.lines(options.test_encoding)), 1))
    separator = (
        "\t"
        if 2 * sum("\t" in line for _, line in lines) > sum(bool(line) for _, line in lines)
        else None
    )
    return [
        [(number, [cell.strip() for cell in line.split(separator)]) for number, line in block]
        for filled, block in groupby(lines, lambda numbered: bool(numbered[1]))
        if filled
    ]


def _tokens_only(
    file: Input, sentence: list[tuple[int, list[str]]], width: int
) -> Iterator[tuple[int, list[str]]]:
    for line, cells in sentence:
        is_comment = cells[0].startswith("#") and (len(cells) != width or "=" in cells[1:])
        is_range = width == _CONLLU_COLUMNS and re.fullmatch(r"\d+[-.]\d+", cells[0])
        if is_comment or is_range or cells[0] == "-DOCSTART-":
            continue
        if line == 1 and _is_header(list(map(column_name, cells))):
            continue
        if len(cells) != width:
            raise file.error(
                f"{file.place}, line {line}, has {len(cells)} columns where the others have "
                f"{width}. Correct it, or start it with # if it is a comment."
            )
        yield line, cells


def _tag_column(rows: list[list[str]], word: int) -> int:
    """UPOS in CoNLL-U; otherwise the last column that marks spans, or else the last of all."""
    width = len(rows[0])
    if width == _CONLLU_COLUMNS and word:
        return _UPOS
    for place in range(width - 1, word, -1):
        if all(map(SPAN_TAG.fullmatch, {cells[place] for cells in rows})):
            return place
    return width - 1
