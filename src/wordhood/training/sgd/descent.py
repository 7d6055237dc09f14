"""Gradient descent over a text, with the same bytes on any number of threads.

Work goes in rounds. First, tiles from all over the text compute their steps from the same frozen
weights. Then the steps are added to the weights in tile order. A tile is `TILE` consecutive tokens,
and a `Learner` says how its steps are computed.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wordhood._native.kernel import kernel
from wordhood._native.random import GOLDEN, new_key
from wordhood.arrays import Array, copy_into
from wordhood.runtime.checkpoints import Parts
from wordhood.runtime.workers import Workers
from wordhood.training.sample import BREAK, Sample
from wordhood.training.sgd import rounds, updates
from wordhood.training.sgd.gradient import GradientOptions
from wordhood.training.sgd.tiles import TILE

_MOST_TILES = 16
_LEAST_ROUNDS = 128
"""A small text gets smaller rounds, so that an epoch still has this many."""
LONGEST_STEP = 0.5
"""No row moves further in one round, however often a burst repeats its word."""
_FINAL_RATE = 1e-4
# Rounds are run in batches of about this many multiplications, between which Ctrl-C is heard.
_BATCH_WORK = 2e9


@dataclass(frozen=True, kw_only=True)
class Learner:
    """What a method gives `Descent`: its weights, its kernel, and the size of a tile's work."""

    work: Callable[..., bool]
    """A kernel of (counters, state, text, network, scratch) that steps each `next_tile`."""
    weights: Array
    """Every parameter, in rows of one width."""
    damping: Array
    """A factor on each row's steps."""
    network: Any
    make_scratch: Callable[[], Any]
    reach: int
    """How far before a tile its windows start."""
    span: int
    """How many positions a tile reads."""
    draws: int
    """How many random words a tile draws."""
    steps: int
    """The most step vectors that a tile computes."""
    entries: int
    """The most rows of the weights that those steps move."""
    multiplications: int
    """Roughly the arithmetic of one tile."""


class TiledText(NamedTuple):
    """One of the sample's `loads`, subsampled, padded and dealt into rounds of tiles."""

    rows: Array
    sentences: Array
    """A number for each token's sentence. Gaps and padding are NaN, which equals nothing."""
    scales: Array
    """The weight of each token, which is under 1 only with weighted subsampling."""
    starts: Array
    """(rounds, tiles): the first token of each tile."""
    rates: Array
    keys: Array
    """(rounds, tiles): where each tile's draws start in an evenly spread sequence."""
    losses: Array
    """(rounds, tiles, 2): each tile's loss, and the weight of its examples."""


class ThreadState(NamedTuple):
    """What one thread needs for a batch of rounds."""

    weights: Array
    damping: Array
    longest_step: np.float32
    buffer: updates.StepBuffer
    step_lists: updates.StepLists
    thread: int
    first_round: int
    rounds_done: int


@dataclass
class _Position:
    """How far training has come."""

    losses: list[float | None] = field(default_factory=list)
    """The mean of each finished epoch."""
    generator: Any = None
    """The random generator's state when this epoch began."""
    loads: int = 0
    loss: float = 0
    examples: float = 0

    def add(self, text: TiledText) -> None:
        self.loads += 1
        self.loss += math.fsum(text.losses[..., 0].ravel().tolist())
        self.examples += math.fsum(text.losses[..., 1].ravel().tolist())

    def next_epoch(self) -> "_Position":
        return _Position([*self.losses, self.loss / self.examples if self.examples else None])


class Descent:
    def __init__(self, sample: Sample, options: GradientOptions, workers: Workers) -> None:
        self._sample, self._options, self._workers = sample, options, workers
        self.generator = np.random.default_rng(options.seed)
        keep = np.ones(sample.size)
        if options.subsampling != "none":  # By word2vec's rule.
            ratio = options.subsample * sample.counts.sum() / np.maximum(sample.counts, 1)
            keep = np.minimum(1, np.sqrt(ratio) + ratio)
        self._stream = sample.streamer(options, keep)
        self._scales = (keep if options.subsampling == "weighted" else keep**0).astype(np.float32)
        kept = sample.counts * keep
        self._tiles = int(np.clip(math.fsum(kept) // (TILE * _LEAST_ROUNDS), 1, _MOST_TILES))
        self.round_tokens = self._tiles * TILE
        self.expected = kept / max(math.fsum(kept), 1) * self.round_tokens
        """How often each word occurs in an average round."""
        self.trained = np.zeros(sample.size, bool)
        """Which words have occurred beside another."""

    def run(
        self, learner: Learner, make_runner: Callable[..., Any] | None = None
    ) -> list[float | None]:
        """Train the learner's weights, and return the mean loss of each epoch.

        `make_runner` replaces `CpuRunner`, for a GPU.
        """
        checkpoint, epochs = self._workers.resources.checkpoint("descent"), self._options.passes
        position = _Position()
        if saved := checkpoint.load():
            copy_into(learner.weights, saved["weights"])
            self.trained[:], position = saved["trained"], _Position(**saved["tally"])
            self.generator.bit_generator.state = position.generator
        del saved
        runner = (make_runner or CpuRunner)(learner, self._tiles, self._workers)

        def progress() -> Parts:
            return {
                "weights": runner.collect(),
                "trained": self.trained,
                "tally": asdict(position),
            }

        for epoch in range(len(position.losses), epochs):
            position.generator = self.generator.bit_generator.state
            for text, before, after in self._texts(learner, epoch, epochs, position.loads):
                runner.train(text, before, after)
                position.add(text)
                checkpoint.offer(progress, learner.weights.nbytes)
            position = position.next_epoch()
        runner.collect()
        return position.losses

    def _texts(
        self, learner: Learner, epoch: int, epochs: int, done: int
    ) -> Iterator[tuple[TiledText, float, float]]:
        """Yield an epoch's loads from number `done` on, with the progress before and after each."""
        loads = self._sample.loads(self.generator)
        keys = [new_key(self.generator) for _ in loads]

        def prepare(number: int) -> tuple[TiledText, float, float]:
            before, after = ((epoch + n / len(loads)) / epochs for n in (number, number + 1))
            stream = self._stream(loads[number], keys[number])
            generator = np.random.default_rng(keys[number])
            return self._lay_out(stream, learner, before, after, generator), before, after

        for first in range(done, len(loads), self._workers.threads):
            yield from self._workers.run(
                prepare, range(len(loads))[first : first + self._workers.threads]
            )

    def _lay_out(
        self,
        stream: Array,
        learner: Learner,
        before: float,
        after: float,
        generator: np.random.Generator,
    ) -> TiledText:
        round_count = -(-int(np.count_nonzero(stream != BREAK)) // self.round_tokens)
        room, shape = round_count * self.round_tokens + learner.span, (round_count, self._tiles)
        done = before + (after - before) * np.arange(round_count) / max(round_count, 1)
        draws = np.arange(math.prod(shape), dtype=np.uint64).reshape(shape) * np.uint64(
            learner.draws
        )
        text = TiledText(
            rows=np.zeros(room, np.int32),
            sentences=np.full(room, np.nan, np.float32),
            scales=np.zeros(room, np.float32),
            starts=learner.reach + TILE * generator.permutation(math.prod(shape)).reshape(shape),
            rates=(self._options.learning_rate * np.maximum(1 - done, _FINAL_RATE)).astype(
                np.float32
            ),
            keys=draws * GOLDEN + np.uint64(new_key(generator)),
            losses=np.zeros((*shape, 2), np.float32),
        )
        _fill(stream, self._scales, learner.reach, text, self.trained)
        return text


class CpuRunner:
    """Runs rounds on threads, and owns their working space."""

    def __init__(self, learner: Learner, tiles: int, workers: Workers) -> None:
        self._learner, self._workers = learner, workers
        threads, weights = min(workers.threads, tiles), learner.weights
        self._phases = tiles, threads
        self._buffer = updates.make_buffer(
            threads, tiles, learner.steps, learner.entries, weights.shape[1]
        )
        self._scratch = [learner.make_scratch() for _ in range(threads)]
        self._step_lists = [
            updates.make_lists(weights, tiles * learner.entries) for _ in range(threads)
        ]
        self._batch = math.ceil(_BATCH_WORK / (tiles * learner.multiplications))
        self._rounds_done = 0

    def train(self, text: TiledText, before: float, after: float) -> None:
        total = len(text.starts)
        for first in range(0, total, self._batch):
            self._workers.report("Training", before + (after - before) * first / total)
            self._run(text, first, min(self._batch, total - first))

    def collect(self) -> Array:
        """The weights, which here are always up to date."""
        return self._learner.weights

    def _run(self, text: TiledText, first: int, count: int) -> None:
        learner = self._learner
        shared = learner.weights, learner.damping, np.float32(LONGEST_STEP), self._buffer

        def work(counters: Array, thread: int) -> bool:
            state = ThreadState(*shared, self._step_lists[thread], thread, first, self._rounds_done)
            return learner.work(counters, state, text, learner.network, self._scratch[thread])

        rounds.run_rounds(work, count, self._phases, self._workers)
        self._rounds_done += count


@kernel
def next_tile(counters: Array, state: ThreadState) -> tuple[int, int, int]:
    """Claim the next tile, first doing any merging that is due. Returns (round, tile, slot).

    In place of a round there may be `FINISHED` or `WAITING`. After a tile, call `complete`.
    """
    weights, damping, longest_step, buffer, step_lists, thread, first_round, rounds_done = state
    while True:
        number, task = rounds.claim(counters)
        if number < 0:
            return number, 0, 0
        if task < len(buffer.slots):
            slot = updates.open_slot(buffer, step_lists, thread, rounds_done + number, task)
            return first_round + number, task, slot
        updates.merge(
            weights, damping, longest_step, buffer, step_lists, thread, rounds_done + number
        )
        rounds.complete(counters)


@kernel
def _fill(stream: Array, scales: Array, reach: int, text: TiledText, trained: Array) -> None:
    """Copy a stream into `text`, and mark as `trained` the words that have one within reach."""
    at, sentence, last = reach, 0, 0
    for row in stream:
        if row >= 0:
            here, word = np.uint64(at), np.uint32(row)
            text.rows[here], text.sentences[here], text.scales[here] = row, sentence, scales[word]
            other = np.uint32(text.rows[np.uint64(last)])
            # Writing every time would pass the array between cores.
            is_new = not (trained[word] & trained[other])
            if is_new and at - last <= reach and text.sentences[last] == sentence:
                trained[word] = trained[other] = True
            last = at
        sentence += row == BREAK
        at += row != BREAK
