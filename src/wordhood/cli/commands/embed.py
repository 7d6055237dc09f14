"""The command that turns texts into vectors."""

import os
from typing import Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import LoadFlags, Model, given
from wordhood.cli.output import TEXT, Output
from wordhood.corpus.read import read_like
from wordhood.errors import OptionError
from wordhood.io.folders import stored_kind
from wordhood.vectors.embed import Weighting


def embed(
    model: Model,
    texts: list[str],
    /,
    *,
    weighting: Annotated[
        Weighting, Parameter(help="How the words' vectors are combined.")
    ] = "mean",
    compare: bool = False,
    per_line: bool = False,
    text_column: str = "text",
    loading: LoadFlags = None,
    output: Output = TEXT,
) -> None:
    """Turn sentences or documents into vectors, or compare them.

    Parameters
    ----------
    texts
        Sentences in quotes, unless every one names a file, a folder or a prepared corpus.
    compare
        Give the similarity of each pair, instead of the vectors.
    per_line
        Each line of a file is a text.
    text_column
        The column that holds the text, in tables and JSON.
    """
    settings = given(loading)
    vectors = wordhood.load(model, **settings)
    missing = [text for text in texts if not os.path.exists(text)]  # noqa: PTH110
    source: Any = texts
    if len(texts) == 1 and stored_kind(texts[0]):
        source = wordhood.Corpus.load(texts[0])
    elif not missing:
        reading = {
            "per_line": per_line,
            "text_column": text_column,
            "encoding": settings.get("encoding", "utf-8"),
        }
        source = read_like(vectors.spelling, "paths", texts, **reading)
    elif lost := [text for text in missing if text.endswith((".txt", ".csv"))]:
        raise OptionError(f"There is no file {lost[0]!r}. Give only files, or only sentences.")
    embedded = vectors.embed(source, weighting)
    output.show(embedded.compare() if compare else embedded.table())
