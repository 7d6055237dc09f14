"""Hellinger PCA: the SVD of the square roots of P(context | word) (Lebret and Collobert, 2014)."""

from dataclasses import dataclass

import numpy as np

from wordhood.runtime.workers import Workers
from wordhood.training import footprint
from wordhood.training.cooccurrence import window_counts
from wordhood.training.cooccurrence.association import ROOT, rescored
from wordhood.training.linalg.lanczos import truncated_svd, working_memory
from wordhood.training.linalg.sparse import SparseRows
from wordhood.training.method import Fit, Method
from wordhood.training.options import FactorOptions, FrequentContextOptions, WindowOptions
from wordhood.training.sample import Sample
from wordhood.vectors.space import inverse


@dataclass(frozen=True, kw_only=True)
class HpcaOptions(FactorOptions, FrequentContextOptions, WindowOptions):
    pass


def fit(sample: Sample, options: HpcaOptions, workers: Workers) -> Fit:
    contexts = options.context_count(sample.vocabulary.counts)
    options.check_dim(contexts, "context words")
    counts = window_counts.count_windows(sample, options, workers)
    is_context = (np.arange(sample.size) < contexts).astype(np.float64)
    factors = (
        inverse(counts.times(is_context[:, None], workers)[:, 0].astype(np.float64)),
        is_context,
    )
    matrix, transpose = rescored(counts, ROOT, [factors, factors[::-1]], workers)
    narrow = SparseRows(matrix.bands, contexts)
    return truncated_svd(narrow, transpose.top(contexts), options.dim, workers).fit(
        with_contexts=False
    )


def least_memory(sample: Sample, options: HpcaOptions) -> int:
    return 2 * footprint.rows(sample, options) + working_memory(sample.size, options.dim)


METHOD = Method(
    options=HpcaOptions,
    fit=fit,
    memory=window_counts.memory,
    least_memory=least_memory,
    ignores=window_counts.ignored,
)
