"""Commands that make a corpus or a model."""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import (
    Destination,
    Overwrite,
    Quiet,
    ReadFlags,
    ResourceFlags,
    Texts,
    Threads,
    flags,
    given,
)
from wordhood.cli.output import TEXT, Output
from wordhood.io.folders import check_output
from wordhood.runtime.using import using
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import ReplicateOptions

if TYPE_CHECKING:
    TrainFlags = Any
    ReplicateFlags = Any
else:
    TrainFlags = flags("Training", {name: method.options for name, method in METHODS.items()})
    ReplicateFlags = flags("Reliability", {"": ReplicateOptions})


def prepare(
    texts: Texts,
    /,
    *,
    destination: Destination,
    threads: Threads = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    resources: ResourceFlags = None,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Tokenise texts once, and store them as a corpus."""
    check_output(destination, "corpus", overwrite)
    with using(destination, **given(resources)):
        corpus = wordhood.Corpus.read(texts, threads=threads, progress=not quiet, **given(reading))
        corpus.save(destination, overwrite=overwrite)
    output.show(corpus.info(), sideways=True)


def train(
    texts: Texts,
    /,
    *,
    destination: Destination,
    method: Annotated[str, Parameter(help=f"One of {', '.join(METHODS)}.")] = "svd",
    threads: Threads = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    training: TrainFlags = None,
    repeating: ReplicateFlags = None,
    resources: ResourceFlags = None,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Train word vectors, and store them as a model."""
    check_output(destination, "model", overwrite)
    settings = given(training, repeating, reading)
    with using(destination, **given(resources)):
        vectors = wordhood.train(texts, method, threads=threads, progress=not quiet, **settings)
        vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)
