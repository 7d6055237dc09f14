"""Every frequent word's vectors and counts by period, as arrays that can be memory-mapped."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from wordhood.arrays import Array
from wordhood.change.timeline.folds import FOLDS
from wordhood.stats import FEWEST_FOLDS, Estimate, jackknife
from wordhood.vectors.space import top

FEWEST_IN_PERIOD = 10
"""With fewer occurrences, a word has no vector in a period."""
WELL_ATTESTED = 40


@dataclass(frozen=True, kw_only=True, eq=False)
class Timeline:
    words: list[str]
    anchors: Array
    """(words, dim): each word's vector over all periods, at length 1."""
    cell_starts: Array
    """Each word's first cell, then the number of cells. A cell is a word in a period's fold."""
    cell_slots: Array
    cell_counts: Array
    cell_vectors: Array
    """(cells, dim): the à la carte vector of each cell's mean context."""
    counts: Array
    """(words, periods)"""
    frequency: Array
    """(words, periods, 3): the share of all tokens, with its low and high end."""
    followed: Array
    """(words, 2, places): typical contexts by PPMI and by χ², or -1."""
    pairs: Array
    """(words, periods, 2, places): how often each stands in the word's window."""
    associations: Array
    """(words, periods, 2, places, 3): its score, with a low and a high end."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def folds(self, row: int) -> tuple[Array, Array]:
        """The word's summed vectors (periods, folds, dim), and its counts (periods, folds)."""
        periods, cells = self.counts.shape[1], slice(*self.cell_starts[row : row + 2])
        counts = np.zeros(periods * FOLDS)
        sums = np.zeros((counts.size, self.anchors.shape[1]))
        counts[self.cell_slots[cells]] = self.cell_counts[cells]
        sums[self.cell_slots[cells]] = self.cell_vectors[cells]
        return (sums * counts[:, None]).reshape(periods, FOLDS, -1), counts.reshape(periods, FOLDS)

    def main_neighbors(self, row: int, k: int) -> list[int]:
        """The `k` nearest in the word's first period, then those in its last."""
        sums, found = self.folds(row)[0], list[int]()
        for period in first_and_last(self.counts[row]):
            if not sums[period].any():
                continue
            cosines = np.vecdot(self.anchors, sums[period].sum(axis=0).astype(np.float32))
            cosines[self.counts[:, period] < FEWEST_IN_PERIOD] = cosines[row] = np.nan
            found += top(cosines, k, np.arange(cosines.size)).tolist()
        return list(dict.fromkeys(found))

    def similarity(self, row: int, other: int) -> Estimate:
        """The cosine in each period.

        Noise lengthens a mean vector, which would make words seem less alike when they are rare.
        So only products between different folds count, where there are enough folds for that.
        """
        one, two = self.folds(row), self.folds(other)
        with np.errstate(invalid="ignore", divide="ignore"):
            across, first, second = (
                _products(*pair) for pair in ((one, two), (one, one), (two, two))
            )
            cosines = np.where((first > 0) & (second > 0), across / np.sqrt(first * second), np.nan)
        plain, whole, without = cosines[:, 0], cosines[:, 1], cosines[:, 2:]
        folds = np.minimum(*(np.count_nonzero(counts, axis=1) for _, counts in (one, two)))
        whole[folds < FEWEST_FOLDS] = np.nan
        _, low, high = jackknife(whole.clip(-1, 1), without, one[1] + two[1] > 0)
        return Estimate(*np.clip([np.where(np.isnan(whole), plain, whole), low, high], -1, 1))


def first_and_last(counts: Array) -> tuple[Array, Array]:
    """The first and the last period, along the last axis, in which a word is well attested."""
    attested = counts >= np.minimum(WELL_ATTESTED, counts.max(axis=-1, keepdims=True) / 2)
    return attested.argmax(axis=-1), counts.shape[-1] - 1 - attested[..., ::-1].argmax(axis=-1)


def _products(one: tuple[Array, Array], other: tuple[Array, Array]) -> Array:
    """Mean dot products between the folds of two words, as (periods, 2 + folds).

    The columns are over all pairs of folds, over pairs of different folds, and over those again
    with each fold left out.
    """

    def totals(products: Array) -> Array:
        everything = products.sum(axis=(1, 2))
        products = products * (1 - np.eye(FOLDS))
        different = products.sum(axis=(1, 2))
        without = different[:, None] - products.sum(axis=1) - products.sum(axis=2)
        return np.column_stack([everything, different, without])

    dots = np.vecdot(one[0][:, :, None], other[0][:, None])
    return totals(dots) / totals(one[1][:, :, None] * other[1][:, None])


PARTS = [spec.name for spec in fields(Timeline)]
