"""Turns votes into each model's credit on each question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordhood.arrays import Array
from wordhood.surveys.design import COMPARATIVE, INTRUDER, Question, Survey
from wordhood.surveys.score.answers import ABSTAINED, Ballots

WIN_RATE = "win rate"
PRECISION = "intruder precision"


@dataclass(frozen=True, eq=False)
class VoteCounts:
    """The votes on all of a survey's questions, in their order."""

    survey: Survey
    counts: Array
    """(questions, options)"""
    unsure: Array
    shares: Array
    """Like `counts`. NaN for a question without votes."""

    @classmethod
    def of(cls, survey: Survey, ballots: Ballots) -> "VoteCounts":
        questions = survey.questions
        places = {question.name: place for place, question in enumerate(questions)}
        counts = np.zeros((len(questions), max(len(q.options) for q in questions)), np.int64)
        unsure = np.zeros(len(questions), np.int64)
        for (_, name), vote in ballots.votes.items():
            if vote.choice == ABSTAINED:
                unsure[places[name]] += 1
            else:
                counts[places[name], vote.choice] += 1
        # Whoever cannot tell the intruder has not found it. Not knowing a word favours no model.
        totals = counts.sum(axis=1) + unsure * [q.study == INTRUDER for q in questions]
        shares = counts / np.where(totals > 0, totals, np.nan)[:, None]
        shares[_ties(questions, totals)] = np.eye(1, counts.shape[1])
        return cls(survey, counts, unsure, shares)

    @property
    def votes(self) -> Array:
        intruders = [question.study == INTRUDER for question in self.survey.questions]
        return self.counts.sum(axis=1) + self.unsure * intruders

    def places(self, study: str) -> list[int]:
        return [place for place, q in enumerate(self.survey.questions) if q.study == study]

    def credit(self, place: int, word: str | None) -> float:
        """The word's share of the votes on a question. NaN if it was not put to the vote."""
        options = self.survey.questions[place].options
        return self.shares[place, options.index(word)] if word in options else np.nan


@dataclass(frozen=True, eq=False)
class SurveyMetric:
    """One metric for several models. A model's score is its summed credits over its weights."""

    study: str
    metric: str
    models: list[str]
    places: Array
    """The questions concerned, by their place in the survey."""
    credits: Array
    """(questions, models), NaN where the model has no vote."""
    weights: Array
    concerned: Array
    """Like `credits`: where the model could have had a vote."""
    chance: Array
    """For each question, the score of a model that picks an option at random."""
    offline: bool = False
    """Whether only the first model is scored, and the others are there for comparison."""

    def within(self, chosen: Array) -> "SurveyMetric":
        arrays = ("places", "credits", "weights", "concerned", "chance")
        return replace(self, **{name: getattr(self, name)[chosen] for name in arrays})


def measure(
    tally: VoteCounts, study: str, metric: str, picks: Mapping[str, Sequence[str | None]]
) -> SurveyMetric:
    """The mean share of the votes that went to each model's pick, one per question of the study."""
    places = tally.places(study)
    credits = np.array([list(map(tally.credit, places, words)) for words in picks.values()]).T
    sizes = np.array([len(tally.survey.questions[place].options) for place in places])
    weights, concerned = 1.0 * ~np.isnan(credits), np.ones(credits.shape, bool)
    return SurveyMetric(
        study, metric, list(picks), np.array(places), credits, weights, concerned, 1 / sizes
    )


def targets(tally: VoteCounts, study: str) -> dict[str, list[str | None]]:
    questions = [tally.survey.questions[place] for place in tally.places(study)]
    return {model: [q.targets.get(model) for q in questions] for model in tally.survey.models}


def surveyed_measures(tally: VoteCounts) -> list[SurveyMetric]:
    measures = []
    if tally.places(COMPARATIVE):
        plain = measure(tally, COMPARATIVE, WIN_RATE, targets(tally, COMPARATIVE))
        # Dividing by everybody's credit makes the win rates of any group of questions sum to 1.
        weights = plain.weights * np.nansum(plain.credits, axis=1, keepdims=True)
        chance = np.full(len(weights), 1 / len(plain.models))
        measures.append(replace(plain, weights=weights, chance=chance))
    if tally.places(INTRUDER):
        intruders = targets(tally, INTRUDER)
        concerned = np.array([[word is not None for word in own] for own in intruders.values()]).T
        measures.append(
            replace(measure(tally, INTRUDER, PRECISION, intruders), concerned=concerned)
        )
    return measures


def _ties(questions: list[Question], totals: Array) -> list[int]:
    """The unasked comparisons that count: all but those whose query still waits for its votes."""
    asked = [(q, n) for q, n in zip(questions, totals, strict=True) if q.name]
    voted = {q.query for q, votes in asked if q.study == COMPARATIVE and votes}
    waiting = {q.query for q, _ in asked if q.study == COMPARATIVE} - voted
    ties = (place for place, q in enumerate(questions) if not q.name and q.query not in waiting)
    return list(ties) if voted else []
