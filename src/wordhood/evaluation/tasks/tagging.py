"""Chunking, parts of speech and named entities: a CRF with word vectors as further features."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from wordhood.arrays import Array, offsets
from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.solvers import crf
from wordhood.evaluation.tasks.conll import SPAN_TAG, TaggedToken, read_tagged
from wordhood.evaluation.tasks.task import FOLDS, Downstream, numbered, users_file
from wordhood.io.inputs import Input
from wordhood.runtime.workers import Workers

MOST_TAGS = 200
_OFFSETS = (-2, -1, 0, 1, 2)


class Tagging(Downstream):
    """The items are the test tokens, and the units their sentences.

    Without training sentences, the test is cross-validated in consecutive parts.
    """

    def __init__(
        self,
        test: list[list[TaggedToken]],
        training: list[list[TaggedToken]],
        options: BenchmarkOptions,
    ) -> None:
        self._tokens = [token for sentence in test + training for token in sentence]
        self._lengths = np.array(list(map(len, test + training)))
        self._sentence = np.arange(self._lengths.size).repeat(self._lengths)
        size = self._lengths[: len(test)].sum()
        super().__init__(
            [[token.word] for token in self._tokens[:size]],
            options,
            units=self._sentence[:size].tolist(),
            other_words=(token.word for token in self._tokens[size:]),
        )
        folds = 1 if training else FOLDS
        self._folds = np.append(np.arange(len(test)) * folds // len(test), [-1] * len(training))
        self._tags = np.array(list(dict.fromkeys(token.tag for token in self._tokens)))
        self._labels = numbered(token.tag for token in self._tokens)
        self._indicators = self._one_hot(list(self._templates()))

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        if not files[0].is_users:
            held, seen = sorted(files, key=lambda file: "test" not in file.name)
            options = replace(options, tag_column=None)
            return cls(cls._sentences(held, options), cls._sentences(seen, options), options)
        test = [sentence for file in files for sentence in cls._sentences(file, options)]
        training = []
        if options.train_on is not None:
            training = cls._sentences(users_file(options.train_on), options)
        elif len(test) < FOLDS:
            raise files[0].error(
                f"{files[0].place} has too few sentences to cross-validate: {len(test)}. "
                "Put an empty line after each sentence."
            )
        if (tags := len({token.tag for tokens in test + training for token in tokens})) > MOST_TAGS:
            raise files[0].error(
                f"{files[0].place} has {tags:,} different tags, and the limit is {MOST_TAGS}. "
                "If that is the wrong column, choose another with --tag-column."
            )
        return cls(test, training, options)

    @staticmethod
    def _sentences(file: Input, options: BenchmarkOptions) -> list[list[TaggedToken]]:
        return read_tagged(file, options)

    def learn(self, features: Array | None, workers: Workers) -> dict[str, Metric]:
        words = self.places(token.word for token in self._tokens)
        around = np.column_stack([self._shifted(words, offset) for offset in _OFFSETS])
        inputs = crf.Inputs(self._indicators, around, self._lengths)
        guesses = np.zeros(len(self._tokens), np.int64)
        for fold in range(int(self._folds.max()) + 1):
            held = self._folds == fold
            labels = self._labels[~held[self._sentence]]
            tagger = crf.fit(inputs.of(~held), features, labels, self._tags.size, workers)
            guesses[held[self._sentence]] = tagger.predict(inputs.of(held), workers)
        guesses, truth = guesses[: len(self)], self._labels[: len(self)]
        if not all(map(SPAN_TAG.fullmatch, self._tags)):
            return {"accuracy": Ratio(guesses == truth)}
        found, real = (spans(self._tags[own].tolist(), self._sentence) for own in (guesses, truth))
        return {"f1": Ratio(2 * self._by_start(found & real), self._by_start([*found, *real]))}

    def _by_start(self, some_spans: Any) -> Array:
        return np.bincount([start for start, _, _ in some_spans], minlength=len(self))

    def _templates(self) -> Iterator[Array]:
        """Turian et al.'s features, with the spelling of the word. Each is a number per token."""
        lower = [token.word.lower() for token in self._tokens]
        words, hints = numbered(lower), numbered(token.hint for token in self._tokens)
        shapes = numbered(_shape(token.word) for token in self._tokens)

        def joint(values: Array, *places: int) -> Array:
            shifted = [self._shifted(values, offset) + 1 for offset in places]
            return np.ravel_multi_index(shifted, [values.max() + 2] * len(places))

        yield np.zeros_like(words)
        yield from (joint(words, offset) for offset in _OFFSETS)
        yield from (joint(shapes, offset) for offset in (-1, 0, 1))
        yield from (numbered(word[-length:] for word in lower) for length in (1, 2, 3))
        yield numbered(word[:2] for word in lower)
        if hints.any():
            yield from (joint(hints, offset) for offset in _OFFSETS)
            yield from (joint(hints, offset, offset + 1) for offset in _OFFSETS[:-1])
            yield joint(hints, -1, 0, 1)

    def _shifted(self, values: Array, offset: int) -> Array:
        """The value so many tokens on, or -1 beyond the sentence."""
        places = np.arange(values.size) + offset
        within = places.clip(0, values.size - 1)
        inside = (places == within) & (self._sentence[within] == self._sentence)
        return np.where(inside, values[within], -1)

    @staticmethod
    def _one_hot(templates: list[Array]) -> Any:
        compact = [np.unique(values, return_inverse=True)[1] for values in templates]
        firsts = offsets([values.max() + 1 for values in compact])
        columns = np.column_stack(compact) + firsts[:-1]
        starts = np.arange(len(columns) + 1) * len(templates)
        return csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts))


class NounChunking(Tagging):
    """Only the noun phrases, as in Schnabel et al. (2015)."""

    @staticmethod
    def _sentences(file: Input, options: BenchmarkOptions) -> list[list[TaggedToken]]:
        return [
            [token if token.tag.endswith("-NP") else token._replace(tag="O") for token in tokens]
            for tokens in read_tagged(file, options)
        ]


def spans(tags: list[str], sentences: Array) -> set[tuple[int, int, str]]:
    """First token, last token and kind. As in conlleval, a stray I- tag starts a span."""
    found: list[list[Any]] = []
    is_open = False
    for at, tag in enumerate(tags):
        mark, _, kind = tag.partition("-")
        goes_on = is_open and mark in "IEL" and sentences[at - 1] == sentences[at]
        if goes_on and found[-1][2] == kind:
            found[-1][1] = at
        elif mark != "O":
            found.append([at, at, kind])
        is_open = mark in "BI"
    return {(first, last, kind) for first, last, kind in found}


def _shape(word: str) -> str:
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
