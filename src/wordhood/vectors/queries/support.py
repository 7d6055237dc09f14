"""Puts a question to a model's replicates, and sums up how well their answers agree."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import listing
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import Space

if TYPE_CHECKING:
    from wordhood.vectors.vectors import Vectors

Answer = Callable[[Space, Array], Array]
"""Given a space and the vectors of the question's words in it."""

UNMEASURED = (
    "Reliability is unmeasured: this model has no replicates. "
    "Train with --replicates 20 (replicates=20 in Python) to measure it."
)


class Question:
    def __init__(self, vectors: "Vectors", words: Sequence[str]) -> None:
        self.model = vectors
        self._vectors = np.array([vectors[word] for word in words])
        rows = [vectors.find(word) for word in words]
        self.rows = [row for row in rows if row is not None]
        self.names = list(map(vectors.spelled, words))
        self._composed = [word for word, row in zip(words, rows, strict=True) if row is None]

    def ask(self, answer: Answer) -> Array:
        return answer(self.model.space, self._vectors)

    def ask_replicates(self, answer: Answer, shape: tuple[int, ...]) -> Array:
        """Each replicate's answer, or NaN if it lacks a word of the question."""
        replicates = self.model.replicates
        if replicates is None or self._composed:
            return np.empty((0, *shape))

        def ask(number: int) -> Array:
            space = replicates.space(number)
            if not space.has(self.rows):
                return np.full(shape, np.nan)
            return answer(space, space.vectors(self.rows))

        with Workers() as workers:
            return np.array(workers.run(ask, range(len(replicates))), np.float32)

    def notes(self, meaning: str, answers: Array, names: list[str]) -> list[str]:
        """`meaning` explains the figures, with {} for the replicates. `names` name the answers."""
        replicates = self.model.replicates
        if self._composed:
            return [
                f"The vector of {listing(self._composed)} is made from subwords, as the model "
                "lacks the word itself. Reliability is unmeasured."
            ]
        if replicates is None:
            return [UNMEASURED]
        notes = [meaning.format(replicates.describe()), *replicates.caveats()]
        absent = np.isnan(answers)
        unasked = absent.all(axis=1)
        misses = zip(names, absent[~unasked].sum(axis=0), strict=True)
        lacking = [f"{name} ({count})" for name, count in misses if count]
        if unasked.any():
            lacking.insert(0, f"a word of the query ({unasked.sum()})")
        if lacking:
            notes.append(f"Some replicates lack {listing(lacking)}. That counts as a miss.")
        return notes


def share(hits: Array) -> Any:
    """The share of replicates with a hit, for each column."""
    return hits.mean(axis=0) if len(hits) else [None] * hits.shape[1]


def extremes(name: str, values: Array, kind: Any = np.float32) -> dict[str, list[Any]]:
    """The least and greatest of each column, leaving out NaN."""
    columns = {}
    for end, pick in (("low", np.fmin), ("high", np.fmax)):
        ends = pick.reduce(values, initial=np.nan)
        columns[f"{name}_{end}"] = [None if np.isnan(value) else kind(value) for value in ends]
    return columns
