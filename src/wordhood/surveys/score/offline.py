"""Scores a model that raters never saw, from the votes that they gave."""

from dataclasses import replace

import numpy as np

from wordhood.errors import OptionError, notify
from wordhood.runtime.workers import Workers
from wordhood.surveys.design import COMPARATIVE, INTRUDER, Question, Survey
from wordhood.surveys.pool import best, similarities
from wordhood.surveys.score.measures import SurveyMetric, VoteCounts, measure, targets
from wordhood.vectors.space import unit
from wordhood.vectors.vectors import Vectors

NEIGHBOURS = "votes for its neighbour"
CHOICE = "votes for its choice"


def offline_measures(
    tally: VoteCounts, name: str, model: Vectors, workers: Workers
) -> list[SurveyMetric]:
    survey, rows = tally.survey, _rows(tally.survey, name, model)
    measures = []
    for study in filter(tally.places, (COMPARATIVE, INTRUDER)):
        questions = [survey.questions[place] for place in tally.places(study)]
        if study == COMPARATIVE:
            picks = {name: _neighbours(model, rows, questions, workers), **targets(tally, study)}
            measures.append(_on_covered(measure(tally, study, NEIGHBOURS, picks)))
        choices = {name: [_choice(model, rows, question) for question in questions]}
        measures.append(measure(tally, study, CHOICE, choices))
    # Only questions with votes count. Unasked ties would be full marks that nobody gave.
    return [replace(own.within(tally.votes[own.places] > 0), offline=True) for own in measures]


def _rows(survey: Survey, name: str, model: Vectors) -> dict[str, int]:
    """The model's row for each of the survey's words that it knows, in the survey's order."""
    empty, rows = model.empty, dict[int, str]()
    for word in survey.vocabulary:
        row = model.find(word)
        # Where the model spells two words alike, the exact spelling has the row.
        if row is not None and not empty[row] and (row not in rows or model.row(word) == row):
            rows[row] = word
    if not rows:
        raise OptionError(
            f"{name} knows none of the survey's words, such as {survey.vocabulary[0]!r}. Check its "
            "language and letter case."
        )
    if lacking := len(survey.vocabulary) - len(rows):
        notify(f"{name} lacks {lacking:,} of the survey's {len(survey.vocabulary):,} words.")
    return {word: row for row, word in rows.items()}


def _neighbours(
    model: Vectors, rows: dict[str, int], questions: list[Question], workers: Workers
) -> list[str | None]:
    """The word that the model would have offered in each comparison."""
    words, index = list(rows), {word: place for place, word in enumerate(rows)}
    queries = list(dict.fromkeys(q.query for q in questions if q.query in rows))
    depth = max(question.rank or 0 for question in questions)
    found = similarities(model, np.array([*rows.values()]), [index[q] for q in queries], workers)
    offers: dict[tuple[str, int | None], str] = {
        (query, rank): words[place]
        for query, cosines in zip(queries, found, strict=True)
        for rank, place in enumerate(best(cosines, depth), 1)
    }
    return [offers.get((question.query, question.rank)) for question in questions]


def _choice(model: Vectors, rows: dict[str, int], question: Question) -> str | None:
    """How the model would answer as a rater, if it knows all of the words."""
    words = [question.query, *question.options]
    if not all(word in rows for word in words):
        return None
    asked = [rows[word] for word in words]
    units = unit(model.space.vectors(asked))
    if question.study == COMPARATIVE:
        weights = 1 if model.weights is None else model.weights[asked[1:]]
        return question.options[np.argmax(np.vecdot(units[1:], units[0]) * weights)]
    return question.options[np.argmin(np.vecdot(units[1:], units[1:].sum(axis=0)))]


def _on_covered(plain: SurveyMetric) -> SurveyMetric:
    """The surveyed models are compared with the new one on the questions that it covers."""
    covered = plain.weights[:, :1]
    credits = np.where(covered > 0, plain.credits, np.nan)
    return replace(plain, credits=credits, weights=plain.weights * covered)
