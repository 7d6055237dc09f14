"""change, history, compare-periods, contrast and score-change: usage over time and by group."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.change.options import ChangeOptions, ContrastOptions
from wordhood.change.store import KIND, open_change
from wordhood.cli.flags import (
    TEXTS,
    Destination,
    Flags,
    K,
    Models,
    ResourceFlags,
    Texts,
    Words,
    listed_words,
)
from wordhood.cli.output import RESULT, ResultOutput
from wordhood.corpus.options import ReadOptions
from wordhood.errors import OptionError, notify
from wordhood.io.folders import check_output, stored_kind
from wordhood.options import checked
from wordhood.runtime.using import DeviceOptions, ThreadOptions, WorkOptions
from wordhood.vectors.options import LoadOptions

Stored = Annotated[Path, Parameter(help="A study, or a folder made by wordhood change.")]
Shown = Annotated[int, K, Parameter(help="How many words to show. JSON and CSV have all.")]


def change(
    texts: Texts,
    /,
    *,
    destination: Destination,
    by: Annotated[str, Parameter(help="The column of years or dates.")] = "year",
    k: Shown = 25,
    options: Annotated[Flags, ChangeOptions, ReadOptions, ThreadOptions],
    resources: ResourceFlags,
    output: ResultOutput = RESULT,
) -> None:
    """Rank words by how their usage changes over time, test each, and store their histories."""
    check_output(destination, KIND, output.overwrite)
    k = checked("k", k, int, low=1)
    with wordhood.using(destination, **resources):
        result = wordhood.measure_change(texts, by, **options)
        is_stored = len(texts) == 1 and stored_kind(texts[0]) and "where" not in options
        result.save(destination, corpus=texts[0] if is_stored else None, overwrite=output.overwrite)
    if not is_stored:
        notify(
            f"{destination} holds a copy of the texts, so share it only where you could share them."
        )
    result.rows_shown = k
    output.show_result(result)


def history(
    folder: Stored,
    word: str,
    /,
    *,
    add: list[str] | None = None,
    lexicon: Path | None = None,
    encoding: Annotated[str, Parameter(help="Encoding of the lexicon.")] = "utf-8",
    period: str | None = None,
    near: str | None = None,
    k: Annotated[int | None, K] = None,
    corpus: Path | None = None,
    output: ResultOutput = RESULT,
) -> None:
    """Show a word's similar words, contexts, frequency and emotion over time, or its passages.

    Parameters
    ----------
    add
        Another word to follow the similarity to. May be repeated.
    lexicon
        Words rated for valence, arousal and dominance: a file, or "warriner" for English.
    period
        Show passages of this period instead. Any year within it will do.
    near
        With --period: another word that must be close by.
    k
        How many neighbours to take from each end (2), or how many passages to show (10).
    corpus
        Where the corpus is, if it has moved.
    """
    opened = open_change(folder, corpus=corpus)
    count = {} if k is None else {"k": k}
    if period is not None:
        if add or lexicon or encoding != "utf-8" or output.table or output.report:
            raise OptionError("--period shows only passages. Leave it out to see the history.")
        output.show(opened.passages(word, period, near=near, **count))
    elif near is not None:
        raise OptionError("--near chooses among the passages of a period. Add --period.")
    else:
        found = opened.history(word, add=add or (), lexicon=lexicon, encoding=encoding, **count)
        output.show_result(found)


def compare_periods(
    models: Models,
    /,
    *,
    control: list[Path] | None = None,
    measure: Annotated[str, Parameter(help="procrustes or overlap.")] = "procrustes",
    neighbors: int | None = None,
    gold: Path | None = None,
    k: Shown = 25,
    options: Annotated[Flags, LoadOptions, ThreadOptions, DeviceOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Rank words by how far they move between models of different periods, in order of time.

    Parameters
    ----------
    control
        A model trained in the same way on shuffled dates. Repeat it for each period.
    neighbors
        For overlap: how many neighbours (1000), up to a tenth of the words.
    gold
        Score the ranking against this SemEval-2020 style file, instead of showing it.
    """
    options |= {"measure": measure, "neighbors": neighbors}
    result = wordhood.compare_periods(models, controls=control, **options)
    result.rows_shown = checked("k", k, int, low=1)
    encoding = options.get("encoding", "utf-8")
    output.show_result(wordhood.score_change(result, gold, encoding=encoding) if gold else result)


def contrast(
    texts: Annotated[Path, TEXTS],
    words: Words,
    /,
    *,
    by: Annotated[str, Parameter(help="The column that holds the groups.")],
    options: Annotated[Flags, ContrastOptions, ReadOptions, WorkOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Test whether groups, such as parties or genres, use words differently."""
    output.show_result(wordhood.contrast(texts, listed_words(words, options), by, **options))


def score_change(
    folder: Stored,
    gold: Annotated[Path, Parameter(help="A word and a number on each line, or a set's name.")],
    /,
    *,
    encoding: Annotated[str, Parameter(help="Encoding of the gold file.")] = "utf-8",
    output: ResultOutput = RESULT,
) -> None:
    """Score a ranking of change against a SemEval-2020 style gold file."""
    output.show_result(wordhood.score_change(folder, gold, encoding=encoding))
