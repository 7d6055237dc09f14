"""The options that several methods share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.options import Options, option

MAX_DIM = 10_000


@dataclass(frozen=True, kw_only=True)
class MethodOptions(Options):
    min_count: int = option(5, "Leave out words that occur fewer times.", low=1)
    window: int = option(5, "How many words on each side are context.", low=1, high=10_000)
    subsample: float = option(
        1e-4, "Tone down words above this relative frequency; 0 for none.", low=0, high=1
    )
    seed: int = option(1, "Seed of all random choices, resampling included.", low=0)

    def distance_weights(self) -> Array:
        """Whole numbers in proportion to the weight of a pair at each distance from 0 on."""
        return np.append(0, np.arange(self.window, 0, -1))


@dataclass(frozen=True, kw_only=True)
class DenseOptions(MethodOptions):
    dim: int = option(300, "Number of dimensions.", low=1, high=MAX_DIM)


@dataclass(frozen=True, kw_only=True)
class ReplicateOptions(Options):
    replicates: int = option(
        0, "Retrain this many times to measure reliability; 20 is a good number.", low=0, high=1000
    )
    vary: Literal["documents", "seed", "order"] = option(
        "documents", "What differs between replicates: resampled documents, or their order or seed."
    )
