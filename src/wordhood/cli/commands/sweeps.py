"""The command that runs a grid of methods and settings."""

import tomllib
from dataclasses import field, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.commands.evaluation import On
from wordhood.cli.flags import Quiet, ReadFlags, ResourceFlags, Texts, Threads, flags, given
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.runtime.using import using
from wordhood.sweeps.grid import GRIDS, SETTINGS

_HELP = {
    "method": "The methods to try.",
    "share": "The parts of the corpus to train on, such as 0.25,1.",
    "by": "Settings that get rows of their own, instead of being tuned.",
    **{name: spec.metadata["help"] for name, spec in SETTINGS.items()},
}
if TYPE_CHECKING:
    GridFlags = Any
    BenchmarkFlags = Any
else:
    BenchmarkFlags = flags("Scoring", {"": BenchmarkOptions})
    GridFlags = make_dataclass(
        "Grid",
        [
            (
                name,
                Annotated[list[str] | None, Parameter(help=text, consume_multiple=True)],
                field(default=None),
            )
            for name, text in _HELP.items()
        ],
    )
    GridFlags.__module__ = __name__
    GridFlags = Parameter(name="*", group="Grid (several values each, as in 2,5,10)")(GridFlags)


def sweep(
    texts: Texts,
    /,
    *,
    grid: Annotated[str | None, Parameter(help=f"A TOML file, or {', '.join(GRIDS)}.")] = None,
    destination: Annotated[
        Path | None,
        Parameter(name=["--output", "-o"], help="A folder for the tables, and to resume from."),
    ] = None,
    on: On = None,
    threads: Threads = None,
    quiet: Quiet = False,
    settings: GridFlags = None,
    scoring: BenchmarkFlags = None,
    resources: ResourceFlags = None,
    reading: ReadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Train and score a grid of methods and settings, and show what each setting is worth."""
    values = {name: _parsed(name, typed) for name, typed in given(settings).items()}
    values |= given(scoring, reading)
    with using(destination, **given(resources)):
        output.show_result(
            wordhood.sweep(
                texts,
                grid,
                output=destination,
                on=on,
                threads=threads,
                progress=not quiet,
                **values,
            )
        )


def _parsed(name: str, typed: list[str]) -> Any:
    if name in SETTINGS and SETTINGS[name].metadata["flag"] is Path:
        return Path(typed[-1])
    return [_value(part.strip()) for text in typed for part in text.split(",") if part.strip()]


def _value(text: str) -> Any:
    """As a TOML file would give it, but that words need no quotes."""
    try:
        return tomllib.loads(f"value = {'0' * text.startswith('.')}{text.lower()}")["value"]
    except tomllib.TOMLDecodeError:
        return text
