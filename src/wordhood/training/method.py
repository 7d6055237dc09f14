"""What a method is, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wordhood.arrays import Array
from wordhood.runtime.workers import Workers
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample
from wordhood.vectors.parts.subwords import Subwords
from wordhood.vectors.space import Matrix

NOTHING_TO_LEARN = (
    "No two words of the vocabulary occur together, or more often than by chance, so there is "
    "nothing to learn. Add more text, lower min_count or negative, or set subsample to 0."
)


@dataclass(frozen=True, kw_only=True)
class Fit:
    matrix: Matrix
    """A row for each word, before post-processing; all zeros if nothing was learnt about it."""
    contexts: Array | None = None
    singular_values: Array | None = None
    subwords: Subwords | None = None
    prior: Array | None = None
    """Each word's vector in the model that served as a prior, or zeros."""
    figures: dict[str, Any] = field(default_factory=dict)
    """What training measured, for the provenance."""
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Method:
    options: type[MethodOptions]
    fit: Callable[[Sample, Any, Workers], Fit]
    memory: Callable[[Sample, Any], int]
    """Roughly how many bytes `fit` needs, which limits how many replicates run side by side."""
    least_memory: Callable[[Sample, Any], int]
    """The bytes that cannot lie on disk, beyond those that `footprint` counts for every method."""
    on_gpu: bool = False
    """Whether `fit` can use a GPU. Otherwise it is not given one."""
    ignores: Callable[[Any], tuple[str, ...]] = lambda options: ()
    """Which of "seed" and "order" make no difference to the result."""
    discounts: bool = False
    """Whether its models' queries discount words that few sources use."""
    takes_prior: bool = False
    """Whether `start_from` is a prior for the text's words, and not a model to train further."""
