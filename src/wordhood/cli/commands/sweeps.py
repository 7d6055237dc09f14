"""sweep: the command that runs a grid of methods and settings."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import OUTPUT, Flags, On, ResourceFlags, Texts
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.cli.overwriting import READ, Written
from wordhood.corpus.options import ReadOptions
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.runtime.using import ThreadOptions
from wordhood.sweeps.grid import GRIDS, GridOptions


def sweep(
    texts: Texts,
    /,
    *,
    grid: Annotated[
        str | None, Parameter(help=f"A TOML file, or {', '.join(GRIDS)}."), READ
    ] = None,
    destination: Annotated[
        Path | None,
        OUTPUT,
        Parameter(help="A folder for the tables, and to resume from."),
        Written(resumes=True),
    ] = None,
    on: On = None,
    options: Annotated[Flags, GridOptions, BenchmarkOptions, ReadOptions, ThreadOptions],
    resources: ResourceFlags,
    output: ResultOutput = RESULT,
) -> None:
    """Train and score a grid of methods and settings, and show what each setting is worth."""
    with wordhood.using(destination, **resources):
        result = wordhood.sweep(
            texts, grid, output=destination, on=on, overwrite=output.overwrite, **options
        )
    output.show_result(result)
