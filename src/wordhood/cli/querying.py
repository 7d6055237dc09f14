"""Commands that ask a model a question."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.output import TEXT, Output
from wordhood.core.folders import stored_kind
from wordhood.core.table import Table
from wordhood.vectors.queries import Rule

Model = Annotated[Path, Parameter(help="A model folder.")]
Answers = Annotated[int, Parameter(name=["-k", "--k"], help="How many words to list.")]


def neighbors(
    model: Model,
    words: list[str],
    /,
    *,
    k: Answers = 10,
    minus: list[str] | None = None,
    each: bool = False,
    output: Output = TEXT,
) -> None:
    """List the nearest words, and how well the replicates support each.

    Parameters
    ----------
    words
        One word, or several to add together.
    minus
        A word to subtract. May be repeated.
    each
        List each word's neighbours in turn, instead of adding the words.
    """
    vectors = wordhood.load(model)
    if each:
        tables = {word: vectors.neighbors(word, k, minus=minus or ()) for word in words}
        output.show(Table.stack(tables, "query"))
    else:
        output.show(vectors.neighbors(words, k, minus=minus or ()))


def similarity(model: Model, word: str, other: str, /, *, output: Output = TEXT) -> None:
    """Give the cosine of two words, and its range over the replicates."""
    output.show(wordhood.load(model).similarity(word, other))


def analogy(
    model: Model,
    a: str,
    b: str,
    c: str,
    /,
    *,
    k: Answers = 10,
    rule: Annotated[Rule, Parameter(help="Add cosines, or multiply them.")] = "3cosadd",
    output: Output = TEXT,
) -> None:
    """Answer "A is to B as C is to what?"."""
    output.show(wordhood.load(model).analogy(a, b, c, k, rule=rule))


def odd_one_out(model: Model, words: list[str], /, *, output: Output = TEXT) -> None:
    """Find the word that fits least among three or more."""
    output.show(wordhood.load(model).odd_one_out(words))


def info(path: Path, /, *, output: Output = TEXT) -> None:
    """Describe a model or a corpus."""
    stored = wordhood.Corpus.load(path) if stored_kind(path) == "corpus" else wordhood.load(path)
    output.show(stored.info(), sideways=True)
