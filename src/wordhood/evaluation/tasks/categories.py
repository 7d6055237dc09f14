"""Categorisation: cluster the words into as many groups as there are classes, and score purity."""

import re
from collections.abc import Sequence
from typing import Self

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import counted, notify
from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.solvers.clustering import bisecting_clusters
from wordhood.evaluation.tasks.task import Task, grid_of, without_tags, wrong_layout
from wordhood.io.inputs import Input
from wordhood.io.tables import CATEGORY
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import dense

MOST_WORDS = 15_000


class Categories(Task):
    """Classes are the units, since their words stand or fall together."""

    pools_files = False

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        pairs = [pair for file in files for pair in _pairs(file, options)]
        words, classes = map(list, zip(*pairs, strict=True))
        if len(words) > MOST_WORDS:
            raise files[0].error(f"{files[0].place} has over {MOST_WORDS:,} words to cluster.")
        items = [[word] for word in without_tags(words)]
        return cls(items, options, units=(" ".join(name.lower().split()) for name in classes))

    def covered(self, known: Array) -> Array:
        """Any clustering of one class is pure, so it takes two."""
        items = super().covered(known)
        return items & (np.unique(self.units[items, 0]).size > 1)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        items, pure = np.flatnonzero(self.covered(view.known)), np.zeros(len(self), bool)
        if items.size:
            units, classes = view.units[self.members[items]], self.units[items, 0]
            clusters = bisecting_clusters(dense(units @ units.T), np.unique(classes).size, workers)
            table = np.zeros((clusters.max() + 1, classes.max() + 1), np.int64)
            np.add.at(table, (clusters, classes), 1)
            pure[items] = table.argmax(axis=1)[clusters] == classes
        return {"purity": Ratio(pure)}


def _pairs(file: Input, options: BenchmarkOptions) -> list[tuple[str, str]]:
    if file.suffix == ".rda" and not file.is_users:
        return _esslli_nouns(file)
    grid = grid_of(file, options)
    if len(grid.header) < 2 or not grid.textual:
        raise wrong_layout(file, "a word and its category on each line")

    def variety(place: int) -> int:
        return len({cells[place] for _, cells in grid.rows})

    word = (grid.named("words?|wort|term|concept") or [max(grid.textual, key=variety)])[0]
    others = [place for place in range(len(grid.header)) if place != word]
    name = (grid.named(CATEGORY, others) or others)[0]
    filled = grid._replace(rows=[row for row in grid.rows if row[1][word]])
    if file.is_users and (blank := len(grid.rows) - len(filled.rows)):
        notify(f"{file.place}: left out {counted(blank, 'row')} without a word.")
    return list(zip(filled.texts(word), filled.texts(name), strict=True))


def _esslli_nouns(file: Input) -> list[tuple[str, str]]:
    """The one set published as R data: a vector of words, then a factor of their classes.

    Its checksum is pinned, so this need not understand any other R file.
    """
    with file.open() as stream:
        before, _, factor = stream.read().partition(b"\0\0\x03\x0d")
    text = re.compile(rb"\0\x04\0\x09\0\0\0.([\w.]+)", re.DOTALL)
    _, *words = text.findall(before)
    levels = text.findall(factor)  # The first is the name of the attribute, and R counts from 1.
    codes = np.frombuffer(factor, ">i4", len(words), offset=4)
    return [(word.decode(), levels[code].decode()) for word, code in zip(words, codes, strict=True)]
