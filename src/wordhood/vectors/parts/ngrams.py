"""fastText's character n-grams: their hashes, and the word vectors that they add up to."""

from collections.abc import Sequence

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, offsets


def ngram_buckets(
    words: Sequence[bytes], buckets: int, shortest: int, longest: int
) -> tuple[Array, Array]:
    """Hash the n-grams of UTF-8 words. Returns each word's offset, and all the buckets in turn."""
    marked = [b"" if word == b"</s>" or not buckets else b"<%b>" % word for word in words]
    text, edges = np.frombuffer(b"".join(marked), np.uint8), offsets(list(map(len, marked)))
    lengths = max(0, min(longest, max(map(len, marked), default=0)) - shortest + 1)
    starts, found = np.zeros(len(words) + 1, np.int64), np.empty(text.size * lengths, np.int32)
    _hash_ngrams(text, edges, buckets, shortest, longest, starts, found)
    return starts, found[: starts[-1]].copy()


def compose(own: Array, ngrams: Array, starts: Array, rows: Array) -> Array:
    """For each word, the mean of its `own` row and its `rows` of `ngrams`."""
    matrix = own.copy()
    _average(matrix, ngrams, starts, rows)
    return matrix


@kernel
def _hash_ngrams(
    text: Array,
    edges: Array,
    buckets: int,
    shortest: int,
    longest: int,
    starts: Array,
    found: Array,
) -> None:
    made = 0
    for word in range(len(edges) - 1):
        first, stop = edges[word], edges[word + 1]
        for start in range(first, stop):
            if text[start] & 0xC0 == 0x80:
                continue
            digest, characters = 2166136261, 0
            for at in range(start, stop):
                # FNV-1a, except that fastText extends each byte's sign.
                digest = ((digest ^ np.int8(text[at])) * 16777619) & 0xFFFFFFFF  # type: ignore[assignment]
                if at + 1 < stop and text[at + 1] & 0xC0 == 0x80:
                    continue
                characters += 1
                if characters > longest:
                    break
                lone_bracket = characters == 1 and (start == first or at + 1 == stop)
                if characters >= shortest and not lone_bracket:
                    found[made] = digest % buckets
                    made += 1
        starts[word + 1] = made


@kernel
def _average(matrix: Array, ngrams: Array, starts: Array, rows: Array) -> None:
    for word in range(len(matrix)):
        total = matrix[word]
        for entry in range(starts[word], starts[word + 1]):
            part = ngrams[rows[entry]]
            for i in range(total.size):
                total[i] += part[i]
        share = np.float32(1 / (1 + starts[word + 1] - starts[word]))
        for i in range(total.size):
            total[i] *= share
