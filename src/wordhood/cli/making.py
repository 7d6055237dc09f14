"""Commands that make a corpus or a model."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import Overwrite, Quiet, Threads, flags, given
from wordhood.cli.output import TEXT, Output
from wordhood.core.folders import check_output
from wordhood.core.kernel import on_first_compilation
from wordhood.corpus.options import ReadOptions
from wordhood.training.methods import METHODS
from wordhood.training.options import ReplicateOptions

if TYPE_CHECKING:
    TrainFlags = Any
    ReplicateFlags = Any
    ReadFlags = Any
else:
    TrainFlags = flags("Training", {name: method.options for name, method in METHODS.items()})
    ReplicateFlags = flags("Reliability", {"": ReplicateOptions})
    ReadFlags = flags("Reading texts", {"": ReadOptions})

Destination = Annotated[Path, Parameter(name=["--output", "-o"], help="The folder to write.")]
Sheet = Annotated[
    Path | None, Parameter(help="A sheet with a row for each text, and a column of file names.")
]

on_first_compilation(
    lambda: print("Compiling for this computer. This happens only once.", file=sys.stderr)
)


def prepare(
    texts: list[Path],
    /,
    *,
    destination: Destination,
    metadata: Sheet = None,
    threads: Threads = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Tokenise texts once, and store them as a corpus.

    Parameters
    ----------
    texts
        Files and folders of text.
    """
    check_output(destination, "corpus", overwrite)
    corpus = wordhood.Corpus.read(
        texts, metadata=metadata, threads=threads, progress=not quiet, **given(reading)
    )
    corpus.save(destination, overwrite=overwrite)
    output.show(corpus.info(), sideways=True)


def train(
    texts: list[Path],
    /,
    *,
    destination: Destination,
    method: Annotated[str, Parameter(help=f"One of {', '.join(METHODS)}.")] = "svd",
    metadata: Sheet = None,
    threads: Threads = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    training: TrainFlags = None,
    repeating: ReplicateFlags = None,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Train word vectors, and store them as a model.

    Parameters
    ----------
    texts
        A prepared corpus, or files and folders of text.
    """
    check_output(destination, "model", overwrite)
    settings = given(training, repeating, reading)
    vectors = wordhood.train(
        texts, method, metadata=metadata, threads=threads, progress=not quiet, **settings
    )
    vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)
