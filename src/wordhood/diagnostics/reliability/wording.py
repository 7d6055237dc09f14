"""Puts agreement between runs into words, without letting seed noise pass for corpus noise."""

from collections.abc import Mapping
from typing import Any

from wordhood.diagnostics.reliability.runs import (
    BOTH,
    CORPUS,
    SETTINGS,
    UNKNOWN,
    Runs,
    is_deterministic,
)
from wordhood.errors import counted
from wordhood.vectors.vectors import Vectors

Tables = Mapping[str, list[dict[str, Any]]]

MEASURES = (
    "r@n is the share of the top n that all runs have, j@n their intersection over their union, "
    "and overlap the share that two runs have in common. r and j fall as runs are added. "
    "Intervals are 95%, over the words."
)

_IDENTICAL = 0.98
_RESAMPLE = (
    "To learn whether other texts would agree, see recurrence in neighbors, or train with "
    "--replicates 20."
)
_SAME_TEXT = f"Corpus noise is unmeasured, since every run read the same text. {_RESAMPLE}"
_COUNTERPARTS = {"seed": {CORPUS, BOTH}, "order": {CORPUS, BOTH}, BOTH: {"seed"}}
_CAUTIONS = {
    "seed": _SAME_TEXT,
    "order": _SAME_TEXT,
    SETTINGS: f"The models differ in their settings, so this is not noise alone. {_RESAMPLE}",
    UNKNOWN: (
        "The files do not say how the runs differ. If they read the same text, this is seed noise "
        "only, and corpus noise is unmeasured."
    ),
    BOTH: (
        "Each run has its own seed too. To see seed noise apart, also give a model trained with "
        "--vary seed."
    ),
}


def findings(runs: Runs, anchors: str, tables: Tables, k: int) -> list[str]:
    values = {row["measure"]: row["value"] for row in tables["main"]}
    overlap = values[f"overlap@{k}"]
    label = noise_label(runs.noise).capitalize()
    if overlap >= _IDENTICAL and runs.noise not in (CORPUS, BOTH):
        return [
            f"{label}: the {runs.description} share {overlap:.1%} of their neighbours, as any "
            "deterministic method does on a fixed corpus. That does not mean that these neighbours "
            "are true: runs on one text cannot show corpus noise."
        ]
    found = [
        f"{label}: among {runs.description}, two runs share {overlap:.0%} of the top {k} of "
        f"{anchors}, and all agree on the nearest neighbour of {values['r@1']:.0%} of them."
    ]
    if len(bands := tables["frequency"]) > 1:
        found.append(
            f"Two runs share {bands[0]['overlap']:.0%} in the commonest band of words, and "
            f"{bands[-1]['overlap']:.0%} in the rarest."
        )
    if runs.noise == CORPUS:
        found.append("The method is deterministic, so none of this is seed noise.")
    return found


def cautions(runs: Runs, tables: Tables, measured: set[str], k: int) -> list[str]:
    """What not to conclude from these runs.

    `measured` are the kinds of noise in the whole result. They are not said to be missing.
    """
    filled = measured & _COUNTERPARTS.get(runs.noise, set())
    found = [_CAUTIONS[runs.noise]] if runs.noise in _CAUTIONS and not filled else []
    if runs.noise == "seed" and is_deterministic(runs.models[0]):
        found.append("The method is deterministic, so these runs were bound to agree.")
    replicates = runs.models[0].replicates
    if runs.models[0] is runs.models[-1] and replicates and runs.noise in (CORPUS, BOTH):
        found += replicates.caveats()
        found.append("Resamples share documents, so independent corpora may agree less.")
    if lacked := sum(row["missing"] > 0 for row in tables["words"]):
        found.append(f"Some run lacks {counted(lacked, 'word')}. Such a word's r and j are 0.")
    return found + _about_vocabularies(runs, k)


def _about_vocabularies(runs: Runs, k: int) -> list[str]:
    first, *others = dict.fromkeys(runs.models)
    found = [few] if (few := too_few_words(first, k)) else []
    shared = set(first.words).intersection(*(other.words for other in others))
    if len(shared) < (most := max(map(len, runs.models))):
        found.append(
            f"The models share {counted(len(shared), 'word')}, and the largest has {most:,}. A "
            "neighbour that one lacks counts as disagreement; --word-list loads the same words."
        )
    return found


def too_few_words(model: Vectors, k: int) -> str:
    """A caution, if two random lists would share a tenth of their words."""
    others = int((~model.empty).sum()) - 1
    if not 0 < others <= 10 * k:
        return ""
    return (
        f"With only {others + 1} words, even random lists of {k} neighbours would share "
        f"{min(1, k / others):.0%} of them."
    )


def noise_label(noise: str) -> str:
    named = {SETTINGS: "other settings", UNKNOWN: "noise of unknown kind"}
    return named.get(noise, f"{noise} noise")


def method(runs: Runs, anchors: str, k: int) -> str:
    metric = "cosine"
    if any(model.weights is not None for model in runs.models):
        metric = "cosine (discounted in models of the method stable)"
    return (
        f"The {k} nearest neighbours by {metric} of {anchors} were compared among "
        f"{runs.description}"
        f", by r@n (Hellrich and Hahn, 2017), j@{k} (Hellrich et al., 2019) and pairwise overlap "
        "(Wendlandt et al., 2018), keeping seed and corpus variation apart (Antoniak and Mimno, "
        "2018)."
    )
