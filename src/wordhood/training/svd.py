"""SVD of PPMI, on counts that are weighted instead of sampled (Hellrich et al., 2019)."""

from dataclasses import dataclass

from wordhood.core.workers import Workers
from wordhood.training import counting, needs
from wordhood.training.factoring import truncated_svd, working_memory
from wordhood.training.fit import Fit, Method
from wordhood.training.options import AssociationOptions, ContextOptions, FactorOptions
from wordhood.training.sample import Sample
from wordhood.training.weighting import associations


@dataclass(frozen=True, kw_only=True)
class SvdOptions(FactorOptions, ContextOptions, AssociationOptions):
    pass


def fit(sample: Sample, options: SvdOptions, workers: Workers) -> Fit:
    options.check_dim(sample.size)
    matrix, transpose = associations(sample, options, options.association, workers, transposed=True)
    return truncated_svd(matrix, transpose, options.dim, workers).fit(with_contexts=True)


def least_memory(sample: Sample, options: SvdOptions) -> int:
    return 2 * needs.rows(sample, options) + working_memory(sample.size, options.dim)


METHOD = Method(
    options=SvdOptions,
    fit=fit,
    memory=counting.memory,
    least_memory=least_memory,
    on_gpu=True,
    ignores=counting.ignored,
)
