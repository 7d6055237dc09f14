"""Turns co-occurrence counts into association scores."""

from collections.abc import Sequence

import numpy as np

from wordhood._native.kernel import kernel
from wordhood._native.random import exact_power
from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.training.cooccurrence.window_counts import count_windows, occurrence_weights
from wordhood.training.linalg.sparse import Band, SparseRows
from wordhood.training.options import Association, NegativeOptions, WindowOptions
from wordhood.training.sample import Sample
from wordhood.vectors.space import inverse

# How a score is made from r, a count times its row's factor and its column's.
PLAIN, LOG, ROOT, CHI_SQUARED = range(4)
_NO_PRIORS = np.empty(0)


def associations(
    sample: Sample,
    options: NegativeOptions,
    kind: Association,
    workers: Workers,
    *,
    transposed: bool,
    shrinkage: float = 0,
) -> list[SparseRows]:
    """The scores of words by contexts (Levy et al., 2015), then their transpose if asked for.

    With `shrinkage`, the score of a pair seen n times is multiplied by n / (n + shrinkage).
    """
    assert isinstance(options, WindowOptions)
    counts = count_windows(sample, options, workers)
    if kind == "counts":
        return [counts, counts] if transposed else [counts]
    totals = counts.row_sums(workers)
    smoothed = exact_power(totals, options.smoothing)
    # With these, r is the observed count over the expected one.
    factors = inverse(totals * options.negative), smoothed.sum() * inverse(smoothed)
    # The counts are their own transpose, so only the two factors change places.
    both = [factors, factors[::-1]] if transposed else [factors]
    priors = _NO_PRIORS
    if shrinkage:
        by_distance = options.distance_weights()[1:]
        one_meeting = by_distance.mean() / by_distance.max()
        priors = occurrence_weights(sample, options) * np.sqrt(shrinkage * one_meeting)
    return rescored(counts, LOG if kind == "ppmi" else CHI_SQUARED, both, workers, priors)


def rescored(
    counts: SparseRows,
    score: int,
    factors: Sequence[tuple[Array, ...]],
    workers: Workers,
    priors: Array = _NO_PRIORS,
) -> list[SparseRows]:
    """One matrix of positive scores for each pair of row and column factors.

    With `priors`, a score is multiplied by count / (count + its row's prior × its column's).
    `counts` is used up, to save memory.
    """

    def rescore(position: int) -> list[Band]:
        band, counts.bands[position] = counts.bands[position], None  # type: ignore[call-overload]
        scores = [_rescored(band, score, priors, *pair).kept(workers.budget) for pair in factors]
        band.release()
        return scores

    workers.report("Weighting", None)
    bands = zip(*workers.run(rescore, range(len(counts.bands))), strict=True)
    return [SparseRows(list(own), counts.width) for own in bands]


def _rescored(band: Band, score: int, priors: Array, of_row: Array, of_column: Array) -> Band:
    out = Band(band.first, *map(np.empty_like, band[1:]))
    shares = np.empty(band.values.size if priors.size else 0, np.float32)
    _score_cells(band, score, of_row, of_column, priors, out, shares)
    out = out.used()
    if score in (LOG, ROOT):
        (np.log if score == LOG else np.sqrt)(out.values, out=out.values)
    if priors.size:
        np.multiply(out.values, shares[: out.values.size], out=out.values)
    return out


@kernel
def _score_cells(
    band: Band, score: int, of_row: Array, of_column: Array, priors: Array, out: Band, shares: Array
) -> None:
    """Write the positive scores, but for the logarithm or root, at which NumPy is faster."""
    kept = out.starts[0] = 0
    least = 1 if score == LOG else 0
    for i in range(len(band.starts) - 1):
        for cell in range(band.starts[i], band.starts[i + 1]):
            column, count = band.columns[np.uint64(cell)], band.values[np.uint64(cell)]
            ratio = count * (of_row[band.first + i] * of_column[np.uint32(column)])
            value = np.float32(count * (ratio - 1) ** 2 / ratio if score == CHI_SQUARED else ratio)
            out.columns[np.uint64(kept)], out.values[np.uint64(kept)] = column, value
            if priors.size:
                prior = priors[band.first + i] * priors[np.uint32(column)]
                shares[np.uint64(kept)] = count / (count + prior)
            kept += bool(value > least)
        out.starts[i + 1] = kept
