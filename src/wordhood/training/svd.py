"""SVD of PPMI, on counts that are weighted instead of sampled (Hellrich et al., 2019)."""

from dataclasses import dataclass

import numpy as np

from wordhood.core.errors import OptionError, TrainingError
from wordhood.core.options import option
from wordhood.core.workers import Workers
from wordhood.training.counting import count_pairs
from wordhood.training.factoring import truncated_svd
from wordhood.training.fit import Fit, Method
from wordhood.training.options import DenseOptions
from wordhood.training.sample import Sample
from wordhood.training.weighting import ppmi


@dataclass(frozen=True, kw_only=True)
class SvdOptions(DenseOptions):
    smoothing: float = option(
        0.75, "Exponent on context counts. Lower values damp rare contexts.", low=0, high=1
    )
    shift: float = option(1.0, "Subtract the logarithm of this from every PMI score.", low=1)
    eigenvalue_weight: float = option(
        0.0, "Scale each dimension by its singular value to this power.", low=0, high=1
    )


def fit(sample: Sample, options: SvdOptions, workers: Workers) -> Fit:
    if options.dim > sample.size:
        raise OptionError(
            f"dim is {options.dim}, but only {sample.size:,} words are in the vocabulary, and "
            "there cannot be more dimensions than words. Lower dim or min_count, or add more text."
        )
    keep = np.ones(sample.size)
    if options.subsample:
        threshold = options.subsample * sample.counts.sum()
        keep = np.minimum(1, np.sqrt(threshold / np.maximum(sample.counts, 1)))
    counts = count_pairs(sample, options.distance_weights(), keep, workers)
    matrix, transpose = ppmi(counts, options.smoothing, options.shift, workers)
    if not matrix.cells:
        raise TrainingError(
            "No two words occur together more often than by chance, so there is nothing to learn. "
            "Add more text, or lower shift or min_count."
        )
    left, values, right, residual = truncated_svd(matrix, transpose, options.dim, workers)
    if options.eigenvalue_weight:
        scales = (values**options.eigenvalue_weight).astype(np.float32)
        left *= scales
        right *= scales
    rank = int(np.count_nonzero(values))
    short = f"The text supports only {rank} of the {options.dim} dimensions; the rest are zero."
    return Fit(
        matrix=left,
        contexts=right,
        singular_values=values,
        figures={"cells": matrix.cells, "residual": residual},
        notices=[short] * (rank < options.dim),
    )


def memory(sample: Sample, options: SvdOptions) -> int:
    cells = np.minimum(sample.counts * options.window, sample.size // 2).sum()
    return int(16 * cells + 24 * sample.size * options.dim)


METHOD = Method(options=SvdOptions, fit=fit, memory=memory, ignores=lambda _: ("seed", "order"))
