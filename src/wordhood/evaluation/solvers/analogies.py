"""Answers many analogies at once, by both rules (Levy and Goldberg, 2014).

Questions reuse few words, so the cosines of those words with a block of candidates are computed
once and then combined for each question.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.training.linalg.sparse import as_operator
from wordhood.vectors.queries.analogy import EPSILON
from wordhood.vectors.search.nearest import unit_rows
from wordhood.vectors.space import Space, dense, is_sparse

_WORDS = 256
_CANDIDATES = 512
_SPARSE_CANDIDATES = 16_384
_GLANCE = 128


def best_answers(
    space: Space, asked: Array, candidates: Array, spellings: Array, workers: Workers
) -> Array:
    """(2, questions): by 3CosAdd and by 3CosMul, or -1. `asked` holds the rows of a, b and c.

    Rows with equal `spellings` count as one word, which names the answer and is never one of a, b
    and c. Ties go to the earlier candidate.
    """
    candidates, sparse = candidates[space.norms[candidates] > 0], is_sparse(space.matrix)
    step = _SPARSE_CANDIDATES if sparse else _CANDIDATES
    parts = np.split(candidates, range(step, candidates.size, step)) if candidates.size else []
    prepare: Any = as_operator if sparse else np.transpose
    blocks = workers.run(lambda rows: (prepare(unit_rows(space, rows)), spellings[rows]), parts)
    answers = np.full((len(asked), 2), -1, np.int64)
    # Sparse association scores are not negative, so their cosines need no shift.
    shift, floor = (0, EPSILON) if sparse else (1, 1 + 2 * EPSILON)

    def answer(own: slice) -> None:
        words, places = np.unique(asked[own], return_inverse=True)
        units, merits = dense(unit_rows(space, words)), np.full(answers[own].shape, -9, np.float32)
        rule = places.reshape(-1, 3), asked[own], np.float32(shift), np.float32(floor)
        for block, names in blocks:
            workers.check()
            cosines = block.times(units.T, workers).T.copy() if sparse else units @ block
            _improve(cosines, names, *rule, merits, answers[own])

    workers.run(answer, list(_batches(asked)))
    return answers.T


def _batches(asked: Array) -> Iterator[slice]:
    """Runs of questions with so few words that their cosines stay in the cache."""
    first, words = 0, set[int]()
    for at, question in enumerate(asked.tolist()):
        words.update(question)
        if len(words) > _WORDS:
            yield slice(first, at)
            first, words = at, set(question)
    if words:
        yield slice(first, None)


@kernel
def _improve(
    cosines: Array,
    names: Array,
    places: Array,
    asked: Array,
    shift: float,
    floor: float,
    merits: Array,
    answers: Array,
) -> None:
    for i in range(len(places)):
        for first in range(0, names.size, _GLANCE):
            a = cosines[places[i, 0], first : first + _GLANCE]
            b = cosines[places[i, 1], first : first + _GLANCE]
            c = cosines[places[i, 2], first : first + _GLANCE]
            sum_bar, product_bar, better = merits[i, 0], merits[i, 1], False
            for j in range(a.size):  # Without a branch, so that it runs on vector units.
                better |= (b[j] - a[j] + c[j] > sum_bar) | (
                    (b[j] + shift) * (c[j] + shift) > product_bar * (a[j] + floor)
                )
            for j in range(a.size if better else 0):
                name = names[first + j]
                if name == asked[i, 0] or name == asked[i, 1] or name == asked[i, 2]:
                    continue
                if b[j] - a[j] + c[j] > merits[i, 0]:
                    merits[i, 0], answers[i, 0] = b[j] - a[j] + c[j], name
                product = (b[j] + shift) * (c[j] + shift) / (a[j] + floor)
                if product > merits[i, 1]:
                    merits[i, 1], answers[i, 1] = product, name
