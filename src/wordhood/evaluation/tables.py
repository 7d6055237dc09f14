"""The tables of an evaluation: scores, and their breakdown by section and by word frequency."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.compare import ModelGroup, standing
from wordhood.evaluation.lookup import Lookup
from wordhood.evaluation.trial import Trial

Rows = Iterator[dict[str, Any]]
BANDS = ("frequent", "middling", "rare")


def score_rows(
    trial: Trial, sides: Sequence[ModelGroup], comparisons: list[dict[str, Any]]
) -> Rows:
    side_of = {member: side.name for side in sides for member in side.members}
    size, several = len(trial.benchmark.task), len(trial.covered) > 1
    for name in trial.metrics:
        place = trial.benchmark.name, name
        pairs = [row for row in comparisons if (row["benchmark"], row["metric"]) == place]
        for model, answers in trial.answers.items():
            metric, again = answers[name], trial.replicates.get(model, ())
            estimate = trial.bootstrap.estimate(metric, trial.scored, trial.scores(metric))
            runs = [trial.scores(run[name])[0] for run in again] or [np.nan]
            yield {
                "benchmark": trial.benchmark.name,
                "metric": name,
                "model": model,
                **estimate,
                "items": size,
                "covered": trial.covered.get(model),
                "own_covered": trial.own_covered.get(model) if several else None,
                "score_all": metric.over_all(trial.scored),
                "replicates_low": np.min(runs),
                "replicates_high": np.max(runs),
                "verdict": standing(side_of.get(model, model), pairs),
            }


def section_rows(trial: Trial) -> Rows:
    for section, items in trial.benchmark.task.sections.items():
        yield from _part_rows(trial, items, {"section": section})


def frequency_rows(trial: Trial, lookups: Mapping[str, Lookup]) -> Rows:
    """Thirds of the scored items, by their rarest word in the first model that knows frequency."""
    ranked = [lookup for lookup in lookups.values() if lookup.has_ranks]
    if not ranked or not trial.scored.any():
        return
    lookup, task = max(ranked, key=lambda own: own.model.counts is not None), trial.benchmark.task
    rows = lookup.rows(task.words)
    ranks = task.per_item(np.maximum, np.where(rows >= 0, lookup.ranks[rows] + 1, 0))
    if (known := trial.scored & (ranks > 0)).any():
        bands = np.searchsorted(np.quantile(ranks[known], [1 / 3, 2 / 3]), ranks)
        for band in np.unique(bands[known]):
            items = known & (bands == band)
            ends = {"rank_low": ranks[items].min(), "rank_high": ranks[items].max()}
            yield from _part_rows(trial, items, {"words": BANDS[band], **ends})
    if (unknown := trial.scored & (ranks == 0)).any():
        ends = {"rank_low": None, "rank_high": None}
        yield from _part_rows(trial, unknown, {"words": "unknown", **ends})


def _part_rows(trial: Trial, items: Array, labels: dict[str, Any]) -> Rows:
    for name in trial.metrics:
        for model, answers in trial.answers.items():
            yield {
                "benchmark": trial.benchmark.name,
                **labels,
                "metric": name,
                "model": model,
                **trial.bootstrap.estimate(answers[name], items & trial.scored),
                "items": items.sum(),
                "covered": (items & trial.scored).sum(),
            }
