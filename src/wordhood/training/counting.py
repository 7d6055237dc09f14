"""Counts which words occur near which, one row at a time through an index of positions.

Sums are in whole numbers, so neither the threads nor the order of documents can change them.
"""

from itertools import pairwise

import numpy as np

from wordhood.core.arrays import Array, offsets
from wordhood.core.kernel import kernel
from wordhood.core.machine import address, prefetch, trailing_zeros
from wordhood.core.random import new_key
from wordhood.core.workers import Workers
from wordhood.training.options import MethodOptions, WindowOptions
from wordhood.training.sample import BREAK, GAP, Sample
from wordhood.training.sparse import Band, SparseRows

_BAND_PAIRS = 1 << 21
_LEAST_BANDS = 16
_AHEAD = 8


class PairCounter:
    """A sample, subsampled as the options say, with the positions of each word."""

    def __init__(self, sample: Sample, options: MethodOptions, workers: Workers) -> None:
        workers.report("Counting", 0)
        self._workers, keep = workers, np.ones(sample.size)
        if options.subsampling != "none":
            threshold = options.subsample * sample.counts.sum()
            keep = np.minimum(1, np.sqrt(threshold / np.maximum(sample.counts, 1)))
        self.weights = keep if options.subsampling == "weighted" else np.ones(sample.size)
        """What each occurrence of each word counts for."""

        generator, stream = np.random.default_rng(options.seed), sample.streamer(options, keep)
        streams = workers.run(
            lambda job: stream(*job), [(load, new_key(generator)) for load in sample.loads()]
        )
        self._stream = np.concatenate([np.full(1, BREAK, np.int32), *streams])
        pieces = offsets([1, *map(len, streams)])
        del streams
        ends = offsets(sample.counts)
        self._starts, self._stops = ends[:-1], ends[:-1].copy()
        self._positions = np.zeros(ends[-1], np.int32 if self._stream.size < 2**31 else np.int64)
        for first, stop in pairwise(pieces):
            workers.check()
            _index(self._stream, first, stop, self._stops, self._positions)
        self.occurrences = self._stops - self._starts

    def count(
        self, distance_weights: Array, sides: tuple[int, ...] = (-1, 1), height: int | None = None
    ) -> SparseRows:
        """The matrix of co-occurrences, with columns in order. With both sides, it is symmetric.

        A pair d tokens apart adds distance_weights[d] / max(distance_weights), times both words'
        `weights`. `height` limits it to the first rows.
        """
        size = self.occurrences.size
        pairs = self.occurrences[:height] * len(sides) * np.count_nonzero(distance_weights)
        most_cells = np.minimum(pairs, size)
        cost = offsets(most_cells + pairs // 8 + 1)
        marks = np.arange(0, cost[-1], min(_BAND_PAIRS, cost[-1] // _LEAST_BANDS + 1))
        edges = np.unique(np.append(np.searchsorted(cost, marks), pairs.size)).tolist()
        index = self._stream, self._positions, self._starts, self._stops
        window = np.array(sides), distance_weights, distance_weights.max(), self.weights

        def count_band(rows: slice) -> Band:
            room, starts = (
                most_cells[rows].sum() + 1,
                np.zeros(rows.stop - rows.start + 1, np.int64),
            )
            band = Band(rows.start, starts, np.empty(room, np.int32), np.empty(room, np.float32))
            totals, bits = np.zeros(size, np.int64), np.zeros((2, size // 64 + 1), np.uint64)
            _count(*index, *window, totals, bits, band)
            self._workers.report("Counting", cost[rows.stop] / cost[-1])
            return trimmed(band)

        return SparseRows(
            self._workers.run(count_band, [slice(*edge) for edge in pairwise(edges)]), size
        )


def count_windows(sample: Sample, options: WindowOptions, workers: Workers) -> SparseRows:
    kept, key = {} if sample.kept_counts is None else sample.kept_counts, counts_key(options)
    if key not in kept:
        kept[key] = PairCounter(sample, options, workers).count(options.distance_weights())
    # A list of its own, since weighting uses it up.
    return SparseRows(list(kept[key].bands), kept[key].width)


def counts_key(options: WindowOptions) -> tuple[object, ...]:
    """Over one sample, options with the same key give the same counts."""
    threshold = None if options.subsampling == "none" else options.subsample
    seed = None if "seed" in ignored(options) else options.seed
    window = options.window, options.window_weighting, options.delete_rare
    return *window, options.subsampling, threshold, seed


def ignored(options: MethodOptions) -> tuple[str, ...]:
    """What makes no difference to the counts."""
    return () if options.subsampling in ("dirty", "clean") else ("seed", "order")


def memory(sample: Sample, options: MethodOptions) -> int:
    """Roughly the bytes of the counts, their scores and a factorisation."""
    cells = np.minimum(sample.counts * options.window, sample.size // 2).sum()
    return int(16 * cells + 24 * sample.size * getattr(options, "dim", 1))


def trimmed(band: Band) -> Band:
    """Free the room that a band did not need."""
    cells = band.starts[-1]
    return band._replace(columns=band.columns[:cells].copy(), values=band.values[:cells].copy())


@kernel
def _index(stream: Array, first: int, stop: int, next_free: Array, positions: Array) -> None:
    for at in range(first, stop):
        row = stream[np.uint64(at)]
        if row >= 0:
            positions[np.uint64(next_free[np.uint32(row)])] = at
            next_free[np.uint32(row)] += 1


@kernel
def _count(
    stream: Array,
    positions: Array,
    starts: Array,
    stops: Array,
    sides: Array,
    distance_weights: Array,
    full_weight: int,
    keep: Array,
    totals: Array,
    bits: Array,
    band: Band,
) -> None:
    columns = band.columns
    for i in range(len(band.starts) - 1):
        word = band.first + i
        cells = first = band.starts[i]
        for occurrence in range(starts[word], stops[word]):
            prefetch(address(stream, positions[min(occurrence + _AHEAD, positions.size - 1)] - 4))
            prefetch(address(stream, positions[min(occurrence + _AHEAD, positions.size - 1)] + 4))
            for side in sides:
                for distance in range(1, len(distance_weights)):
                    other = stream[np.uint64(positions[occurrence] + side * distance)]
                    if other == BREAK:
                        break
                    if other == GAP or not distance_weights[np.uint64(distance)]:
                        continue
                    columns[np.uint64(cells)] = other
                    cells += totals[np.uint32(other)] == 0
                    totals[np.uint32(other)] += distance_weights[np.uint64(distance)]
        _sort_distinct(columns[first:cells], bits)
        scale = keep[word] / full_weight
        for cell in range(first, cells):
            other = np.uint32(columns[cell])
            band.values[cell] = totals[other] * scale * keep[other]
            totals[other] = 0
        band.starts[i + 1] = cells


@kernel
def _sort_distinct(numbers: Array, bits: Array) -> None:
    """Sort through a bitmap, and a second one that marks the first's filled words."""
    one = np.uint64(1)
    for number in numbers:
        bits[0, number >> 6] |= one << np.uint64(number & 63)
        bits[1, number >> 12] |= one << np.uint64((number >> 6) & 63)
    done = 0
    for top in range(bits.shape[1] // 64 + 1):
        words, bits[1, top] = bits[1, top], 0
        while words:
            word = 64 * top + trailing_zeros(words)
            marks, bits[0, word] = bits[0, word], 0
            while marks:
                numbers[np.uint64(done)] = 64 * word + trailing_zeros(marks)
                done += 1
                marks &= marks - one
            words &= words - one
