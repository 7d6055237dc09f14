"""Explains why a model lacks a word."""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import xxhash

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.spelling import close_spellings
from wordhood.errors import counted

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


class OmittedWords(NamedTuple):
    """Words are kept as hashes, so that a shared model does not list its corpus's rare names."""

    hashes: Array
    counts: Array

    @classmethod
    def of(cls, corpus: Corpus, omitted: Array) -> Self:
        positions = np.flatnonzero(omitted)
        words = map(corpus.words.__getitem__, positions.tolist())
        hashes = np.fromiter(map(_hash, words), np.uint64, positions.size)
        order = np.argsort(hashes)
        return cls(hashes[order], corpus.counts[positions[order]])

    def occurrences(self, word: str) -> int:
        return int(self.counts[self.hashes == np.uint64(_hash(word))].sum())


def _hash(word: str) -> int:
    return xxhash.xxh3_64_intdigest(word.encode(errors="surrogatepass"))
