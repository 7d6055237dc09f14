"""Fits one model within the budget, in such a way that a killed run need not begin again."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numba

from wordhood.arrays import mapping_of
from wordhood.errors import TrainingError
from wordhood.io.folders import checksum
from wordhood.runtime.checkpoints import Parts
from wordhood.runtime.workers import Workers
from wordhood.training import footprint
from wordhood.training.method import NOTHING_TO_LEARN, Fit
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample
from wordhood.training.start_from import with_inherited, with_movement
from wordhood.vectors.parts.replicates import Packed, pack
from wordhood.vectors.parts.subwords import Subwords
from wordhood.vectors.postprocess import Processing
from wordhood.vectors.space import Matrix, is_sparse, row_lengths

_SPARSE_ARRAYS = ("data", "indices", "indptr")
_PLAIN_PARTS = ("contexts", "singular_values", "prior", "figures", "notices")


def fitted(
    method: str, sample: Sample, options: MethodOptions, workers: Workers, *, remember: bool
) -> Fit:
    """Fit a model. With `remember`, it stays among the checkpoints until the whole run is over."""
    parts = _run(method, sample, options, workers, _parts_of_fit, remember)
    subwords = parts["hashing"] and Subwords(parts["ngrams"], parts["used"], *parts["hashing"])
    plain = {name: parts[name] for name in _PLAIN_PARTS}
    return Fit(matrix=_matrix(parts), subwords=subwords, **plain)


def packed(method: str, sample: Sample, options: MethodOptions, workers: Workers) -> Packed:
    """Fit a replicate, which stays among the checkpoints until the whole run is over."""
    parts = _run(method, sample, options, workers, _parts_of_replicate, True)
    return Packed(_matrix(parts), parts["lengths"], parts["singular_values"])


def _run(
    method: str,
    sample: Sample,
    options: MethodOptions,
    workers: Workers,
    to_parts: Callable[[Fit], Parts],
    remember: bool,
) -> Parts:
    if not sample.counts.any():
        raise TrainingError(NOTHING_TO_LEARN)
    need = footprint.checked_need(METHODS[method], sample, options, workers)
    gpu = workers.resources.gpu if METHODS[method].on_gpu else None
    key = workers.resources.folder and [*_identity(method, sample, options), gpu and gpu.record()]
    with workers.budget.reserve(need, workers.check), workers.scope(key) as own:
        own.resources = replace(own.resources, gpu=gpu)

        def compute() -> Parts:
            return to_parts(_fit(method, sample, options, own))

        result = workers.resources.result(key, to_parts.__name__)
        parts = result.remember(compute) if remember else compute()
        # The model must outlive the checkpoint's file.
        return {name: part.copy() if mapping_of(part) else part for name, part in parts.items()}


def _fit(method: str, sample: Sample, options: MethodOptions, workers: Workers) -> Fit:
    fit = METHODS[method].fit(sample, options, workers)
    if not row_lengths(fit.matrix).any():
        raise TrainingError(NOTHING_TO_LEARN)
    start = None if sample.vocabulary.inherited is None else getattr(options, "start_from", None)
    if start:
        fit = with_inherited(fit, sample.vocabulary, start)
    processing = Processing.within(options.record())
    matrix, contexts, subwords = processing.apply(
        fit.matrix, fit.contexts, fit.singular_values, fit.subwords
    )
    fit = replace(fit, matrix=matrix, contexts=contexts, subwords=subwords)
    return with_movement(fit, sample.vocabulary, start) if start else fit


def _identity(method: str, sample: Sample, options: MethodOptions) -> list[Any]:
    """All that the model depends on, as the key of its checkpoints."""
    identity = [method, sample.fingerprint, options.record(), numba.__version__]
    if start := getattr(options, "start_from", None):
        arrays = start.matrix, start.contexts, start.subwords and start.subwords.matrix
        content = checksum("\0".join(start.words).encode(), *(a for a in arrays if a is not None))
        identity += [content, start.provenance, sample.vocabulary.inherited is None]
    return identity


def _parts_of_fit(fit: Fit) -> Parts:
    ngrams, used, *hashing = fit.subwords or (None, None)
    subwords = {"ngrams": ngrams, "used": used, "hashing": hashing or None}
    plain = {name: getattr(fit, name) for name in _PLAIN_PARTS}
    return {**plain, **subwords, **_parts_of_matrix(fit.matrix)}


def _parts_of_replicate(fit: Fit) -> Parts:
    directions, lengths, values = pack(fit.matrix, fit.singular_values)
    return {**_parts_of_matrix(directions), "lengths": lengths, "singular_values": values}


def _parts_of_matrix(matrix: Matrix) -> Parts:
    if not is_sparse(matrix):
        return {"matrix": matrix}
    return {"shape": list(map(int, matrix.shape))} | {n: getattr(matrix, n) for n in _SPARSE_ARRAYS}


def _matrix(parts: Parts) -> Matrix:
    if "matrix" in parts:
        return parts["matrix"]
    from scipy.sparse import csr_array

    return csr_array(tuple(parts[name] for name in _SPARSE_ARRAYS), tuple(parts["shape"]))
