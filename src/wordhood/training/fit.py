"""What a method is, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wordhood.core.arrays import Array
from wordhood.core.workers import Workers
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample


@dataclass(frozen=True, kw_only=True)
class Fit:
    matrix: Array
    """One row for each word of the sample; all zeros if nothing was learnt about it."""
    contexts: Array | None = None
    singular_values: Array | None = None
    figures: dict[str, Any] = field(default_factory=dict)
    """What training measured, for the provenance."""
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Method:
    options: type[MethodOptions]
    fit: Callable[[Sample, Any, Workers], Fit]
    memory: Callable[[Sample, Any], int]
    """Roughly how many bytes `fit` needs, which limits how many replicates run side by side."""
    ignores: Callable[[Any], tuple[str, ...]] = lambda options: ()
    """Which of "seed" and "order" make no difference to the result."""
