"""Scores and comparisons, for all questions and for each frequency band, rank and word class."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.stats import chance_test, holm, swap_test, with_verdicts
from wordhood.surveys.build.query_words import BANDS
from wordhood.surveys.design import Survey
from wordhood.surveys.options import ScoreOptions
from wordhood.surveys.score import estimates
from wordhood.surveys.score.measures import PRECISION, SurveyMetric, VoteCounts

Rows = list[dict[str, Any]]


def scores(tally: VoteCounts, measure: SurveyMetric, **labels: str) -> Rows:
    numerators, denominators = _by_query(tally.survey, measure)
    rows, votes = [], tally.votes[measure.places]
    for column, model in enumerate(measure.models[: 1 if measure.offline else None]):
        covered = measure.weights[:, column] > 0
        rows.append(
            {"study": measure.study, "metric": measure.metric, **labels, "model": model}
            | estimates.ratio(numerators[:, column], denominators[:, column]).row("score")
            | {
                "chance": measure.chance[covered].mean() if covered.any() else None,
                "items": np.count_nonzero(measure.concerned[:, column]),
                "covered": np.count_nonzero(covered),
                "votes": votes[covered].sum(),
            }
        )
    return rows


def chance_tests(tally: VoteCounts, measure: SurveyMetric, options: ScoreOptions) -> Array:
    """For each model, the adjusted p of its intruders being found no more than other words."""
    p_values = np.full(len(measure.models), np.nan)
    for column, credits in enumerate(measure.credits.T if measure.metric == PRECISION else ()):
        if (places := measure.places[~np.isnan(credits)]).size:
            p_values[column] = chance_test(
                tally.shares[places, :4], np.nansum(credits), options.permutations, options.seed
            )
    return holm(p_values)


def comparisons(
    tally: VoteCounts, measure: SurveyMetric, options: ScoreOptions, **labels: str
) -> Rows:
    """Each pair of models, the one that is ahead first. `judged` completes the rows."""
    numerators, denominators = _by_query(tally.survey, measure)
    voted = np.flatnonzero(denominators.any(axis=0)).tolist()
    pairs = [pair for pair in combinations(voted, 2) if not (measure.offline and pair[0])]
    if not pairs:
        return []
    p_values = swap_test(numerators, denominators, pairs, options.permutations, options.seed)
    rows = []
    for pair, swap_p in zip(pairs, p_values, strict=True):
        columns = sorted(pair, key=lambda i: -numerators[:, i].sum() / denominators[:, i].sum())
        gap, p = estimates.difference(numerators[:, columns], denominators[:, columns], swap_p)
        rows.append(
            {"study": measure.study, "metric": measure.metric, **labels}
            | {"model": measure.models[columns[0]], "other": measure.models[columns[1]]}
            | gap.row("difference")
            | {"p": p}
        )
    return rows


def judged(family: Rows) -> Rows:
    """Correct a family of comparisons for their number."""
    return with_verdicts(family, alone="p", p="p_holm")


def groups(survey: Survey, measure: SurveyMetric) -> Iterator[tuple[dict[str, str], SurveyMetric]]:
    """Yield the labels of each frequency band, rank and class, and the measure within it."""
    classes = {query.word: query.classes for query in survey.queries}
    questions = [survey.questions[place] for place in measure.places]
    for by in dict.fromkeys(["frequency", "rank", *survey.queries[0].classes]):
        values: list[Any] = [q.rank if by == "rank" else classes[q.query][by] for q in questions]
        for group in sorted(set(values) - {None}, key=BANDS.index if by == "frequency" else None):
            chosen = np.array([value == group for value in values])
            yield {"by": by, "group": str(group)}, measure.within(chosen)


def query_numbers(survey: Survey, places: Array) -> Array:
    """Number the queries from 0, and give each question at `places` its query's number."""
    words = np.array([survey.questions[place].query for place in places], object)
    return np.unique(words, return_inverse=True)[1]


def _by_query(survey: Survey, measure: SurveyMetric) -> tuple[Array, Array]:
    """Sums of credits and of weights, as (queries, models)."""
    queries = query_numbers(survey, measure.places)
    sums = np.zeros((2, queries.max(initial=-1) + 1, len(measure.models)))
    np.add.at(sums[0], queries, np.nan_to_num(measure.credits))
    np.add.at(sums[1], queries, measure.weights)
    return sums[0], sums[1]
