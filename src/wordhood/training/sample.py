"""The text that one model is trained on: stretches of a corpus, over a fixed vocabulary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordhood.core.arrays import Array, offsets
from wordhood.core.kernel import kernel
from wordhood.core.random import random_bits
from wordhood.corpus.corpus import Corpus
from wordhood.training.options import MethodOptions
from wordhood.training.vocabulary import Vocabulary

BREAK = -1
"""Follows each sentence in a stream of tokens."""
GAP = -2
"""Holds the place of a token that was dropped."""

_CERTAIN = 2**32
_SPAN_TOKENS = 2048
_LOAD_TOKENS = 1 << 20


@dataclass(frozen=True, eq=False)
class Sample:
    corpus: Corpus
    vocabulary: Vocabulary
    stretches: Array
    """(n, 2): ranges of tokens, in order. A range may occur more than once."""
    kept_counts: dict[Any, Any] | None = None
    """Given a dictionary, co-occurrence counts are kept in it for the next model."""

    @property
    def size(self) -> int:
        return len(self.vocabulary.words)

    @cached_property
    def counts(self) -> Array:
        """How often each word of the model occurs here."""
        counts = np.zeros(self.size, np.int64)
        for load in self.loads():
            _count(self.corpus.tokens, load, self.vocabulary.rows, counts)
        return counts

    def loads(self, shuffle: np.random.Generator | None = None) -> list[Array]:
        """Short spans of the text, in groups of about equal length that fit in memory."""
        spans = (
            self._spans if shuffle is None else self._spans[shuffle.permutation(len(self._spans))]
        )
        ends = offsets(spans[:, 1] - spans[:, 0])
        groups = -(-ends[-1] // _LOAD_TOKENS)
        cuts = np.searchsorted(ends, np.arange(1, groups) * ends[-1] // groups)
        return [load for load in np.split(spans, cuts) if len(load)]

    def streamer(self, options: MethodOptions, keep: Array) -> Callable[[Array, int], Array]:
        """A function from a load and a random key to the stream of its tokens' rows.

        If the options ask for sampling, each word stays with probability `keep`.
        """
        sampled = options.subsampling in ("dirty", "clean")
        # The last place of each serves the words outside the vocabulary.
        chances = (np.append(keep if sampled else np.ones(self.size), 0) * _CERTAIN).astype(
            np.uint64
        )
        gaps = np.append(
            np.full(self.size, options.subsampling == "clean"), not options.delete_rare
        )
        text = self.corpus.tokens, self.corpus.sentence_starts

        def stream(load: Array, key: int) -> Array:
            out = np.empty(3 * (load[:, 1] - load[:, 0]).sum() // 2 + 2, np.int32)
            fates = self.vocabulary.rows, chances, gaps, bool(gaps.any())
            return out[: _stream(*text, load, *fates, np.uint64(key), out)]

        return stream

    @cached_property
    def _spans(self) -> Array:
        """(n, 3): the stretches cut at sentence ends, as start, stop and first sentence."""
        starts = self.corpus.sentence_starts
        sentences = np.searchsorted(starts, self.stretches[:, 0], side="right") - 1
        most = len(self.stretches) + np.diff(self.stretches).sum() // _SPAN_TOKENS
        spans = np.empty((most, 3), np.int64)
        return spans[: _cut(self.stretches, sentences, starts, spans)]


@kernel
def _cut(stretches: Array, sentences: Array, sentence_starts: Array, spans: Array) -> int:
    made = 0
    for i in range(len(stretches)):
        start, stop, sentence = stretches[i, 0], stretches[i, 1], sentences[i]
        while start < stop:
            spans[made, 0], spans[made, 2] = start, sentence
            while sentence_starts[sentence] < min(start + _SPAN_TOKENS, stop):
                sentence += 1
            start = spans[made, 1] = min(sentence_starts[sentence], stop)
            made += 1
    return made


@kernel
def _count(tokens: Array, spans: Array, rows: Array, counts: Array) -> None:
    for i in range(len(spans)):
        for at in range(spans[i, 0], spans[i, 1]):
            row = rows[np.uint32(tokens[np.uint64(at)])]
            counts[row] += row >= 0


@kernel
def _stream(
    tokens: Array,
    sentence_starts: Array,
    spans: Array,
    rows: Array,
    chances: Array,
    gaps: Array,
    any_gaps: bool,
    key: np.uint64,
    out: Array,
) -> int:
    made = seen = 0
    for i in range(len(spans)):
        start, stop, sentence = spans[i, 0], spans[i, 1], spans[i, 2]
        while start < stop:
            sentence += 1
            before, end = made, min(sentence_starts[sentence], stop)
            for at in range(start, end):
                out[np.uint64(made)] = row = rows[np.uint32(tokens[np.uint64(at)])]
                stays = (random_bits(key, seen) >> np.uint64(32)) < chances[row]
                if any_gaps and not stays:
                    out[made], stays = GAP, gaps[row]
                made += stays
                seen += 1
            # A word alone in its sentence has no context.
            out[made] = BREAK
            made, start = made + 1 if made - before > 1 else before, end
    return made
