"""Trains vectors for each period, in three ways that make the periods comparable."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from wordhood._native.random import exact_power
from wordhood.arrays import Array
from wordhood.change.contexts import svd_options
from wordhood.change.options import ChangeOptions
from wordhood.corpus.units import document_stretches
from wordhood.errors import TrainingError
from wordhood.runtime.workers import Workers
from wordhood.training.cooccurrence import association, window_counts
from wordhood.training.linalg.lanczos import truncated_svd
from wordhood.training.linalg.sparse import Band, SparseRows
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample
from wordhood.training.sgd.negative_sampling import SgnsOptions
from wordhood.training.train import train_sample
from wordhood.vectors.space import inverse
from wordhood.vectors.vectors import Vectors

Trainer = Callable[[list[Sample], ChangeOptions, Workers], list[Array]]
"""Gives each period a matrix over the same words, with zeros for those that it lacks."""

_LATER_RATE = 0.01
"""At the usual learning rate, the whole space turns from one period to the next."""
_BAND_ROWS = 1024


def samples_of(whole: Sample, labels: Array) -> list[Sample]:
    """Split a sample by the documents' labels. A negative label is in no part."""
    stretches = document_stretches(whole.corpus)
    return [replace(whole, stretches=stretches[labels == n]) for n in range(labels.max() + 1)]


def try_training(
    method: str, sample: Sample, options: MethodOptions, workers: Workers
) -> Vectors | None:
    """Train a model, or return None if the sample has too little text."""
    if not np.diff(sample.stretches).any():
        return None
    try:
        return train_sample(method, sample, options, workers, remember=True)
    except TrainingError:
        return None


def separately(samples: list[Sample], options: ChangeOptions, workers: Workers) -> list[Array]:
    """Train an SVD model for each period. They still have to be aligned."""
    settings = svd_options(options, samples[0].size)

    def train(sample: Sample, own: Workers) -> Array:
        model = try_training("svd", sample, settings, own)
        return model.matrix if model else np.zeros((sample.size, settings.dim), np.float32)

    at_once = workers.budget.spare // max(
        window_counts.memory(sample, settings) for sample in samples
    )
    return list(workers.jobs(train, samples, stage="Training periods", at_once=at_once))


def incrementally(samples: list[Sample], options: ChangeOptions, workers: Workers) -> list[Array]:
    """Each period's skip-gram starts from the vectors before it (Kim et al., 2014)."""
    dim, matrices = svd_options(options, samples[0].size).dim, []
    # In a small vocabulary every word is frequent, and the usual threshold would drop most text.
    subsample = min(max(SgnsOptions.subsample, 1 / samples[0].size), 1)
    settings = SgnsOptions(dim=dim, window=options.window, subsample=subsample, seed=options.seed)
    for sample in samples:
        tokens = max(int(np.diff(sample.stretches).sum()), 1)
        suited = settings.suited_to(tokens)
        model = try_training("sgns", sample, suited, workers)
        matrices.append(model.matrix if model else np.zeros((sample.size, dim), np.float32))
        if start := _carried_over(model, settings.start):
            settings = replace(settings, start_from=start, learning_rate=_LATER_RATE)
    return matrices


def _carried_over(model: Vectors | None, earlier: Vectors | None) -> Vectors | None:
    """The start for the next period: `model`, with `earlier` vectors for the words it lacks."""
    if not (model and earlier):
        return model or earlier
    assert model.contexts is not None
    assert earlier.contexts is not None
    absent = model.empty[:, None]
    return model.replace(
        matrix=np.where(absent, earlier.matrix, model.matrix),
        contexts=np.where(absent, earlier.contexts, model.contexts),
    )


def referenced(samples: list[Sample], options: ChangeOptions, workers: Workers) -> list[Array]:
    """One model, in which words carry their period but contexts do not (Dubossarsky et al., 2019).

    So the periods' counts stand one below the other, over the same columns.
    """
    size = samples[0].size
    settings = svd_options(options, size)
    filled = [number for number, sample in enumerate(samples) if sample.counts.any()]
    parts = [window_counts.count_windows(samples[n], settings, workers).to_scipy() for n in filled]
    counts = vstack(parts, "csr")
    del parts
    contexts = exact_power(counts.sum(axis=0, dtype=np.float64), settings.smoothing)
    factors = inverse(counts.sum(axis=1, dtype=np.float64)), contexts.sum() * inverse(contexts)
    (matrix,) = association.rescored(_banded(counts), association.LOG, [factors], workers)
    transpose = _banded(matrix.to_scipy().T.tocsr())
    found = truncated_svd(matrix, transpose, settings.dim, workers)
    matrices = np.zeros((len(samples), size, settings.dim), np.float32)
    matrices[filled] = (found.left * np.sqrt(found.values)).reshape(len(filled), size, -1)
    return list(matrices)


def _banded(matrix: csr_array) -> SparseRows:
    bands = []
    for first in range(0, matrix.shape[0], _BAND_ROWS):
        part = matrix[first : first + _BAND_ROWS]
        starts, columns = part.indptr.astype(np.int64), part.indices.astype(np.int32)
        bands.append(Band(first, starts, columns, part.data))
    return SparseRows(bands, matrix.shape[1])


TRAINERS: dict[str, Trainer] = {
    "procrustes": separately,
    "incremental": incrementally,
    "referencing": referenced,
    "overlap": separately,
}
