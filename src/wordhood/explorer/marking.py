"""Finds the words to highlight in a passage."""

from collections.abc import Iterator, Sequence

import regex

from wordhood.corpus.spelling import Spelling

_WORD = regex.compile(r"([\w\u00ad]+(?:['’]\w+)*)")
_TOKEN = regex.compile(r"(\S+)")


def marked(spelling: Spelling, words: Sequence[str], passage: str) -> Iterator[tuple[str, bool]]:
    """The passage in pieces, and whether each is one of the words."""
    spelled = [spelling.word(word) for word in words]
    sought = {*spelled, *(part for word in spelled for part in word.split("_"))}
    pattern = _TOKEN if spelling.tokenized else _WORD
    if spelling.own_tokenizer:  # Its script may have no spaces to go by.
        pattern = regex.compile(r"(\L<words>)", regex.IGNORECASE, words=sought)
    return ((piece, spelling.word(piece) in sought) for piece in pattern.split(passage) if piece)
