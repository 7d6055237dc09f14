"""Very sparse random projection of each word's contexts (Li, Hastie and Church, 2006)."""

from dataclasses import dataclass

import numpy as np

from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.training import footprint
from wordhood.training.cooccurrence import window_counts
from wordhood.training.cooccurrence.association import associations
from wordhood.training.method import Fit, Method
from wordhood.training.options import AssociationOptions, DenseOptions
from wordhood.training.sample import Sample


@dataclass(frozen=True, kw_only=True)
class ProjectionOptions(DenseOptions, AssociationOptions):
    pass


def projection(contexts: int, dim: int, seed: int) -> Array:
    """Each entry is ±√(s / dim) with probability 1 / 2s each, where s = √contexts."""
    sparsity = np.float32(np.sqrt(contexts))
    draws = np.random.default_rng([seed, 1]).random((contexts, dim), np.float32) * sparsity
    signs = (draws < 1).astype(np.float32) - 2 * (draws < 0.5).astype(np.float32)
    return signs * np.sqrt(sparsity / np.float32(dim))


def fit(sample: Sample, options: ProjectionOptions, workers: Workers) -> Fit:
    (scores,) = associations(sample, options, options.association, workers, transposed=False)
    workers.report("Projecting", None)
    return Fit(matrix=scores.times(projection(sample.size, options.dim, options.seed), workers))


def ignored(options: ProjectionOptions) -> tuple[str, ...]:
    return tuple(what for what in window_counts.ignored(options) if what != "seed")


def least_memory(sample: Sample, options: ProjectionOptions) -> int:
    return 4 * footprint.rows(sample, options)


METHOD = Method(
    options=ProjectionOptions,
    fit=fit,
    memory=window_counts.memory,
    least_memory=least_memory,
    ignores=ignored,
)
