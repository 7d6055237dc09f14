"""train: the command that makes a model from texts."""

from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import Destination, Flags, Overwrite, ResourceFlags, Texts
from wordhood.cli.output import TEXT, Output
from wordhood.corpus.options import ReadOptions
from wordhood.io.folders import check_output
from wordhood.runtime.using import ThreadOptions
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import ReplicateOptions
from wordhood.training.settings import TrainingOptions


def train(
    texts: Texts,
    /,
    *,
    destination: Destination,
    method: Annotated[str, Parameter(help=f"One of {', '.join(METHODS)}.")] = "stable",
    overwrite: Overwrite = False,
    options: Annotated[Flags, TrainingOptions, ReplicateOptions, ReadOptions, ThreadOptions],
    resources: ResourceFlags,
    output: Output = TEXT,
) -> None:
    """Train word vectors, and store them as a model."""
    check_output(destination, "model", overwrite)
    with wordhood.using(destination, **resources):
        vectors = wordhood.train(texts, method, **options)
        vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)
