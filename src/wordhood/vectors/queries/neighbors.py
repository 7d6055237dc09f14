"""The nearest neighbours of a word, or of a sum of words."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError, listing
from wordhood.options import checked
from wordhood.results import Table
from wordhood.runtime.workers import Workers
from wordhood.vectors.queries.ranking import (
    DISCOUNTED,
    Adjust,
    Metric,
    TopWords,
    against_sum,
    column_of,
    judge,
    own_metric,
    rank,
    scorer,
)
from wordhood.vectors.queries.support import QueryWords, Scorer
from wordhood.vectors.space import Space, ranks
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

    def nearness(space: Space, asked: Array) -> Array:
        return sign * score(space, asked)

    ranking = rank(query, nearness, k)
    judged = judge(ranking, signs if metric == own_metric(vectors) and not least else None)
    if metric == "discounted":
        judged.notes += (DISCOUNTED,)
    judged = _with_prior(judged, ranking, nearness)
    return ranking.table(title, column_of(metric), lambda scores: sign * scores, judged)


def _without_hubs(query: QueryWords, score: Scorer, k: int, metric: str, title: str) -> Table:
    # These measures search the neighbours of neighbours, so only they wait for SciPy and Numba.
    from wordhood.vectors.search.hubness import CORRECTIONS

    def adjust(space: Space, cosines: Array, k: int, wanted: Array) -> Array:
        return CORRECTIONS[metric](space, workers).query(cosines, k, wanted)

    with Workers() as workers:
        ranking = rank(query, score, k, adjust)
        judged = _with_prior(judge(ranking, None), ranking, score, adjust)
    return ranking.table(f"{title}, by {metric}", shown=CORRECTIONS[metric].shown, judged=judged)


def _with_prior(
    judged: Table, ranking: TopWords, score: Scorer, adjust: Adjust | None = None
) -> Table:
    """For a model with a prior, add whether the same query of the prior gives each word too."""
    query, k, rows = ranking[:3]
    vectors = query.model
    if vectors.prior is None:
        return judged
    space = Space.of(vectors.prior)
    if lacking := [vectors.words[row] for row in query.rows if not space.has([row])]:
        places = np.full(rows.size, np.nan)
        note = f"The prior lacks {listing(lacking)}, so it gives none of these words."
    else:
        scores = score(space, space.vectors(query.rows))
        scores[query.rows] = np.nan
        places = ranks(
            adjust(space, scores, k, rows) if adjust else scores, rows, vectors.precedence
        )
        note = (
            f"in_prior says whether the prior alone has the word in its top {k}, among this "
            "model's words. Where it does, the word may say nothing about your texts."
        )
    return Table(judged.to_dict() | {"in_prior": places <= k}, notes=[*judged.notes, note])
