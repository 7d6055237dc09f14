"""Outlier detection (Camacho-Collados and Navigli, 2016): is the odd word the least central?"""

import re
from ast import literal_eval
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.task import Task, grid_of
from wordhood.io.inputs import Input
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import dense


class Outliers(Task):
    """An item's words are its group, then the outlier. Unknown words of the group drop out."""

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        items = [item for file in files for item in _items(file, options)]
        return cls(items, options, units=(frozenset(item[:-1]) for item in items))

    def covered(self, known: Array) -> Array:
        return known[self.members[self.starts[1:] - 1]] & (self.per_item(np.add, known) >= 3)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        positions = np.zeros(len(self))
        for item in np.flatnonzero(self.covered(view.known)):
            words = self.members[self.starts[item] : self.starts[item + 1]]
            units = dense(view.units[words[view.known[words]]])
            closeness = units @ units.sum(axis=0)
            positions[item] = np.mean(closeness[:-1] > closeness[-1])
        return {"accuracy": Ratio(positions == 1), "opp": Ratio(positions)}


def as_blocks(file: Input, options: BenchmarkOptions) -> list[list[str]] | None:
    """The published layout: a word a line, and an empty line between the group and its outliers."""
    if file.suffix != ".txt":
        return None
    text = "".join(file.lines(options.test_encoding)).strip()
    blocks = [[line.strip() for line in part.splitlines()] for part in re.split(r"\n\s*\n", text)]
    separator = r"[\s,;|]" if file.is_users else r"\s"
    single = [not re.search(separator, line) for block in blocks for line in block]
    return blocks if len(blocks) == 2 and 2 * sum(single) > len(single) else None


def _items(file: Input, options: BenchmarkOptions) -> Iterator[list[str]]:
    if blocks := as_blocks(file, options):
        yield from ([*blocks[0], outlier] for outlier in blocks[1])
        return
    grid = grid_of(file, options)
    odd = grid.named("outliers?")
    usual = [p for p in grid.textual if p not in odd + grid.named("category|class|group|section")]
    for line, cells in grid.rows:
        group = [word for place in usual for word in _words(cells[place])]
        outliers = _words(cells[odd[0]]) if odd else [group.pop() for _ in group[:1]]
        if len(group) < 2 or not outliers:
            raise file.error(
                f"{file.place}, line {line}, needs two or more words that belong together, "
                "and then the outlier."
            )
        yield from ([*group, outlier] for outlier in outliers)


def _words(cell: str) -> list[str]:
    """A cell may list several, also as pandas writes a list."""
    try:
        words = literal_eval(cell) if cell.startswith("[") else re.split("[,;]", cell)
    except (ValueError, SyntaxError):
        words = cell.strip("[]").split(",")
    return [word for word in map(str.strip, map(str, words)) if word]
