"""Ranks every word by some score, in a model and in its replicates."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.results import Table
from wordhood.vectors.queries import recurrence
from wordhood.vectors.queries.rests_on import rests_on
from wordhood.vectors.queries.support import QueryWords, Scorer, extremes, share
from wordhood.vectors.space import Space, ranks, top, unit

Metric = Literal["cosine", "dot", "euclidean"]

Adjust = Callable[[Space, Array, int, Array], Array]
"""(space, cosines, k, wanted rows) -> corrected scores, exact for the top k and those rows."""

_NO_ROWS = np.empty(0, np.int64)


class TopWords(NamedTuple):
    """The best k rows for a query with their scores, and how each replicate places them."""

    query: QueryWords
    k: int
    rows: Array
    scores: Array
    replicate_scores: Array
    """(replicates, rows): the scores in each replicate. `ranks` and `bars` are shaped alike."""
    ranks: Array
    bars: Array
    """The score that it takes to be in the replicate's top k."""

    def table(
        self,
        title: str,
        name: str = "similarity",
        shown: Callable[[Array], Array] = lambda scores: scores,
        judged: Table | None = None,
    ) -> Table:
        """A row for each word. `shown` converts scores for display; `judged` is from `judge`."""
        vectors, judged = self.query.model, Table({}) if judged is None else judged
        words = [vectors.words[row] for row in self.rows]
        counts = np.zeros(len(words)) if vectors.counts is None else vectors.counts[self.rows]
        further = judged.to_dict()
        last = {"rests_on": further.pop("rests_on")} if further else {}
        columns = {
            "word": words,
            name: shown(self.scores),
            "support": share(self.ranks <= self.k),
            **further,
            **extremes("rank", self.ranks, int),
            **extremes(name, shown(self.replicate_scores)),
            "count": [count or None for count in counts],
            **last,
        }
        meaning = f"Support is the share of {{}} that have the word in their top {self.k}."
        first, *others = self.query.notes(meaning, self.replicate_scores, words)
        return Table(columns, title=title, notes=[first, *judged.notes, *others])


def rank(query: QueryWords, score: Scorer, k: int, adjust: Adjust | None = None) -> TopWords:
    """The `k` words of highest score, other than those of the query."""
    precedence = query.model.precedence

    def scores_in(space: Space, asked: Array, wanted: Array = _NO_ROWS) -> Array:
        scores = score(space, asked)
        scores[query.rows] = np.nan
        return adjust(space, scores, k, wanted) if adjust else scores

    def place(space: Space, asked: Array) -> Array:
        scores = scores_in(space, asked, best)
        own = scores[best]
        # If it has all k words, a replicate's own top k lie at or above the worst of them.
        contenders = scores[scores >= (-np.inf if np.isnan(own).any() else own.min())]
        bar = np.sort(contenders)[-k:].min(initial=np.inf)
        return np.array([own, ranks(scores, best, precedence), np.full(best.size, bar)])

    scores = query.ask(scores_in)
    best = top(scores, k, precedence)
    if not best.size:
        raise OptionError(
            "The query has no answer: its words cancel out, or are all that there is."
        )
    replicate_scores = query.ask_replicates(place, (3, best.size))
    return TopWords(query, k, best, scores[best], *replicate_scores.swapaxes(0, 1))


def judge(ranking: TopWords, plain: bool) -> Table:
    """The columns recurrence, verdict and rests_on, with their notes.

    `plain` says that the words are one word's nearest by cosine, as recurrence needs.
    """
    query, k, rows = ranking[:3]
    vectors, nothing = query.model, [None] * rows.size
    columns: dict[str, Any] = dict.fromkeys(("recurrence", "verdict", "rests_on"), nothing)
    if vectors.replicates is None or not len(ranking.ranks):
        return Table(columns | {"verdict": ["unmeasured"] * rows.size})
    limit = recurrence.uncalibrated(vectors, k) if plain else "for one word's nearest by cosine"
    if limit:
        columns["verdict"] = ["uncalibrated"] * rows.size
        notes = [
            f"Recurrence is calibrated only {limit}, so it is left empty. "
            "Support overstates the chance that other texts would agree."
        ]
    else:
        features = recurrence.features(_neighbor_statistics(ranking))
        chances = recurrence.chances(features, recurrence.weights_for(vectors, k)).round(3)
        columns |= {"recurrence": chances, "verdict": map(recurrence.verdict, chances)}
        notes = [
            f"Recurrence is the chance that the word would be in the top {k} again, given as many "
            f"other {vectors.replicates.unit} from the same source."
        ]
    sources = rests_on(vectors.replicates, query.rows, rows, ranking.ranks, k)
    if any(sources):
        notes.append("A neighbour that rests on one source is evidence about that source only.")
    return Table(columns | {"rests_on": sources}, notes=notes)


def _neighbor_statistics(ranking: TopWords) -> recurrence.NeighborStatistics:
    vectors, rows = ranking.query.model, [*ranking.query.rows, *ranking.rows]
    assert vectors.counts is not None
    assert vectors.replicates is not None
    return recurrence.NeighborStatistics(
        similarities=ranking.scores,
        ranks=ranking.ranks,
        cosines=ranking.replicate_scores,
        bars=ranking.bars,
        counts=vectors.counts[rows],
        lengths=vectors.replicates.lengths[:, rows],
        dim=vectors.dim,
    )


def column_of(metric: Metric) -> str:
    return "distance" if metric == "euclidean" else "similarity"


def against_sum(signs: list[int], metric: Metric) -> Scorer:
    """Compare every word with a signed sum: of unit vectors for cosines, else of the vectors."""

    def score(space: Space, asked: Array) -> Array:
        terms = unit(asked) if metric == "cosine" else asked
        total = (terms * np.array(signs, np.float32)[:, None]).sum(axis=0)
        length = np.linalg.norm(total)
        if length < 1e-6 * np.linalg.norm(terms):  # Only rounding error is left.
            total[:] = 0
        cosines = space.cosines(unit(total)[None])[0]
        if metric == "cosine":
            return cosines
        dots = cosines * length * space.lengths
        if metric == "dot":
            return dots
        distances = np.sqrt(np.abs(length**2 + space.lengths**2 - 2 * dots))
        # That formula loses its digits where the distance is small beside the lengths.
        close = np.flatnonzero(distances < 0.1 * length)
        for rows in np.array_split(close, close.size * total.size // (1 << 22) + 1):
            distances[rows] = np.linalg.norm(space.vectors(rows.tolist()) - total, axis=1)
        return distances

    return score
