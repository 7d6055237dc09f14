"""The similarity of two words."""

from typing import SupportsFloat

import numpy as np

from wordhood.arrays import Array
from wordhood.options import checked
from wordhood.results import Table
from wordhood.vectors.queries.predictors import Answers
from wordhood.vectors.queries.ranking import (
    DISCOUNTED,
    Metric,
    column_of,
    intervals,
    own_metric,
    scorer,
    word_weights,
)
from wordhood.vectors.queries.recurrence import uncalibrated
from wordhood.vectors.queries.support import RANGES, QueryWords, extremes
from wordhood.vectors.space import Space, unit
from wordhood.vectors.word_matrix import WordMatrix


class SimilarityTable(Table):
    """One row, which can also be converted, compared, formatted and reckoned with as a number."""

    def __float__(self) -> float:
        return float(self["distance" if "distance" in self.columns else "similarity"][0])

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __round__(self, digits: int | None = None) -> float:
        return round(float(self), digits)

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) if isinstance(other, Table) else float(self) == other

    def __lt__(self, other: SupportsFloat) -> bool:
        return float(self) < float(other)

    def __le__(self, other: SupportsFloat) -> bool:
        return float(self) <= float(other)

    def __gt__(self, other: SupportsFloat) -> bool:
        return float(self) > float(other)

    def __ge__(self, other: SupportsFloat) -> bool:
        return float(self) >= float(other)

    def __sub__(self, other: SupportsFloat) -> float:
        return float(self) - float(other)

    def __rsub__(self, other: SupportsFloat) -> float:
        return float(other) - float(self)

    def __add__(self, other: SupportsFloat) -> float:
        return float(self) + float(other)

    def __mul__(self, other: SupportsFloat) -> float:
        return float(self) * float(other)

    __radd__, __rmul__ = __add__, __mul__


def similarity(
    vectors: WordMatrix, word: str, other: str, metric: Metric | None
) -> SimilarityTable:
    metric = checked("metric", metric or own_metric(vectors), Metric)
    query, weight = QueryWords(vectors, [word, other]), np.float32(1)
    if metric == "discounted" and len(set(query.rows)) == 2:
        weight = word_weights(vectors)[query.rows].prod()

    def compare(_: Space, asked: Array) -> Array:
        one, another = asked[:, None]
        if metric == "euclidean":
            return np.linalg.norm(one - another, axis=1)
        if metric == "dot":
            return np.vecdot(one, another)
        return np.clip(np.vecdot(unit(one), unit(another)), -1, 1) * weight

    name, own = column_of(metric), query.ask(compare)
    columns = {"word": query.names[:1], "other": query.names[1:], name: own}
    if metric == own_metric(vectors) and len(set(query.rows)) == 2 and not uncalibrated(vectors):
        columns |= _interval(vectors, min(query.rows), max(query.rows), own)
        notes = [
            "The range holds what as many other texts of this kind would give, 95 times in 100."
        ]
    else:
        again = query.ask_replicates(compare, (1,))
        columns |= extremes(name, again, own)
        notes = query.notes(f"There are {{}}. {RANGES}", again, [""])
    if metric == "discounted":
        notes.append(DISCOUNTED)
    return SimilarityTable(columns, notes=notes)


def _interval(vectors: WordMatrix, row: int, other: int, own: Array) -> dict[str, Array]:
    query, rows = QueryWords(vectors, [vectors.words[row]]), np.array([other])
    scores = query.ask(scorer(query, [1], own_metric(vectors)))
    scores[row], scores[rows] = np.nan, own
    answers = Answers(vectors, [row], [1], scores)
    found = intervals(answers, rows, answers.predictors(rows))
    return {name: found[name] for name in ("similarity_low", "similarity_high")}
