"""Paired tests between models, or between methods where each has several runs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from wordhood.errors import OptionError, listing
from wordhood.evaluation.trial import Trial
from wordhood.stats import BETTER, TOO_LITTLE, UNCLEAR, WORSE, paired_test, with_verdicts
from wordhood.vectors.vectors import Vectors


class ModelGroup(NamedTuple):
    """A model, or a group of them, as one side of a comparison."""

    name: str
    members: list[str]
    varied: str | None
    """What differs between its runs, "training" or "documents", if it has several."""


def make_sides(models: Mapping[str, Vectors], groups: Sequence[str]) -> list[ModelGroup]:
    """Gather the models whose names contain one of `groups`. Each other model stands alone."""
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
    """Test each pair of sides on each metric. A row names the higher-scoring one first."""
    return with_verdicts([row for trial in trials for row in _comparisons(trial, sides)])


def standing(side: str, comparisons: list[dict[str, Any]]) -> str | None:
    """Sum up one side's comparisons on one test: best, worse, unclear or too little data."""
    own = [row for row in comparisons if side in (row["model"], row["other"])]
    winners = [row["model"] for row in own if row["verdict"] == BETTER]
    if not own:
        return None
    if any(winner != side for winner in winners):
        return WORSE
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
            if not of_methods:  # A group then counts as one file, with its mean score.
                ahead, behind = ((n, s.mean(axis=0, keepdims=True)) for n, s in (ahead, behind))
            outcomes = np.array([metric.outcomes() for metric in one + other])
            disputed = trial.scored & (outcomes != outcomes[0]).any(axis=0)
            bearing = np.any([metric.bearing(trial.scored) for metric in one + other], axis=0)
            scale = trial.bootstrap.scale(bearing, is_correlation=trial.benchmark.is_rated)
            gap, p = paired_test(ahead[1], behind[1], scale, trial.bootstrap.independent(disputed))
            yield {
                "benchmark": trial.benchmark.name,
                "metric": name,
                "model": ahead[0],
                "other": behind[0],
                **gap.row("difference"),
                "p_alone": p,
                "shared": int(trial.scored.sum()),
                "claim": "methods" if of_methods else "files",
            }
