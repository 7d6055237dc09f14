"""Gradient descent on negative sampling, with the same bytes on any number of threads.

Work goes in rounds. First, tiles from all over the text compute their steps from the same frozen
weights. Then the steps are added to the weights in tile order.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordhood.core.arrays import Array, aligned_zeros
from wordhood.core.errors import TrainingError
from wordhood.core.kernel import kernel
from wordhood.core.lanes import padded
from wordhood.core.machine import address
from wordhood.core.options import default, option
from wordhood.core.random import GOLDEN, alias_table, draw, exact_power, new_key
from wordhood.core.workers import Workers
from wordhood.training import merging, rounds, tiles
from wordhood.training.fit import Fit
from wordhood.training.options import DenseOptions
from wordhood.training.sample import BREAK, Sample
from wordhood.training.tiles import TILE

_MOST_TILES = 16
_LEAST_ROUNDS = 128
"""A small text gets smaller rounds, so that an epoch still has this many."""
_HOT = 32
"""A word expected more often than this in one round would overshoot, so its steps are damped."""
_LONGEST_STEP = np.float32(0.5)
"""No row moves further in one round, however often a burst repeats its word."""
_LONGEST_VECTOR = 100
_FINAL_RATE = 1e-4
# Rounds are run in batches of about this many multiplications, between which Ctrl-C is heard.
_BATCH_WORK = 2e9


@dataclass(frozen=True, kw_only=True)
class DescentOptions(DenseOptions):
    dim: int = default(DenseOptions, "dim", 100)
    negative: int = option(5, "Negative samples for each positive pair.", low=1, high=1000)
    epochs: int = option(5, "Passes over the text.", low=1, high=100_000)
    learning_rate: float = option(
        0.025, "Rate at the start; it falls to nearly 0.", low=1e-6, high=1
    )
    smoothing: float = option(
        0.75, "Exponent on context counts. Lower values damp rare contexts.", low=0, high=1
    )


class _Model(NamedTuple):
    weights: Array
    """Each word's output row, then the input rows."""
    damping: Array
    noise: Array
    pattern: tiles.Pattern
    longest_step: np.float32


class _Text(NamedTuple):
    """One load, subsampled and padded."""

    rows: Array
    sentences: Array
    """A number for each token's sentence. Padding is NaN, which equals nothing."""
    starts: Array
    """(rounds, tiles): the first token of each tile."""
    rates: Array
    keys: Array
    """For each round, where its negatives start in an evenly spread sequence."""
    losses: Array
    """(rounds, tiles, 2): each tile's loss and weight of positive pairs."""


def descend(sample: Sample, options: DescentOptions, workers: Workers) -> Fit:
    generator = np.random.default_rng(options.seed)
    keep = _keep_chances(sample.counts, options.subsample)
    kept = sample.counts * keep
    tile_count = int(np.clip(math.fsum(kept) // (TILE * _LEAST_ROUNDS), 1, _MOST_TILES))
    model = _new_model(sample, options, kept, tile_count * TILE, generator)
    crew = _Crew(model, tile_count, workers)

    trained, losses = np.zeros(sample.size + 1, bool), []
    for epoch in range(options.epochs):
        loads, loss, pairs = sample.loads(generator), 0.0, 0.0
        for number, load in enumerate(loads):
            stream = sample.stream(load, keep, new_key(generator))
            trained[stream] = True
            shares = (epoch + np.array([number, number + 1]) / len(loads)) / options.epochs
            text = _lay_out(
                stream, model.pattern, tile_count, options.learning_rate, shares, generator
            )
            crew.train(text, *shares)
            loss += math.fsum(text.losses[..., 0].flat)
            pairs += math.fsum(text.losses[..., 1].flat)
        losses.append(loss / pairs if pairs else None)

    contexts, matrix = (
        np.ascontiguousarray(half[:, : options.dim]) for half in np.split(model.weights, 2)
    )
    _check_health(model.weights, losses, options)
    # A word that never had a context still holds its random start.
    matrix[~trained[:-1]] = contexts[~trained[:-1]] = 0
    return Fit(
        matrix=matrix,
        contexts=contexts,
        figures={"loss": losses},
        notices=_undertrained(matrix, losses, options),
    )


def memory(sample: Sample, options: DescentOptions) -> int:
    return 16 * sample.size * padded(options.dim)


def _keep_chances(counts: Array, subsample: float) -> Array:
    """word2vec's rule."""
    if not subsample:
        return np.ones(counts.size)
    ratio = subsample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1, np.sqrt(ratio) + ratio)


def _new_model(
    sample: Sample,
    options: DescentOptions,
    kept: Array,
    round_tokens: int,
    generator: np.random.Generator,
) -> _Model:
    size, dim = sample.size, options.dim
    weights = aligned_zeros((2 * size, padded(dim)))
    weights[size:, :dim] = (generator.random((size, dim), np.float32) * 2 - 1) / dim
    noise = exact_power(sample.counts, options.smoothing)
    as_input = kept / math.fsum(kept)
    as_output = (as_input + noise / math.fsum(noise) * options.negative) / 2
    expected = np.concatenate([as_output, as_input]) * round_tokens
    distance_weights = options.distance_weights()
    pool = 16 * math.ceil(0.4 * options.negative)
    return _Model(
        weights=weights,
        damping=(1 / np.maximum(1, expected / _HOT)).astype(np.float32),
        longest_step=_LONGEST_STEP,
        noise=alias_table(noise),
        pattern=tiles.make_pattern(distance_weights / distance_weights[1], options.negative, pool),
    )


def _lay_out(
    stream: Array,
    pattern: tiles.Pattern,
    tile_count: int,
    first_rate: float,
    shares: Array,
    generator: np.random.Generator,
) -> _Text:
    """Cut a stream into shuffled tiles. `shares` of training are done before and after it."""
    round_count = -(-np.count_nonzero(stream != BREAK) // (tile_count * TILE))
    room = round_count * tile_count * TILE + pattern.positions
    rows, sentences = np.zeros(room, np.int32), np.full(room, np.nan, np.float32)
    _number_sentences(stream, rows[pattern.reach :], sentences[pattern.reach :])
    order = generator.permutation(round_count * tile_count).reshape(round_count, tile_count)
    done = shares[0] + (shares[1] - shares[0]) * np.arange(round_count) / max(round_count, 1)
    draws = np.arange(round_count, dtype=np.uint64) * np.uint64(tile_count * pattern.negatives)
    rates = (first_rate * np.maximum(1 - done, _FINAL_RATE)).astype(np.float32)
    return _Text(
        rows=rows,
        sentences=sentences,
        starts=pattern.reach + TILE * order,
        rates=rates,
        keys=draws * GOLDEN + np.uint64(new_key(generator)),
        losses=np.zeros((round_count, tile_count, 2), np.float32),
    )


class _Crew:
    """The threads that share rounds, and their working space."""

    def __init__(self, model: _Model, tile_count: int, workers: Workers) -> None:
        self._model, self._workers = model, workers
        self._phases = tile_count, min(workers.threads, tile_count)
        pattern, threads, width = model.pattern, self._phases[1], model.weights.shape[1]
        steps = TILE + pattern.positions + pattern.negatives
        self._ledger = merging.make_ledger(threads, tile_count, steps, width)
        self._scratch = [tiles.make_scratch(pattern) for _ in range(threads)]
        self._chains = [
            merging.make_chains(model.weights, tile_count * steps) for _ in range(threads)
        ]
        self._batch = math.ceil(_BATCH_WORK / (3 * tile_count * pattern.weights.size * width))
        self._rounds_done = 0

    def train(self, text: _Text, share_before: float, share_after: float) -> None:
        total = len(text.starts)
        for first in range(0, total, self._batch):
            self._workers.report(
                "Training", share_before + (share_after - share_before) * first / total
            )
            self._run(text, first, min(self._batch, total - first))

    def _run(self, text: _Text, first: int, count: int) -> None:
        def work(board: Array, thread: int) -> bool:
            own = self._scratch[thread], self._chains[thread], thread
            return _work(board, self._model, text, first, self._rounds_done, self._ledger, *own)

        rounds.run_rounds(work, count, self._phases, self._workers)
        self._rounds_done += count


def _check_health(weights: Array, losses: list[float | None], options: DescentOptions) -> None:
    measured = [loss for loss in losses if loss is not None]
    if not measured:
        raise TrainingError(
            "No two words of the vocabulary share a sentence once frequent words are subsampled. "
            "Add more text, or set subsample to 0."
        )
    untrained = (1 + options.negative) * math.log(2)
    longest = np.sqrt(np.einsum("ij,ij->i", weights, weights).max())
    # Written so that NaN fails too.
    if not (measured[-1] < 1.1 * untrained and longest < _LONGEST_VECTOR):
        raise TrainingError(
            f"Training diverged: the loss went from {untrained:.2f} to {measured[-1]:.3g}, and the "
            f"longest vector has length {longest:.3g}. Lower learning_rate from "
            f"{options.learning_rate:g}."
        )


def _undertrained(matrix: Array, losses: list[float | None], options: DescentOptions) -> list[str]:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    inverse = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    mean_cosine = np.square(np.einsum("i,ij->j", inverse, matrix) / np.count_nonzero(lengths)).sum()
    # The loss of a model that gives every pair the same score.
    blind = math.log(1 + options.negative) + options.negative * math.log(1 + 1 / options.negative)
    if mean_cosine < 0.9 and (losses[-1] or blind) < blind:
        return []
    return [
        "The words have hardly moved apart: the text is too small for this method as it is set. "
        "Raise epochs and subsample, or use the method svd."
    ]


@kernel
def _number_sentences(stream: Array, rows: Array, sentences: Array) -> None:
    kept, sentence = 0, 0
    for row in stream:
        if row == BREAK:
            sentence += 1
        else:
            rows[np.uint64(kept)], sentences[np.uint64(kept)] = row, sentence
            kept += 1


@kernel
def _work(
    board: Array,
    model: _Model,
    text: _Text,
    first_round: int,
    rounds_done: int,
    ledger: merging.Ledger,
    scratch: tiles.Scratch,
    chains: merging.Chains,
    thread: int,
) -> bool:
    weights, pattern, words = model.weights, model.pattern, len(model.noise)
    width = weights.shape[1]
    while True:
        number, task = rounds.claim(board)
        if number < 0:
            return number == rounds.FINISHED
        if task < len(ledger.slots):
            at = first_round + number
            slot = merging.open_slot(ledger, chains, thread, rounds_done + number, task)
            start, targets = text.starts[at, task], ledger.targets[slot]
            for i in range(pattern.negatives):
                spot = text.keys[at] + np.uint64(task * pattern.negatives + i) * GOLDEN
                targets[TILE + pattern.positions + i] = draw(model.noise, spot)
            for i in range(TILE):
                targets[i] = words + text.rows[np.uint64(start + i)]
            for i in range(pattern.positions):
                targets[TILE + i] = text.rows[np.uint64(start - pattern.reach + i)]
            tiles.point_at(scratch, weights, targets)
            text.losses[at, task, 1] = tiles.weigh_pairs(pattern, scratch, text.sentences, start)
            steps = address(ledger.steps, slot * targets.size * width)
            text.losses[at, task, 0] = tiles.descend(
                pattern, scratch, 4 * width, text.rates[at], steps
            )
        else:
            merging.merge(
                weights,
                model.damping,
                model.longest_step,
                ledger,
                chains,
                thread,
                rounds_done + number,
            )
        rounds.complete(board)
