"""Can a word's frequency be read from its vector? (Schnabel et al., 2015; Culy, 2018)"""

from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.diagnostics.audit.grading import NONE, UNMEASURED, Effect, Measurement
from wordhood.diagnostics.audit.model import AuditedModel
from wordhood.diagnostics.frequency import stratified
from wordhood.stats import wilson_interval
from wordhood.vectors.space import is_sparse

THRESHOLDS = 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000

_CUTS = 0.55, 0.70, 0.85
_FOLDS = 5
_FEWEST, _MOST = 10, 1500


def frequency_encoded(model: AuditedModel) -> Measurement:
    """Classify words as above or below each decile of frequency, never splitting equal counts."""
    percentiles = model.percentiles
    deciles = percentiles[np.arange(1, 10) * len(model) // 10]
    splits = {int(np.count_nonzero(percentiles > decile)) for decile in deciles}
    return _classify(model, [(100 * (1 - n / len(model)), n) for n in sorted(splits)])


def frequency_classifier(model: AuditedModel) -> Measurement:
    counts = model.frequencies.counts
    if counts is None:
        return Measurement(UNMEASURED, "Its thresholds are counts, so it needs one known count.")
    return _classify(model, [(t, int(np.count_nonzero(counts >= t))) for t in THRESHOLDS])


def _classify(model: AuditedModel, splits: list[tuple[float, int]]) -> Measurement:
    """The mean accuracy over `splits`, each a threshold and the number of words above it."""
    usable = [split for split in splits if _FEWEST <= split[1] <= len(model) - _FEWEST]
    if not usable:
        return Measurement(UNMEASURED, f"No threshold has {_FEWEST} words on each side.")
    samples = [_balanced(model, above) for _, above in usable]
    hits = model.workers.run(lambda sample: _hits(model, sample), samples)
    rows: list[dict[str, Any]] = []
    for (threshold, _), sample, right in zip(usable, samples, hits, strict=True):
        low, high = wilson_interval(right, sample.size)
        found = {"accuracy": right / sample.size, "low": low, "high": high, "words": sample.size}
        rows.append({"threshold": threshold, **found})
    # The thresholds share words, so their mean is taken to be no surer than a typical one.
    sizes = np.array([sample.size for sample in samples])
    error = np.sqrt(0.25 * max(1 / sizes.mean(), np.mean(1 / sizes) / sizes.size))
    estimate = Effect(float(np.mean([row["accuracy"] for row in rows])), error)
    verdict = estimate.grade(_CUTS, null=0.5)
    meaning = (
        f"A classifier tells frequent words from rare ones {estimate.value:.0%} of the time, "
        "which is not clearly above chance for this many words."
        if verdict == NONE
        else f"From its vector alone, a word is rightly called frequent or rare "
        f"{estimate.value:.0%} of the time, where chance is 50%."
    )
    words = np.unique(np.concatenate(samples, axis=None)).size
    return Measurement(verdict, meaning, estimate, words, rows, (0, 1))


def _balanced(model: AuditedModel, above: int) -> Array:
    """(size, 2): as many frequent as rare words, in random order."""
    size, generator = min(above, len(model) - above, _MOST), model.generator(3, above)
    sides = np.split(np.arange(len(model)), [above])
    return np.column_stack([generator.permutation(stratified(s, size, generator)) for s in sides])


def _hits(model: AuditedModel, sample: Array) -> int:
    from sklearn.linear_model import LogisticRegression  # Slow to import.

    units, rare = model.units(sample.ravel()), np.arange(sample.size) % 2
    if not is_sparse(units):
        # At a standard size, or the penalty would hide what differs between near-parallel vectors.
        units = units - units.mean(axis=0)
        units /= max(np.sqrt(np.mean(np.vecdot(units, units))), 1e-4)
    folds, hits = np.arange(sample.size) // 2 % _FOLDS, 0
    for fold in range(_FOLDS):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        classifier = LogisticRegression(C=10, max_iter=1000).fit(units[train], rare[train])
        hits += int(np.count_nonzero(classifier.predict(units[test]) == rare[test]))
    return hits
