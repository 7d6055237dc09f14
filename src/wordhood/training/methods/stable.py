"""The default method: an SVD of PPMI that discounts whatever more text might not bear out.

It differs from `svd` in three ways. A pair of words that was seen only a few times gets a part of
its score. The noise that a sample adds to every singular value is taken off. And queries discount
words that few documents use (see `Sources.weights`).
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.options import default, option
from wordhood.runtime.workers import Workers
from wordhood.training.cooccurrence import window_counts
from wordhood.training.cooccurrence.association import associations
from wordhood.training.linalg.lanczos import Factors, truncated_svd
from wordhood.training.method import Fit, Method
from wordhood.training.methods import svd
from wordhood.training.options import ContextOptions, FactorOptions, NegativeOptions, WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.start_from import prior_vectors, with_prior
from wordhood.vectors.load import Model, one_model
from wordhood.vectors.postprocess import Processing
from wordhood.vectors.space import is_sparse
from wordhood.vectors.vectors import Vectors

# Just under 1, so that the last dimension keeps a little weight.
_NOISE_SHARE = 0.99


@dataclass(frozen=True, kw_only=True)
class StableOptions(FactorOptions, ContextOptions, NegativeOptions, WindowOptions):
    eigenvalue_weight: float | None = default(FactorOptions, "eigenvalue_weight", None)  # type: ignore[assignment]
    shrinkage: float = option(
        0.7, "A pair of words that is seen this many times gets half of its score.", low=0, high=100
    )
    context_share: float | None = option(
        None,
        "How much of its context vector each word's vector includes. By default, the more text "
        "the more, up to 0.45.",
        low=0,
        high=1,
    )
    start_from: Model | None = option(
        None,
        "A model or vector file. In stable, rare words borrow from it. The other methods train it "
        "further, and keep its other words and by default its dim.",
        flag=Path,
        always_recorded=False,
    )

    @property
    def start(self) -> Vectors | None:
        """The prior, once `suited_to` has opened it."""
        return self.start_from if isinstance(self.start_from, Vectors) else None

    def suited_to(self, tokens: int) -> Self:
        """More text leaves less noise in the later dimensions, and in the context vectors."""
        weight = round(float(np.clip(0.5 * (1e6 / tokens) ** 0.43, 0.15, 0.5)), 2)
        share = round(min(1.8 * (0.5 - weight), 0.45), 2)
        start = None if self.start_from is None else one_model(self.start_from)
        if start and is_sparse(start.matrix):
            raise OptionError("The model to start from is sparse. Give a dense one.")
        return replace(
            self,
            start_from=start,
            eigenvalue_weight=weight if self.eigenvalue_weight is None else self.eigenvalue_weight,
            context_share=share if self.context_share is None else self.context_share,
        )


def fit(sample: Sample, options: StableOptions, workers: Workers) -> Fit:
    options.check_dim(sample.size)
    prior = prior_vectors(sample, options.start) if options.start else None
    matrix, transpose = associations(
        sample, options, "ppmi", workers, transposed=True, shrinkage=options.shrinkage
    )
    left, values, right, residual = truncated_svd(matrix, transpose, options.dim, workers)
    del matrix, transpose
    # Noise adds about the same to every squared singular value, and the last is mostly noise.
    signal = np.sqrt(values**2 - _NOISE_SHARE * values[-1] ** 2)
    share_contexts(left, right, options)
    fitted = Factors(left, signal, right, residual).fit(with_contexts=True)
    if prior is None:
        return fitted
    # A blend has no singular values or contexts, so what needs them is done first.
    steps = replace(Processing.within(options.record()), normalize="none")
    return with_prior(
        replace(fitted, matrix=steps.apply(left, right, signal).matrix), sample, prior
    )


def share_contexts(words: Array, contexts: Array, options: StableOptions) -> None:
    """Move a share of each context vector to its word, in place. `add_context` adds the rest."""
    if share := options.context_share:
        contexts *= words.any(axis=1, keepdims=True)
        words += np.float32(share) * contexts
        contexts *= np.float32(1 - share)


def least_memory(sample: Sample, options: StableOptions) -> int:
    # Blending holds about four copies of both matrices.
    blend = 16 * sample.size * (options.dim + options.start.dim) if options.start else 0
    return svd.least_memory(sample, options) + blend


METHOD = Method(
    options=StableOptions,
    fit=fit,
    memory=window_counts.memory,
    least_memory=least_memory,
    on_gpu=True,
    ignores=window_counts.ignored,
    discounts=True,
    takes_prior=True,
)
