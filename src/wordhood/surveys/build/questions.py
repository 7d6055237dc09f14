"""Makes the questions of both studies from the models' neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.surveys.design import COMPARATIVE, INTRUDER, QueryWord, Question
from wordhood.surveys.pool import Pool, best, similarities


@dataclass(frozen=True)
class QuestionPlan:
    """The options, cut down to what the models allow."""

    ranks: tuple[int, ...]
    """Empty without a comparative study."""
    intruder_rank: int | None
    count_tolerance: int


@dataclass(frozen=True)
class Drafts:
    groups: list[list[list[Question]]]
    """For each query, groups of questions. Those of different groups give each other away."""
    unmatched: int
    """Intruders whose count is only the closest there is."""


def draft_questions(
    pool: Pool, queries: Sequence[QueryWord], plan: QuestionPlan, workers: Workers
) -> Drafts:
    """Make each query's questions. Options are in alphabetical order, which hides their models."""
    places, frequencies = [pool.index[query.word] for query in queries], pool.frequencies
    offers: list[dict[int, dict[str, str]]] = [{rank: {} for rank in plan.ranks} for _ in places]
    puzzles: list[list[Question]] = [[] for _ in places]
    unmatched = 0
    for name, model in pool.models.items():
        for i, cosines in enumerate(similarities(model, pool.rows[name], places, workers)):
            near = best(cosines, max((*plan.ranks, plan.intruder_rank or 0)))
            for rank in plan.ranks:
                offers[i][rank][name] = pool.words[near[rank - 1]]
            if plan.intruder_rank:
                three = [places[i], *near[:2]]
                cosines[near[: plan.intruder_rank - 1]] = np.nan
                intruder, matched = _intruder(cosines, frequencies, three, plan.count_tolerance)
                unmatched += not matched
                words = sorted(pool.words[place] for place in [*three, intruder])
                targets = {name: pool.words[intruder]}
                puzzles[i].append(Question(INTRUDER, queries[i].word, None, words, targets))
    groups = [_merged(own) for own in puzzles]
    if plan.ranks:
        for query, by_rank, own in zip(queries, offers, groups, strict=True):
            own.insert(0, _comparisons(query.word, by_rank))
    return Drafts(groups, unmatched)


def _intruder(
    cosines: Array, frequencies: Array, three: list[int], tolerance: int
) -> tuple[int, bool]:
    """The nearest candidate whose count is close to the three words' mean, or else the closest."""
    known = frequencies[three][~np.isnan(frequencies[three])]
    gaps = np.abs(frequencies - (known.mean() if known.size else np.nanmin(frequencies)))
    gaps[np.isnan(gaps)] = np.inf
    smallest = gaps[~np.isnan(cosines)].min()
    qualified = np.where(gaps <= max(tolerance, smallest), cosines, np.nan)
    return int(np.nanargmax(qualified)), bool(smallest <= tolerance)


def _comparisons(query: str, offers: dict[int, dict[str, str]]) -> list[Question]:
    return [
        Question(COMPARATIVE, query, rank, sorted(set(targets.values())), targets)
        for rank, targets in offers.items()
    ]


def _merged(puzzles: list[Question]) -> list[list[Question]]:
    """Make a group of each model's intruder question. The same four words are asked only once."""
    groups: list[list[Question]] = []
    for puzzle in puzzles:
        twin = next((group for group in groups if group and group[0].options == puzzle.options), [])
        groups.append([] if twin else [puzzle])
        if twin:
            twin[0] = replace(twin[0], targets=twin[0].targets | puzzle.targets)
    return groups
