"""Ranks every word by some score, in a model and in its replicates."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.results import Table
from wordhood.vectors.queries import recurrence
from wordhood.vectors.queries.rests_on import rests_on
from wordhood.vectors.queries.support import Answer, Question, extremes, share
from wordhood.vectors.space import Space, ranks, top

Adjust = Callable[[Space, Array, int, Array], Array]
"""Makes other scores of a space's scores, which must be exact for the top k and for some rows."""

_NO_ROWS = np.empty(0, np.int64)


class Ranking(NamedTuple):
    question: Question
    k: int
    rows: Array
    scores: Array
    again: Array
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
        """`shown` puts scores on their own scale, and `judged` has further columns and notes."""
        vectors, judged = self.question.model, Table({}) if judged is None else judged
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
            **extremes(name, shown(self.again)),
            "count": [count or None for count in counts],
            **last,
        }
        meaning = f"Support is the share of {{}} that have the word in their top {self.k}."
        first, *others = self.question.notes(meaning, self.again, words)
        return Table(columns, title=title, notes=[first, *judged.notes, *others])


def rank(question: Question, score: Answer, k: int, adjust: Adjust | None = None) -> Ranking:
    """The `k` words of highest score, other than those of the question."""
    precedence = question.model.precedence

    def merits(space: Space, asked: Array, wanted: Array = _NO_ROWS) -> Array:
        scores = score(space, asked)
        scores[question.rows] = np.nan
        return adjust(space, scores, k, wanted) if adjust else scores

    def place(space: Space, asked: Array) -> Array:
        scores = merits(space, asked, best)
        own = scores[best]
        # If it has all k words, a replicate's own top k lie at or above the worst of them.
        contenders = scores[scores >= (-np.inf if np.isnan(own).any() else own.min())]
        bar = np.sort(contenders)[-k:].min(initial=np.inf)
        return np.array([own, ranks(scores, best, precedence), np.full(best.size, bar)])

    scores = question.ask(merits)
    best = top(scores, k, precedence)
    if not best.size:
        raise OptionError(
            "The query has no answer: its words cancel out, or are all that there is."
        )
    again = question.ask_replicates(place, (3, best.size))
    return Ranking(question, k, best, scores[best], *again.swapaxes(0, 1))


def judge(ranking: Ranking, plain: bool) -> Table:
    """Recurrence, verdict and source. `plain` says that these are one word's nearest by cosine."""
    question, k, rows = ranking[:3]
    vectors, nothing = question.model, [None] * rows.size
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
        features = recurrence.features(_evidence(ranking))
        chances = recurrence.chances(features, recurrence.weights_for(vectors, k)).round(3)
        columns |= {"recurrence": chances, "verdict": map(recurrence.verdict, chances)}
        notes = [
            f"Recurrence is the chance that the word would be in the top {k} again, given as many "
            f"other {vectors.replicates.unit} from the same source."
        ]
    sources = rests_on(vectors.replicates, question.rows, rows, ranking.ranks, k)
    if any(sources):
        notes.append("A neighbour that rests on one source is evidence about that source only.")
    return Table(columns | {"rests_on": sources}, notes=notes)


def _evidence(ranking: Ranking) -> recurrence.Evidence:
    vectors, rows = ranking.question.model, [*ranking.question.rows, *ranking.rows]
    assert vectors.counts is not None
    assert vectors.replicates is not None
    return recurrence.Evidence(
        similarities=ranking.scores,
        ranks=ranking.ranks,
        cosines=ranking.again,
        bars=ranking.bars,
        counts=vectors.counts[rows],
        lengths=vectors.replicates.lengths[:, rows],
        dim=vectors.dim,
    )
