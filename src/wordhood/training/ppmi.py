"""Explicit sparse vectors: each word's positive PMI with every context."""

from dataclasses import dataclass

from wordhood.core.workers import Workers
from wordhood.training import counting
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


METHOD = Method(options=PpmiOptions, fit=fit, memory=counting.memory, ignores=counting.ignored)
