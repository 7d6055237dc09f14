"""Finds the kinds of odd words that `audit` counts and `mend` drops (Culy, 2018)."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
import regex

from wordhood.errors import OptionError
from wordhood.vectors.languages import LANGUAGES, guess_language, row_of
from wordhood.vectors.vectors import Vectors

Kind = Literal["punctuation", "phrases", "case-variants", "other-scripts", "foreign-words"]

NO_LANGUAGE = f"The language is not recognised. Set language to one of {', '.join(LANGUAGES)}."
# Marks alone, or stuck to a word. Apostrophes and hyphens are parts of words.
_PUNCTUATED = regex.compile(r'^[^\p{L}\p{N}]+$|^[(\[{<"“„«¿¡]|[,;:!?)\]}>"”»]$|^[^.]{4,}\.$')
_PHRASE = regex.compile(r"[^\s_][\s_]+[^\s_]")
# Japanese mixes these.
_SAME_SCRIPT = dict.fromkeys(["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC"], "CJK")
_NO_SCRIPT = {"", "MODIFIER", "FEMININE", "MASCULINE", "MICRO"}


def _matching(pattern: regex.Pattern[str]) -> Callable[[Vectors, str | None], list[int]]:
    def find(vectors: Vectors, _: str | None) -> list[int]:
        words = enumerate(vectors.words)
        return [row for row, word in words if not word.isalpha() and pattern.search(word)]

    return find


def _case_variants(vectors: Vectors, _: str | None) -> list[int]:
    """All but the commonest of the forms that differ only in case."""
    first: dict[str, int] = {}
    rows = np.argsort(vectors.precedence).tolist()
    return [row for row in rows if first.setdefault(vectors.words[row].lower(), row) != row]


@cache
def _script(character: str) -> str:
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").partition(" ")[0]
    return _SAME_SCRIPT.get(name, name) if character.isalpha() and name not in _NO_SCRIPT else ""


def _other_scripts(vectors: Vectors, _: str | None) -> list[int]:
    """Words with a letter that is not of the script which most words use."""
    latin, none = frozenset(["LATIN"]), frozenset[str]()
    scripts = [
        (none if word.lower() == word.upper() else latin)
        if word.isascii()
        else frozenset(map(_script, word)) - {""}
        for word in vectors.words
    ]
    uses = Counter(script for own in scripts for script in own)
    usual = {max(sorted(uses), key=uses.__getitem__, default="")}
    return [row for row, own in enumerate(scripts) if not own <= usual]


def _foreign_words(vectors: Vectors, language: str | None) -> list[int]:
    if language is None:
        raise OptionError(NO_LANGUAGE)
    probes = (word for name, own in LANGUAGES.items() if name != language for word in own.probes)
    return sorted({row for word in probes if (row := row_of(vectors, word)) is not None})


class WordKind(NamedTuple):
    find: Callable[[Vectors, str | None], list[int]]
    """Gives the rows of such words, from a model and its language."""
    description: str


KINDS = {
    "punctuation": WordKind(_matching(_PUNCTUATED), "Punctuation, alone or stuck to a word"),
    "phrases": WordKind(_matching(_PHRASE), "Phrases"),
    "case-variants": WordKind(_case_variants, "Forms that differ from a commoner one only in case"),
    "other-scripts": WordKind(_other_scripts, "Words in other scripts"),
    "foreign-words": WordKind(_foreign_words, "Probe words from other languages"),
}


def language_of(vectors: Vectors, given: str | None) -> str | None:
    if given is None:
        return guess_language(vectors)
    if given.lower() not in LANGUAGES:
        raise OptionError(f"language must be one of {', '.join(LANGUAGES)}; got {given!r}.")
    return given.lower()
