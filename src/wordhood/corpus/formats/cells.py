"""Reads the cells of a text column: running text, lists of tokens, or lists of paragraphs."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, islice
from typing import Any, TypeVar

from wordhood.corpus.documents import Reading, Sentence
from wordhood.corpus.formats.markup import without_html
from wordhood.errors import CorpusError
from wordhood.io.tables.frames import is_list

Item = TypeVar("Item")

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1000, 1 << 20
_LONGEST_TOKEN_WORDS = 8

_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
# As Python, JSON, NumPy and R write a list of strings.
_WRITTEN_LIST = re.compile(rf"(?:\[|c\()(?:\s*+(?:{_QUOTED.pattern}),?)*+\s*[\])]\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def sample(items: Iterable[Item], cell: Callable[[Item], Any]) -> tuple[list[Any], Iterator[Item]]:
    """The text cells of the first items, and all the items."""
    rest, head, size = iter(items), [], 0
    for item in islice(rest, _SAMPLE_ROWS):
        head.append(item)
        size += len(text) if isinstance(text := cell(item), Sized) else 0
        if size > _SAMPLE_CHARACTERS:
            break
    return list(map(cell, head)), chain(head, rest)


def are_paragraphs(lists: Iterable[Iterable[Any]]) -> bool:
    """Whether the items are stretches of text, and not tokens or short phrases.

    Half the words must stand in items of over three words, or of several that end like a sentence.
    """
    items = [(item, _words_in(item)) for own in lists for item in own if isinstance(item, str)]
    prose = sum(size for item, size in items if size > 3 or (size > 1 and item[-1] in ".!?。"))
    return 2 * prose >= sum(size for _, size in items) > 0


def _words_in(item: str) -> int:
    return len(item.replace("。", " 。").replace("，", " ，").split())


def well_formed(text: str, place: str, reading: Reading) -> str:
    """Replace each half of a surrogate pair, which is left where an emoji was cut in two."""
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        text, halves = _SURROGATE.subn("\ufffd", text)
        reading.drop("halves of characters, such as cut emoji", place, halves)
    return text


class CellReader:
    """Gives a document's content from its cell. A sample decides for the whole column."""

    def __init__(self, sample: list[Any], reading: Reading) -> None:
        self._reading = reading
        written = [cell for cell in sample if isinstance(cell, str) and cell]
        matches = sum(bool(_WRITTEN_LIST.fullmatch(cell)) for cell in written)
        self._holds_written_lists = 2 * matches > len(written)
        lists: list[Any] = [cell for cell in map(self._parsed, sample) if isinstance(cell, Sized)]
        self._holds_paragraphs = not reading.options.tokenized and are_paragraphs(
            filter(is_list, lists)
        )

    def __call__(self, cell: Any, place: str) -> list[str] | list[Sentence]:
        reading, cell = self._reading, self._parsed(cell)
        if isinstance(cell, bytes):
            cell = self._decoded(cell, place)
        elif type(cell) is not str and is_list(cell):
            items = list(cell)
            if not all(isinstance(item, str) for item in items):
                raise CorpusError(
                    f"The text of {place} is a list, but not of tokens or paragraphs."
                )
            if not self._holds_paragraphs:
                return [self._sentence(items, place)]
            cell = "\n\n".join(items)
        elif cell is None or cell != cell:
            return []
        return [without_html(well_formed(str(cell), place, reading), reading)]

    def _parsed(self, cell: Any) -> Any:
        if self._holds_written_lists and isinstance(cell, str) and _WRITTEN_LIST.fullmatch(cell):
            return list(map(_unquoted, _QUOTED.findall(cell)))
        return cell

    def _decoded(self, cell: bytes, place: str) -> str:
        encoding = self._reading.options.encoding
        try:
            return cell.decode(encoding)
        except UnicodeError:
            raise CorpusError(
                f"The text of {place} is not {encoding}. Give its encoding with --encoding."
            ) from None

    def _sentence(self, tokens: list[str], place: str) -> Sentence:
        joined = " ".join(tokens)
        if not self._reading.options.tokenized and joined.count(" ") >= len(tokens):
            longest = max(tokens, key=_words_in, default="")
            if _words_in(longest) > _LONGEST_TOKEN_WORDS:
                raise CorpusError(
                    f"The texts are lists of tokens, but {place} lists {longest[:60]!r}. If that "
                    "is one token, give --tokenized. Otherwise join each list into one text."
                )
        if (text := well_formed(joined, place, self._reading)) != joined:
            tokens = [_SURROGATE.sub("\ufffd", token) for token in tokens]
        return Sentence(text, tokens)


def _unquoted(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    try:
        return json.loads(literal) if literal[0] == '"' else ast.literal_eval(literal)
    except (ValueError, SyntaxError):
        return literal[1:-1]
