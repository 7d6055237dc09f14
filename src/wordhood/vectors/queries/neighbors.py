"""Neighbours, similarities, analogies and the odd one out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.options import checked
from wordhood.results import Table
from wordhood.runtime.workers import Workers
from wordhood.vectors.queries.ranking import judge, rank
from wordhood.vectors.queries.support import Answer, Question, extremes, share
from wordhood.vectors.space import Space, is_sparse, unit

if TYPE_CHECKING:
    from wordhood.vectors.vectors import Vectors

Rule = Literal["3cosadd", "3cosmul"]
Metric = Literal["cosine", "dot", "euclidean"]
NeighbourMetric = Literal[Metric, "csls", "mutual-proximity"]

EPSILON = 0.001  # Levy and Goldberg's value.


def neighbors(
    vectors: "Vectors",
    plus: Sequence[str],
    minus: Sequence[str],
    k: int,
    metric: NeighbourMetric,
    least: bool,
) -> Table:
    if not plus:
        raise OptionError("Give at least one word.")
    question = Question(vectors, [*plus, *minus])
    k, signs = checked("k", k, int, low=1), [1] * len(plus) + [-1] * len(minus)
    query = " - ".join([" + ".join(question.names[: len(plus)]), *question.names[len(plus) :]])
    title = f"Words least like {query}" if least else f"Neighbours of {query}"
    checked("metric", metric, NeighbourMetric)
    if metric == "csls" or metric == "mutual-proximity":
        if least:
            raise OptionError(f"{metric} ranks only the nearest words. Leave out least.")
        return _without_hubs(question, _to_sum(signs, "cosine"), k, metric, title)
    score, sign = _to_sum(signs, metric), -1 if least != (metric == "euclidean") else 1
    ranking = rank(question, lambda space, asked: sign * score(space, asked), k)
    judged = judge(ranking, plain=len(signs) == 1 and metric == "cosine" and not least)
    return ranking.table(title, _column(metric), lambda scores: sign * scores, judged)


def _without_hubs(question: Question, score: Answer, k: int, metric: str, title: str) -> Table:
    # These measures search the neighbours of neighbours, so only they wait for SciPy and Numba.
    from wordhood.vectors.search.hubness import MEASURES

    def adjust(space: Space, cosines: Array, k: int, wanted: Array) -> Array:
        return MEASURES[metric](space, workers).query(cosines, k, wanted)

    with Workers() as workers:
        ranking = rank(question, score, k, adjust)
    shown, judged = MEASURES[metric].shown, judge(ranking, plain=False)
    return ranking.table(f"{title}, by {metric}", shown=shown, judged=judged)


def analogy(vectors: "Vectors", words: Sequence[str], k: int, rule: Rule) -> Table:
    def multiply(space: Space, asked: Array) -> Array:
        cosines = space.cosines(unit(asked))
        # Sparse association scores are not negative, so their cosines need no shift.
        a, b, c = cosines if is_sparse(space.matrix) else (cosines + 1) / 2
        return b * c / (a + EPSILON)

    adds = checked("rule", str(rule).lower(), Rule) == "3cosadd"
    question = Question(vectors, words)
    title = "{} is to {} as {} is to".format(*question.names)
    score = _to_sum([-1, 1, 1], "cosine") if adds else multiply
    return rank(question, score, checked("k", k, int, low=1)).table(title)


def similarity(vectors: "Vectors", word: str, other: str, metric: Metric) -> Table:
    def compare(_: Space, asked: Array) -> Array:
        if metric == "cosine":
            return np.clip(np.vecdot(*unit(asked)[:, None]), -1, 1)
        one, another = asked[:, None]
        return np.vecdot(one, another) if metric == "dot" else np.linalg.norm(one - another, axis=1)

    name, question = _column(checked("metric", metric, Metric)), Question(vectors, [word, other])
    again = question.ask_replicates(compare, (1,))
    columns = {
        "word": question.names[:1],
        "other": question.names[1:],
        name: question.ask(compare),
        **extremes(name, again),
    }
    return Table(columns, notes=question.notes("The range is over {}.", again, [""]))


def odd_one_out(vectors: "Vectors", words: Sequence[str]) -> Table:
    def to_mean(_: Space, asked: Array) -> Array:
        return np.vecdot(unit(asked), unit(unit(asked).sum(axis=0)))

    distinct = list(dict.fromkeys(Question(vectors, words).names))
    if len(distinct) < 3:
        raise OptionError(f"Give at least three different words, not {len(distinct)}.")
    question = Question(vectors, distinct)
    cosines = question.ask(to_mean)
    order = np.argsort(cosines, kind="stable")
    again = question.ask_replicates(to_mean, cosines.shape)[:, order]
    names = [distinct[i] for i in order]
    columns = {
        "word": names,
        "similarity": cosines[order],
        "support": share(again == again.min(axis=1, keepdims=True)),
        **extremes("similarity", again),
    }
    notes = question.notes(
        "Support is the share of {} in which the word is the odd one.", again, names
    )
    return Table(columns, title=f"The odd one out is {names[0]}", notes=notes)


def _column(metric: Metric) -> str:
    return "distance" if metric == "euclidean" else "similarity"


def _to_sum(signs: list[int], metric: Metric) -> Answer:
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
