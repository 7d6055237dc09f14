"""`survival`: whether a word's neighbours are still there with other methods and windows."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, WordError, counted, listing
from wordhood.core.folders import stored_kind
from wordhood.core.options import Options, checked, option
from wordhood.core.progress import Progress, reporting
from wordhood.core.resources import takes_resources
from wordhood.core.result import Result
from wordhood.core.table import Table
from wordhood.core.workers import Workers
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.options import ReadOptions
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample
from wordhood.training.settings import sort_settings
from wordhood.training.train import train_sample
from wordhood.training.vocabulary import choose_words
from wordhood.vectors.several import named_models
from wordhood.vectors.space import ranks, unit
from wordhood.vectors.vectors import Vectors

_CAUTION = (
    "This varies the method, not the texts: a neighbour can survive every setting and still rest "
    "on one document. For that, train with --replicates 20 and see neighbors."
)


@dataclass(frozen=True, kw_only=True)
class SurvivalOptions(Options):
    k: int = option(10, "How many neighbours to follow.", low=1)
    methods: tuple[str, ...] = option(
        ("svd", "sgns", "glove"), "Methods to train, as in svd,sgns. The first sets the neighbours."
    )
    windows: Any = option(
        (5, 2, 10), "Windows to train with, as in 5,2. The first sets the neighbours.", flag=str
    )
    dim: int | None = option(None, "Number of dimensions; by default each method's own.", low=1)
    min_count: int = option(5, "Leave out words that occur fewer times.", low=1)
    seed: int = option(1, "Seed of all random choices.", low=0)

    def grid(self) -> dict[str, tuple[str, MethodOptions]]:
        """Every method with every window, by name."""
        methods, grid = _split(self.methods), {}
        windows = [int(w) if w.isdecimal() else w for w in _split(self.windows)]
        for method in methods:
            for window in windows:
                settings = {"window": checked("windows", window, int), "seed": self.seed}
                settings |= {"dim": self.dim} if self.dim and method != "ppmi" else {}
                own = sort_settings(method, settings | {"min_count": self.min_count}).method
                grid[f"{method} {window}"] = method, own
        return grid


@takes_resources
def survival(
    source: Any,
    words: str | Sequence[str],
    *,
    threads: int | None = None,
    progress: bool | Progress = True,
    **settings: Any,
) -> Result:
    """Give the rank of each word's neighbours in other models.

    `source` is a list or mapping of models, or else a corpus on which to train them. `settings` are
    those of `SurvivalOptions`, and of `Corpus.read`.
    """
    asked = list(dict.fromkeys([words] if isinstance(words, str) else words))
    if not asked:
        raise OptionError("Give at least one word.")
    reading = {name: settings.pop(name) for name in ReadOptions.names() if name in settings}
    options = SurvivalOptions.of(settings)
    if not _are_models(source):
        with reporting(progress) as report, Workers(threads, report) as workers:
            grid = options.grid()
            corpus = Corpus.read(source, threads=threads, progress=report, **reading)
            return _follow(_trained(corpus, asked, grid, workers), asked, options.k, trained=True)
    if unused := [*reading, *settings.keys() - {"k"}]:
        raise OptionError(f"{unused[0]} applies to training on a corpus, and these are models.")
    return _follow(iter(named_models(source).items()), asked, options.k, trained=False)


def _split(values: Any) -> list[str]:
    text = ",".join(map(str, values)) if isinstance(values, tuple | list) else str(values)
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _are_models(source: Any) -> bool:
    if isinstance(source, Mapping):
        source = list(source.values())
    first = source[0] if isinstance(source, list | tuple) and source else source
    if isinstance(first, str | os.PathLike):
        return stored_kind(first) in ("model", "study")
    return isinstance(first, Vectors)


def _trained(
    corpus: Corpus, asked: list[str], grid: dict[str, tuple[str, MethodOptions]], workers: Workers
) -> Iterator[tuple[str, Vectors]]:
    if len(grid) < 2:
        raise OptionError("Give at least two methods or windows to compare.")
    cells = [(method, own.suited_to(corpus.tokens.size)) for method, own in grid.values()]
    least = cells[0][1].min_count
    for word in asked:
        if (count := corpus.count(word)) < least:
            raise WordError(
                f"{word!r} occurs {counted(count, 'time')}, and min_count is {least}. "
                "Check the spelling, or lower min_count."
            )
    sample = Sample(corpus, choose_words(corpus, cells[0][1]), np.array([[0, corpus.tokens.size]]))

    def train(cell: tuple[str, MethodOptions], own: Workers) -> Vectors:
        return train_sample(cell[0], sample, cell[1], own)

    yield from zip(grid, workers.jobs(train, cells, stage="Training", at_once=1), strict=True)


def _follow(
    models: Iterator[tuple[str, Vectors]], asked: list[str], k: int, trained: bool
) -> Result:
    base, first = next(models)
    lists = {word: first.replace(replicates=None).neighbors(word, k) for word in asked}
    places = {
        name: np.concatenate([_ranks(model, word, own["word"]) for word, own in lists.items()])
        for name, model in models
    }
    if not places:
        raise OptionError("Give other models to compare with (--against), or a corpus to train on.")
    found = Table.stack(lists, "query")
    shares = (np.array(list(places.values())) <= k).mean(axis=0)
    columns: dict[str, Any] = {name: found[name] for name in ("query", "word", "similarity")} | {
        "survival": shares,
        "verdict": ["survives" if s == 1 else "mostly" if s >= 0.5 else "fragile" for s in shares],
    }
    for name, own in places.items():
        columns[f"in {name}"] = [None if np.isnan(place) else int(place) for place in own]
    note = (
        f"Survival is the share of the {counted(len(places), 'other model')} that have the word in "
        f"their top {k}. The last columns are its rank in each; empty if the model lacks a word."
    ) + " Their numbers are windows." * trained
    main = Table(columns, title=f"Neighbours in {base}, and their ranks elsewhere", notes=[note])
    named = listing(list(places), 30) + " (method and window)" * trained
    return Result(
        main,
        kind="survival",
        findings=[_finding(main, word) for word in asked],
        cautions=[_CAUTION],
        method=f"The {k} nearest neighbours by cosine in {base} were looked for in {named}.",
    )


def _ranks(model: Vectors, word: str, neighbours: list[str]) -> Array:
    row, rows = model.find(word), [model.find(neighbour) for neighbour in neighbours]
    found = np.full(len(rows), np.nan)
    if row is not None and model.space.has([row]):
        cosines = model.space.cosines(unit(model[word])[None])[0]
        cosines[row] = np.nan
        known = np.array([own for own in rows if own is not None], np.int64)
        found[[own is not None for own in rows]] = ranks(cosines, known, model.precedence)
    return found


def _finding(table: Table, word: str) -> str:
    own = [row for row in table if row.query == word]
    kept = [row.word for row in own if row.survival == 1]
    named = listing(kept, 10) or "none"
    return f"Of {counted(len(own), 'neighbour')} of {word}, every model has {named}."
