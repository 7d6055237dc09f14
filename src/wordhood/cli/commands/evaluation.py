"""evaluate: the command that scores and compares models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

import wordhood
from wordhood.cli.flags import Flags, On
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.errors import OptionError
from wordhood.evaluation.options import EvaluationOptions
from wordhood.io.folders import stored_kind
from wordhood.runtime.using import ThreadOptions
from wordhood.vectors.options import LoadOptions


class _Further(str):
    """A value that does not stand right after --on, and so may be a model."""


def _marked(kind: Any, tokens: Sequence[Token]) -> list[str]:
    return [_Further(token.value) if token.index else token.value for token in tokens]


def _is_model(value: str, *, others_given: bool) -> bool:
    path = Path(value)
    if not isinstance(value, _Further) or not path.exists():
        return False
    return not others_given or bool(stored_kind(path)) or bool({".vec", ".bin"} & {*path.suffixes})


def evaluate(
    *models: Annotated[Path, Parameter(help="Models, studies, or vector files of any format.")],
    on: Annotated[On, Parameter(converter=_marked)] = None,
    listing: Annotated[
        bool, Parameter(name="--list", help="List the benchmarks, with credit and licence.")
    ] = False,
    options: Annotated[Flags, EvaluationOptions, LoadOptions, ThreadOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Score models with intervals, and say which is better, or that the test cannot tell."""
    if listing:
        if models or on or options:
            raise OptionError("--list scores nothing, so it takes no models or settings.")
        output.show_result(wordhood.benchmarks())
        return
    late = [value for value in on or () if _is_model(value, others_given=bool(models))]
    models, on = (*models, *map(Path, late)), [str(name) for name in on or () if name not in late]
    output.show_result(wordhood.evaluate(models, on or None, **options))
