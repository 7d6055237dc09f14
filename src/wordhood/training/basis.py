"""A growing orthonormal basis, whose arithmetic does not depend on the number of threads.

The basis is cut into fixed panels. Each thread runs single-threaded BLAS on whole panels, and
their results are added in order.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from wordhood.core.arrays import Array, release
from wordhood.core.checkpoints import Parts
from wordhood.core.workers import Workers

_PANEL = 2048
# Scaling a direction up by more than this would magnify what is left of the basis in it.
_SAFE_SHRINKAGE = 1e-2


class Basis:
    def __init__(self, length: int, capacity: int, workers: Workers) -> None:
        self._cuts = [slice(i, min(i + _PANEL, length)) for i in range(0, length, _PANEL)]
        self._panels = [
            workers.budget.empty(capacity * (cut.stop - cut.start), np.float32).reshape(
                capacity, -1
            )
            for cut in self._cuts
        ]
        self._workers = workers
        self._generator = np.random.default_rng(0)
        self.length, self.size = length, 0

    def state(self) -> Parts:
        panels = {f"panel {i}": panel[: self.size] for i, panel in enumerate(self._panels)}
        return panels | {"size": self.size, "generator": self._generator.bit_generator.state}

    def restore(self, state: Parts) -> None:
        self.size, self._generator.bit_generator.state = state["size"], state["generator"]
        for i, panel in enumerate(self._panels):
            panel[: self.size] = state[f"panel {i}"]
            release(panel, state[f"panel {i}"])

    def random(self, count: int) -> Array:
        return self._generator.standard_normal((self.length, count), np.float32)

    def remove_from(self, block: Array, first: int = 0) -> Array:
        """Project vectors `first` and later out of `block`, and return the coefficients."""
        span = slice(first, self.size)
        coefficients = self._sum(lambda panel, cut: panel[span] @ block[cut])
        rounded = coefficients.astype(np.float32)

        def subtract(panel: Array, cut: slice) -> None:
            block[cut] -= panel[span].T @ rounded

        self._each(subtract)
        return coefficients

    def gram(self, block: Array) -> Array:
        def of_panel(_: Array, cut: slice) -> Array:
            part = block[cut].astype(np.float64)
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
            turn = (axes / np.sqrt(np.where(vanished, np.inf, squares))).astype(np.float32)
            self._each(lambda _, cut, turn=turn: np.copyto(block[cut], block[cut] @ turn))  # type: ignore[misc]
            if squares[0] > _SAFE_SHRINKAGE**2 * before:
                break
            block[:, vanished] = self.random(int(vanished.sum())) / np.sqrt(self.length)
            removed = self.remove_from(block)
            gram = self.gram(block)
        span = slice(self.size, self.size + block.shape[1])
        self._each(lambda panel, cut: np.copyto(panel[span], block[cut].T))
        self.size = span.stop

    def combinations(self, coefficients: Array) -> Array:
        """The vectors with these (size, n) coefficients, as columns."""
        out = np.empty((self.length, coefficients.shape[1]), np.float32)
        rounded = coefficients.astype(np.float32)
        self._each(lambda panel, cut: np.matmul(panel[: self.size].T, rounded, out=out[cut]))
        return out

    def shrink_to(self, coefficients: Array) -> None:
        """Keep only these orthonormal combinations."""
        rounded, size = coefficients.T.astype(np.float32), coefficients.shape[1]
        self._each(lambda panel, _: np.copyto(panel[:size], rounded @ panel[: self.size]))
        self.size = size

    def _each(self, task: Callable[[Array, slice], Any]) -> list[Any]:
        def run(number: int) -> Any:
            result = task(self._panels[number], self._cuts[number])
            release(self._panels[number])
            return result

        return self._workers.run(run, range(len(self._panels)))

    def _sum(self, task: Callable[[Array, slice], Array]) -> Array:
        return np.add.reduce(self._each(task), dtype=np.float64)
