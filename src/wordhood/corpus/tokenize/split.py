"""Finds the words and sentence ends of UTF-8 text."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from wordhood._native.kernel import kernel
from wordhood.arrays import Array
from wordhood.corpus.spelling import FILLER, Spelling

# What a character does. Those from MARK on continue a word, and those from LETTER on start one.
OTHER, CLOSER, TERMINAL, APOSTROPHE, JOINER, SPACE, NEWLINE, BREAK, MARK, LETTER, DIGIT = range(11)

_SPACES = r"[\s\x00\x1c-\x1f\u200b]"
_PROSE = {
    LETTER: r"\p{L}",
    DIGIT: r"\p{N}",
    MARK: r"\p{M}",
    CLOSER: r"[\p{Pe}\p{Pi}\p{Pf}\"*]",
    TERMINAL: r"[\p{Sentence_Terminal}…]",
    APOSTROPHE: r"['’]",
    JOINER: r"[_\u00ad\u200c-\u200f\u2060\ufeff]",
    SPACE: _SPACES,
    NEWLINE: r"[\n\r\x85\u2028]",
    BREAK: r"\u2029",
}
_TOKENIZED = {LETTER: r"(?s:.)", SPACE: rf"(?:{_SPACES}|\ufeff)", BREAK: r"[\n\r]"}

HYPHENS = "-\u2010\u00ad⸗=¬"

# ¬ marks nothing but a broken word, even if the line end is gone or a quotation mark is repeated.
_BROKEN_WORDS = [
    re.compile(re.escape(hyphen.encode()) + ending)
    for hyphen in HYPHENS
    for ending in [rb"[ \t]*(?:\r*\n|\r)%b[ \t]*(?:\xe2\x80\x9e)*" % (b"?" * (hyphen == "¬"))]
]
# In "Ein-\nund Ausgang" the hyphen stands for a missing part.
_CONJUNCTION = re.compile(r"(?:[uv]nd|oder)\b")

PADDING = bytes(16)
"""Follows any text given to a kernel, which may look a little past the end."""


class Split(NamedTuple):
    text: Array
    """The text with padding, and with any broken words joined."""
    spans: Array
    """(words, 2): where each word starts and stops, in bytes."""
    breaks: Array
    """(sentence ends, 2): the number of words and of bytes before each. Some end no words."""
    broken_words: int = 0
    """How many words are left hyphenated over a line end."""


def split(text: bytes, spelling: Spelling) -> Split:
    """Split text that does not start or end in the middle of a word or of white space."""
    size = len(text)
    data = np.frombuffer(
        (_join_hyphenated(text) if spelling.historical else text) + PADDING, np.uint8
    )
    spans, breaks = np.empty((size // 2 + 1, 2), np.int64), np.empty((size + 1, 2), np.int64)
    # Scripts that Unicode keeps beyond the first 65,536 code points are seldom worth the wait.
    roles = _roles(
        spelling.tokenized, spelling.historical, 0x110000 if data.max() >= 0xF0 else 0x10000
    )
    span_count, break_count, broken_words = _split(data, size, roles, spans, breaks)
    return Split(data, spans[:span_count], breaks[:break_count].copy(), broken_words)


def _join_hyphenated(text: bytes) -> bytes:
    """Overwrite a hyphen and line end within a word with `FILLER`, unless a capital follows."""

    def fill(match: re.Match[bytes]) -> bytes:
        before = text[max(0, match.start() - 4) : match.start()].decode(errors="ignore")
        after = text[match.end() : match.end() + 10].decode(errors="ignore")
        in_word = before.rstrip("\u0364\u0308")[-1:].isalpha() and after[:1].islower()
        return (
            FILLER.encode() * len(match[0])
            if in_word and not _CONJUNCTION.match(after)
            else match[0]
        )

    joined = text
    for pattern in _BROKEN_WORDS:
        joined = pattern.sub(fill, joined)
    return joined


@cache
def _roles(tokenized: bool, historical: bool, code_points: int) -> Array:
    everything = np.arange(code_points, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    roles = np.full(code_points, OTHER, np.uint8)
    for role, pattern in (_TOKENIZED if tokenized else _PROSE).items():
        for run in regex.finditer(f"{pattern}+", everything):
            roles[run.start() : run.end()] = role
    if historical:
        roles[ord(FILLER)] = MARK
    return roles


@kernel
def _character(text: Array, at: int, roles: Array) -> tuple[int, int]:
    """The role of the character at byte `at`, and where the next one starts."""
    code = np.int64(text[np.uint64(at)])
    if code < 0x80:
        return roles[np.uint64(code)], at + 1
    length = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> length
    for position in range(at + 1, at + length):
        code = (code << 6) | (text[np.uint64(position)] & 0x3F)
    return roles[np.uint64(code)], at + length


@kernel
def _word_end(text: Array, at: int, previous: int, roles: Array) -> int:
    while True:
        role, after = _character(text, at, roles)
        if role < MARK:
            if role >= SPACE:
                return at
            following, _ = _character(text, after, roles)
            if role == JOINER:
                inside = following >= MARK
            elif role == APOSTROPHE:
                inside = previous != DIGIT and following == LETTER
            else:
                inside = previous == following == DIGIT and text[at] in (0x2C, 0x2E)  # , and .
            if not inside:
                return at
        previous, at = role, after


@kernel
def _split(
    text: Array, size: int, roles: Array, spans: Array, breaks: Array
) -> tuple[int, int, int]:
    span_count = break_count = broken_words = at = 0
    after_terminal = after_newline = False
    while at < size:
        role, after = _character(text, at, roles)
        if role >= LETTER:
            after = _word_end(text, after, role, roles)
            spans[span_count, 0], spans[span_count, 1] = at, after
            span_count += 1
            after_terminal = after_newline = False
        elif SPACE <= role <= BREAK:
            if after_terminal or role == BREAK or (after_newline and role == NEWLINE):
                breaks[break_count, 0], breaks[break_count, 1] = span_count, at
                break_count += 1
            if role == NEWLINE:
                after_newline = True
                if span_count and spans[span_count - 1, 1] == at - 1 and text[at - 1] == 0x2D:  # -
                    broken_words += 1
                # CR LF is one line end, and so is the CR CR LF of a file converted twice.
                if text[at] == 0x0D and text[after] == 0x0A:
                    after += 1
                elif text[at] == 0x0D and text[after] == 0x0D and text[after + 1] == 0x0A:
                    after += 2
            after_terminal = False
        else:
            after_terminal = role == TERMINAL or (after_terminal and role != OTHER)
            after_newline = False
        at = after
    return span_count, break_count, broken_words
