"""Synonym choice, as in TOEFL: is the right choice the nearest? A tie is wrong."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Self

import numpy as np

from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.task import Task, grid_of
from wordhood.io.inputs import Input
from wordhood.io.tables import Columns, number
from wordhood.runtime.workers import Workers

ANSWER = "answer|correct|key"


class Synonyms(Task):
    """An item's words are the target, the right choice, then the wrong ones."""

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        items = []
        for file in files:
            grid = grid_of(file, options)
            order = column_order(grid)
            for line, cells in grid.rows:
                if (item := as_question([cells[place] for place in order if cells[place]])) is None:
                    raise file.error(
                        f"{file.place}, line {line}, is not a word, two or more choices, and then "
                        "the right one as its number (from 1), its letter or the word itself."
                    )
                items.append(item)
        return cls(items, options)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        firsts = self.starts[:-1]
        targets = self.members[firsts].repeat(np.diff(self.starts))
        cosines = (view.units[targets] * view.units[self.members]).sum(axis=1)
        right = cosines[firsts + 1]
        cosines[firsts] = cosines[firsts + 1] = -np.inf
        wins = right > np.maximum.reduceat(cosines, firsts)
        return {"accuracy": Ratio(wins & self.covered(view.known))}


def column_order(grid: Columns) -> list[int]:
    """The word, the choices and the answer, wherever headings say that they are."""
    columns = grid.textual
    answer = (grid.named(ANSWER) or [len(grid.header) - 1])[0]
    target = (grid.named("target|word|question|stem", columns) or columns or [0])[0]
    named = grid.named(r"[a-e]|(choice|option)[ _]?\w")
    choices = sorted(named, key=grid.header.__getitem__) or columns
    return [target, *(place for place in choices if place not in (target, answer)), answer]


def as_question(cells: list[str]) -> list[str] | None:
    """Reorder a row as target, right choice and wrong ones. None if its key names no choice."""
    if len(cells) < 4:
        return None
    target, *choices, key = cells
    key = key if (value := number(key)) is None else f"{value:g}"
    numbers = [str(place + 1) for place in range(len(choices))]
    for names in ([choice.lower() for choice in choices], numbers, ascii_lowercase[: len(choices)]):
        if (name := key.lower().strip("().")) in list(names):
            right = choices.pop(names.index(name))
            return [target, right, *choices]
    return None
