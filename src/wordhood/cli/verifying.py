"""The command that checks a stored folder."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import Quiet, ReadFlags, Threads, given
from wordhood.cli.output import TEXT, Output
from wordhood.core.errors import StorageError, listing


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
