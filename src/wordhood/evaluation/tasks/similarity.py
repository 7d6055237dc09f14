"""Similarity and relatedness: do cosines rank word pairs as people do?"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from wordhood.evaluation.bootstrap import Metric
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.ratings import against_ratings, ratings_of
from wordhood.evaluation.tasks.task import Task, grid_of, without_tags, word_columns, wrong_layout
from wordhood.io.inputs import Input
from wordhood.runtime.workers import Workers


class Similarity(Task):
    pools_files = False

    def __init__(
        self, pairs: list[tuple[str, str]], ratings: list[float], options: BenchmarkOptions
    ) -> None:
        super().__init__(pairs, options, units=map(frozenset, pairs))
        self._ratings = np.array(ratings)

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        pairs, ratings = list[tuple[str, str]](), []
        for file in files:
            grid = grid_of(file, options)
            named = grid.named(r"(word|wort|term|w)[ _]?[12ab]")
            columns = named if len(named) == 2 else word_columns(grid)[:2]
            if len(columns) < 2 or not grid.numeric:
                raise wrong_layout(file, "two words and a rating on each line")
            pairs += zip(*(without_tags(grid.texts(place)) for place in columns), strict=True)
            ratings += ratings_of(grid, columns[1])
        return cls(pairs, ratings, options)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        first, second = self.members.reshape(-1, 2).T
        return against_ratings(self, view.matrix[first], view.matrix[second], self._ratings)
