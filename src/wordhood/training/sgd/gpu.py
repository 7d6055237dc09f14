"""Runs the rounds that `Descent` lays out, for skip-gram and CBOW, on a GPU."""

import numpy as np
from triton import cdiv

from wordhood._native.kernel import kernel
from wordhood._native.random import GOLDEN, draw
from wordhood.arrays import Array
from wordhood.runtime.gpu import LAUNCH, Gpu, fetch
from wordhood.runtime.workers import Workers
from wordhood.training.sgd import descent, gpu_kernels
from wordhood.training.sgd.tiles import TILE

# Software pipelining would take more shared memory than smaller cards have.
_LAUNCH = LAUNCH | {"num_stages": 1}
_ROUNDS_PER_REPORT = 64


class GpuRunner:
    def __init__(
        self,
        learner: descent.Learner,
        tiles: int,
        workers: Workers,
        *,
        gpu: Gpu,
        by_distance: Array,
        negative: int,
    ) -> None:
        self._learner, self._tiles, self._workers, self._gpu = learner, tiles, workers, gpu
        self._cbow, self._share = learner.network.is_cbow, negative / learner.draws
        height, width = learner.weights.shape
        self._shape = height // 2, width
        self._span = TILE + 2 * learner.reach
        self._outputs = (TILE if self._cbow else self._span) + learner.draws
        self._entries = self._outputs + (self._span if self._cbow else TILE)

        self._weights = gpu.zeros((height + tiles * TILE, width))
        self._weights[:height] = gpu.put(learner.weights)
        self._sums = gpu.zeros(self._weights.shape, "int64")
        self._lists = gpu.zeros((tiles * self._entries,), "int32"), gpu.zeros((height,), "int32")
        self._damping = gpu.put(learner.damping)
        self._window = gpu.put(by_distance.astype(np.float32))
        # CBOW predicts only the token itself.
        self._predicted = gpu.put(np.ones(1, np.float32)) if self._cbow else self._window

    def train(self, text: descent.TiledText, before: float, after: float) -> None:
        put, total = self._gpu.put, len(text.starts)
        drawn = np.empty((text.keys.size, self._learner.draws), np.int32)
        _draw_pools(self._learner.network.noise, text.keys.reshape(-1), drawn)
        layout = put(text.rows), put(text.sentences), put(text.scales), put(text.starts)
        losses = self._gpu.zeros(
            (total, self._tiles, cdiv(self._outputs, gpu_kernels.BLOCK.value), 2)
        )
        schedule = put(drawn), put(text.rates), losses
        for number in range(total):
            if not number % _ROUNDS_PER_REPORT:
                self._workers.report("Training", before + (after - before) * number / total)
            self._round(number, layout, schedule)
        text.losses[:] = fetch(losses).sum(axis=2)

    def collect(self) -> Array:
        """Bring the learner's weights up to date, and return them."""
        weights = self._learner.weights
        weights[:] = fetch(self._weights[: len(weights)])
        return weights

    def _round(self, number: int, layout: tuple[Array, ...], schedule: tuple[Array, ...]) -> None:
        tiles, block, rows = self._tiles, gpu_kernels.BLOCK.value, (self._weights, self._sums)
        window = *layout, self._window, number, *self._shape, self._learner.reach
        if self._cbow:
            gpu_kernels.average[(tiles,)](*rows, *window, **_LAUNCH)
        gpu_kernels.descend[tiles, cdiv(self._outputs, block)](
            *rows,
            *self._lists,
            *layout,
            self._predicted,
            *schedule,
            number,
            *self._shape,
            reach=0 if self._cbow else self._learner.reach,
            entries=self._entries,
            pool=self._learner.draws,
            share=self._share,
            cbow=self._cbow,
            **_LAUNCH,
        )
        if self._cbow:
            gpu_kernels.spread[tiles, cdiv(self._span, block)](
                self._sums, *self._lists, *window, self._entries, **_LAUNCH
            )
        count = tiles * self._entries
        gpu_kernels.merge[(cdiv(count, gpu_kernels.MERGED.value),)](
            *rows,
            *self._lists,
            self._damping,
            count,
            self._shape[1],
            descent.LONGEST_STEP,
            **_LAUNCH,
        )


@kernel
def _draw_pools(noise: Array, keys: Array, drawn: Array) -> None:
    for tile in range(len(drawn)):
        for i in range(drawn.shape[1]):
            drawn[tile, i] = draw(noise, keys[tile] + np.uint64(i) * GOLDEN)
