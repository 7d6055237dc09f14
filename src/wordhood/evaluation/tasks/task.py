"""The base class of the tasks, and what their readers of test files share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np

from wordhood.arrays import Array, offsets
from wordhood.evaluation.bootstrap import NO_UNIT, Metric
from wordhood.evaluation.lookup import Lookup, View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io.inputs import Input
from wordhood.io.tables import Columns, other_sheets, read_grid
from wordhood.runtime.workers import Workers

FOLDS = 5
HEADINGS = (
    r"(word|wort|term|choice|option|sentence|text|w|s)[ _]?[\da-d]?|[a-e]|words|outliers?|id"
    r"|target|question|answer|correct|expected|category|class|group|type|section|relation|role"
    r"|verb|noun|argument|head|label|sentiment|polarity|review|tweet|concept|source|slot"
    r"|stem|key|distractor[ _]?\d?"
)


class Task(ABC):
    """A test: items made of words, and a way to score a model on them.

    Items that share a unit, such as the words of a category, are resampled and split as one.
    """

    composes: ClassVar[bool] = True
    """Whether vectors made from subwords can stand in for unknown words."""
    pools_files: ClassVar[bool] = True
    """Whether the files of a folder make one test. Ratings on different scales must not."""

    def __init__(
        self,
        items: Sequence[Sequence[str]],
        options: BenchmarkOptions,
        *,
        units: Iterable[Hashable] | None = None,
        sections: Sequence[str] = (),
        other_words: Iterable[str] = (),
    ) -> None:
        self.options = options
        self.words = list(dict.fromkeys(chain(chain.from_iterable(items), other_words)))
        self.index = dict(zip(self.words, range(len(self.words)), strict=True))
        self.members = self.places(chain.from_iterable(items))
        """The words of all items in turn, as places in `words`."""
        self.starts = offsets(list(map(len, items)))
        own_units = np.arange(len(items)) if units is None else numbered(units)
        self.units = np.column_stack([own_units, np.full(len(items), NO_UNIT)])
        names, numbers = dict.fromkeys(sections), numbered(sections)
        self.sections = {name: numbers == i for i, name in enumerate(names) if name}
        if len(self.sections) == 1:
            self.sections = {}

    @classmethod
    @abstractmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self: ...

    @abstractmethod
    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        """Score a model, by each metric. An item with an unknown word has cosine 0 or is wrong."""

    def __len__(self) -> int:
        return len(self.units)

    def places(self, words: Iterable[str]) -> Array:
        return np.fromiter(map(self.index.__getitem__, words), np.int64)

    def rows_in(self, lookup: Lookup) -> Array:
        return lookup.rows(self.words)

    def covered(self, known: Array) -> Array:
        """The items that can be asked, given which of `words` are known."""
        return self.per_item(np.add, ~known) == 0

    def per_item(self, combine: Any, of_words: Array) -> Array:
        """Combine the values of each item's words by a NumPy function. Without words, it is 0."""
        values = np.append(of_words[self.members], 0)
        return np.where(np.diff(self.starts) > 0, combine.reduceat(values, self.starts)[:-1], 0)

    def halves(self, seed: int) -> list[Array]:
        """Split the units at random, and give a mask of the items that lie wholly in each half."""
        sides = np.random.default_rng(seed).permutation(self.units.max() + 1) % 2
        own = sides[self.units]
        return [((own == side) | (self.units == NO_UNIT)).all(axis=1) for side in (0, 1)]


class Downstream(Task):
    """A task in which a classifier learns from the vectors. Items with unknown words count too."""

    @abstractmethod
    def learn(self, features: Array | None, workers: Workers) -> dict[str, Metric]:
        """Train and score. `features` has a row for each of `words`; None is for no vectors."""

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        return self.learn(view.features(), workers)

    def covered(self, known: Array) -> Array:
        return self.per_item(np.add, known) > 0


def numbered(keys: Iterable[Hashable]) -> Array:
    """Equal keys get equal numbers, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)


def folds_of(units: Array) -> Array:
    """A fold for each item, the same within a unit."""
    distinct, numbers = np.unique(units, return_inverse=True)
    return np.random.default_rng(0).permutation(distinct.size)[numbers] % FOLDS


def users_file(path: Any) -> Input:
    return replace(Input.of(path), encoding_flag="--test-encoding")


def read_items(file: Input, options: BenchmarkOptions) -> Columns:
    return read_grid(file, options.test_encoding, HEADINGS)


def grid_of(file: Input, options: BenchmarkOptions) -> Columns:
    """A test file's rows, with a notice of what was left out besides a header."""
    grid = read_items(file, options)
    grid.report_skipped()
    return grid


def word_columns(grid: Columns) -> list[int]:
    """The columns of text, without those of parts of speech if two others remain."""
    tags = "[nvajr]|noun|verb|adj|adv"
    wordy = [place for place in grid.textual if not holds_only(grid, place, tags)]
    return wordy if len(wordy) > 1 else grid.textual


def holds_only(grid: Columns, place: int, pattern: str) -> bool:
    """Whether every cell of a column matches."""
    return all(re.fullmatch(pattern, cells[place], re.IGNORECASE) for _, cells in grid.rows)


def without_tags(words: list[str]) -> list[str]:
    """Some published sets mark every word's part of speech, as in sun-n or owl_N."""
    tagged = [re.fullmatch(r"(.+)[-_][nvja]", word, re.IGNORECASE) for word in words]
    return [match[1] for match in tagged if match] if all(tagged) else words


def wrong_layout(file: Input, layout: str) -> Exception:
    return file.error(
        f"{file.place} is not laid out as this task needs: {layout}.{other_sheets(file)}"
    )
