"""The command that scores and compares models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import LoadFlags, Quiet, Threads, flags, given
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.evaluation.options import EvaluationOptions

On = Annotated[
    list[str] | None,
    Parameter(
        help="A benchmark, a suite (english, german, extrinsic), or your own file or folder. "
        "May be repeated. By default, the suite of the vectors' language."
    ),
]
if TYPE_CHECKING:
    EvaluationFlags = Any
else:
    EvaluationFlags = flags("Scoring", {"": EvaluationOptions})


def evaluate(
    *models: Annotated[Path, Parameter(help="Model folders, or vector files of any format.")],
    on: On = None,
    listing: Annotated[
        bool, Parameter(name="--list", help="List the benchmarks, with credit and licence.")
    ] = False,
    threads: Threads = None,
    quiet: Quiet = False,
    scoring: EvaluationFlags = None,
    loading: LoadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Score models with intervals, and say which is better, or that the test cannot tell."""
    if listing:
        output.show_result(wordhood.benchmarks())
        return
    settings = given(scoring, loading)
    output.show_result(
        wordhood.evaluate(models, on or None, threads=threads, progress=not quiet, **settings)
    )
