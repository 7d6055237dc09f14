"""Runs the user's own tokeniser over running text, a sentence at a time."""

import pkgutil
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import regex

from wordhood.corpus.documents import Document, Sentence
from wordhood.errors import CorpusError, OptionError

_SENTENCE_END = regex.compile(
    r"[。！？｡]+[\p{Pe}\p{Pf}]*|\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*(?=\s)|\n[^\S\n]*\n"
)
_HAS_WORD = regex.compile(r"[\p{L}\p{N}]")
# Text in a script without spaces is wrapped anywhere, even within a word.
_WRAP = regex.compile(
    r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])\r?\n(?=[\p{Han}\p{Hiragana}\p{Katakana}])"
)
_LONGEST_SENTENCE = 1 << 16
# Few tokenizers are made for threads.
_ONE_AT_A_TIME = threading.RLock()


def is_word(token: str) -> bool:
    """Whether the token has a letter or a digit."""
    return token.isalnum() or bool(_HAS_WORD.search(token))


def resolve(tokenizer: Any) -> Callable[[str], Iterable[str]]:
    """A function, or its name as "module:function"."""
    try:
        function = pkgutil.resolve_name(tokenizer) if isinstance(tokenizer, str) else tokenizer
    except (ImportError, AttributeError, ValueError) as error:
        raise OptionError(
            f"Cannot import the tokenizer {tokenizer!r}: {error}. Name an installed one as "
            "module:function."
        ) from error
    if not callable(function):
        raise OptionError(
            f"tokenizer must be a function, or name one as module:function; got {tokenizer!r}."
        )
    return function


@dataclass
class _Tokens:
    """A sentence's tokens, found wherever and whenever they are asked for."""

    tokenizer: Any
    text: str
    document: str

    def __iter__(self) -> Iterator[str]:
        tokenizer, text = resolve(self.tokenizer), self.text
        try:
            with _ONE_AT_A_TIME:
                tokens = tokenizer(_WRAP.sub("", text)) if text.strip() else []
                if isinstance(tokens, str):
                    raise TypeError("it returned one string instead of a list of strings")
                return iter([token.strip() for token in tokens if is_word(token)])
        except Exception as error:
            raise CorpusError(
                f"The tokenizer failed in document {self.document}: {error}."
            ) from error


def split_sentence(text: str, tokenizer: Any, document: str, *, later: bool = False) -> Sentence:
    """`later` leaves the work to whichever machine gets the sentence."""
    tokens = _Tokens(tokenizer, text, document)
    return Sentence(text, tokens if later else list(tokens))


def tokenised(document: Document, tokenizer: Any, *, later: bool) -> Document:
    """Cut a document's running text into sentences, and have the tokenizer split each."""
    split = partial(split_sentence, tokenizer=tokenizer, document=document.name, later=later)

    def sentences() -> Iterator[Sentence]:
        rest = ""
        for piece in document.content:
            if isinstance(piece, Sentence):
                yield piece
                continue
            text, start = rest + piece, 0
            for end in _SENTENCE_END.finditer(text):
                if end.end() < len(text):
                    yield split(text[start : end.end()])
                    start = end.end()
            rest = text[start:]
            if len(rest) > _LONGEST_SENTENCE and (cut := max(map(rest.rfind, " \n")) + 1):
                yield split(rest[:cut])
                rest = rest[cut:]
        yield split(rest)

    return document._replace(content=sentences())
