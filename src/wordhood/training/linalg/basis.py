"""A growing orthonormal basis, whose arithmetic does not depend on the number of threads.

The basis is cut into fixed panels. Each thread runs single-threaded BLAS on whole panels, and
their results are added in order.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from wordhood.arrays import Array, release
from wordhood.runtime.checkpoints import Parts
from wordhood.runtime.workers import Workers
from wordhood.training.linalg.sparse import Operator

_PANEL = 2048
# Scaling a direction up by more than this would magnify what is left of the basis in it.
_SAFE_SHRINKAGE = 1e-2


class Basis:
    def __init__(self, operator: Operator, capacity: int, workers: Workers) -> None:
        """Room for `capacity` vectors of `operator.height` numbers, on the operator's device."""
        self._operator, self._workers = operator, workers
        self.length, self.size = operator.height, 0
        self._cuts, self._panels = self._make_panels(capacity)
        self._generator = np.random.default_rng(0)

    def state(self) -> Parts:
        filled = (self._operator.fetch(panel[: self.size]) for panel in self._panels)
        panels = {f"panel {i}": panel for i, panel in enumerate(filled)}
        return panels | {"size": self.size, "generator": self._generator.bit_generator.state}

    def restore(self, state: Parts) -> None:
        self.size, self._generator.bit_generator.state = state["size"], state["generator"]
        for i, panel in enumerate(self._panels):
            panel[: self.size] = self._operator.put(state[f"panel {i}"])
            release(panel, state[f"panel {i}"])

    def random(self, count: int) -> Array:
        return self._generator.standard_normal((self.length, count), np.float32)

    def remove_from(self, block: Array, first: int = 0) -> Array:
        """Project vectors `first` and later out of `block`, and return the coefficients."""
        span = slice(first, self.size)
        coefficients = self._sum(lambda panel, cut: panel[span] @ block[cut])
        rounded = self._rounded(coefficients)

        def subtract(panel: Array, cut: slice) -> None:
            block[cut] -= panel[span].T @ rounded

        self._each(subtract)
        return coefficients

    def gram(self, block: Array) -> Array:
        def of_panel(_: Array, cut: slice) -> Array:
            part = self._precise(block[cut])
            return part.T @ part

        return self._sum(of_panel)

    def append(self, block: Array, gram: Array, removed: Array) -> None:
        """Make `block` orthonormal in place, and add it.

        It has just had the coefficients `removed` projected out, which left this `gram` matrix.
        Directions that have vanished, when the space so far is invariant, start again at random.
        """
        while True:
            squares, axes = np.linalg.eigh(gram)
            before = squares[-1] + np.square(removed).sum(axis=0).max()
            vanished = squares <= 1e-12 * before
            self._transform(
                block, self._rounded(axes / np.sqrt(np.where(vanished, np.inf, squares)))
            )
            if squares[0] > _SAFE_SHRINKAGE**2 * before:
                break
            fresh = self.random(int(vanished.sum())) / np.sqrt(self.length)
            block[:, np.flatnonzero(vanished).tolist()] = self._rounded(fresh)
            removed = self.remove_from(block)
            gram = self.gram(block)
        span = slice(self.size, self.size + block.shape[1])
        self._each(lambda panel, cut: _write(panel, span, block[cut].T))
        self.size = span.stop

    def combinations(self, coefficients: Array) -> Array:
        """Combine the basis vectors with (size, n) coefficients. Returns (length, n)."""
        out = np.empty((self.length, coefficients.shape[1]), np.float32)
        rounded = self._rounded(coefficients)
        fetch = self._operator.fetch
        self._each(lambda panel, cut: _write(out, cut, fetch(panel[: self.size].T @ rounded)))
        return out

    def shrink_to(self, coefficients: Array) -> None:
        """Keep only these orthonormal combinations."""
        rounded, size = self._rounded(coefficients.T), coefficients.shape[1]
        self._each(lambda panel, _: _write(panel, slice(size), rounded @ panel[: self.size]))
        self.size = size

    def _make_panels(self, capacity: int) -> tuple[list[slice], list[Array]]:
        cuts = [slice(i, min(i + _PANEL, self.length)) for i in range(0, self.length, _PANEL)]
        sizes = (capacity * (cut.stop - cut.start) for cut in cuts)
        flat = (self._workers.budget.empty(size, np.float32) for size in sizes)
        return cuts, [panel.reshape(capacity, -1) for panel in flat]

    def _rounded(self, array: Array) -> Array:
        return self._operator.put(array.astype(np.float32))

    def _precise(self, part: Array) -> Array:
        return part.astype(np.float64)

    def _transform(self, block: Array, transform: Array) -> None:
        self._each(lambda _, cut: _write(block, cut, block[cut] @ transform))

    def _each(self, task: Callable[[Array, slice], Any]) -> list[Any]:
        def run(number: int) -> Any:
            result = task(self._panels[number], self._cuts[number])
            release(self._panels[number])
            return result

        return self._workers.run(run, range(len(self._panels)))

    def _sum(self, task: Callable[[Array, slice], Array]) -> Array:
        return np.add.reduce(list(map(self._operator.fetch, self._each(task))), dtype=np.float64)


def _write(array: Array, rows: slice, values: Array) -> None:
    array[rows] = values
