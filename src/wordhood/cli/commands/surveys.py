"""survey: the command that builds a survey, and scores its answers."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import OUTPUT, SEVERAL, Flags
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.cli.overwriting import READ, Written
from wordhood.errors import OptionError
from wordhood.io.folders import stored_kind
from wordhood.options import Options, any_of
from wordhood.runtime.using import ThreadOptions
from wordhood.surveys.options import ScoreOptions, SurveyOptions
from wordhood.vectors.options import LoadOptions

_SCORING = "To score, run: wordhood survey DIR [--answers FILE...] [--model MODEL...]"


@any_of({"building": SurveyOptions, "scoring": ScoreOptions})
class QuestionnaireOptions(Options):
    """The flags of both uses of the command."""


def survey(
    sources: Annotated[
        list[Path],
        Parameter(help="The models to build a survey of, or the folder of a survey to score."),
    ],
    /,
    *,
    destination: Annotated[
        Path | None, OUTPUT, Parameter(help="The folder to build the survey in."), Written()
    ] = None,
    words: Annotated[
        list[str] | None, Parameter(help="Your own query words, or a file of them."), SEVERAL, READ
    ] = None,
    answers: Annotated[
        list[Path] | None,
        Parameter(
            help="Files or folders of answers to score. By default, the survey's answers folder.",
            consume_multiple=True,
        ),
    ] = None,
    model: Annotated[
        list[Path] | None,
        Parameter(help="New models to score offline, from the same votes.", consume_multiple=True),
    ] = None,
    options: Annotated[Flags, QuestionnaireOptions],
    common: Annotated[Flags, LoadOptions, ThreadOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Ask people which model has the better neighbours, and score their answers.

    Build the questionnaires with `wordhood survey MODEL... -o DIR`, and score what comes back with
    `wordhood survey DIR`.
    """
    if answers or model or stored_kind(sources[0]) == "survey":
        _check_scoring(sources, {"output": destination, "words": words, **options})
        result = wordhood.score_survey(sources[0], answers, models=model, **options, **common)
    elif destination is None:
        raise OptionError(f"Name a folder to build the survey in, with -o. {_SCORING}")
    else:
        result = wordhood.build_survey(
            sources,
            destination,
            words[0] if words and len(words) == 1 else words,
            overwrite=output.overwrite,
            **options,
            **common,
        )
    output.show_result(result)


def _check_scoring(sources: list[Path], chosen: Flags) -> None:
    if len(sources) > 1:
        raise OptionError(f"Scoring takes one folder, but {sources[1]} follows it. {_SCORING}")
    for name, value in chosen.items():
        if value is not None and name not in ScoreOptions.names():
            raise OptionError(f"--{name.replace('_', '-')} is for building a survey. {_SCORING}")
