"""One round of negative sampling in Triton. `tiles.py` and `updates.py` do the same on the CPU.

Tiles add their steps to `sums` as fixed-point whole numbers, so the order in which they arrive
cannot change the total. Each row that gets a step is listed in `targets`, and any one of its
entries there becomes its owner, which then moves it.
"""

import triton
import triton.language as tl

from wordhood.training.sgd import tiles

TILE = tl.constexpr(tiles.TILE)
BLOCK = tl.constexpr(64)
"""Rows that a tile's tokens meet at a time."""
MERGED = tl.constexpr(16)
"""Entries that one program merges."""

_COLUMNS = tl.constexpr(32)
_ONE = tl.constexpr(2.0**32)


@triton.jit
def _product(left: tl.tensor, right: tl.tensor) -> tl.tensor:
    """On tensor cores, in three passes, which is about as precise as float32."""
    return tl.dot(left, right, input_precision="tf32x3")


@triton.jit
def _cells(rows: tl.tensor, wanted: tl.tensor, first: tl.tensor, width: tl.constexpr) -> tl.tensor:
    """The offsets of `_COLUMNS` columns of these rows, and a mask of those that exist."""
    columns = first + tl.arange(0, _COLUMNS)
    places = rows.to(tl.int64)[:, None] * width + columns[None, :]
    return places, wanted[:, None] & (columns < width)[None, :]


@triton.jit
def _add(sums: tl.tensor, steps: tl.tensor, mask: tl.tensor) -> None:
    tl.atomic_add(sums, (steps * _ONE).to(tl.int64), mask=mask, sem="relaxed")


@triton.jit
def _enter(
    targets: tl.tensor, owners: tl.tensor, entries: tl.tensor, rows: tl.tensor, mask: tl.tensor
) -> None:
    tl.store(targets + entries, rows, mask=mask)
    tl.store(owners + rows, entries, mask=mask)


@triton.jit
def _pair_weights(
    sentences: tl.tensor,
    scales: tl.tensor,
    by_distance: tl.tensor,
    start: tl.tensor,
    places: tl.tensor,
    reach: tl.constexpr,
) -> tl.tensor:
    """The weight of each pair, (tokens, places). Places count from `reach` before the tile."""
    here, there = start + tl.arange(0, TILE), start - reach + places
    inside = places < TILE + 2 * reach
    distances = tl.abs(here[:, None] - there[None, :])
    weights = tl.load(by_distance + distances, mask=distances <= reach, other=0.0)
    weights *= tl.load(scales + here)[:, None] * tl.load(scales + there, inside, 0.0)[None, :]
    same = tl.load(sentences + here)[:, None] == tl.load(sentences + there, inside, 0.0)[None, :]
    return tl.where(same, weights, 0.0)


@triton.jit
def _masses(
    sentences: tl.tensor,
    scales: tl.tensor,
    by_distance: tl.tensor,
    start: tl.tensor,
    reach: tl.constexpr,
) -> tl.tensor:
    """The total weight of each token's pairs."""
    masses = tl.zeros((TILE,), tl.float32)
    for first in range(0, TILE + 2 * reach, BLOCK):
        places = first + tl.arange(0, BLOCK)
        masses += tl.sum(_pair_weights(sentences, scales, by_distance, start, places, reach), 1)
    return masses


@triton.jit(do_not_specialize=["number"])
def descend(
    weights: tl.tensor,
    sums: tl.tensor,
    targets: tl.tensor,
    owners: tl.tensor,
    words: tl.tensor,
    sentences: tl.tensor,
    scales: tl.tensor,
    starts: tl.tensor,
    by_distance: tl.tensor,
    drawn: tl.tensor,
    rates: tl.tensor,
    losses: tl.tensor,
    number: tl.tensor,
    size: tl.constexpr,
    width: tl.constexpr,
    reach: tl.constexpr,
    entries: tl.constexpr,
    pool: tl.constexpr,
    share: tl.constexpr,
    cbow: tl.constexpr,
) -> None:
    """Compute the steps for a tile's inputs and one block of its outputs.

    The outputs are the tile's positions, then its `pool` of negatives.
    The weights are `size` output rows, as many input rows, and for CBOW each tile's averages.
    """
    tile, block = tl.program_id(0), tl.program_id(1)
    job, span = number * tl.num_programs(0) + tile, TILE + 2 * reach
    start, tokens = tl.load(starts + job), tl.arange(0, TILE)
    places, everyone = block * BLOCK + tl.arange(0, BLOCK), tokens < TILE
    is_near, wanted = places < span, places < span + pool
    outputs = tl.load(words + start - reach + places, mask=is_near, other=0)
    outputs += tl.load(drawn + job * pool + places - span, mask=wanted & ~is_near, other=0)
    _enter(targets, owners, tile * entries + places, outputs, wanted)
    if cbow:
        inputs = 2 * size + tile * TILE + tokens
    else:
        inputs = size + tl.load(words + start + tokens)
        _enter(targets, owners, tile * entries + span + pool + tokens, inputs, everyone)

    scores = tl.zeros((TILE, BLOCK), tl.float32)
    for first in range(0, width, _COLUMNS):
        ours, our_mask = _cells(inputs, everyone, first, width)
        theirs, their_mask = _cells(outputs, wanted, first, width)
        right = tl.load(weights + theirs, their_mask, 0.0)
        scores += _product(tl.load(weights + ours, our_mask, 0.0), tl.trans(right))

    positive = _pair_weights(sentences, scales, by_distance, start, places, reach)
    negative = _masses(sentences, scales, by_distance, start, reach)[:, None] * share
    weight = tl.where(is_near[None, :], positive, tl.where(wanted[None, :], negative, 0.0))
    sign = tl.where(is_near, 1.0, -1.0)[None, :]
    margins = sign * scores
    decay = tl.exp(-tl.abs(margins))
    factors = weight * sign * tl.where(margins < 0, 1.0, decay) / (1 + decay)
    factors *= tl.load(rates + number)
    record = losses + 2 * (job * tl.num_programs(1) + block)
    tl.store(record, tl.sum(weight * (tl.log(1 + decay) + tl.maximum(-margins, 0.0))))
    tl.store(record + 1, tl.sum(positive))

    for first in range(0, width, _COLUMNS):
        ours, our_mask = _cells(inputs, everyone, first, width)
        theirs, their_mask = _cells(outputs, wanted, first, width)
        left, right = (
            tl.load(weights + ours, our_mask, 0.0),
            tl.load(weights + theirs, their_mask, 0.0),
        )
        _add(sums + ours, _product(factors, right), our_mask)
        _add(sums + theirs, _product(tl.trans(factors), left), their_mask)


@triton.jit(do_not_specialize=["number"])
def average(
    weights: tl.tensor,
    sums: tl.tensor,
    words: tl.tensor,
    sentences: tl.tensor,
    scales: tl.tensor,
    starts: tl.tensor,
    by_distance: tl.tensor,
    number: tl.tensor,
    size: tl.constexpr,
    width: tl.constexpr,
    reach: tl.constexpr,
) -> None:
    """Before CBOW's `descend`: the mean of each token's window, with no steps yet."""
    tile, tokens = tl.program_id(0), tl.arange(0, TILE)
    start = tl.load(starts + number * tl.num_programs(0) + tile)
    masses = _masses(sentences, scales, by_distance, start, reach)
    for first in range(0, width, _COLUMNS):
        total = tl.zeros((TILE, _COLUMNS), tl.float32)
        for first_place in range(0, TILE + 2 * reach, BLOCK):
            places = first_place + tl.arange(0, BLOCK)
            inside = places < TILE + 2 * reach
            rows = size + tl.load(words + start - reach + places, inside, 0)
            cells, mask = _cells(rows, inside, first, width)
            window = _pair_weights(sentences, scales, by_distance, start, places, reach)
            total += _product(window, tl.load(weights + cells, mask, 0.0))
        means, own = _cells(2 * size + tile * TILE + tokens, tokens < TILE, first, width)
        tl.store(weights + means, total / tl.where(masses > 0, masses, 1.0)[:, None], own)
        tl.store(sums + means, tl.zeros((TILE, _COLUMNS), tl.int64), own)


@triton.jit(do_not_specialize=["number"])
def spread(
    sums: tl.tensor,
    targets: tl.tensor,
    owners: tl.tensor,
    words: tl.tensor,
    sentences: tl.tensor,
    scales: tl.tensor,
    starts: tl.tensor,
    by_distance: tl.tensor,
    number: tl.tensor,
    size: tl.constexpr,
    width: tl.constexpr,
    reach: tl.constexpr,
    entries: tl.constexpr,
) -> None:
    """After CBOW's `descend`: each word of a window takes the step of the window's mean."""
    tile, tokens, span = tl.program_id(0), tl.arange(0, TILE), TILE + 2 * reach
    start = tl.load(starts + number * tl.num_programs(0) + tile)
    places = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    rows = size + tl.load(words + start - reach + places, places < span, 0)
    _enter(targets, owners, (tile + 1) * entries - span + places, rows, places < span)
    window = tl.trans(_pair_weights(sentences, scales, by_distance, start, places, reach))
    for first in range(0, width, _COLUMNS):
        means, own = _cells(2 * size + tile * TILE + tokens, tokens < TILE, first, width)
        cells, mask = _cells(rows, places < span, first, width)
        steps = tl.load(sums + means, own, 0).to(tl.float32) / _ONE
        _add(sums + cells, _product(window, steps), mask)


@triton.jit
def merge(
    weights: tl.tensor,
    sums: tl.tensor,
    targets: tl.tensor,
    owners: tl.tensor,
    damping: tl.tensor,
    count: tl.constexpr,
    width: tl.constexpr,
    longest: tl.constexpr,
) -> None:
    """Move each row by the damped sum of its steps, but no further than `longest`."""
    listed = tl.program_id(0) * MERGED + tl.arange(0, MERGED)
    rows = tl.load(targets + listed, listed < count, 0)
    owned = tl.load(owners + rows, listed < count, -1) == listed
    squares = tl.zeros((MERGED,), tl.float32)
    for first in range(0, width, _COLUMNS):
        cells, mask = _cells(rows, owned, first, width)
        steps = tl.load(sums + cells, mask, 0).to(tl.float32) / _ONE
        squares += tl.sum(steps * steps, 1)
    scale = tl.minimum(tl.load(damping + rows), longest / tl.maximum(tl.sqrt(squares), 1e-30))
    for first in range(0, width, _COLUMNS):
        cells, mask = _cells(rows, owned, first, width)
        steps = tl.load(sums + cells, mask, 0).to(tl.float32) / _ONE
        moved = tl.load(weights + cells, mask, 0.0) + scale[:, None] * steps
        # Loads and stores of one cell may fall to different threads.
        tl.debug_barrier()
        tl.store(weights + cells, moved, mask)
        tl.store(sums + cells, tl.zeros((MERGED, _COLUMNS), tl.int64), mask)
