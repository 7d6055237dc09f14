"""SVD of PPMI, on counts that are weighted instead of sampled (Hellrich et al., 2019)."""

from dataclasses import dataclass

from wordhood.runtime.workers import Workers
from wordhood.training import footprint
from wordhood.training.cooccurrence import window_counts
from wordhood.training.cooccurrence.association import associations
from wordhood.training.linalg.lanczos import truncated_svd, working_memory
from wordhood.training.method import Fit, Method
from wordhood.training.options import AssociationOptions, ContextOptions, FactorOptions
from wordhood.training.sample import Sample


@dataclass(frozen=True, kw_only=True)
class SvdOptions(FactorOptions, ContextOptions, AssociationOptions):
    pass


def fit(sample: Sample, options: SvdOptions, workers: Workers) -> Fit:
    options.check_dim(sample.size)
    matrix, transpose = associations(sample, options, options.association, workers, transposed=True)
    return truncated_svd(matrix, transpose, options.dim, workers).fit(with_contexts=True)


def least_memory(sample: Sample, options: FactorOptions) -> int:
    return 2 * footprint.rows(sample, options) + working_memory(sample.size, options.dim)


METHOD = Method(
    options=SvdOptions,
    fit=fit,
    memory=window_counts.memory,
    least_memory=least_memory,
    on_gpu=True,
    ignores=window_counts.ignored,
)
