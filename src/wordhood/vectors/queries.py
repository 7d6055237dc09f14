"""Asks each question of a model and then of its replicates, and tabulates how well they agree."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, listing
from wordhood.core.options import checked
from wordhood.core.table import Table
from wordhood.core.workers import Workers
from wordhood.vectors.space import Space, ranks, top

if TYPE_CHECKING:
    from wordhood.vectors.vectors import Vectors

Rule = Literal["3cosadd", "3cosmul"]

UNMEASURED = (
    "Reliability is unmeasured: this model has no replicates. "
    "Train with --replicates 20 (replicates=20 in Python) to measure it."
)

_EPSILON = 0.001  # Levy and Goldberg's value.


def neighbors(vectors: "Vectors", plus: Sequence[str], minus: Sequence[str], k: int) -> Table:
    if not plus:
        raise OptionError("Give at least one word.")
    rows = [vectors.row(word) for word in (*plus, *minus)]
    signs = [1] * len(plus) + [-1] * len(minus)
    names = [vectors.words[row] for row in rows]
    query = " - ".join([" + ".join(names[: len(plus)]), *names[len(plus) :]])
    return _ranking(vectors, rows, _sum_of(rows, signs), k, f"Neighbours of {query}")


def analogy(vectors: "Vectors", words: Sequence[str], k: int, rule: Rule) -> Table:
    rows = [vectors.row(word) for word in words]

    def multiply(space: Space) -> Array:
        a, b, c = (space.cosines(space.units(rows)) + 1) / 2
        return b * c / (a + _EPSILON)

    adds = checked("rule", rule.lower(), Rule) == "3cosadd"
    title = "{} is to {} as {} is to".format(*(vectors.words[row] for row in rows))
    return _ranking(vectors, rows, _sum_of(rows, [-1, 1, 1]) if adds else multiply, k, title)


def similarity(vectors: "Vectors", word: str, other: str) -> Table:
    rows = [vectors.row(word), vectors.row(other)]

    def cosine(space: Space) -> Array:
        return np.clip(np.vecdot(*space.units(rows)[:, None]), -1, 1)

    again = _in_replicates(vectors, rows, cosine, (1,))
    columns = {
        "word": [vectors.words[rows[0]]],
        "other": [vectors.words[rows[1]]],
        "similarity": cosine(vectors.space),
        **_range("similarity", again),
    }
    return Table(columns, notes=_notes(vectors, "The range is over {}.", again, [""]))


def odd_one_out(vectors: "Vectors", words: Sequence[str]) -> Table:
    rows = list(dict.fromkeys(map(vectors.row, words)))
    if len(rows) < 3:
        raise OptionError(f"Give at least three different words, not {len(rows)}.")

    def to_mean(space: Space) -> Array:
        units = space.units(rows)
        return np.vecdot(units, _unit(units.sum(axis=0)))

    cosines = to_mean(vectors.space)
    order = np.argsort(cosines, kind="stable")
    again = _in_replicates(vectors, rows, to_mean, (len(rows),))[:, order]
    names = [vectors.words[rows[i]] for i in order]
    columns = {
        "word": names,
        "similarity": cosines[order],
        "support": _share(again == again.min(axis=1, keepdims=True)),
        **_range("similarity", again),
    }
    meaning = "Support is the share of {} in which the word is the odd one."
    return Table(
        columns,
        title=f"The odd one out is {names[0]}",
        notes=_notes(vectors, meaning, again, names),
    )


def _unit(vector: Array) -> Array:
    length = np.linalg.norm(vector)
    return vector / length if length > 1e-6 else vector * np.nan


def _sum_of(rows: list[int], signs: list[int]) -> Callable[[Space], Array]:
    def score(space: Space) -> Array:
        total = (space.units(rows) * np.array(signs, np.float32)[:, None]).sum(axis=0)
        return space.cosines(_unit(total)[None])[0]

    return score


def _ranking(
    vectors: "Vectors", asked: list[int], score: Callable[[Space], Array], k: int, title: str
) -> Table:
    k = checked("k", k, int, low=1)

    def others(space: Space) -> Array:
        scores = score(space)
        scores[asked] = np.nan
        return scores

    scores, precedence = others(vectors.space), vectors.precedence
    best = top(scores, k, precedence)
    if not best.size:
        raise OptionError(
            "The query has no answer: its words cancel out, or are all that there is."
        )

    def place(space: Space) -> Array:
        scores = others(space)
        return np.array([scores[best], ranks(scores, best, precedence)])

    again = _in_replicates(vectors, asked, place, (2, best.size))
    names = [vectors.words[row] for row in best]
    columns = {
        "word": names,
        "similarity": scores[best],
        "support": _share(again[:, 1] <= k),
        **_range("rank", again[:, 1], int),
        **_range("similarity", again[:, 0]),
        "count": [None] * best.size if vectors.counts is None else vectors.counts[best],
    }
    meaning = f"Support is the share of {{}} that have the word in their top {k}."
    return Table(columns, title=title, notes=_notes(vectors, meaning, again[:, 0], names))


def _in_replicates(
    vectors: "Vectors", asked: list[int], answer: Callable[[Space], Array], shape: tuple[int, ...]
) -> Array:
    """Each replicate's answer, or NaN if it lacks a word of the question."""
    replicates = vectors.replicates
    if replicates is None:
        return np.empty((0, *shape))

    def ask(number: int) -> Array:
        space = Space(*replicates.directed(number))
        return answer(space) if space.has(asked) else np.full(shape, np.nan)

    with Workers() as workers:
        return np.array(workers.run(ask, range(len(replicates))), np.float32)


def _share(hits: Array) -> Any:
    return hits.mean(axis=0) if len(hits) else [None] * hits.shape[1]


def _range(name: str, values: Array, kind: Any = np.float32) -> dict[str, list[Any]]:
    """The least and greatest of each column, leaving out NaN."""
    ends = {"low": np.fmin, "high": np.fmax}
    return {
        f"{name}_{end}": [
            None if np.isnan(x) else kind(x) for x in pick.reduce(values, initial=np.nan)
        ]
        for end, pick in ends.items()
    }


def _notes(vectors: "Vectors", meaning: str, again: Array, names: list[str]) -> list[str]:
    replicates = vectors.replicates
    if replicates is None:
        return [UNMEASURED]
    notes = [meaning.format(replicates.describe()), *replicates.caveats()]
    absent = np.isnan(again)
    unasked = absent.all(axis=1)
    lacking = [
        f"{name} ({n})" for name, n in zip(names, absent[~unasked].sum(axis=0), strict=True) if n
    ]
    if unasked.any():
        lacking.insert(0, f"a word of the query ({unasked.sum()})")
    if lacking:
        notes.append(
            f"Some replicates lack {listing(lacking)}. That is a miss, outside the ranges."
        )
    return notes
