"""A sparse matrix held in bands of rows, so that threads can build and multiply it piecemeal."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordhood._native.intrinsics import address, prefetch
from wordhood._native.kernel import kernel
from wordhood._native.simd import LANE_BYTES, LANES, fma, load, splat, store
from wordhood.arrays import Array, aligned_zeros, offsets, release
from wordhood.runtime.memory import Budget
from wordhood.runtime.workers import Workers

STRIPE = 2 * LANES
"""Dense matrices are multiplied this many columns at a time."""

_AHEAD = 24


class Band(NamedTuple):
    """Consecutive rows in compressed sparse row form."""

    first: int
    starts: Array
    columns: Array
    values: Array

    @property
    def rows(self) -> slice:
        return slice(self.first, self.first + len(self.starts) - 1)

    def used(self) -> "Band":
        """The band with its arrays cut to the cells that were filled."""
        cells = self.starts[-1]
        return self._replace(columns=self.columns[:cells], values=self.values[:cells])

    def kept(self, budget: Budget) -> "Band":
        """A copy, on disk if there is no room for it."""
        return self._replace(columns=budget.keep(self.columns), values=budget.keep(self.values))

    def release(self) -> None:
        release(self.columns, self.values)


class Operator(ABC):
    """A matrix that can be multiplied and factored."""

    height: int
    width: int

    @abstractmethod
    def row_sums(self, workers: Workers, *, squared: bool = False) -> Array: ...

    @abstractmethod
    def times_stripe(self, dense: Array, out: Array, workers: Workers) -> None:
        """Multiply by a contiguous float32 matrix of `STRIPE` columns."""

    def times(self, dense: Array, workers: Workers) -> Array:
        result = np.empty((self.height, dense.shape[1]), np.float32)
        stripe, out = self.zeros((self.width, STRIPE)), self.zeros((self.height, STRIPE))
        for first in range(0, dense.shape[1], STRIPE):
            part = dense[:, first : first + STRIPE]
            stripe[:, : part.shape[1]] = self.put(part)
            self.times_stripe(stripe, out, workers)
            result[:, first : first + STRIPE] = self.fetch(out[:, : part.shape[1]])
        return result

    # An operator on a GPU keeps its stripes there.
    def zeros(self, shape: tuple[int, int]) -> Array:
        return aligned_zeros(shape)

    def put(self, array: Array) -> Array:
        return array

    def fetch(self, array: Array) -> Array:
        return array


class SparseRows(Operator):
    def __init__(self, bands: list[Band], width: int) -> None:
        self.bands, self.height, self.width = bands, bands[-1].rows.stop, width

    @property
    def cells(self) -> int:
        return sum(band.values.size for band in self.bands)

    def each(self, task: Callable[[Band], Any], workers: Workers) -> list[Any]:
        """Run a task on every band, without keeping in memory those that lie on disk."""

        def run(band: Band) -> Any:
            result = task(band)
            band.release()
            return result

        return workers.run(run, self.bands)

    def row_sums(self, workers: Workers, *, squared: bool = False) -> Array:
        sums = np.empty(self.height)
        self.each(lambda b: _row_sums(b.starts, b.values, squared, sums[b.rows]), workers)
        return sums

    def times_stripe(self, dense: Array, out: Array, workers: Workers) -> None:
        self.each(lambda b: _multiply(b.starts, b.columns, b.values, dense, out[b.rows]), workers)

    def top(self, height: int) -> "SparseRows":
        """The matrix of the first `height` rows."""
        bands = [band for band in self.bands if band.first < height]
        last = bands[-1]._replace(starts=bands[-1].starts[: height - bands[-1].first + 1])
        return SparseRows([*bands[:-1], last.used()], self.width)

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_array

        starts = offsets(np.concatenate([np.diff(band.starts) for band in self.bands]))
        values = np.concatenate([band.values for band in self.bands])
        columns = np.concatenate([band.columns for band in self.bands])
        small = starts.astype(np.int32) if starts[-1] < 2**31 else starts
        return csr_array((values, columns, small), (self.height, self.width))


@kernel
def _row_sums(starts: Array, values: Array, squared: bool, sums: Array) -> None:
    for row in range(sums.size):
        total = 0.0
        for cell in range(starts[row], starts[row + 1]):
            value = np.float64(values[np.uint64(cell)])
            total += value * value if squared else value
        sums[row] = total


@kernel
def _multiply(starts: Array, columns: Array, values: Array, dense: Array, out: Array) -> None:
    base, last = address(dense, 0), columns.size - 1
    for row in range(len(out)):
        left = right = splat(0)
        for cell in range(starts[row], starts[row + 1]):
            later = base + columns[np.uint64(min(cell + _AHEAD, last))] * (4 * STRIPE)
            prefetch(later)
            prefetch(later + LANE_BYTES)
            at, value = (
                base + columns[np.uint64(cell)] * (4 * STRIPE),
                splat(values[np.uint64(cell)]),
            )
            left, right = fma(value, load(at), left), fma(value, load(at + LANE_BYTES), right)
        store(address(out, row * STRIPE), left)
        store(address(out, row * STRIPE + LANES), right)


def as_operator(matrix: Any) -> SparseRows:
    rows = matrix.tocsr()
    starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False)
    band = Band(0, starts, columns, rows.data.astype(np.float32, copy=False))
    return SparseRows([band], rows.shape[1])
