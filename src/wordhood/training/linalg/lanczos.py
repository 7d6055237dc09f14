"""A converged truncated SVD of a sparse matrix, by block Lanczos with thick restarts."""

from typing import NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import TrainingError
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.checkpoints import Parts
from wordhood.runtime.workers import Workers
from wordhood.training.linalg.basis import Basis
from wordhood.training.linalg.sparse import STRIPE, Operator, SparseRows
from wordhood.training.method import NOTHING_TO_LEARN, Fit
from wordhood.vectors.space import inverse

TOLERANCE = 2e-3
"""The largest residual of an eigenpair of M Mᵀ, relative to its eigenvalue."""

_DENSE_ROWS = 1500
_PANEL_ROWS = 4096
_MOST_RESTARTS = 30
# Float32 cannot resolve an eigenvalue, or a residual, below this share of the largest.
_RESOLUTION = 1e-7
# A word's vector is noise if it holds less than this share of the length of its row.
_LEAST_CAPTURED = 1e-3


class Factors(NamedTuple):
    """M is about `left @ diag(values) @ right.T`."""

    left: Array
    values: Array
    right: Array
    residual: float

    def fit(self, *, with_contexts: bool) -> Fit:
        rank, dim = int(np.count_nonzero(self.values)), self.values.size
        short = f"The text supports only {rank} of the {dim} dimensions; the rest are zero."
        return Fit(
            matrix=self.left,
            contexts=self.right if with_contexts else None,
            singular_values=self.values,
            figures={"residual": self.residual},
            notices=[short] if rank < dim else [],
        )


class _Eigenpairs(NamedTuple):
    vectors: Array
    values: Array
    residual: float


def truncated_svd(matrix: Operator, transpose: Operator, dim: int, workers: Workers) -> Factors:
    """The `dim` leading singular triplets. Past the rank, values and vectors are zero.

    Rows that the leading triplets do not reach are exactly zero, and each left vector's largest
    entry is positive.
    """
    whole = matrix.row_sums(workers, squared=True)
    if not whole.any():
        raise TrainingError(NOTHING_TO_LEARN)
    kind = Basis
    if (gpu := workers.resources.gpu) and isinstance(matrix, SparseRows):
        from wordhood.training.linalg.gpu import GpuBasis, GpuSparseRows

        assert isinstance(transpose, SparseRows)
        matrix, transpose = GpuSparseRows(matrix, gpu), GpuSparseRows(transpose, gpu)
        kind = GpuBasis
    with single_threaded_blas():
        if 2 * matrix.width > matrix.height:
            left, squares, residual = _leading_eigenpairs(matrix, transpose, dim, kind, workers)
        else:  # A basis of the short side is much cheaper to keep orthogonal.
            right, squares, residual = _leading_eigenpairs(transpose, matrix, dim, kind, workers)
            left = matrix.times(right, workers)
            left *= inverse(np.sqrt(np.abs(squares))).astype(np.float32)
    values = _fix_signs(left, squares)
    captured = np.einsum("ij,ij,j->i", left, left, np.square(values, dtype=np.float32))
    left[(captured < _LEAST_CAPTURED**2 * whole) | (whole == 0)] = 0
    right = transpose.times(left, workers)
    right *= inverse(values).astype(np.float32)
    return Factors(left, values, right, residual)


def dense_svd(tall: Array, transform: Array, dim: int, workers: Workers) -> Factors:
    """The leading triplets of `tall @ transform`, which has few columns. `right` is left empty."""
    panels = [tall[start : start + _PANEL_ROWS] for start in range(0, len(tall), _PANEL_ROWS)]

    def gram(panel: Array) -> Array:
        precise = panel.astype(np.float64)
        return precise.T @ precise

    with single_threaded_blas():
        squares, vectors = np.linalg.eigh(transform.T @ sum(workers.map(gram, panels)) @ transform)
        squares, vectors = squares[: -dim - 1 : -1], vectors[:, : -dim - 1 : -1]
        to_left = (transform @ vectors * inverse(np.sqrt(np.abs(squares)))).astype(np.float32)
        left = np.concatenate(workers.run(lambda panel: panel @ to_left, panels))
    return Factors(left, _fix_signs(left, squares), np.empty((0, dim)), 0.0)


def _fix_signs(left: Array, squares: Array) -> Array:
    """Fix the signs of `left`, zero its columns past the rank, and return the singular values."""
    values = np.sqrt(np.where(squares > _RESOLUTION * squares[0], squares, 0))
    signs = np.where(left.max(axis=0) >= -left.min(axis=0), 1, -1) * (values > 0)
    left *= signs.astype(np.float32)
    return values


def _capacity(dim: int, block: int) -> int:
    return (4 * dim // block + 12) * block


def working_memory(rows: int, dim: int) -> int:
    """The bytes needed to factor a matrix of so many rows, without the basis, which can spill."""
    side = min(rows, max(_DENSE_ROWS, _capacity(dim, STRIPE) + STRIPE))
    return 16 * rows * STRIPE + 40 * side**2 + rows * side // 8


def _leading_eigenpairs(
    matrix: Operator, transpose: Operator, dim: int, kind: type[Basis], workers: Workers
) -> _Eigenpairs:
    block = STRIPE
    while matrix.height > max(_DENSE_ROWS, _capacity(dim, block) + block):
        found = _lanczos(matrix, transpose, dim, block, kind, workers)
        if not _may_hide_ties(found.values, block):
            return found
        block *= 2
    workers.report("Factoring", None)
    dense = transpose.times(np.eye(matrix.height, dtype=np.float32), workers).astype(np.float64)
    values, vectors = workers.wait_for(lambda: np.linalg.eigh(dense.T @ dense))
    return _Eigenpairs(
        vectors[:, : -dim - 1 : -1].astype(np.float32, order="C"), values[: -dim - 1 : -1], 0.0
    )


def _may_hide_ties(values: Array, block: int) -> bool:
    """Whether an eigenvalue occurs `block` times. Lanczos would miss any further copies of it."""
    tops, bottoms = values[: max(0, values.size - block + 1)], values[block - 1 :]
    above_cut = bottoms > values[-1] * (1 + TOLERANCE) + _RESOLUTION * values[0]
    return bool(np.any((tops - bottoms <= 2 * TOLERANCE * tops) & above_cut))


def _lanczos(
    matrix: Operator, transpose: Operator, dim: int, block: int, kind: type[Basis], workers: Workers
) -> _Eigenpairs:
    capacity = _capacity(dim, block)
    basis, projected = kind(matrix, capacity, workers), np.zeros((capacity, capacity))
    current, between = matrix.zeros((matrix.height, block)), matrix.zeros((matrix.width, STRIPE))
    checkpoint = workers.resources.checkpoint("lanczos", matrix.height, dim, block)
    if saved := checkpoint.load():
        basis.restore(saved)
        current[:], projected[:] = matrix.put(saved["current"]), saved["projected"]
        coupled, restarts, next_check = saved["counters"]
    else:
        current[:] = matrix.put(basis.random(block))
        basis.append(current, basis.gram(current), np.zeros((0, block)))
        coupled, restarts, next_check = 0, 0, 3 * dim + 6 * block
    del saved

    def state() -> Parts:
        arrays = {"current": matrix.fetch(current), "projected": projected}
        return {**basis.state(), **arrays, "counters": (coupled, restarts, next_check)}

    while True:
        checkpoint.offer(state, 4 * basis.size * basis.length)
        if block == STRIPE:
            transpose.times_stripe(current, between, workers)
            matrix.times_stripe(between, current, workers)
        else:
            between = transpose.times(matrix.fetch(current), workers)
            current = matrix.put(matrix.times(between, workers))
        size = basis.size
        # In exact arithmetic the first projection would do. The second removes rounding errors.
        projected[coupled:size, size - block : size] = basis.remove_from(current, coupled)
        stray = basis.remove_from(current)
        projected[:size, size - block : size] += stray
        gram, coupled = basis.gram(current), size - block
        workers.report("Factoring", min(size / capacity + restarts, 0.99))

        if size >= min(next_check, capacity):
            values, vectors = workers.wait_for(np.linalg.eigh, projected[:size, :size], "U")
            values, vectors = values[::-1], vectors[:, ::-1]
            tails = vectors[-block:, :dim]
            residuals = np.sqrt(np.abs(np.sum(tails * (gram @ tails), axis=0)))
            relative = residuals / (values[:dim] + _RESOLUTION / TOLERANCE * values[0])
            unconverged = int(np.count_nonzero(relative > TOLERANCE))
            if not unconverged:
                return _Eigenpairs(
                    basis.combinations(vectors[:, :dim]), values[:dim], float(relative.max())
                )
            if size == capacity:
                restarts += 1
                if restarts > _MOST_RESTARTS:
                    raise TrainingError(f"The SVD did not converge at dim={dim}. Try another dim.")
                kept = capacity // block // 2 * block
                basis.shrink_to(vectors[:, :kept])
                projected[:] = np.diag(np.append(values[:kept], np.zeros(capacity - kept)))
                coupled = 0
            # Each further eigenpair takes about three more vectors.
            next_check = basis.size + 3 * unconverged
        basis.append(current, gram, stray)
