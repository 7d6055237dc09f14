"""The gradient of negative sampling for one tile of consecutive tokens.

A tile works on three lists of rows: its tokens' inputs, the outputs of the positions in and around
it, and the outputs of a pool of negatives. Which input meets which output is a fixed pattern of
4 by 4 blocks, so scores and gradients are small dense products.
"""

from typing import NamedTuple

import numpy as np

from wordhood._native.block_products import (
    block_dots,
    blocks_times_rows,
    transposed_blocks_times_rows,
)
from wordhood._native.intrinsics import address, prefetch_row
from wordhood._native.kernel import kernel
from wordhood._native.simd import (
    LANE_BYTES,
    LANES,
    column_totals,
    fma,
    if_equal,
    load,
    repeat_as_columns,
    repeat_as_rows,
    splat,
    store,
    total,
)
from wordhood.arrays import Array, aligned_zeros, offsets
from wordhood.training.sgd.logistic import loss_and_pull

TILE = 64

_PREFETCH_GROUPS = 3


class Pattern(NamedTuple):
    """Which rows of a tile are multiplied. They come in fours: inputs, positions, negatives."""

    reach: int
    """Positions before the tile's first token."""
    positions: int
    """The tile's own, and those within reach on both sides."""
    negatives: int
    positive_blocks: int
    """The blocks of positions come before those of negatives."""
    blocks: Array
    """(blocks, 2): the output group and the input group that meet."""
    weights: Array
    """(blocks, 4 outputs, 4 inputs). A negative's is per unit of its token's positive weight."""
    links: Array
    """For each group in turn, its blocks and the group at the other side of each."""
    link_starts: Array


class TileBuffers(NamedTuple):
    """One thread's working space."""

    rows: Array
    """The address of each row."""
    factors: Array
    """For each block: first its weights, then the factors of the gradient."""
    scores: Array
    masses: Array
    """The total weight of each input's positive pairs, repeated down a block."""


def make_pattern(distance_weights: Array, negative: int, pool: int) -> Pattern:
    """The pattern of a window in which `distance_weights[d]` weights a pair of tokens d apart.

    Each pair's `negative` draws are spread over a `pool` of negatives that the whole tile shares.
    """
    reach, inputs = len(distance_weights) - 1, TILE // 4
    band = -(-(2 * reach + 4) // 4)
    near = inputs + band - 1
    by_offset = np.concatenate([distance_weights, np.zeros(8)])
    blocks, weights = [], []
    for output in range(near):
        for group in range(max(0, output - band + 1), min(inputs, output + 1)):
            distances = np.subtract.outer(4 * (output - group) - reach + np.arange(4), np.arange(4))
            blocks.append((inputs + output, group))
            weights.append(by_offset[np.abs(distances)])
    positive_blocks = len(blocks)
    for output in range(pool // 4):
        blocks += [(inputs + near + output, group) for group in range(inputs)]
        weights += [np.full((4, 4), negative / pool)] * inputs
    return _linked(blocks, weights, reach, 4 * near, pool, positive_blocks)


def full_pattern(inputs: int, outputs: int) -> Pattern:
    """The pattern of a dense layer: every input row meets every output row."""
    blocks = [(inputs // 4 + o, group) for o in range(outputs // 4) for group in range(inputs // 4)]
    return _linked(blocks, [], 0, outputs, 0, len(blocks))


def _linked(
    blocks: list[tuple[int, int]],
    weights: list[Array],
    reach: int,
    positions: int,
    pool: int,
    positive_blocks: int,
) -> Pattern:
    pairs = np.array(blocks, np.int64)
    owners, numbers = pairs.ravel(), np.arange(len(pairs)).repeat(2)
    links = np.column_stack([numbers, pairs[:, ::-1].ravel()])[np.argsort(owners, kind="stable")]
    return Pattern(
        reach=reach,
        positions=positions,
        negatives=pool,
        positive_blocks=positive_blocks,
        blocks=pairs,
        weights=np.array(weights, np.float32).reshape(-1, 4, 4),
        links=links,
        link_starts=offsets(np.bincount(owners)),
    )


def make_scratch(pattern: Pattern) -> TileBuffers:
    return TileBuffers(
        rows=aligned_zeros((4 * (len(pattern.link_starts) - 1),), np.int64),
        factors=aligned_zeros((len(pattern.blocks), LANES)),
        scores=aligned_zeros((len(pattern.blocks), LANES)),
        masses=aligned_zeros((TILE // 4, LANES)),
    )


@kernel
def weigh_pairs(
    pattern: Pattern, scratch: TileBuffers, sentences: Array, scales: Array, start: int
) -> float:
    """Weight each pair, leaving out those that cross a sentence end. Return the positive weight."""
    zero = mass = splat(0)
    for group in range(TILE // 4):
        store(address(scratch.masses, group * LANES), zero)
    for block in range(len(pattern.blocks)):
        output, group = pattern.blocks[block, 0], pattern.blocks[block, 1]
        weight = load(address(pattern.weights, block * LANES))
        masses = address(scratch.masses, group * LANES)
        if block < pattern.positive_blocks:
            here, there = start + 4 * group, start - pattern.reach + 4 * output - TILE
            weight = (
                weight
                * repeat_as_rows(address(scales, here))
                * repeat_as_columns(address(scales, there))
            )
            ours, theirs = (
                repeat_as_rows(address(sentences, here)),
                repeat_as_columns(address(sentences, there)),
            )
            weight = if_equal(ours, theirs, weight, zero)
            store(masses, load(masses) + column_totals(weight))
            mass = mass + weight
        else:
            weight = weight * load(masses)
        store(address(scratch.factors, block * LANES), weight)
    return total(mass)


@kernel
def score(pattern: Pattern, scratch: TileBuffers, output: int, row_bytes: int) -> None:
    """Fill in the scores of an output group's blocks."""
    rows, links = address(scratch.rows, 0), pattern.links
    for link in range(pattern.link_starts[output], pattern.link_starts[output + 1]):
        dots = block_dots(rows + 32 * output, rows + 32 * links[link, 1], row_bytes)
        store(address(scratch.scores, LANES * links[link, 0]), dots)


@kernel
def spread(pattern: Pattern, scratch: TileBuffers, output: int, row_bytes: int, out: int) -> None:
    """For each row of an output group, write the sum of its factors times its input rows."""
    first, stop = pattern.link_starts[output], pattern.link_starts[output + 1]
    factors, rows = address(scratch.factors, 0), address(scratch.rows, 0)
    blocks_times_rows(
        out, factors, rows, address(pattern.links, 2 * first), stop - first, row_bytes
    )


@kernel
def gather(pattern: Pattern, scratch: TileBuffers, group: int, row_bytes: int, out: int) -> None:
    """For each row of an input group, write the sum of its factors times its output rows."""
    first, stop = pattern.link_starts[group], pattern.link_starts[group + 1]
    factors, rows = address(scratch.factors, 0), address(scratch.rows, 0)
    transposed_blocks_times_rows(
        out, factors, rows, address(pattern.links, 2 * first), stop - first, row_bytes
    )


@kernel
def descend(
    pattern: Pattern, scratch: TileBuffers, row_bytes: int, rate: float, steps: int
) -> float:
    """Write a step for each row at the address `steps`, and return the weighted loss."""
    factors, scores = address(scratch.factors, 0), address(scratch.scores, 0)
    links, starts = pattern.links, pattern.link_starts
    inputs, groups = TILE // 4, len(starts) - 1
    loss = splat(0)
    for row in range(TILE + 4 * _PREFETCH_GROUPS):
        prefetch_row(scratch.rows[row], row_bytes)
    for output in range(inputs, groups):
        ahead = 4 * (output + _PREFETCH_GROUPS)
        for row in range(ahead, min(ahead + 4, 4 * groups)):
            prefetch_row(scratch.rows[row], row_bytes)
        score(pattern, scratch, output, row_bytes)
        for link in range(starts[output], starts[output + 1]):
            block = links[link, 0]
            sign = splat(1 if block < pattern.positive_blocks else -1)
            each, pull = loss_and_pull(sign * load(scores + LANE_BYTES * block))
            weight = load(factors + LANE_BYTES * block)
            loss = fma(weight, each, loss)
            store(factors + LANE_BYTES * block, weight * pull * (sign * splat(rate)))
        spread(pattern, scratch, output, row_bytes, steps + 4 * output * row_bytes)
    for group in range(inputs):
        gather(pattern, scratch, group, row_bytes, steps + 4 * group * row_bytes)
    return total(loss)
