"""neighbors, similarity, analogy and odd-one-out: commands that ask a model a question."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import wordhood
from wordhood.cli.flags import K, LoadFlags, Model
from wordhood.cli.output import TEXT, Output
from wordhood.results import Table
from wordhood.vectors.queries.analogy import Rule
from wordhood.vectors.queries.neighbors import NeighbourMetric
from wordhood.vectors.queries.ranking import Metric

Measure = Annotated[Metric | None, Parameter(help="By default, as for neighbors.")]
Answers = Annotated[int, K, Parameter(help="How many words to list.")]


def neighbors(
    model: Model,
    words: list[str],
    /,
    *,
    k: Answers = 10,
    minus: list[str] | None = None,
    each: bool = False,
    least: bool = False,
    metric: NeighbourMetric | None = None,
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """List the nearest words, and the chance that other texts would give each again.

    Parameters
    ----------
    words
        One word, or several to add together.
    minus
        A word to subtract. May be repeated.
    each
        List each word's neighbours in turn, instead of adding the words.
    least
        List the least similar words.
    metric
        By default the cosine, which a stable model discounts for words that few documents use.
        csls and mutual-proximity hold hubs back.
    """
    vectors = wordhood.load(model, **loading)
    ask = partial(vectors.neighbors, k=k, minus=minus or (), metric=metric, least=least)
    output.show(Table.stack({word: ask(word) for word in words}, "query") if each else ask(words))


def similarity(
    model: Model,
    word: str,
    other: str,
    /,
    *,
    metric: Measure = None,
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """Give the similarity of two words, with an interval."""
    output.show(wordhood.load(model, **loading).similarity(word, other, metric=metric))


def analogy(
    model: Model,
    a: str,
    b: str,
    c: str,
    /,
    *,
    k: Answers = 10,
    rule: Annotated[Rule, Parameter(help="Add cosines, or multiply them.")] = "3cosadd",
    loading: LoadFlags,
    output: Output = TEXT,
) -> None:
    """Answer "A is to B as C is to what?"."""
    output.show(wordhood.load(model, **loading).analogy(a, b, c, k, rule=rule))


def odd_one_out(
    model: Model, words: list[str], /, *, loading: LoadFlags, output: Output = TEXT
) -> None:
    """Find the word that fits least among three or more."""
    output.show(wordhood.load(model, **loading).odd_one_out(words))
