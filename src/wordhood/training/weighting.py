"""Turns co-occurrence counts into association scores."""

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.kernel import kernel
from wordhood.core.random import exact_power
from wordhood.core.workers import Workers
from wordhood.training.counting import trimmed
from wordhood.training.sparse import Band, SparseRows


def ppmi(
    counts: SparseRows, smoothing: float, shift: float, workers: Workers
) -> tuple[SparseRows, SparseRows]:
    """Shifted positive PMI (Levy et al., 2015) of symmetric counts, and its transpose.

    `counts` is used up, to save memory.
    """
    totals = counts.row_sums(workers)
    smoothed = exact_power(totals, smoothing)
    with np.errstate(divide="ignore", invalid="ignore"):
        of_word, of_context = 1 / (totals * shift), smoothed.sum() / smoothed

    def weigh(position: int) -> tuple[Band, Band]:
        band, counts.bands[position] = counts.bands[position], None  # type: ignore[call-overload]
        # The counts are their own transpose, so only the two factors change places.
        return _weighted(band, of_word, of_context), _weighted(band, of_context, of_word)

    workers.report("Weighting", None)
    forward, backward = zip(*workers.run(weigh, range(len(counts.bands))), strict=True)
    return SparseRows(list(forward), counts.width), SparseRows(list(backward), counts.width)


def _weighted(band: Band, of_row: Array, of_column: Array) -> Band:
    ratios = Band(band.first, *map(np.empty_like, band[1:]))
    _ratios_above_one(band, of_row, of_column, ratios)
    ratios = trimmed(ratios)
    np.log(ratios.values, out=ratios.values)
    return ratios


@kernel
def _ratios_above_one(band: Band, of_row: Array, of_column: Array, out: Band) -> None:
    kept = out.starts[0] = 0
    for i in range(len(band.starts) - 1):
        for cell in range(band.starts[i], band.starts[i + 1]):
            column = band.columns[np.uint64(cell)]
            factor = of_row[band.first + i] * of_column[np.uint32(column)]
            ratio = np.float32(band.values[np.uint64(cell)] * factor)
            out.columns[np.uint64(kept)], out.values[np.uint64(kept)] = column, ratio
            kept += bool(ratio > 1)
        out.starts[i + 1] = kept
