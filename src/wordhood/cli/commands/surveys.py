"""The command that builds a survey, and scores its answers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import LoadFlags, Quiet, Threads, flags, given
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.errors import OptionError
from wordhood.io.folders import stored_kind
from wordhood.surveys.options import ScoreOptions, SurveyOptions

if TYPE_CHECKING:
    SurveyFlags = Any
else:
    SurveyFlags = flags("Survey", {"building": SurveyOptions, "scoring": ScoreOptions})

_SCORING = "To score, run: wordhood survey DIR [--answers FILE...] [--model MODEL...]"


def survey(
    sources: Annotated[
        list[Path],
        Parameter(help="The models to build a survey of, or the folder of a survey to score."),
    ],
    /,
    *,
    destination: Annotated[
        Path | None, Parameter(name=["--output", "-o"], help="The folder to build the survey in.")
    ] = None,
    words: Annotated[
        list[str] | None,
        Parameter(help="Your own query words, or a file of them.", consume_multiple=True),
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
    threads: Threads = None,
    quiet: Quiet = False,
    options: SurveyFlags = None,
    loading: LoadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Ask people which model has the better neighbours, and score their answers.

    Build the questionnaires with `wordhood survey MODEL... -o DIR`, and score what comes back with
    `wordhood survey DIR`.
    """
    settings: dict[str, Any] = given(options, loading) | {"threads": threads, "progress": not quiet}
    if answers or model or stored_kind(sources[0]) == "survey":
        _check_scoring(sources, {"output": destination, "words": words, **given(options)})
        result = wordhood.score_survey(sources[0], answers, models=model, **settings)
    elif destination is None:
        raise OptionError(f"Name a folder to build the survey in, with -o. {_SCORING}")
    else:
        result = wordhood.build_survey(
            sources,
            destination,
            words[0] if words and len(words) == 1 else words,
            overwrite=output.overwrite,
            **settings,
        )
    output.show_result(result)


def _check_scoring(sources: list[Path], chosen: dict[str, Any]) -> None:
    if len(sources) > 1:
        raise OptionError(f"Scoring takes one folder, but {sources[1]} follows it. {_SCORING}")
    for name, value in chosen.items():
        if value is not None and name not in ScoreOptions.names():
            raise OptionError(f"--{name.replace('_', '-')} is for building a survey. {_SCORING}")
