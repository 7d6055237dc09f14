"""SVD of PPMI, on counts that are weighted instead of sampled (Hellrich et al., 2019)."""

from dataclasses import dataclass

from wordhood.core.workers import Workers
from wordhood.training import counting
from wordhood.training.factoring import truncated_svd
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


METHOD = Method(options=SvdOptions, fit=fit, memory=counting.memory, ignores=counting.ignored)
