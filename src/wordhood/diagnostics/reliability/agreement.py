"""How far several runs' lists of neighbours agree.

Lists are (runs, anchors, k) arrays of word numbers, best first, with -1 in empty places.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from wordhood.arrays import Array


class Agreement:
    """Measures of how far runs agree on each anchor's neighbours: not at all if one lacks it."""

    def __init__(self, lists: Array) -> None:
        self.runs, self.anchors, self.k = lists.shape
        self._run, anchor, rank = np.nonzero(lists >= 0)
        width = lists.max() + 2
        # A pair is an anchor and a word that some run lists for it.
        pairs, self._pair = np.unique(anchor * width + lists[lists >= 0], return_inverse=True)
        self._anchor, self._word = np.divmod(pairs, width)
        self._votes = np.bincount(self._pair, minlength=pairs.size)
        self._worst_rank = np.zeros(pairs.size, np.int64)
        np.maximum.at(self._worst_rank, self._pair, rank)
        self._lengths = (lists >= 0).sum(axis=2)
        self.missing = (self._lengths == 0).sum(axis=0)
        """How many runs lack each anchor."""

    def r(self, n: int) -> Array:
        """r@n (Hellrich and Hahn, 2017): the share of the top n that is in every run's top n."""
        return self._total((self._votes == self.runs) & (self._worst_rank < n)) / self._places(n)

    def jaccard(self) -> Array:
        """j@k (Hellrich et al., 2019): the intersection of all runs' lists over their union."""
        return self._jaccard(self._votes, self.runs)

    def jaccard_without_each_run(self) -> Iterator[Array]:
        for run in range(self.runs):
            own = np.bincount(self._pair[self._run == run], minlength=self._votes.size)
            yield self._jaccard(self._votes - own, self.runs - 1)

    def overlap(self) -> Array:
        """The shared part of two lists, averaged over pairs of runs (Wendlandt et al., 2018)."""
        agreeing = self._total(self._votes * (self._votes - 1))
        return agreeing / (self.runs * (self.runs - 1) * self._places(self.k))

    def overlap_of_pairs(self) -> Array:
        """The overlap of each pair of runs, as (runs, runs), averaged over the anchors."""
        weights = self._places(self.k)[self._anchor[self._pair]] ** -0.5
        listed = csr_array((weights, (self._run, self._pair)), (self.runs, self._votes.size))
        return (listed @ listed.T).toarray() / self.anchors

    def unanimous(self) -> list[list[int]]:
        """The words in every run's list, for each anchor."""
        words: list[list[int]] = [[] for _ in range(self.anchors)]
        agreed = np.flatnonzero(self._votes == self.runs)
        for pair in agreed[np.argsort(self._worst_rank[agreed], kind="stable")]:
            words[self._anchor[pair]].append(self._word[pair])
        return words

    def _jaccard(self, votes: Array, runs: int) -> Array:
        return self._total(votes == runs) / np.maximum(self._total(votes > 0), 1)

    def _places(self, n: int) -> Array:
        """The length of the top-n lists, which is under n only in so small a vocabulary."""
        return self._lengths.max(axis=0).clip(1, n)

    def _total(self, of_pairs: Array) -> Array:
        return np.bincount(self._anchor, of_pairs, self.anchors)
