"""The chance that a neighbour would be found again in other texts of the same kind and amount.

It is a logistic regression on what the replicates show. `python -m benchmarks.recurrence --write`
fits it on independent halves of real corpora, and stores it with the settings that it has seen.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import listing
from wordhood.vectors.word_matrix import WordMatrix

CALIBRATION = Path(__file__).with_name("calibration.json")
FEWEST_REPLICATES = 10
LIKELY, UNLIKELY = 0.7, 0.3

_FEWEST_UNITS = 10
_FARTHEST = 1000


class NeighborStatistics(NamedTuple):
    """What is known of a word's k neighbours. Each array is (..., k), for one word or many."""

    similarities: Array
    ranks: Array
    """(replicates, ..., k), like `cosines` and `bars`. NaN where a replicate lacks a word."""
    cosines: Array
    bars: Array
    """The cosine that it takes to be in each replicate's top k."""
    counts: Array
    """(..., 1 + k): of the word and then its neighbours. `lengths` has that for each replicate."""
    lengths: Array
    dim: int


def features(statistics: NeighborStatistics) -> dict[str, Array]:
    similarities, ranks, cosines, bars, counts, lengths, dim = statistics
    k, absent = similarities.shape[-1], np.isnan(ranks)
    distances = np.log(np.fmin(ranks, _FARTHEST) / k)
    margins, cosines = np.where(absent, -0.3, cosines - bars), np.where(absent, 0, cosines)
    counts = np.log(counts)
    # A word that comes in bursts has a vector whose length varies much between resamples.
    swings = np.log(lengths.std(axis=0) / np.maximum(lengths.mean(axis=0), 1e-9) + 0.02)
    own = {
        "support": (ranks <= k).mean(axis=0),
        "log rank": distances.mean(axis=0),
        "absent": absent.mean(axis=0),
        "cosine": similarities,
        "lower count": np.minimum(counts[..., :1], counts[..., 1:]),
        "swing": swings[..., 1:],
    }
    of_list = {f"{name} of the list": own[name].mean(axis=-1, keepdims=True) for name in own}
    others = {
        "spread of log rank": distances.std(axis=0),
        "spread of cosine": np.log(cosines.std(axis=0) + 0.01),
        "margin": np.arcsinh(margins.mean(axis=0) / (margins.std(axis=0) + 0.01)),
        "lead": similarities - similarities[..., -1:],
        "fall": similarities - cosines.mean(axis=0),
        "place": np.log(np.arange(1, k + 1) / k),
        "higher count": np.maximum(counts[..., :1], counts[..., 1:]),
        "count of the word": np.log(counts[..., :1]),
        "swing of the word": swings[..., :1],
        "dimensions": np.log(dim),
        "constant": 1,
    }
    every = own | of_list | others
    return {name: np.broadcast_to(value, similarities.shape) for name, value in every.items()}


def chances(found: dict[str, Array], weights: dict[str, float]) -> Array:
    odds = sum(weights[name] * values for name, values in found.items())
    return (1 + np.tanh(odds / 2)) / 2


def verdict(chance: float) -> str:
    return "likely" if chance >= LIKELY else "unlikely" if chance < UNLIKELY else "uncertain"


@cache
def calibrations() -> dict[str, Any]:
    return json.loads(CALIBRATION.read_bytes())


def weights_for(vectors: WordMatrix, k: int) -> dict[str, float]:
    return calibrations()[vectors.provenance["method"]]["weights"][str(k)]


def uncalibrated(vectors: WordMatrix, k: int) -> str:
    """Why recurrence is not calibrated here, as the end of "calibrated only ..."; or nothing."""
    made, replicates = vectors.provenance, vectors.replicates
    assert replicates is not None
    if replicates.vary != "documents" or replicates.unit == "blocks":
        return "for replicates that resample whole documents"
    if replicates.units < _FEWEST_UNITS:
        return f"for {_FEWEST_UNITS} or more {replicates.unit}"
    if len(replicates) < FEWEST_REPLICATES:
        return f"for {FEWEST_REPLICATES} or more replicates"
    known = calibrations().get(made.get("method", ""))
    if known is None:
        return f"for {' and '.join(calibrations())}"
    if "remedies" in made or "altered" in made or vectors.counts is None or len(vectors) <= k:
        return "for a whole model as it was trained"
    if _has_dominant_unit(replicates.homes, vectors.counts):
        return f"where none of the {replicates.unit} has over half of the text"
    if str(k) not in known["weights"]:
        return f"for {made['method']} with k of {listing(list(known['weights']))}"
    tokens = made["corpus"]["tokens"]
    facts = made["options"] | {"tokens": tokens, "tokens in a unit": tokens / replicates.units}
    for name, (low, high) in known["ranges"].items():
        if not low <= facts[name] <= high:
            return f"for {name} of {low:,} to {high:,}" if high > low else f"for {name} of {low:,}"
    changed = [name for name, value in known["options"].items() if facts.get(name, value) != value]
    return f"for the default {listing(changed)}" if changed else ""


def _has_dominant_unit(homes: Array | None, counts: Array) -> bool:
    """Whether the words that one unit holds most of make up over half of the text."""
    if homes is None:
        return False
    return bool(np.bincount(homes + 1, counts)[1:].max(initial=0) > counts.sum() / 2)
