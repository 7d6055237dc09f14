"""Paired tests between models, or between methods where each has several runs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from wordhood.arrays import Array
from wordhood.errors import OptionError, listing
from wordhood.evaluation.trial import Trial
from wordhood.stats import ALPHA, BETTER, TOO_LITTLE, UNCLEAR, holm, student_margin
from wordhood.vectors.vectors import Vectors


class ModelGroup(NamedTuple):
    """A model, or a group of them, as one side of a comparison."""

    name: str
    members: list[str]
    varied: str | None
    """What differs between its runs, "training" or "documents", if it has several."""


def make_sides(models: Mapping[str, Vectors], groups: Sequence[str]) -> list[ModelGroup]:
    members: dict[str, list[str]] = {}
    for name in models:
        # Of "svd" and "svd-wide", the longer one claims the models that both fit.
        fitting = sorted((group for group in groups if group in name), key=len)
        if fitting and not all(group in fitting[-1] for group in fitting):
            raise OptionError(f"{name} fits the groups {listing(fitting)}. Name them apart.")
        members.setdefault(fitting[-1] if fitting else name, []).append(name)
    for group in groups:
        if len(members.get(group, ())) < 2:
            raise OptionError(
                f"A group needs two or more models whose names contain {group!r}. "
                f"The names are {listing(list(models), 12)}."
            )

    def varied(names: list[str]) -> str | None:
        replicates = models[names[0]].replicates
        if len(names) == 1 and replicates is None:
            return None
        resampled = len(names) == 1 and replicates is not None and replicates.vary == "documents"
        return "documents" if resampled else "training"

    return [ModelGroup(name, names, varied(names)) for name, names in members.items()]


def compare(trials: Sequence[Trial], sides: Sequence[ModelGroup]) -> list[dict[str, Any]]:
    """A row for each benchmark, metric and pair, the higher first."""
    return with_verdicts([row for trial in trials for row in _comparisons(trial, sides)])


def with_verdicts(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add `p`, which is corrected for all of these comparisons, and what it says."""
    for row, p in zip(rows, holm([row["p_alone"] for row in rows]), strict=True):
        row |= {"p": p, "verdict": TOO_LITTLE if np.isnan(p) else BETTER if p < ALPHA else UNCLEAR}
    return rows


def standing(side: str, comparisons: list[dict[str, Any]]) -> str | None:
    """A side's verdict, from the comparisons on one test."""
    own = [row for row in comparisons if side in (row["model"], row["other"])]
    winners = [row["model"] for row in own if row["verdict"] == BETTER]
    if not own:
        return None
    if any(winner != side for winner in winners):
        return "worse"
    if all(row["verdict"] == TOO_LITTLE for row in own):
        return TOO_LITTLE
    return "best" if len(winners) == len(own) else UNCLEAR


def _comparisons(trial: Trial, sides: Sequence[ModelGroup]) -> Iterator[dict[str, Any]]:
    baselines = [
        ModelGroup(name, [name], None) for name in trial.answers if name not in trial.replicates
    ]
    for pair in combinations([*sides, *baselines], 2):
        if pair[0] in baselines:
            continue
        runs = [
            trial.replicates.get(side.members[0], [])
            if len(side.members) == 1
            else [trial.answers[name] for name in side.members]
            for side in pair
        ]
        # Resampled documents lower the scores, so such runs cannot be set against other kinds.
        of_methods = pair[0].varied == pair[1].varied and min(map(len, runs)) > 1
        if not of_methods:
            runs = [[trial.answers[name] for name in side.members] for side in pair]
        for name in trial.metrics:
            one, other = ([answers[name] for answers in own] for own in runs)
            ahead, behind = sorted(
                (
                    (side.name, np.array(list(map(trial.scores, own))))
                    for side, own in zip(pair, (one, other), strict=True)
                ),
                key=lambda scored: -scored[1][:, 0].mean(),
            )
            outcomes = np.array([metric.outcomes() for metric in one + other])
            differing = trial.scored & (outcomes != outcomes[0]).any(axis=0)
            units, disputed = map(trial.bootstrap.independent, (trial.scored, differing))
            yield {
                "benchmark": trial.benchmark.name,
                "metric": name,
                "model": ahead[0],
                "other": behind[0],
                **paired_test(ahead[1], behind[1], units, disputed, of_methods=of_methods),
                "shared": int(trial.scored.sum()),
                "claim": "methods" if of_methods else "files",
            }


def paired_test(
    one: Array, other: Array, units: int, disputed: int, *, of_methods: bool
) -> dict[str, float]:
    """Each side is (runs, 1 + resamples), as `Bootstrap.scores` gives them.

    A t test on the bootstrap's variance, to which a claim about methods adds that between runs.
    """
    differences = one.mean(axis=0) - other.mean(axis=0)
    difference, resampled = differences[0], differences[1:][~np.isnan(differences[1:])]
    if units < 2 or np.isnan(difference):
        return {"difference": difference, "low": np.nan, "high": np.nan, "p_alone": np.nan}
    parts = [(resampled.var() * units / (units - 1), units - 1)]
    if of_methods:
        parts += [(side[:, 0].var(ddof=1) / len(side), len(side) - 1) for side in (one, other)]
    variances, freedoms = np.array(parts).T + np.array([[1e-18], [0]])
    error, freedom = (
        np.sqrt(variances.sum()),
        variances.sum() ** 2 / (variances**2 / freedoms).sum(),
    )
    margin = student_margin(freedom) * error
    # No result is rarer than that all disputed units fall the same way by chance.
    p = min(max(2 * stdtr(freedom, -abs(difference) / error), 0.5 ** (disputed - 1)), 1)
    ends = {"low": round(difference - margin, 7), "high": round(difference + margin, 7)}
    return {"difference": difference, **ends, "p_alone": p}
