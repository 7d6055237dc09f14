"""The nearest neighbours of a word, or of a sum of words."""

from collections.abc import Sequence
from typing import Literal

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.options import checked
from wordhood.results import Table
from wordhood.runtime.workers import Workers
from wordhood.vectors.queries.ranking import (
    DISCOUNTED,
    Metric,
    against_sum,
    column_of,
    judge,
    own_metric,
    rank,
    scorer,
)
from wordhood.vectors.queries.support import QueryWords, Scorer
from wordhood.vectors.space import Space
from wordhood.vectors.word_matrix import WordMatrix

NeighbourMetric = Literal[Metric, "csls", "mutual-proximity"]


def neighbors(
    vectors: WordMatrix,
    plus: Sequence[str],
    minus: Sequence[str],
    k: int,
    metric: NeighbourMetric | None,
    least: bool,
) -> Table:
    if not plus:
        raise OptionError("Give at least one word.")
    query = QueryWords(vectors, [*plus, *minus])
    k, signs = checked("k", k, int, low=1), [1] * len(plus) + [-1] * len(minus)
    terms = " - ".join([" + ".join(query.names[: len(plus)]), *query.names[len(plus) :]])
    title = f"Words least like {terms}" if least else f"Neighbours of {terms}"
    metric = checked("metric", metric or own_metric(vectors), NeighbourMetric)
    if metric == "csls" or metric == "mutual-proximity":
        if least:
            raise OptionError(f"{metric} ranks only the nearest words. Leave out least.")
        return _without_hubs(query, against_sum(signs, "cosine"), k, metric, title)
    score = scorer(query, signs, metric)
    sign = -1 if least != (metric == "euclidean") else 1
    ranking = rank(query, lambda space, asked: sign * score(space, asked), k)
    judged = judge(ranking, signs if metric == own_metric(vectors) and not least else None)
    if metric == "discounted":
        judged.notes += (DISCOUNTED,)
    return ranking.table(title, column_of(metric), lambda scores: sign * scores, judged)


def _without_hubs(query: QueryWords, score: Scorer, k: int, metric: str, title: str) -> Table:
    # These measures search the neighbours of neighbours, so only they wait for SciPy and Numba.
    from wordhood.vectors.search.hubness import CORRECTIONS

    def adjust(space: Space, cosines: Array, k: int, wanted: Array) -> Array:
        return CORRECTIONS[metric](space, workers).query(cosines, k, wanted)

    with Workers() as workers:
        ranking = rank(query, score, k, adjust)
    shown, judged = CORRECTIONS[metric].shown, judge(ranking, None)
    return ranking.table(f"{title}, by {metric}", shown=shown, judged=judged)
