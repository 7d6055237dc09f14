"""`score_survey`: from returned answers to win rates and intruder precision."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from wordhood.errors import FormatError, listing
from wordhood.io.outputs import PathLike
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.using import ThreadOptions
from wordhood.runtime.workers import Workers
from wordhood.surveys.design import Survey
from wordhood.surveys.options import ScoreOptions
from wordhood.surveys.score import raters, wording
from wordhood.surveys.score.answers import Ballots, read_answers
from wordhood.surveys.score.measures import SurveyMetric, VoteCounts, surveyed_measures
from wordhood.surveys.score.offline import offline_measures
from wordhood.surveys.score.tables import Rows, chance_tests, comparisons, groups, judged, scores
from wordhood.surveys.store import ANSWERS, open_survey
from wordhood.vectors.load import Models, named_models
from wordhood.vectors.options import LoadOptions

_TITLES = {
    "comparisons": "Pairs of models",
    "breakdown": "Scores by frequency, rank and word class",
    "breakdown-comparisons": "Pairs of models by frequency, rank and word class",
}


@public
def score_survey(
    survey: PathLike,
    answers: PathLike | Sequence[PathLike] | None = None,
    *,
    models: Models | None = None,
    options: ScoreOptions,
    loading: LoadOptions,
    workers: Annotated[Workers, ThreadOptions],
) -> Result:
    """Turn raters' answers to a survey into win rates and intruder precision, with intervals.

    Parameters
    ----------
    survey
        The folder that `build_survey` wrote.
    answers
        Files, folders or zip archives of answers. By default, the survey's folder `answers`.
    models
        New models, which raters never saw, to be scored from the same votes.

    Returns
    -------
    Result
        A row for each study and model. Its parts include `comparisons`, `agreement` and `raters`.

    Examples
    --------
    >>> key = wordhood.build_survey(vectors, "poll", queries=5).part("key")
    >>> with open("poll/answers/ada.csv", "w") as file:  # A rater who finds every intruder.
    ...     lines = [f"{row.question},{row.letter}" for row in key]
    ...     print("question,answer", *lines, sep="\\n", file=file)
    >>> (row,) = wordhood.score_survey("poll")
    >>> row.metric, row.score
    ('intruder precision', 1.0)
    """
    if models is None:
        loading.refuse("is for opening new models, and none is given.")
    opened = open_survey(survey)
    ballots = _ballots(opened, Path(survey) / ANSWERS if answers is None else answers, options)
    tally = VoteCounts.of(opened, ballots)
    measures = surveyed_measures(tally)
    for name, model in ({} if models is None else named_models(models, loading)).items():
        distinct = f"{name} (new)" if name in opened.models else name
        measures += offline_measures(tally, distinct, model, workers)
    with single_threaded_blas():
        found = workers.run(lambda measure: _rows(tally, measure, options), measures)

    def table(name: str, title: str, *notes: str) -> Table:
        rows = (row for own in found for row in own[name])
        return Table.from_rows(rows, title=title, notes=notes)

    main = table("scores", "Survey scores", *wording.notes(measures))
    parts = {name: table(name, title) for name, title in _TITLES.items()} | {
        "agreement": raters.agreement(tally),
        "raters": raters.rater_table(tally, ballots),
        "options": raters.option_table(tally),
        "votes": raters.vote_table(ballots),
    }
    return Result(
        main,
        kind="survey",
        parts=parts,
        shown=[name for name in ("comparisons", "agreement") if parts[name]],
        findings=wording.findings(tally, ballots, main, parts),
        cautions=wording.cautions(tally, ballots, measures, parts["agreement"]),
        method=f"{opened.method} {wording.method(tally, ballots, options)}",
        references=["schnabel2015"],
    )


def _ballots(
    survey: Survey, answers: PathLike | Sequence[PathLike], options: ScoreOptions
) -> Ballots:
    ballots = read_answers(answers, survey, options.sheet_encoding)
    if not ballots.votes:
        place = listing(answers) if isinstance(answers, list | tuple) else answers
        remedy = (
            "The column called answer is empty: raters write a letter there."
            if ballots.files
            else "Put the raters' files there, or name them with --answers."
        )
        raise FormatError(f"There are no answers in {place}. {remedy}")
    return ballots


def _rows(tally: VoteCounts, measure: SurveyMetric, options: ScoreOptions) -> dict[str, Rows]:
    """The overall comparisons are one family of tests, and all those within groups are another."""
    within = list(groups(tally.survey, measure))
    overall = zip(scores(tally, measure), chance_tests(tally, measure, options), strict=False)
    tests = [row for labels, own in within for row in comparisons(tally, own, options, **labels)]
    return {
        "scores": [row | {"p": p} for row, p in overall],
        "comparisons": judged(comparisons(tally, measure, options)),
        "breakdown": [row for labels, own in within for row in scores(tally, own, **labels)],
        "breakdown-comparisons": judged(tests),
    }
