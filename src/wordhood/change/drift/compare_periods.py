"""Compares models of different periods that were trained elsewhere."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np

from wordhood.arrays import Array
from wordhood.change.drift import distances
from wordhood.change.drift.drift import REFERENCES
from wordhood.errors import OptionError, counted
from wordhood.keywords import public
from wordhood.options import checked
from wordhood.results import Ranking, Table
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.vectors.load import Models, named_models, shared_rows
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.space import Matrix, is_sparse
from wordhood.vectors.vectors import Vectors

Measure = Literal["procrustes", "overlap"]

_INSTEAD = "Compare their neighbours instead, with --measure overlap."


def align(model: Any, target: Any) -> Vectors:
    """`model`, rotated to face `target` by the words that they share. Its cosines stay the same."""
    one, other = named_models([model, target]).values()
    _check_alignable([one, other])
    if is_sparse(one.matrix):
        raise OptionError("Sparse vectors cannot be rotated. compare_periods takes them as is.")
    own, theirs = _shared([one, other])
    facing = np.zeros_like(one.matrix)
    facing[own] = other.matrix[theirs]
    with single_threaded_blas():
        matrix = distances.turned(one.matrix, facing, own)
    provenance = {"method": "aligned", "from": one.provenance}
    return Vectors(
        one.words, matrix, counts=one.counts, spelling=one.spelling, provenance=provenance
    )


@public
def compare_periods(
    models: Models,
    *,
    controls: Models | None = None,
    measure: Measure = "procrustes",
    neighbors: int = 1000,
    loading: LoadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> Ranking:
    """Rank words by how far they move from the first of some models to the last.

    `controls` are as many models, trained in the same way after shuffling the dates.
    """
    measure, k = checked("measure", measure, Measure), checked("neighbors", neighbors, int, 1)
    named = named_models(models, loading)
    shuffled = list(named_models(controls, loading).values()) if controls else []
    if len(named) < 2 or len(shuffled) not in (0, len(named)):
        raise OptionError("Give two or more models in order of time, and no or as many controls.")
    real, names = list(named.values()), list(named)
    rows = _shared(real + shuffled)
    k = distances.neighbor_count(k, rows.shape[1])
    with single_threaded_blas():
        distance, steps = _moves(real, rows[: len(real)], measure, k, workers)
        control = np.full_like(distance, np.nan)
        if shuffled:
            control = _moves(shuffled, rows[len(real) :], measure, k, workers)[0]
    score = distance - np.nan_to_num(control)
    order = np.argsort(-score, kind="stable")
    left_out = len(set().union(*(model.words for model in real))) - order.size
    table = Table(
        {
            "word": [real[0].words[row] for row in rows[0, order]],
            "score": score[order],
            "distance": distance[order],
            "control": control[order],
            "period": [names[step + 1] for step in steps[order]],
        },
        title=f"Change from {names[0]} to {names[-1]}",
        notes=[
            "score is the distance less any control. period is the model with the largest step.",
            f"Left out {counted(left_out, 'word')} that some model lacks.",
        ],
    )
    how = f"the share of their {k:,} nearest neighbours that differ (Gonen et al., 2020)"
    if measure == "procrustes":
        how = "cosine distance after orthogonal Procrustes alignment (Hamilton et al., 2016)"
        how = "cosine distance over shared contexts" if is_sparse(real[0].matrix) else how
    uncontrolled = (
        "There is no control, and such distances mostly measure frequency and sample size. Give "
        "models of shuffled dates with --control, or run wordhood change on the texts."
    )
    return Ranking(
        table,
        kind="movement",
        findings=[f"The median of {order.size:,} shared words moves {np.median(distance):.3f}."],
        cautions=["These scores have no p-values.", *([] if shuffled else [uncontrolled])],
        method=f"Words were compared between {len(real)} models by {how}.",
        references=[REFERENCES[measure]],
    )


def _shared(models: Sequence[Vectors]) -> Array:
    rows = shared_rows(models)
    if rows.shape[1] < 3:
        raise OptionError(
            f"The models share only {counted(rows.shape[1], 'word')}. "
            "Check that they have the same language and letter case."
        )
    return rows


def _check_alignable(models: Sequence[Vectors]) -> None:
    shapes = {"sparse" if is_sparse(model.matrix) else f"{model.dim:,}" for model in models}
    if len(shapes) > 1:
        raise OptionError(
            f"Aligning needs equal dimensions, and these have {' and '.join(sorted(shapes))}. "
            + _INSTEAD
        )
    if "sparse" in shapes and any(model.dim != len(model) for model in models):
        raise OptionError(
            "The columns of these sparse vectors are not their words, so they cannot be matched. "
            + _INSTEAD
        )
    if "sparse" not in shapes and (size := _shared(models).shape[1]) <= models[0].dim:
        raise OptionError(
            f"{size:,} shared words cannot fix a rotation in {models[0].dim:,} dimensions. "
            + _INSTEAD
        )


def _moves(
    models: list[Vectors], rows: Array, measure: str, k: int, workers: Workers
) -> tuple[Array, Array]:
    """The distance from first to last, and which step between neighbours is the largest."""
    matrices = [model.matrix[own] for model, own in zip(models, rows, strict=True)]
    everything = np.arange(rows.shape[1])
    if measure == "procrustes":
        _check_alignable(models)
        if is_sparse(matrices[0]):  # Its columns are the model's own words.
            matrices = [matrix[:, own] for matrix, own in zip(matrices, rows, strict=True)]

    def between(one: Matrix, other: Matrix) -> Array:
        if measure == "overlap":
            return distances.overlap_distances(one, other, everything, everything, k, workers)
        facing = one if is_sparse(one) else distances.turned(one, other, everything)
        return distances.cosine_distances(facing, other, everything).astype(np.float32)

    steps = list(map(between, matrices, matrices[1:]))
    whole = steps[0] if len(steps) == 1 else between(matrices[0], matrices[-1])
    return whole, np.argmax(steps, axis=0)
