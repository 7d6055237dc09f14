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


class Ledger(NamedTuple):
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
    """For each thread, the number of rounds in which someone has taken on its rows."""


class Chains(NamedTuple):
    """One thread's lists of the steps that belong to each row."""

    first: Array
    """For each row of the weights: its first step, or -1."""
    following: Array
    sources: Array
    rows: Array
    heads: Array
    summed: Array
    filled: Array
    """The last round in which this thread took a slot, and how many it took."""


def make_ledger(threads: int, tiles: int, steps: int, entries: int, width: int) -> Ledger:
    return Ledger(
        slots=aligned_zeros((tiles,), np.int64),
        steps=aligned_zeros((threads * tiles, steps, width)),
        targets=aligned_zeros((threads * tiles, entries), np.int32),
        sources=aligned_zeros((threads * tiles, entries), np.int32),
        entries=aligned_zeros((threads * tiles, 8), np.int64),
        merged=aligned_zeros((threads,), np.int64),
    )


def make_chains(weights: Array, entries: int) -> Chains:
    following, sources, rows, heads = (np.empty(entries + 1, np.int32) for _ in range(4))
    first, summed = np.full(len(weights), -1, np.int32), aligned_zeros(weights.shape[1:])
    return Chains(first, following, sources, rows, heads, summed, aligned_zeros((2,), np.int64))


@kernel
def open_slot(ledger: Ledger, chains: Chains, thread: int, round_: int, tile: int) -> int:
    if chains.filled[0] != round_:
        chains.filled[0], chains.filled[1] = round_, 0
    slot = ledger.slots[tile] = thread * len(ledger.slots) + chains.filled[1]
    chains.filled[1] += 1
    return slot


@kernel
def _link_steps(ledger: Ledger, chains: Chains, maker: int) -> int:
    """Chain each row's steps in tile order. List the rows whose first step is `maker`'s."""
    first, following, sources, rows, heads, _, _ = chains
    tiles, per_tile = len(ledger.slots), ledger.steps.shape[1]
    entry = distinct = owned = 0
    for tile in range(tiles - 1, -1, -1):
        slot = ledger.slots[tile]
        targets, steps = ledger.targets[slot], ledger.sources[slot]
        for i in range(ledger.entries[slot, 0]):
            prefetch(address(first, targets[np.uint64(i)]))
        for i in range(ledger.entries[slot, 0]):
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
    ledger: Ledger,
    chains: Chains,
    thread: int,
    round_: int,
) -> None:
    """Move one thread's rows by the damped sum of their steps, but no further than `longest`."""
    maker = thread
    while not atomic_replace(ledger.merged, maker, round_, round_ + 1):
        maker = (maker + 1) % len(ledger.merged)
    owned = _link_steps(ledger, chains, maker)

    _, following, sources, rows, heads, _, _ = chains
    steps, width = ledger.steps, weights.shape[1]
    row_bytes, summed = 4 * width, address(chains.summed, 0)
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
