"""The counts of the corpus's words that a model leaves out, to explain why it lacks one."""

from typing import NamedTuple, Self

import numpy as np
import xxhash

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus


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
