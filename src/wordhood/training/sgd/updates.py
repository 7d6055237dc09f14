"""Collects a round's steps and adds them to the weights, in an order that no thread can change.

Moving data between cores costs more than the arithmetic. So each thread writes steps to slots of
its own, and a row is updated by the thread that made its first step, if that thread is free.
"""

from typing import NamedTuple

import numpy as np

from wordhood._native.intrinsics import address, atomic_replace, prefetch, prefetch_row
from wordhood._native.kernel import kernel
from wordhood._native.simd import LANE_BYTES, fma, load, splat, store, total
from wordhood.arrays import Array, aligned_zeros

_AHEAD = 6


class StepBuffer(NamedTuple):
    """The steps of the current round. A slot holds one tile's. Each thread has its own slots."""

    slots: Array
    """The slot of each tile."""
    steps: Array
    """(slots, steps of a tile, width)"""
    targets: Array
    """(slots, entries): the rows of the weights to move."""
    sources: Array
    """(slots, entries): the step that moves each. Several rows may take the same step."""
    entries: Array
    """(slots, a cache line): how many entries each slot has."""
    merged: Array
    """For each thread, how many rounds' merging of its rows has been claimed."""


class StepLists(NamedTuple):
    """One thread's lists of the steps that belong to each row."""

    first: Array
    """For each row of the weights: its first step, or -1."""
    following: Array
    """For each entry: the next one of the same row, or -1."""
    sources: Array
    """For each entry: its step."""
    rows: Array
    heads: Array
    """The rows that this thread is to move, and the first entry of each."""
    summed: Array
    filled: Array
    """The last round in which this thread took a slot, and how many it took."""


def make_buffer(threads: int, tiles: int, steps: int, entries: int, width: int) -> StepBuffer:
    return StepBuffer(
        slots=aligned_zeros((tiles,), np.int64),
        steps=aligned_zeros((threads * tiles, steps, width)),
        targets=aligned_zeros((threads * tiles, entries), np.int32),
        sources=aligned_zeros((threads * tiles, entries), np.int32),
        entries=aligned_zeros((threads * tiles, 8), np.int64),
        merged=aligned_zeros((threads,), np.int64),
    )


def make_lists(weights: Array, entries: int) -> StepLists:
    following, sources, rows, heads = (np.empty(entries + 1, np.int32) for _ in range(4))
    first, summed = np.full(len(weights), -1, np.int32), aligned_zeros(weights.shape[1:])
    return StepLists(first, following, sources, rows, heads, summed, aligned_zeros((2,), np.int64))


@kernel
def open_slot(
    buffer: StepBuffer, step_lists: StepLists, thread: int, round_: int, tile: int
) -> int:
    if step_lists.filled[0] != round_:
        step_lists.filled[0], step_lists.filled[1] = round_, 0
    slot = buffer.slots[tile] = thread * len(buffer.slots) + step_lists.filled[1]
    step_lists.filled[1] += 1
    return slot


@kernel
def _link_steps(buffer: StepBuffer, step_lists: StepLists, maker: int) -> int:
    """Link each row's steps in tile order. List and count the rows that thread `maker` began."""
    first, following, sources, rows, heads, _, _ = step_lists
    tiles, per_tile = len(buffer.slots), buffer.steps.shape[1]
    entry = distinct = owned = 0
    for tile in range(tiles - 1, -1, -1):
        slot = buffer.slots[tile]
        targets, steps = buffer.targets[slot], buffer.sources[slot]
        for i in range(buffer.entries[slot, 0]):
            prefetch(address(first, targets[np.uint64(i)]))
        for i in range(buffer.entries[slot, 0]):
            row, step, at = np.uint32(targets[np.uint64(i)]), steps[np.uint64(i)], np.uint64(entry)
            previous = first[row]
            following[at], sources[at], first[row] = previous, slot * per_tile + step, entry
            rows[np.uint64(distinct)] = row
            distinct += previous < 0
            entry += 1
    for i in range(distinct):
        row = np.uint32(rows[np.uint64(i)])
        head, first[row] = first[row], -1
        rows[np.uint64(owned)], heads[np.uint64(owned)] = row, head
        place = sources[np.uint32(head)] - maker * tiles * per_tile
        owned += bool(np.uint64(place) < np.uint64(tiles * per_tile))
    return owned


@kernel
def merge(
    weights: Array,
    damping: Array,
    longest: float,
    buffer: StepBuffer,
    step_lists: StepLists,
    thread: int,
    round_: int,
) -> None:
    """Move one thread's rows by the damped sum of their steps, but no further than `longest`."""
    maker = thread
    while not atomic_replace(buffer.merged, maker, round_, round_ + 1):
        maker = (maker + 1) % len(buffer.merged)
    owned = _link_steps(buffer, step_lists, maker)

    _, following, sources, rows, heads, _, _ = step_lists
    steps, width = buffer.steps, weights.shape[1]
    row_bytes, summed = 4 * width, address(step_lists.summed, 0)
    for i in range(owned):
        later = np.uint64(min(i + _AHEAD, owned - 1))
        prefetch(address(damping, rows[later]))
        prefetch_row(address(weights, rows[later] * width), row_bytes)
        prefetch_row(address(steps, sources[np.uint32(heads[later])] * width), row_bytes)
        row, entry = np.uint32(rows[np.uint64(i)]), np.uint32(heads[np.uint64(i)])
        source, entry = address(steps, sources[entry] * width), following[entry]
        while entry >= 0:
            more, entry = address(steps, sources[entry] * width), following[entry]
            if entry >= 0:
                prefetch_row(address(steps, sources[entry] * width), row_bytes)
            for offset in range(0, row_bytes, LANE_BYTES):
                store(summed + offset, load(source + offset) + load(more + offset))
            source = summed
        squares = splat(0)
        for offset in range(0, row_bytes, LANE_BYTES):
            squares = fma(load(source + offset), load(source + offset), squares)
        scale, length_squared = damping[row], total(squares)
        if scale * scale * length_squared > longest * longest:
            scale = longest / np.sqrt(length_squared)
        to = address(weights, row * width)
        for offset in range(0, row_bytes, LANE_BYTES):
            store(to + offset, fma(splat(scale), load(source + offset), load(to + offset)))
