"""The command that runs a whole study."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.commands.training import TrainFlags
from wordhood.cli.flags import (
    Destination,
    Quiet,
    ReadFlags,
    ResourceFlags,
    Texts,
    Threads,
    flags,
    given,
)
from wordhood.cli.output import TEXT, Output
from wordhood.errors import StorageError, listing
from wordhood.results import printable
from wordhood.runtime.using import using
from wordhood.study.options import StudyOptions

if TYPE_CHECKING:
    StudyFlags = Any
else:
    StudyFlags = flags("Study", {"": StudyOptions})


def study(
    texts: Texts,
    /,
    *,
    destination: Destination,
    words: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    threads: Threads = None,
    overwrite: bool = False,
    quiet: Quiet = False,
    studying: StudyFlags = None,
    training: TrainFlags = None,
    resources: ResourceFlags = None,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Go from texts to a report: train, test reliability, audit, score and measure change.

    Parameters
    ----------
    words
        Words to report on. By default, a few telling ones.
    overwrite
        Replace a corpus or model that was made from other texts or settings.
    """
    settings = given(studying, training, reading)
    settings["words"] = words or ()
    with using(destination, **given(resources)):
        done = wordhood.run_study(
            texts, destination, overwrite=overwrite, threads=threads, progress=not quiet, **settings
        )
    assert done.steps is not None
    output.show(done.steps)
    if output != TEXT:
        return
    print()
    for name in ("neighbors", "histories", "contrast"):
        for finding in done.results[name].findings if name in done.results else ():
            print(printable(finding))
    print(f"\nThe report: {done.report}")
    print(f"To explore: wordhood explore {shlex.quote(str(destination))}")


def verify(
    folder: Annotated[Path, Parameter(help="A study, model, corpus or other stored folder.")],
    /,
    *,
    rerun: bool = False,
    texts: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    threads: Threads = None,
    quiet: Quiet = False,
    reading: ReadFlags = None,
    output: Output = TEXT,
) -> None:
    """Check a folder's files against its manifest.

    Parameters
    ----------
    rerun
        Also compute them again, and report any difference.
    texts
        The texts or corpus to start from. A model or corpus needs them, and a study does not.
    """
    checked = wordhood.verify(
        folder, rerun=rerun, texts=texts, threads=threads, progress=not quiet, **given(reading)
    )
    output.show(checked)
    if not checked.ok:
        raise StorageError(f"{folder} fails the check at {listing(checked.failures['file'])}.")
