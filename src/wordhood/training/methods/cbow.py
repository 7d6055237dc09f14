"""Continuous bag of words with negative sampling (Mikolov et al., 2013)."""

from dataclasses import dataclass
from functools import partial

from wordhood.options import default
from wordhood.training.method import Method
from wordhood.training.sgd import gradient, negative_sampling
from wordhood.training.sgd.negative_sampling import SgnsOptions


@dataclass(frozen=True, kw_only=True)
class CbowOptions(SgnsOptions):
    add_context: bool = default(SgnsOptions, "add_context", True)


METHOD = Method(
    options=CbowOptions,
    fit=partial(negative_sampling.fit, cbow=True),
    memory=gradient.memory,
    least_memory=gradient.memory,
    on_gpu=True,
)
