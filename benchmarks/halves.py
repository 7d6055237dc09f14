"""Trains on one random half of a corpus, and looks for each neighbour in the other half.

`measure` gives what a query knows about each neighbour, and what it cannot know: its rank in a
model of the other half.
"""

from typing import NamedTuple

import numpy as np

import wordhood
from wordhood.corpus.rewrite import select
from wordhood.corpus.units import document_stretches, group_documents
from wordhood.vectors.search.nearest import unit_rows

DEPTH = 21
QUERIES = 2400
ABSENT = 10**6


class Run(NamedTuple):
    corpus: str
    tokens: int
    """In each half, at most."""
    method: str = "svd"
    options: tuple = ()
    unit: str | None = None
    split: int = 0
    longest: int | None = None
    """Use only documents of at most so many tokens."""

    @property
    def name(self):
        settings = [f"{name}={value}" for name, value in self.options]
        if self.unit:
            settings.append(f"unit={self.unit}")
        if self.longest:
            settings.append(f"longest={self.longest}")
        size = f"{self.tokens / 1e6:g}M"
        return " ".join([self.corpus, size, self.method, *settings, f"split={self.split}"])


def halves(corpus, run):
    """Two corpora of about equal size that share no document, or no unit."""
    numbers = group_documents(corpus, run.unit).numbers if run.unit else np.arange(len(corpus))
    sizes = np.bincount(numbers, np.diff(document_stretches(corpus))[:, 0])
    order = np.random.default_rng([run.split, run.tokens]).permutation(sizes.size)
    order = order[sizes[order] <= (run.longest or np.inf)]
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    sides = middles // min(run.tokens, sizes[order].sum() / 2)
    return [
        select(corpus, np.flatnonzero(np.isin(numbers, order[sides == side]))) for side in (0, 1)
    ]


def queries(vectors, seed):
    """Words spread evenly over the logarithm of their counts, as far as there are enough."""
    rows = np.flatnonzero(~vectors.empty)
    octaves = np.log2(vectors.counts[rows]).astype(int)
    keys = np.random.default_rng(seed).exponential(size=rows.size) * np.bincount(octaves)[octaves]
    return np.sort(rows[np.argsort(keys)[:QUERIES]])


def all_cosines(space, rows):
    units = unit_rows(space)
    cosines = units[rows] @ units.T
    cosines[:, space.norms == 0] = cosines[space.norms[rows] == 0] = -np.inf
    cosines[np.arange(rows.size), rows] = -np.inf
    return cosines


def standing(space, rows, neighbours):
    """The cosines and ranks of these neighbours, and the highest cosines there are."""
    cosines = all_cosines(space, rows)
    own = np.take_along_axis(cosines, neighbours, axis=1)
    cosines.sort(axis=1)
    places = [row.size + 1 - row.searchsorted(own[i], "right") for i, row in enumerate(cosines)]
    absent = np.isinf(own)
    best = cosines[:, : -DEPTH - 1 : -1]
    best = np.where(np.isinf(best), np.nan, best)
    return np.where(absent, np.nan, own), np.where(absent, np.nan, places).astype(np.float32), best


def measure(corpus, run, replicates=20):
    one, other = halves(corpus, run)
    options = {"progress": False, **dict(run.options)}
    model = wordhood.train(one, run.method, replicates=replicates, unit=run.unit, **options)
    fresh = wordhood.train(other, run.method, seed=2, **options)
    rows = queries(model, run.split)
    cosines = all_cosines(model.space, rows)
    best = np.argpartition(-cosines, DEPTH)[:, :DEPTH]
    order = np.argsort(-np.take_along_axis(cosines, best, axis=1), axis=1)
    best = np.take_along_axis(best, order, axis=1)
    again = [standing(model.replicates.space(i), rows, best) for i in range(replicates)]
    # A word that the other half lacks has no neighbours there, and is nobody's neighbour.
    there = np.array([fresh.index.get(word, -1) for word in model.words])
    _, outcome, _ = standing(fresh.space, there[rows], there[best])
    outcome[(there[rows, None] < 0) | (there[best] < 0) | np.isnan(outcome)] = ABSENT
    lengths = model.replicates.lengths
    return {
        "similarity": np.take_along_axis(cosines, best, axis=1),
        **dict(zip(("cosines", "ranks", "highest"), np.stack(again, axis=1), strict=True)),
        "rows": rows,
        "best": best,
        "counts": model.counts,
        "lengths": lengths,
        "units": model.replicates.units,
        "outcome": outcome,
    }
