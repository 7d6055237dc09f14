"""Joins words that were hyphenated over a line end."""

import re

from wordhood.corpus.spelling import FILLER

HYPHENS = "-\u2010\u00ad⸗=¬"

# ¬ marks nothing but a broken word, even if the line end is gone or a quotation mark is repeated.
_BREAKS = [
    re.compile(re.escape(hyphen.encode()) + ending)
    for hyphen in HYPHENS
    for ending in [rb"[ \t]*(?:\r*\n|\r)%b[ \t]*(?:\xe2\x80\x9e)*" % (b"?" * (hyphen == "¬"))]
]
# In "Ein-\nund Ausgang" the hyphen stands for a missing part.
_CONJUNCTION = re.compile(r"(?:[uv]nd|oder)\b")


def join_hyphenated(text: bytes) -> bytes:
    """Replace each such break by as many `FILLER` bytes. A capital after it means a compound."""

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
    for pattern in _BREAKS:
        joined = pattern.sub(fill, joined)
    return joined
