"""Explicit sparse vectors: each word's positive PMI with every context."""

from dataclasses import dataclass

from wordhood.core.workers import Workers
from wordhood.training import counting, needs
from wordhood.training.fit import Fit, Method
from wordhood.training.options import NegativeOptions, WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.weighting import associations


@dataclass(frozen=True, kw_only=True)
class PpmiOptions(NegativeOptions, WindowOptions):
    pass


def fit(sample: Sample, options: PpmiOptions, workers: Workers) -> Fit:
    (scores,) = associations(sample, options, "ppmi", workers, transposed=False)
    return Fit(matrix=scores.to_scipy(), figures={"cells": scores.cells})


def least_memory(sample: Sample, options: PpmiOptions) -> int:
    """The scores are the model, so they are all in memory, as are their squares for a while."""
    return 24 * needs.expected_cells(sample.counts, options.window)


METHOD = Method(
    options=PpmiOptions,
    fit=fit,
    memory=counting.memory,
    least_memory=least_memory,
    ignores=counting.ignored,
)
