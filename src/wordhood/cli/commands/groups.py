"""Commands that compare groups, and place words on an axis."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordhood
from wordhood.change.options import AxisOptions, ContrastOptions
from wordhood.cli.flags import EitherFlags, Quiet, ReadFlags, ResourceFlags, Threads, flags, given
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.errors import OptionError
from wordhood.io.tables import comma_separated, read_words

if TYPE_CHECKING:
    ContrastFlags = Any
    AxisFlags = Any
else:
    ContrastFlags = flags("Contrast", {"": ContrastOptions})
    AxisFlags = flags("Training, with --by", {"": AxisOptions})

Words = Annotated[list[str], Parameter(help="The words, or a file of them.")]
Pole = Annotated[
    list[str], Parameter(help="One end of the axis: words with commas between them, or a file.")
]


def contrast(
    texts: Annotated[Path, Parameter(help="A prepared corpus, or a file or folder of texts.")],
    words: Words,
    /,
    *,
    by: Annotated[str, Parameter(help="The column that holds the groups.")],
    threads: Threads = None,
    quiet: Quiet = False,
    contrasting: ContrastFlags = None,
    resources: ResourceFlags = None,
    reading: ReadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Test whether groups, such as parties or genres, use words differently."""
    settings = given(contrasting, resources, reading)
    settings.update(threads=threads, progress=not quiet)
    output.show_result(wordhood.contrast(texts, _words(words), by, **settings))


def axis(
    source: Annotated[Path, Parameter(help="A model; or, with --by, a corpus or texts.")],
    words: Words,
    /,
    *,
    low: Pole,
    high: Pole,
    by: str | None = None,
    beside: list[Path] | None = None,
    threads: Threads = None,
    quiet: Quiet = False,
    training: AxisFlags = None,
    resources: ResourceFlags = None,
    reading: EitherFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Place words on an axis between two lists of words, over time or by group.

    Parameters
    ----------
    by
        A column of dates or groups. Each period or group gets a model and replicates.
    beside
        Another model to compare with. May be repeated.
    """
    if beside and by:
        raise OptionError("Give models with --beside, or a column with --by, but not both.")
    settings = given(training, resources, reading)
    settings.update(low=_words(low, commas=True), high=_words(high, commas=True))
    settings.update(by=by, threads=threads, progress=not quiet)
    sources = [source, *beside] if beside else source
    output.show_result(wordhood.axis(sources, _words(words), **settings))


def _words(items: list[str], *, commas: bool = False) -> list[str]:
    """An item is a file only if it has an ending, since a file may be called like a word."""
    words: list[str] = []
    for item in items:
        if Path(item).suffix in (".txt", ".csv", ".tsv", ".xlsx"):
            words += read_words(item)
        else:
            words += comma_separated(item) if commas else [item]
    return words
