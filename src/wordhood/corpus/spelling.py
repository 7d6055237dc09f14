"""How text becomes words. Queries go through the same rule."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from wordhood.corpus.options import SIDE_FLAG, ReadOptions
from wordhood.errors import FormatError
from wordhood.io.tables import read_pairs, read_words

FILLER = "\x01"
"""Stands for the hyphen and line end within a word, so that positions in the text do not shift."""

OLD_LETTERS = {letter: unicodedata.normalize("NFKC", letter) for letter in "ſﬀﬁﬂﬃﬄﬅﬆĳĲ"}
OLD_LETTERS |= {"ꝛ": "r", "\u0364": "\u0308"}  # The small e above a vowel becomes an umlaut.

# Soft hyphens, word joiners and direction marks are invisible, so they must not set words apart.
_PLAIN_MARKS = {"’": "'"} | dict.fromkeys("\u00ad\u2060\ufeff\u200e\u200f", "")


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """Words are always in Unicode's composed form, NFC."""

    tokenized: bool = False
    own_tokenizer: bool = False
    lowercase: bool = False
    historical: bool = False
    fold_numbers: bool = False
    word_map: Mapping[str, str] = field(default_factory=dict)
    phrases: frozenset[str] = frozenset()
    """Their words are separated by spaces."""
    stop_words: frozenset[str] = frozenset()

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        sets: dict[str, Any] = {name: frozenset(record[name]) for name in ("phrases", "stop_words")}
        return cls(**{**record, **sets})

    def record(self) -> dict[str, Any]:
        return asdict(self) | {
            "phrases": sorted(self.phrases),
            "stop_words": sorted(self.stop_words),
        }

    def word(self, form: str) -> str:
        phrase = " ".join(self.words(form.split()))
        return phrase.replace(" ", "_") if phrase in self.phrases else self.words([form])[0]

    def words(self, forms: list[str]) -> list[str]:
        if self.lowercase:
            forms = list(map(str.lower, forms))
        if self.historical:
            forms = [form.replace(FILLER, "") or form for form in forms]
        letters = self._letters
        forms = [
            form
            if form.isascii()
            else unicodedata.normalize("NFC", form.translate(letters) or form)
            for form in forms
        ]
        if self.fold_numbers:
            forms = [form if form.isalpha() else re.sub(r"\d", "0", form) for form in forms]
        return list(map(self.word_map.get, forms, forms)) if self.word_map else forms

    @cached_property
    def _letters(self) -> dict[int, Any]:
        marks = {} if self.tokenized else _PLAIN_MARKS
        return str.maketrans(marks | (OLD_LETTERS if self.historical else {}))


def make_spelling(options: ReadOptions) -> Spelling:
    plain = Spelling(
        tokenized=options.tokenized,
        own_tokenizer=options.tokenizer is not None,
        lowercase=not (options.tokenized or options.keep_case),
        historical=options.historical,
        fold_numbers=options.fold_numbers,
    )
    return with_lists(plain, options)


def with_lists(spelling: Spelling, options: ReadOptions) -> Spelling:
    """Put in the lists that `options` has, with their entries spelled as the text will be."""
    encoding = options.side_encoding, SIDE_FLAG
    if options.word_map is not None:
        plain, word_map = replace(spelling, word_map={}), dict[str, str]()
        for where, *pair in read_pairs(options.word_map, *encoding):
            form, word = plain.words(pair)
            if word_map.setdefault(form, word) != word:
                raise FormatError(
                    f"{where} maps {form!r} to {word!r}, but it already maps to "
                    f"{word_map[form]!r}. Keep one."
                )
        spelling = replace(spelling, word_map=word_map)
    if options.phrases is not None:
        separators = r"[\s_]+" if spelling.tokenized else r"[\s_-]+"
        lines = read_words(options.phrases, *encoding)
        phrases = [spelling.words(re.split(separators, line.strip())) for line in lines]
        spelling = replace(spelling, phrases=frozenset(" ".join(p) for p in phrases if len(p) > 1))
    if options.stop_words is not None:
        words = [w for line in read_words(options.stop_words, *encoding) for w in _separate(line)]
        spelling = replace(spelling, stop_words=frozenset(spelling.words(words)))
    return spelling


def _separate(line: str) -> list[str]:
    """Stop words are often typed several to a line."""
    return re.findall(r"[^\s,;]+", line.partition(" |")[0]) or line.split()


def close_spellings(word: str, known: Iterable[str]) -> str:
    """A sentence for an error that suggests known words like `word`. Empty if none is close."""
    close = close_words(word, known)
    return f" Close spellings: {', '.join(map(repr, close))}." if close else ""


def close_words(word: str, known: Iterable[str]) -> list[str]:
    # Only words that start or end alike are compared, which keeps the message quick.
    folded, alike = word.lower(), dict[str, str]()
    for other in known:
        lower = other.lower()
        if lower[:1] == folded[:1] or lower[-2:] == folded[-2:]:
            alike.setdefault(lower, other)
    return [alike[lower] for lower in get_close_matches(folded, alike, 5, 0.7)]
