"""Looks for one model's neighbours of a word in other models."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, counted, listing
from wordhood.core.result import Result
from wordhood.core.table import Table
from wordhood.diagnostics.reliability_wording import too_few_words
from wordhood.vectors.space import ranks, unit
from wordhood.vectors.vectors import Vectors

_CAUTION = (
    "This varies the method, not the texts: a neighbour can survive every setting and still rest "
    "on one document. For that, train with --replicates 20 and see neighbors."
)


def follow(
    models: Iterator[tuple[str, Vectors]], asked: list[str], k: int, trained: bool
) -> Result:
    base, first = next(models)
    lists = {word: first.replace(replicates=None).neighbors(word, k) for word in asked}
    places, lacking = {}, dict[str, list[str]]()
    for name, model in models:
        ranked = [_ranks(model, word, own["word"]) for word, own in lists.items()]
        places[name] = np.concatenate(ranked)
        for word in asked:
            lacking.setdefault(word, []).extend([name] * (not _has(model, word)))
    if not places:
        raise OptionError("Give other models to compare with (--against), or a corpus to train on.")
    found = Table.stack(lists, "query")
    able = np.array([len(places) - len(lacking[word]) for word in found["query"]])
    shares = (np.array(list(places.values())) <= k).sum(axis=0) / np.where(able, able, np.nan)
    columns: dict[str, Any] = {name: found[name] for name in ("query", "word", "similarity")} | {
        "survival": shares,
        "verdict": list(map(_verdict, shares)),
    }
    for name, own in places.items():
        columns[f"in {name}"] = [None if np.isnan(place) else int(place) for place in own]
    note = (
        f"Survival is the share of the {counted(len(places), 'other model')} that have the word in "
        f"their top {k}. The last columns are its rank in each; empty if the model lacks a word."
    ) + " Their numbers are windows." * trained
    main = Table(columns, title=f"Neighbours in {base}, and their ranks elsewhere", notes=[note])
    named = listing(list(places), 30) + " (method and window)" * trained
    left_out = [
        f"{word!r} is not in {listing(names)}, so its survival is a share of the rest."
        for word, names in lacking.items()
        if names
    ]
    return Result(
        main,
        kind="survival",
        findings=[_finding(main, word) for word in asked],
        cautions=list(filter(None, [*left_out, too_few_words(first, k), _CAUTION])),
        method=f"The {k} nearest neighbours by cosine in {base} were looked for in {named}.",
    )


def _verdict(share: float) -> str:
    if np.isnan(share):
        return "unmeasured"
    return "survives" if share == 1 else "mostly" if share >= 0.5 else "fragile"


def _has(model: Vectors, word: str) -> bool:
    row = model.find(word)
    return row is not None and model.space.has([row])


def _ranks(model: Vectors, word: str, neighbours: list[str]) -> Array:
    row, rows = model.find(word), [model.find(neighbour) for neighbour in neighbours]
    found = np.full(len(rows), np.nan)
    if _has(model, word):
        cosines = model.space.cosines(unit(model[word])[None])[0]
        cosines[row] = np.nan
        known = np.array([own for own in rows if own is not None], np.int64)
        found[[own is not None for own in rows]] = ranks(cosines, known, model.precedence)
    return found


def _finding(table: Table, word: str) -> str:
    own = [row for row in table if row.query == word]
    if own[0].survival is None:
        return f"No other model has {word}."
    kept = [row.word for row in own if row.survival == 1]
    named = listing(kept, 10) or "none"
    return f"Of {counted(len(own), 'neighbour')} of {word}, every model with that word has {named}."
