"""The sparse product and the basis of block Lanczos, on a GPU."""

import numpy as np
import triton
import triton.language as tl

from wordhood.arrays import Array, offsets
from wordhood.runtime.gpu import LAUNCH, Gpu, Tensor, fetch
from wordhood.runtime.workers import Workers
from wordhood.training.linalg.basis import Basis
from wordhood.training.linalg.sparse import STRIPE, Operator, SparseRows

_STRIPE = tl.constexpr(STRIPE)
_CELLS = tl.constexpr(64)
_ROWS = 2
# The interpreter takes its time for each program, however small. Rows do not affect each other.
_INTERPRETED_ROWS = 256


class GpuSparseRows(Operator):
    """`times_stripe` takes tensors on a GPU."""

    def __init__(self, matrix: SparseRows, gpu: Gpu) -> None:
        self._matrix, self._gpu = matrix, gpu
        self.height, self.width = matrix.height, matrix.width
        self._starts = gpu.put(offsets(np.concatenate([np.diff(b.starts) for b in matrix.bands])))
        self._columns, self._values = (
            gpu.zeros((matrix.cells,), "int32"),
            gpu.zeros((matrix.cells,)),
        )
        done = 0
        for band in matrix.bands:
            cells = slice(done, done := done + band.values.size)
            self._columns[cells], self._values[cells] = gpu.put(band.columns), gpu.put(band.values)
            band.release()

    def row_sums(self, workers: Workers, *, squared: bool = False) -> Array:
        return self._matrix.row_sums(workers, squared=squared)

    def times_stripe(self, dense: Tensor, out: Tensor, workers: Workers) -> None:
        workers.check()
        rows = _INTERPRETED_ROWS if self._gpu.interpreted else _ROWS
        multiply[(triton.cdiv(self.height, rows),)](
            self._starts, self._columns, self._values, dense, out, self.height, rows, **LAUNCH
        )

    def zeros(self, shape: tuple[int, int]) -> Tensor:
        return self._gpu.zeros(shape)

    def put(self, array: Array) -> Tensor:
        return self._gpu.put(array)

    def fetch(self, tensor: Tensor) -> Array:
        return fetch(tensor)


class GpuBasis(Basis):
    """One panel, multiplied by PyTorch."""

    def _make_panels(self, capacity: int) -> tuple[list[slice], list[Tensor]]:
        return [slice(0, self.length)], [self._operator.zeros((capacity, self.length))]

    def _precise(self, part: Tensor) -> Tensor:
        return part.double()


@triton.jit
def multiply(
    starts: tl.tensor,
    columns: tl.tensor,
    values: tl.tensor,
    dense: tl.tensor,
    out: tl.tensor,
    height: tl.tensor,
    count: tl.constexpr,
) -> None:
    """Multiply `count` sparse rows by a stripe. Without atomic additions, sums keep one order."""
    rows = tl.program_id(0).to(tl.int64) * count + tl.arange(0, count)
    first, stop = (
        tl.load(starts + rows, rows < height, 0),
        tl.load(starts + rows + 1, rows < height, 0),
    )
    across, totals = tl.arange(0, _STRIPE), tl.zeros((count, _CELLS, _STRIPE), tl.float32)
    longest, done = tl.max(stop - first).to(tl.int32), 0
    while done < longest:
        cells = first[:, None] + done + tl.arange(0, _CELLS)[None, :]
        filled = cells < stop[:, None]
        places = tl.load(columns + cells, filled, 0).to(tl.int64) * _STRIPE
        parts = tl.load(dense + places[:, :, None] + across[None, None, :])
        totals += tl.load(values + cells, filled, 0.0)[:, :, None] * parts
        done += _CELLS
    places = rows[:, None] * _STRIPE + across[None, :]
    tl.store(out + places, tl.sum(totals, 1), (rows < height)[:, None])
