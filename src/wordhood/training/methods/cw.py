"""Collobert and Weston's ranking network (Collobert et al., 2011).

A window's vectors pass through a linear layer, a hard tanh and a linear score. Training ranks each
real window above the same window with a random word at its centre. The two share the layer's work
on the surrounding words.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wordhood._native.intrinsics import address
from wordhood._native.kernel import kernel
from wordhood._native.random import GOLDEN, alias_table, draw, exact_power
from wordhood._native.simd import (
    LANE_BYTES,
    LANES,
    column_totals,
    fma,
    if_less,
    load,
    padded,
    repeat_as_columns,
    repeat_as_rows,
    splat,
    store,
    total,
)
from wordhood.arrays import Array, aligned_zeros
from wordhood.options import default, option
from wordhood.runtime.workers import Workers
from wordhood.training.method import Fit, Method
from wordhood.training.options import SmoothingOptions
from wordhood.training.sample import Sample
from wordhood.training.sgd import descent, gradient, rounds, tiles
from wordhood.training.sgd.tiles import TILE

_GROUPS = TILE // 4
_HOT = 32
"""A word expected more often than this in one round has its steps damped."""
_LAYER_RATE = 0.1
"""The layers take a step from every token, so theirs are this much smaller."""
_START = 0.05


@dataclass(frozen=True, kw_only=True)
class CwOptions(gradient.GradientOptions, SmoothingOptions):
    dim: int = default(gradient.GradientOptions, "dim", 50, high=1000)
    window: int = default(gradient.GradientOptions, "window", 5, high=50)
    learning_rate: float = default(gradient.GradientOptions, "learning_rate", 0.02)
    hidden: int = option(100, "Units in the hidden layer.", low=1, high=2000)

    EPOCHS = 2, 10, 30


class CwNetwork(NamedTuple):
    """The network's layout. Weights are the words' rows, a row for padding, then the layers."""

    noise: Array
    reach: int
    units: int
    """Hidden units, rounded up to a multiple of four. Spare ones are all zeros, and stay so."""
    around: tiles.Pattern
    """The first layer: each hidden unit has a row for each surrounding position."""
    centre: tiles.Pattern
    """Next, each unit has a row for the centre word, be it the real or the random one."""
    scalars: int
    """The row of the layers at which the units' biases and output weights begin."""


class CwBuffers(NamedTuple):
    around: tiles.TileBuffers
    centre: tiles.TileBuffers
    windows: Array
    """(tokens, 2 * reach * width): the surrounding vectors of each, and later their steps."""
    sums: Array
    """(2, unit groups, lanes): the steps of the biases and of the score's weights."""


def fit(sample: Sample, options: CwOptions, workers: Workers) -> Fit:
    run = descent.Descent(sample, options, workers)
    learner = make_learner(sample.counts, run, options)
    gradient.copy_start(sample, options, learner.weights, None)
    losses = run.run(learner)
    gradient.check_health(learner.weights, losses, 1, options)
    matrix = gradient.trained_only(learner.weights[: sample.size], options.dim, run.trained)
    return Fit(matrix=matrix, figures={"loss": losses})


def make_learner(counts: Array, run: descent.Descent, options: CwOptions) -> descent.Learner:
    size, dim, hidden, reach = counts.size, options.dim, options.hidden, options.window
    width, units = padded(dim), -(-hidden // 4) * 4
    scalars = units * (2 * reach + 1)
    layer_rows = scalars + -(-2 * units // width)
    weights = aligned_zeros((size + 1 + layer_rows, width))
    words, around, centre, rest = np.split(weights, np.cumsum([size + 1, 2 * reach * units, units]))
    gradient.uniform(run.generator, words, dim, _START)
    for layer in (around[: 2 * reach * hidden], centre[:hidden]):
        gradient.uniform(run.generator, layer, dim, 6 / math.sqrt((2 * reach + 1) * dim))
    # Where a unit is linear, the context cancels out of the ranking. So each starts at a bend.
    rest.ravel()[:hidden] = (-1) ** np.arange(hidden)
    gradient.uniform(run.generator, rest.reshape(1, -1)[:, units:], hidden, math.sqrt(1 / hidden))

    noise = exact_power(run.expected, options.smoothing)
    as_centre = run.expected + run.round_tokens * noise / math.fsum(noise)
    of_words = 1 / np.maximum(1, np.append(as_centre, run.round_tokens) / _HOT)
    patterns = tiles.full_pattern(TILE, units), tiles.full_pattern(2 * TILE, units)
    steps = layer_rows + 2 * TILE + TILE + 2 * reach + 1
    return descent.Learner(
        work=_work,
        weights=weights,
        damping=np.append(of_words, np.full(layer_rows, _LAYER_RATE)).astype(np.float32),
        network=CwNetwork(alias_table(noise), reach, units, *patterns, scalars),
        make_scratch=lambda: CwBuffers(
            tiles.make_scratch(patterns[0]),
            tiles.make_scratch(patterns[1]),
            aligned_zeros((TILE, 2 * reach * width)),
            aligned_zeros((2, units // 4, LANES)),
        ),
        reach=reach,
        span=TILE + 2 * reach,
        draws=TILE,
        steps=steps,
        entries=steps,
        multiplications=3 * TILE * scalars * width,
    )


@kernel
def _work(
    counters: Array,
    state: descent.ThreadState,
    text: descent.TiledText,
    network: CwNetwork,
    scratch: CwBuffers,
) -> bool:
    while True:
        number, tile, slot = descent.next_tile(counters, state)
        if number < 0:
            return number == rounds.FINISHED
        _step(state, slot, text, number, tile, network, scratch)
        rounds.complete(counters)


@kernel
def _step(
    state: descent.ThreadState,
    slot: int,
    text: descent.TiledText,
    number: int,
    tile: int,
    network: CwNetwork,
    scratch: CwBuffers,
) -> None:
    """Write a tile's steps to its slot: layers, real and random centres, positions, padding."""
    weights, reach, units, start = (
        state.weights,
        network.reach,
        network.units,
        text.starts[number, tile],
    )
    targets, steps = state.buffer.targets[slot], state.buffer.steps[slot]
    padding, width = len(network.noise), weights.shape[1]
    layers = len(weights) - padding - 1
    for i in range(targets.size):
        targets[i], state.buffer.sources[slot, i] = padding + 1 + i if i < layers else padding, i
    for i in range(TILE):
        targets[layers + i] = text.rows[start + i]
        targets[layers + TILE + i] = draw(
            network.noise, text.keys[number, tile] + np.uint64(i) * GOLDEN
        )
    for i in range(TILE + 2 * reach):
        targets[layers + 2 * TILE + i] = text.rows[start - reach + i]
    state.buffer.entries[slot, 0] = targets.size

    row_bytes, window_bytes = 4 * width, 8 * reach * width
    for i in range(2 * TILE):
        scratch.centre.rows[i] = address(weights, targets[layers + i] * width)
    for unit in range(units):
        scratch.around.rows[TILE + unit] = address(
            weights, (padding + 1 + 2 * reach * unit) * width
        )
        scratch.centre.rows[2 * TILE + unit] = address(
            weights, (padding + 1 + 2 * reach * units + unit) * width
        )
    for i in range(TILE):
        window = scratch.around.rows[i] = address(scratch.windows, i * 2 * reach * width)
        for place in range(2 * reach):
            row = address(
                weights, targets[layers + _neighbour(text, start, i, place, reach)] * width
            )
            for offset in range(0, row_bytes, LANE_BYTES):
                store(window + place * row_bytes + offset, load(row + offset))

    for group in range(units // 4):
        tiles.score(network.around, scratch.around, _GROUPS + group, window_bytes)
        tiles.score(network.centre, scratch.centre, 2 * _GROUPS + group, row_bytes)
    biases = address(weights, (padding + 1 + network.scalars) * width)
    loss, examples = _rank(scratch, biases, units, address(text.scales, start), text.rates[number])
    text.losses[number, tile, 0], text.losses[number, tile, 1] = loss, examples

    for group in range(units // 4):
        tiles.spread(
            network.around,
            scratch.around,
            _GROUPS + group,
            window_bytes,
            address(steps, 8 * reach * group * width),
        )
        tiles.spread(
            network.centre,
            scratch.centre,
            2 * _GROUPS + group,
            row_bytes,
            address(steps, (2 * reach * units + 4 * group) * width),
        )
    for group in range(_GROUPS):
        tiles.gather(
            network.around, scratch.around, group, window_bytes, scratch.around.rows[4 * group]
        )
    for group in range(2 * _GROUPS):
        tiles.gather(
            network.centre,
            scratch.centre,
            group,
            row_bytes,
            address(steps, (layers + 4 * group) * width),
        )
    for i in range(2 * units):
        lanes = scratch.sums[i // units, i % units // 4, 4 * (i % 4) :]
        steps[network.scalars + i // width, i % width] = (lanes[0] + lanes[1]) + (
            lanes[2] + lanes[3]
        )
    for at in range(
        address(steps, (layers + 2 * TILE) * width), address(steps, steps.size), LANE_BYTES
    ):
        store(at, splat(0))
    for i in range(TILE):
        for place in range(2 * reach):
            step = address(steps, (layers + _neighbour(text, start, i, place, reach)) * width)
            part = scratch.around.rows[i] + place * row_bytes
            for offset in range(0, row_bytes, LANE_BYTES):
                store(step + offset, load(step + offset) + load(part + offset))


@kernel
def _neighbour(text: descent.TiledText, start: int, token: int, place: int, reach: int) -> int:
    """Which step after the layers' belongs to a place in a token's window, or to padding."""
    position = token + place + (place >= reach)
    inside = text.sentences[start - reach + position] == text.sentences[start + token]
    return 2 * TILE + (position if inside else TILE + 2 * reach)


@kernel
def _unit_outputs(
    scratch: CwBuffers, biases: int, units: int, tokens: int, is_random: int
) -> tuple[Any, Any]:
    """For a group of units and one of tokens: the hard tanh, and its slope."""
    around = load(address(scratch.around.scores, (units * _GROUPS + tokens) * LANES))
    centre = load(
        address(scratch.centre.scores, ((2 * units + is_random) * _GROUPS + tokens) * LANES)
    )
    value, one, zero = around + centre + repeat_as_columns(biases + 16 * units), splat(1), splat(0)
    clipped = if_less(value, zero - one, zero - one, if_less(one, value, one, value))
    return clipped, if_less(value * value, one, one, zero)


@kernel
def _rank(
    scratch: CwBuffers, biases: int, units: int, scales: int, rate: float
) -> tuple[float, float]:
    """Turn scores into the gradient's factors. Returns the loss and the examples' weight."""
    zero = losses = examples = splat(0)
    groups, in_score = units // 4, biases + 4 * units
    for at in range(address(scratch.sums, 0), address(scratch.sums, scratch.sums.size), LANE_BYTES):
        store(at, zero)
    for tokens in range(_GROUPS):
        lead = zero
        for group in range(groups):
            real, _ = _unit_outputs(scratch, biases, group, tokens, 0)
            fake, _ = _unit_outputs(scratch, biases, group, tokens, 1)
            lead = fma(repeat_as_columns(in_score + 16 * group), real - fake, lead)
        shortfall, scale = splat(1) - column_totals(lead), repeat_as_rows(scales + 16 * tokens)
        active = if_less(zero, shortfall, scale, zero)
        losses, examples, pull = (
            fma(active, shortfall, losses),
            examples + scale,
            active * splat(rate),
        )
        for group in range(groups):
            real, real_slope = _unit_outputs(scratch, biases, group, tokens, 0)
            fake, fake_slope = _unit_outputs(scratch, biases, group, tokens, 1)
            back = pull * repeat_as_columns(in_score + 16 * group)
            up, down = back * real_slope, zero - back * fake_slope
            store(address(scratch.around.factors, (group * _GROUPS + tokens) * LANES), up + down)
            store(address(scratch.centre.factors, (2 * group * _GROUPS + tokens) * LANES), up)
            store(
                address(scratch.centre.factors, ((2 * group + 1) * _GROUPS + tokens) * LANES), down
            )
            of_bias, of_score = (
                address(scratch.sums, group * LANES),
                address(scratch.sums, (groups + group) * LANES),
            )
            store(of_bias, load(of_bias) + (up + down))
            store(of_score, fma(pull, real - fake, load(of_score)))
    # Each token stands in all four rows of a block.
    return total(losses) / 4, total(examples) / 4


METHOD = Method(options=CwOptions, fit=fit, memory=gradient.memory, least_memory=gradient.memory)
