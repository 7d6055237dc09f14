"""Sentence similarity: do the cosines of mean word vectors rank sentence pairs as people do?"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from wordhood.arrays import Array, offsets
from wordhood.corpus.read import read_like
from wordhood.corpus.spelling import Spelling
from wordhood.evaluation.bootstrap import Metric
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.ratings import against_ratings, ratings_of
from wordhood.evaluation.tasks.task import Task, grid_of, wrong_layout
from wordhood.io.inputs import Input
from wordhood.io.tables import Columns
from wordhood.runtime.workers import Workers

SENTENCE = r"(sentence|sent|text|satz)[ _]?[12ab]"


class SentenceSimilarity(Task):
    pools_files = False

    def __init__(
        self, first: list[str], second: list[str], ratings: list[float], options: BenchmarkOptions
    ) -> None:
        sides = split_texts(first, options), split_texts(second, options)
        super().__init__([one + other for one, other in zip(*sides, strict=True)], options)
        self._bags, self._ratings = [bags(self, side) for side in sides], np.array(ratings)

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        first, second, ratings = [], [], []
        for file in files:
            grid = grid_of(file, options)
            named = grid.named(SENTENCE, grid.textual)
            columns = named if len(named) == 2 else sorted(by_length(grid)[:2])
            if len(columns) < 2 or not grid.numeric:
                raise wrong_layout(file, "two sentences and a rating in three columns")
            first += grid.texts(columns[0])
            second += grid.texts(columns[1])
            ratings += ratings_of(grid, columns[1])
        return cls(first, second, ratings, options)

    def covered(self, known: Array) -> Array:
        return np.all([bag @ known > 0 for bag in self._bags], axis=0)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        first, second = (bag @ view.matrix for bag in self._bags)
        return against_ratings(self, first, second, self._ratings)


def split_texts(texts: list[str], options: BenchmarkOptions) -> list[list[str]]:
    """Tokenize texts by one rule for every model, so that all get the same words."""
    corpus = read_like(Spelling(lowercase=not options.match_case), "texts", texts)
    words = [corpus.words[token] for token in corpus.tokens.tolist()]
    edges = corpus.document_edges.tolist()
    return [words[start:stop] for start, stop in pairwise(edges)]


def bags(task: Task, texts: Sequence[Sequence[str]]) -> Any:
    """(texts, the task's words): how often each text uses each."""
    places, starts = task.places(w for text in texts for w in text), offsets(list(map(len, texts)))
    shape = len(texts), len(task.words)
    counts = csr_array((np.ones(places.size, np.float32), places, starts), shape)
    counts.sum_duplicates()
    return counts


def words_per_cell(grid: Columns, place: int) -> float:
    return float(np.mean([len(cells[place].split()) for _, cells in grid.rows[:1000]]))


def by_length(grid: Columns) -> list[int]:
    """The columns of text, the wordiest first."""
    return sorted(grid.textual, key=lambda place: -words_per_cell(grid, place))
