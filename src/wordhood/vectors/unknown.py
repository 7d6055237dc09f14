"""Explains why a model lacks a word."""

from typing import TYPE_CHECKING

from wordhood.core.errors import counted
from wordhood.corpus.spelling import close_spellings

if TYPE_CHECKING:
    from wordhood.vectors.vectors import Vectors

_SUGGESTED_FROM = 200_000


def explain_unknown(vectors: "Vectors", word: str) -> str:
    spelled = vectors.spelling.word(word)
    if spelled in vectors.spelling.stop_words:
        return f"{word!r} is not in the model: it was removed as a stop word."
    if count := vectors.omitted and vectors.omitted.occurrences(spelled):
        least = vectors.provenance["options"]["min_count"]
        if count >= least:
            return f"{word!r} occurs {counted(count, 'time')}, but the vocabulary was limited."
        return (
            f"{word!r} occurs only {counted(count, 'time')}, under the minimum count of {least}. "
            "Train with a lower min_count."
        )
    return (
        f"{word!r} is not in the model.{close_spellings(spelled, vectors.words[:_SUGGESTED_FROM])}"
    )
