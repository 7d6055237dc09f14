"""`reliability`: how far neighbours agree between replicates, or between models from any tool."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus, Texts
from wordhood.diagnostics.reliability import wording
from wordhood.diagnostics.reliability.agreement import Agreement
from wordhood.diagnostics.reliability.anchors import Anchors, capitalised_words, choose_anchors
from wordhood.diagnostics.reliability.runs import Runs, sets_of_runs
from wordhood.errors import OptionError, WordError
from wordhood.io.folders import stored_kind
from wordhood.io.tables import WordList, read_words
from wordhood.keywords import public
from wordhood.options import Options, option
from wordhood.results import Result, Table
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.stats import student_margin
from wordhood.vectors.load import Models, named_models
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.vectors import Vectors
from wordhood.vectors.word_matrix import explain_unknown

_TITLES = {
    "main": "Agreement of neighbours between runs",
    "frequency": "By frequency, from the commonest tenth of the words to the rarest",
    "words": "Each word",
    "pairs": "Each pair of runs",
    "neighbors": "Neighbours side by side",
}


@dataclass(frozen=True, kw_only=True)
class ReliabilityOptions(Options):
    k: int = option(10, "The largest neighbourhood to compare.", low=1, high=100)
    top: int = option(1000, "Average over this many of the commonest words.", low=1)
    words: WordList | None = option(None, "A file of words, such as nouns, to keep to.", flag=Path)
    nouns: Texts | None = option(
        None, "A corpus: keep to words that it mostly capitalises within sentences.", flag=Path
    )
    word: tuple[str, ...] = option(
        (), "Show this word's neighbours side by side across runs. May be repeated."
    )
    runs: int | None = option(None, "Compare only the first so many runs.", low=2)


@public
def reliability(
    models: Models,
    *,
    options: ReliabilityOptions,
    loading: LoadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> Result:
    """Compare the neighbours of a model's replicates, or of several models or vector files.

    Parameters
    ----------
    models
        Vectors, a model folder or a study with replicates; or a list or mapping of any models.

    Returns
    -------
    Result
        Each measure of agreement, with its interval. The parts are "frequency", "words", "pairs"
        and, if a `word` is given, "neighbors".

    Examples
    --------
    >>> wordhood.reliability(vectors, k=2, top=100)["measure"]
    ['r@1', 'r@2', 'j@2', 'j@2, one run left out', 'overlap@2']
    """
    sets = sets_of_runs(named_models(models, loading), options.runs)
    listed = _listed(options, loading.encoding)
    rows: dict[str, list[dict[str, Any]]] = {}
    findings, cautions, methods, measured = [], [], [], {runs.noise for runs in sets}
    for runs in sets:
        anchors = choose_anchors(runs.models[0], listed, options.top)
        tables = _measure(runs, anchors, options, workers)
        for name, own in tables.items():
            rows.setdefault(name, []).extend({"comparison": runs.name, **row} for row in own)
        findings += wording.findings(runs, anchors.description, tables, options.k)
        cautions += wording.cautions(runs, tables, measured, options.k) + anchors.notes
        methods.append(wording.method(runs, anchors.description, options.k))
    parts = {name: Table.from_rows(own, title=_TITLES[name]) for name, own in rows.items() if own}
    main = parts.pop("main")
    return Result(
        Table(main.to_dict(), title=main.title, notes=[wording.MEASURES]),
        kind="reliability",
        parts=parts,
        shown=[name for name in ("frequency", "neighbors") if name in parts],
        findings=findings,
        cautions=list(dict.fromkeys(cautions)),
        method=" ".join(methods),
        references=["hellrich2017", "hellrich2019", "wendlandt2018", "antoniak2018"],
    )


def _listed(options: ReliabilityOptions, encoding: str) -> list[str] | None:
    if options.words is not None and options.nouns is not None:
        raise OptionError("words and nouns each choose the words to compare. Give one of them.")
    if isinstance(options.nouns, str | os.PathLike) and not stored_kind(options.nouns):
        return capitalised_words(Corpus.read(options.nouns, encoding=encoding, progress=False))
    if options.nouns is not None:
        return capitalised_words(options.nouns)
    return None if options.words is None else read_words(options.words, encoding)


def _measure(
    runs: Runs, anchors: Anchors, options: ReliabilityOptions, workers: Workers
) -> dict[str, list[dict[str, Any]]]:
    model = runs.models[0]
    shown = np.array([_row(model, word) for word in options.word], np.int64)
    everyone = np.unique(np.concatenate([anchors.chosen, shown, *anchors.bands]))
    lists, words = runs.neighbours(everyone, options.k, workers)

    def lists_of(rows: Array) -> Array:
        return lists[:, np.searchsorted(everyone, rows)]

    chosen = Agreement(lists_of(anchors.chosen))
    bands = [
        _band(tenth + 1, Agreement(lists_of(rows)), _counts(model, rows))
        for tenth, rows in enumerate(anchors.bands)
    ]
    size, overlaps = {"runs": len(runs), "words": chosen.anchors}, chosen.overlap_of_pairs()
    return {
        "main": [{"noise": runs.noise, **row, **size} for row in _summary(chosen)],
        "frequency": bands,
        "words": list(_per_word(chosen, model, anchors.chosen, words)),
        "pairs": [
            {"run": runs.labels[a], "other": runs.labels[b], "overlap": overlaps[a, b]}
            for a, b in zip(*np.triu_indices(len(runs), 1), strict=True)
        ],
        "neighbors": [
            {"word": words[row], "run": label}
            | {str(rank + 1): words[n] if n >= 0 else None for rank, n in enumerate(own)}
            for row in shown
            for label, own in zip(runs.labels, lists_of(row), strict=True)
        ],
    }


def _row(model: Vectors, word: str) -> int:
    row = model.find(word)
    if row is None:
        raise WordError(explain_unknown(model, word))
    return row


def _counts(model: Vectors, rows: Array) -> list[Any]:
    return [None] * rows.size if model.counts is None else model.counts[rows].tolist()


def _mean(values: Array) -> dict[str, float]:
    """The mean of shares, with a 95% interval that takes the anchors for a sample of words.

    The spread counts two more zeros and two more ones, as in Agresti and Coull's interval, or a few
    words that happen to agree would give an interval without width.
    """
    mean, spread = values.mean(), np.append(values, [0, 0, 1, 1]).std(ddof=1)
    margin = student_margin(values.size - 1) * spread / np.sqrt(values.size)
    return {
        "value": mean,
        "low": np.maximum(mean - margin, 0),
        "high": np.minimum(mean + margin, 1),
    }


def _summary(agreement: Agreement) -> Iterator[dict[str, Any]]:
    k = agreement.k
    measures = {f"r@{n}": agreement.r(n) for n in range(1, k + 1)}
    measures[f"j@{k}"] = agreement.jaccard()
    if agreement.runs > 2:
        without = np.mean(list(agreement.jaccard_without_each_run()), axis=0)
        measures[f"j@{k}, one run left out"] = without
    measures[f"overlap@{k}"] = agreement.overlap()
    return ({"measure": name, **_mean(values)} for name, values in measures.items())


def _headline(agreement: Agreement) -> dict[str, Array]:
    k = agreement.k
    return {
        "r@1": agreement.r(1),
        f"r@{k}": agreement.r(k),
        f"j@{k}": agreement.jaccard(),
        "overlap": agreement.overlap(),
    }


def _band(tenth: int, agreement: Agreement, counts: list[Any]) -> dict[str, Any]:
    interval = _mean(agreement.overlap())
    return {
        "band": tenth,
        "count_low": counts[-1],
        "count_high": counts[0],
        "words": agreement.anchors,
        **{name: values.mean() for name, values in _headline(agreement).items()},
        "overlap_low": interval["low"],
        "overlap_high": interval["high"],
    }


def _per_word(
    agreement: Agreement, model: Vectors, rows: Array, words: list[str]
) -> Iterator[dict[str, Any]]:
    measures, counts, agreed = _headline(agreement), _counts(model, rows), agreement.unanimous()
    for place, row in enumerate(rows.tolist()):
        yield {
            "word": words[row],
            "count": counts[place],
            **{name: values[place] for name, values in measures.items()},
            "missing": agreement.missing[place],
            "in_every_run": ", ".join(words[number] for number in agreed[place]),
        }
