"""GloVe (Pennington et al., 2014), with the AdaGrad of Stanford's program.

The count matrix is cut into a fixed grid. Blocks on one diagonal share no word and no context, so
threads train them at once, and the result is that of training them in turn.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordhood.core.arrays import Array, aligned_zeros, offsets
from wordhood.core.kernel import kernel
from wordhood.core.lanes import LANE_BYTES, fma, if_less, load, padded, splat, sqrt, store, total
from wordhood.core.machine import address, prefetch_row
from wordhood.core.options import default, option
from wordhood.core.random import new_key, random_bits
from wordhood.core.workers import Workers
from wordhood.training import counting, gradient
from wordhood.training.fit import Fit, Method
from wordhood.training.options import ContextOptions, Subsampling, WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.sparse import Band, SparseRows

# Odd, so that the rows of one part do not compete for the same few places in the cache.
_PARTS = 31
_CELL = np.dtype([("word", "i4"), ("context", "i4"), ("target", "f4"), ("weight", "f4")])
_AHEAD = 4
_CLIP = 100


@dataclass(frozen=True, kw_only=True)
class GloveOptions(gradient.GradientOptions, ContextOptions, WindowOptions):
    window: int = default(WindowOptions, "window", 10)
    learning_rate: float = default(gradient.GradientOptions, "learning_rate", 0.15)
    subsample_mode: Subsampling = default(WindowOptions, "subsample_mode", "none")
    add_context: bool = default(ContextOptions, "add_context", True)
    x_max: float = option(10.0, "Counts from this on get full weight.", low=1e-6)

    EPOCHS = 15, 30, 50


def fit(sample: Sample, options: GloveOptions, workers: Workers) -> Fit:
    size, dim, generator = sample.size, options.dim, np.random.default_rng([options.seed, 1])
    counts = counting.count_windows(sample, options, workers)
    trained = counts.row_sums(workers) > 0
    cells, starts = _grid(counts, options.x_max, generator, workers)
    del counts

    # For each word, then each context: its vector and its squared steps, and likewise its bias.
    weights, biases = aligned_zeros((2 * size, 2, padded(dim))), aligned_zeros((2 * size, 16))
    gradient.uniform(generator, weights[:, 0], dim, 0.5 / dim)
    gradient.uniform(generator, biases, 1, 0.5 / dim)
    weights[:, 1] = biases[:, 1] = 1
    if gradient.copy_start(sample, options, weights[:size, 0], weights[size:, 0]).size:
        # Long vectors make steep slopes, so begin as if AdaGrad had already met them.
        steepness = (
            options.learning_rate
            * np.square(weights[:, 0], dtype=np.float64).cumsum(axis=1)[:, -1].max()
        )
        weights[:, 1] = max(1, steepness**2)

    def train_block(block: int) -> float:
        own = cells[starts[block] : starts[block + 1]]
        return train_cells(own, weights, biases, np.float32(options.learning_rate))

    losses: list[float | None] = []
    for epoch in range(options.passes):
        terms = []
        for done, shift in enumerate(generator.permutation(_PARTS)):
            workers.report("Training", (epoch + done / _PARTS) / options.passes)
            terms += workers.run(
                train_block, [i * _PARTS + (i + shift) % _PARTS for i in range(_PARTS)]
            )
        losses.append(math.fsum(terms) / cells.size if cells.size else None)
    untrained = np.einsum("i,i,i->", cells["weight"], cells["target"], cells["target"]) / max(
        2 * cells.size, 1
    )
    gradient.check_health(weights[:, 0], losses, float(untrained) + 0.1, options)
    matrix, contexts = (
        gradient.trained_only(half, dim, trained) for half in np.split(weights[:, 0], 2)
    )
    return Fit(matrix=matrix, contexts=contexts, figures={"cells": cells.size, "loss": losses})


def _grid(
    counts: SparseRows, x_max: float, generator: np.random.Generator, workers: Workers
) -> tuple[Array, Array]:
    """The cells by block, shuffled within each, and where each block starts."""
    workers.report("Shuffling", None)
    sizes = np.zeros((len(counts.bands), _PARTS**2), np.int64)
    numbered = list(enumerate(counts.bands))
    workers.run(
        lambda job: _place(job[1], counts.width, x_max, sizes[job[0]], np.empty(0, _CELL)), numbered
    )
    places = offsets(sizes.T.ravel())
    cells, next_free = np.empty(places[-1], _CELL), places[:-1].reshape(sizes.T.shape).T.copy()
    workers.run(lambda job: _place(job[1], counts.width, x_max, next_free[job[0]], cells), numbered)
    starts = offsets(sizes.sum(axis=0))
    keys = [np.uint64(new_key(generator)) for _ in range(_PARTS**2)]
    pairs = cells.view(np.uint64).reshape(-1, 2)
    workers.run(
        lambda block: _shuffle(pairs[starts[block] : starts[block + 1]], keys[block]),
        range(_PARTS**2),
    )
    return cells, starts


@kernel
def _log(value: float) -> float:
    """To nine digits, from correctly rounded operations only, unlike the system's logarithm."""
    fraction, exponent = math.frexp(value)
    ratio = (fraction - 0.7071067811865476) / (fraction + 0.7071067811865476)
    square = ratio * ratio
    series = 2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9))))
    return (exponent - 0.5) * 0.6931471805599453 + ratio * series


@kernel
def _place(band: Band, words: int, x_max: float, next_free: Array, cells: Array) -> None:
    """Write a band's cells into their blocks. With no `cells`, only count them."""
    for i in range(len(band.starts) - 1):
        word = band.first + i
        for at in range(band.starts[i], band.starts[i + 1]):
            block = word % _PARTS * _PARTS + np.uint32(band.columns[at]) % np.uint32(_PARTS)
            if cells.size:
                cell, count = cells[next_free[block]], np.float64(band.values[at])
                share = min(count / x_max, 1.0)
                cell.word, cell.context = word, words + band.columns[at]
                cell.target, cell.weight = _log(count), np.sqrt(share * np.sqrt(share))
            next_free[block] += 1


@kernel
def _shuffle(pairs: Array, key: np.uint64) -> None:
    for i in range(len(pairs) - 1, 0, -1):
        j = ((random_bits(key, i) >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        for half in range(2):
            pairs[i, half], pairs[j, half] = pairs[j, half], pairs[i, half]


@kernel
def _adagrad(at: int, row_bytes: int, value: Any, slope: Any, rate: float) -> None:
    high, low = splat(_CLIP), splat(-_CLIP)
    step = if_less(slope, low, low, if_less(high, slope, high, slope)) * splat(rate)
    squares = load(at + row_bytes)
    store(at, value - step / sqrt(squares))
    store(at + row_bytes, fma(step, step, squares))


@kernel
def train_cells(cells: Array, weights: Array, biases: Array, rate: float) -> float:
    """One step for each cell in turn. Returns the sum of their losses."""
    width, loss = weights.shape[2], 0.0
    row_bytes = 4 * width
    for i in range(cells.size):
        later, cell = cells[min(i + _AHEAD, cells.size - 1)], cells[i]
        for row in (later.word, later.context):
            prefetch_row(address(weights, 2 * width * row), 2 * row_bytes)
            prefetch_row(address(biases, biases.shape[1] * row), 1)
        word, context = (
            address(weights, 2 * width * cell.word),
            address(weights, 2 * width * cell.context),
        )
        products = splat(0)
        for offset in range(0, row_bytes, LANE_BYTES):
            products = fma(load(word + offset), load(context + offset), products)
        error = total(products) + biases[cell.word, 0] + biases[cell.context, 0] - cell.target
        slope = cell.weight * error
        loss += 0.5 * slope * error
        for offset in range(0, row_bytes, LANE_BYTES):
            ours, theirs = load(word + offset), load(context + offset)
            _adagrad(word + offset, row_bytes, ours, theirs * splat(slope), rate)
            _adagrad(context + offset, row_bytes, theirs, ours * splat(slope), rate)
        for row in (cell.word, cell.context):
            biases[row, 0] -= slope / np.sqrt(biases[row, 1])
            biases[row, 1] += slope * slope
    return loss


def ignored(options: GloveOptions) -> tuple[str, ...]:
    return tuple(what for what in counting.ignored(options) if what != "seed")


def memory(sample: Sample, options: GloveOptions) -> int:
    return 3 * counting.memory(sample, options) // 2


METHOD = Method(options=GloveOptions, fit=fit, memory=memory, ignores=ignored)
