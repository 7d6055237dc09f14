"""A model under audit, with the samples and searches that several tests share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from wordhood.arrays import Array
from wordhood.diagnostics.frequency import Frequencies, stratified
from wordhood.runtime.workers import Workers
from wordhood.vectors.search.hubness import Csls, MutualProximity
from wordhood.vectors.search.nearest import Rescore, nearest, unit_rows
from wordhood.vectors.space import Matrix, Space, dense, is_sparse
from wordhood.vectors.vectors import Vectors

_PAIRED_WORDS = 3000
_PAIRS = 100_000
_BLOCK_ROWS = 8192
_SPARSE_COST = 10


@dataclass(frozen=True, eq=False)
class NeighborSearch:
    """Finds nearest neighbours among a subset of the words, by the metric under audit."""

    model: "AuditedModel"
    places: Array
    """The subset, as places in order of frequency."""
    space: Space
    rows: Array
    """The row of each of `places` in `space`."""

    @cached_property
    def rescore(self) -> Rescore | None:
        metric, workers = self.model.metric, self.model.workers
        if metric == "cosine":
            return None
        if metric == "csls":
            return Csls(self.space, workers).prepare().rescore
        return MutualProximity(self.space, workers).rescore

    def nearest(self, queries: Array, k: int) -> Array:
        """The (queries, k) nearest neighbours. They and the queries are positions in `places`."""
        position = np.zeros(len(self.space.norms), np.int64)
        position[self.rows] = np.arange(self.rows.size)
        workers, asked = self.model.workers, self.rows[queries]
        found = nearest(
            self.space, asked, k, position, workers, among=self.rows, rescore=self.rescore
        )
        return position[found.rows]


@dataclass(frozen=True, eq=False)
class AuditedModel:
    """A model with the audit's settings.

    A word's "place" is its position in `frequencies.rows`, so the commonest word has place 0.
    """

    vectors: Vectors
    frequencies: Frequencies
    metric: str
    exact_words: int
    seed: int
    workers: Workers

    def __len__(self) -> int:
        return len(self.frequencies)

    @property
    def budget(self) -> int:
        """The most words whose neighbours are all found."""
        return self.exact_words // (_SPARSE_COST if is_sparse(self.vectors.matrix) else 1)

    @property
    def percentiles(self) -> Array:
        assert self.frequencies.percentiles is not None
        return self.frequencies.percentiles

    def generator(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose])

    def sample(self, size: int, draw: int = 0) -> Array:
        """Places spread evenly over the frequency percentiles."""
        return stratified(np.arange(len(self)), size, self.generator(size, draw))

    def word(self, place: int) -> str:
        return self.vectors.words[self.frequencies.rows[place]]

    def units(self, places: Array) -> Matrix:
        return unit_rows(self.vectors.space, self.frequencies.rows[places])

    def blocks(self) -> list[Array]:
        """All places, in pieces that are small enough to copy."""
        return np.split(np.arange(len(self)), range(_BLOCK_ROWS, len(self), _BLOCK_ROWS))

    def search_among(self, places: Array) -> NeighborSearch:
        if places.size == len(self):
            return NeighborSearch(self, places, self.vectors.space, self.frequencies.rows)
        return NeighborSearch(self, places, Space.of(self.units(places)), np.arange(places.size))

    @cached_property
    def search(self) -> NeighborSearch:
        """A search among all words, or among a sample if the metric is too costly for that."""
        return self.search_among(self.sample(len(self) if self.metric == "cosine" else self.budget))

    @cached_property
    def paired(self) -> Array:
        """Positions in `search.places` of the words that are all compared with each other."""
        return stratified(np.arange(self.search.places.size), _PAIRED_WORDS, self.generator(1))

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """The first and second word of every pair, or of a sample, as positions in `paired`."""
        size = self.paired.size
        every = size * (size - 1)
        codes = self.generator(2).choice(every, min(every, _PAIRS), replace=False)
        first, step = np.divmod(codes, size - 1)
        return first, (first + step + 1) % size

    @cached_property
    def cosines(self) -> Array:
        """The cosine of each two of the `paired` words."""
        units = self.units(self.search.places[self.paired])
        return dense(units @ units.T)

    @cached_property
    def ranks(self) -> Array:
        """[a, b] is b's rank among a's neighbours within the `paired` words, from 0 to 1."""
        scores, rows = self.cosines.copy(), self.search.rows[self.paired]
        if rescore := self.search.rescore:
            scores = rescore(scores, rows, rows, np.full(rows.size, -np.inf))
        np.fill_diagonal(scores, -np.inf)
        # Equal scores share a rank: by order they would seem to depend on frequency.
        ranks = [rankdata(-block, axis=1) for block in np.array_split(scores, 20)]
        return (np.vstack(ranks, dtype=np.float32) - 1) / (rows.size - 2)
