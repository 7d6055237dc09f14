"""The tables of a sweep: held-out scores, comparisons of methods, and the worth of each setting."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import counted, listing
from wordhood.evaluation.compare import standing
from wordhood.results import Result, Table
from wordhood.stats import bootstrap_interval, paired_test, with_verdicts
from wordhood.sweeps.effects import (
    BenchmarkMetric,
    Settings,
    grouped,
    mean_over,
    worth_findings,
    worth_tables,
)
from wordhood.sweeps.grid import Grid
from wordhood.sweeps.scores import RESAMPLES, WHOLE, Scorer, Scores

_HELD_OUT = (
    "Settings are chosen on one half of each test and scored on the other, both ways. "
    "Intervals are 95% bootstrap intervals over the items and any seeds, given those choices."
)
_ONE_SEED = (
    "Each cell is one run, so intervals leave out training noise. Give several seeds for it."
)


class Tuned(NamedTuple):
    """The held-out score of one row of the table on one test, and the settings behind it."""

    runs: Array
    """(seeds, 1 + resamples): the held-out score."""
    chosen: str | None
    best_on_test: float | None


def summarise(grid: Grid, tokens: list[int], scores: list[Scores | None], scorer: Scorer) -> Result:
    first = next(filter(None, scores))
    tests = [
        BenchmarkMetric(name, label, scorer.scales[name]) for name in first for label in first[name]
    ]
    failed = np.full((WHOLE + 1, 1 + RESAMPLES), np.nan)
    values = np.array(
        [[own[n][label] if own else failed for n, label, _ in tests] for own in scores]
    )
    settings = [cell.settings for cell in grid.cells]
    rows = grouped(range(len(settings)), settings, grid.by)
    labels = {
        key: dict(zip(grid.by, key, strict=True))
        | ({"tokens": tokens[cells[0]]} if "share" in grid.by else {})
        for key, cells in rows.items()
    }
    tuned = {
        key: [_tuned(cells, settings, values[:, t]) for t in range(len(tests))]
        for key, cells in rows.items()
    }
    comparisons = with_verdicts(list(_comparisons(tuned, labels, tests)))
    overview = _overview(tuned, labels, tests)
    parts = {
        "overview": Table.from_rows(overview, title="Held-out scores, and their mean"),
        **worth_tables(settings, values[:, :, WHOLE], tests),
        "comparisons": Table.from_rows(comparisons, title="Paired comparisons of the methods"),
        "cells": Table.from_rows(
            (
                {**own, "benchmark": name, "metric": label}
                | bootstrap_interval(values[None, c, t, WHOLE], scale).row("score")
                for c, own in enumerate(settings)
                for t, (name, label, scale) in enumerate(tests)
            ),
            title="Every cell, on the whole of each test",
        ),
    }
    main = Table.from_rows(_main_rows(tuned, labels, tests, comparisons, scorer), notes=[_HELD_OUT])
    return Result(
        main,
        kind="sweep",
        parts={name: part for name, part in parts.items() if len(part)},
        shown=[name for name in ("overview", "worth") if len(parts[name])],
        findings=[*worth_findings(parts["worth"]), *_missing(main)],
        cautions=[_ONE_SEED] if len({own.get("seed") for own in settings}) == 1 else [],
        method=(
            f"A grid of {counted(len(settings), 'model')} was scored on {', '.join(first)}, over "
            f"the {len(scorer.words):,} words that all share. {_HELD_OUT}"
        ),
        references=["levy2015", *(b.reference for b in scorer.benchmarks if b.reference)],
    )


def _missing(main: Table) -> Iterator[str]:
    if names := list(dict.fromkeys(row.benchmark for row in main if row.score is None)):
        yield (
            f"Scores are missing for {listing(names)}: a cell failed, or too few items are "
            "covered to choose on one half and score on the other. See the table cells."
        )


def _tuned(cells: list[int], settings: list[Settings], values: Array) -> Tuned:
    """Choose the best of `cells` on each half of a test, and score it on the other half.

    `values` is (all cells, 3, 1 + resamples). Seeds are averaged, never chosen.
    """
    names = [
        name
        for name in settings[cells[0]]
        if name != "seed" and len({str(settings[cell][name]) for cell in cells}) > 1
    ]
    candidates = grouped(cells, settings, names)
    runs = values[list(candidates.values())]
    if not names:
        return Tuned(runs[0, :, WHOLE], None, None)
    merits = np.nan_to_num(runs[..., 0].mean(axis=1), nan=-np.inf)
    best = merits.argmax(axis=0)
    picks = (zip(names, list(candidates)[best[half]], strict=True) for half in (0, 1))
    chosen = dict.fromkeys(" ".join(f"{name}={value}" for name, value in pick) for pick in picks)
    held_out = (runs[best[0], :, 1] + runs[best[1], :, 0]) / 2
    return Tuned(held_out, " | ".join(chosen), runs[best[WHOLE], :, WHOLE, 0].mean())


def _main_rows(
    tuned: dict[Any, list[Tuned]],
    labels: dict[Any, Settings],
    tests: list[BenchmarkMetric],
    comparisons: list[Settings],
    scorer: Scorer,
) -> Iterator[Settings]:
    for key, own in tuned.items():
        for (name, label, scale), (runs, chosen, best_on_test) in zip(tests, own, strict=True):
            place = _apart_from_method(labels[key]) | {"benchmark": name, "metric": label}
            rivals = [row for row in comparisons if place.items() <= row.items()]
            scored = scorer.masks[name][WHOLE]
            yield (
                labels[key]
                | place
                | bootstrap_interval(runs, scale).row("score")
                | {
                    "items": scored.size,
                    "covered": scored.sum(),
                    "best_on_test": best_on_test,
                    "verdict": standing(labels[key]["method"], rivals),
                    "chosen": chosen,
                }
            )


def _comparisons(
    tuned: dict[Any, list[Tuned]], labels: dict[Any, Settings], tests: list[BenchmarkMetric]
) -> Iterator[Settings]:
    """Test each pair of rows that differ only in their method."""
    for pair in combinations(tuned, 2):
        if _apart_from_method(labels[pair[0]]) != _apart_from_method(labels[pair[1]]):
            continue
        for t, (name, label, scale) in enumerate(tests):
            one, other = sorted(pair, key=lambda key: -tuned[key][t].runs[:, 0].mean())
            runs = [tuned[one][t].runs, tuned[other][t].runs]
            of_methods = min(map(len, runs)) > 1
            if not of_methods:
                runs = [own.mean(axis=0, keepdims=True) for own in runs]
            gap, p = paired_test(runs[0], runs[1], scale)
            yield _apart_from_method(labels[one]) | {
                "benchmark": name,
                "metric": label,
                "model": labels[one]["method"],
                "other": labels[other]["method"],
                **gap.row("difference"),
                "p_alone": p,
                "claim": "methods" if of_methods else "files",
            }


def _overview(
    tuned: dict[Any, list[Tuned]], labels: dict[Any, Settings], tests: list[BenchmarkMetric]
) -> Iterator[Settings]:
    """A column for each test, as papers print them."""
    names = [name for name, *_ in tests]
    titles = [name if names.count(name) == 1 else f"{name} {label}" for name, label, _ in tests]
    for key, own in tuned.items():
        scores = np.stack([runs for runs, *_ in own], axis=1)
        cells = dict(zip(titles, scores[..., 0].mean(axis=0), strict=True))
        mean, low, high = bootstrap_interval(*mean_over(tests, scores))
        yield labels[key] | cells | {"mean": mean, "mean_low": low, "mean_high": high}


def _apart_from_method(labels: Settings) -> Settings:
    return {name: value for name, value in labels.items() if name != "method"}
