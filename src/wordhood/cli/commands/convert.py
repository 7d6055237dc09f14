"""Commands that make one model from another."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import Destination, LoadFlags, Model, Overwrite, flags, given
from wordhood.cli.output import TEXT, Output
from wordhood.io.folders import check_output
from wordhood.vectors.export import FORMATS, choose_format
from wordhood.vectors.postprocess import Processing

if TYPE_CHECKING:
    ProcessingFlags = Any
else:
    ProcessingFlags = flags("Post-processing", {"": Processing}, changes=True)


def convert(
    model: Model,
    destination: Annotated[Path, Parameter(help="The file or folder to write.")],
    /,
    *,
    format: Annotated[
        str | None, Parameter(help=f"One of {', '.join(FORMATS)}. By default, as the name implies.")
    ] = None,
    overwrite: Overwrite = False,
    loading: LoadFlags = None,
    output: Output = TEXT,
) -> None:
    """Write vectors in another format, or store a vector file as a model that opens at once."""
    format = choose_format(destination, format, overwrite)
    vectors = wordhood.load(model, **given(loading))
    vectors.export(destination, format, overwrite=overwrite)
    written = {"format": [format], "words": [len(vectors)], "dim": [vectors.dim]}
    output.show(wordhood.Table(written), sideways=True)


def postprocess(
    model: Model,
    /,
    *,
    destination: Destination,
    drop_replicates: Annotated[bool, Parameter(help="Leave the replicates out.")] = False,
    overwrite: Overwrite = False,
    processing: ProcessingFlags = None,
    loading: LoadFlags = None,
    output: Output = TEXT,
) -> None:
    """Change a model's post-processing, without training again."""
    check_output(destination, "model", overwrite)
    vectors = wordhood.load(model, **given(loading))
    vectors = vectors.postprocess(drop_replicates=drop_replicates, **given(processing))
    vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)
