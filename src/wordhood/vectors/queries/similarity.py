"""The similarity of two words."""

from typing import SupportsFloat

import numpy as np

from wordhood.arrays import Array
from wordhood.options import checked
from wordhood.results import Table
from wordhood.vectors.queries.ranking import Metric, column_of
from wordhood.vectors.queries.support import QueryWords, extremes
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


def similarity(vectors: WordMatrix, word: str, other: str, metric: Metric) -> SimilarityTable:
    def compare(_: Space, asked: Array) -> Array:
        if metric == "cosine":
            return np.clip(np.vecdot(*unit(asked)[:, None]), -1, 1)
        one, another = asked[:, None]
        return np.vecdot(one, another) if metric == "dot" else np.linalg.norm(one - another, axis=1)

    name, query = column_of(checked("metric", metric, Metric)), QueryWords(vectors, [word, other])
    again = query.ask_replicates(compare, (1,))
    columns = {
        "word": query.names[:1],
        "other": query.names[1:],
        name: query.ask(compare),
        **extremes(name, again),
    }
    return SimilarityTable(columns, notes=query.notes("The range is over {}.", again, [""]))
