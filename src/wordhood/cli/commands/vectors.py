"""convert, postprocess and embed: commands that make other vectors from a model's."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import NO_DEFAULTS, Destination, Flags, LoadFlags, Model, Overwrite
from wordhood.cli.output import TEXT, Output
from wordhood.cli.overwriting import Written
from wordhood.errors import OptionError
from wordhood.io.folders import check_output, stored_kind
from wordhood.vectors.export import FORMATS, choose_format
from wordhood.vectors.formats.registry import WRITERS
from wordhood.vectors.postprocess import Processing
from wordhood.vectors.queries.embed import Weighting


def _files_written(path: Path, arguments: Mapping[str, Any]) -> list[Path]:
    format = choose_format(path, arguments["format"], arguments["overwrite"])
    return WRITERS[format].files(path) if format in WRITERS else [path]


def convert(
    model: Model,
    destination: Annotated[
        Path, Parameter(help="The file or folder to write."), Written(_files_written)
    ],
    /,
    *,
    format: Annotated[
        str | None, Parameter(help=f"One of {', '.join(FORMATS)}. By default, as the name implies.")
    ] = None,
    overwrite: Overwrite = False,
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """Write vectors in another format, or store a vector file as a model that opens at once."""
    format = choose_format(destination, format, overwrite)
    vectors = wordhood.load(model, **loading)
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
    processing: Annotated[Flags, Processing, NO_DEFAULTS],
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """Change a model's post-processing, without training again."""
    check_output(destination, "model", overwrite)
    vectors = wordhood.load(model, **loading)
    vectors = vectors.postprocess(drop_replicates=drop_replicates, **processing)
    vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)


def embed(
    model: Model,
    texts: list[str],
    /,
    *,
    weighting: Weighting = "mean",
    compare: bool = False,
    per_line: bool = False,
    text_column: str = "text",
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """Turn sentences or documents into vectors, or compare them.

    Parameters
    ----------
    texts
        Sentences in quotes, unless every one names a file, a folder, a corpus or a study.
    weighting
        How the words' vectors are combined.
    compare
        Give the similarity of each pair, instead of the vectors.
    per_line
        Each line of a file is a text.
    text_column
        The column that holds the text, in tables and JSON.
    """
    from wordhood.corpus.read import read_like

    vectors = wordhood.load(model, **loading)
    missing = [text for text in texts if not os.path.exists(text)]  # noqa: PTH110
    source: Any = texts
    is_stored = len(texts) == 1 and stored_kind(texts[0])
    if is_stored:
        source = wordhood.Corpus.load(texts[0])
    elif not missing:
        reading = {
            "per_line": per_line,
            "text_column": text_column,
            "encoding": loading.get("encoding", "utf-8"),
        }
        source = read_like(vectors.spelling, "paths", texts, **reading)
    elif lost := [text for text in missing if text.endswith((".txt", ".csv"))]:
        raise OptionError(f"There is no file {lost[0]!r}. Give only files, or only sentences.")
    if (is_stored or missing) and (per_line or text_column != "text"):
        raise OptionError("--per-line and --text-column are for reading files. Leave them out.")
    embedded = vectors.embed(source, weighting)
    output.show(embedded.compare() if compare else embedded.table())
