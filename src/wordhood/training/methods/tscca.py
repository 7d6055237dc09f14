"""Two-step CCA, or eigenwords (Dhillon et al., 2012).

Each position around a token is a one-hot vector over the context words. The first CCA relates the
left positions to the right ones. Its projections give each token a state, and the second CCA
relates words to states. Every covariance comes from counts of pairs at an exact distance.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wordhood.arrays import Array, aligned_zeros
from wordhood.options import default, option
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.training import footprint
from wordhood.training.cooccurrence import window_counts
from wordhood.training.cooccurrence.association import PLAIN, ROOT, rescored
from wordhood.training.linalg.lanczos import dense_svd, truncated_svd, working_memory
from wordhood.training.linalg.sparse import STRIPE, Operator, SparseRows
from wordhood.training.method import Fit, Method
from wordhood.training.options import FactorOptions, FrequentContextOptions
from wordhood.training.sample import Sample
from wordhood.vectors.space import inverse


@dataclass(frozen=True, kw_only=True)
class TsccaOptions(FactorOptions, FrequentContextOptions):
    window: int = default(FactorOptions, "window", 2, high=10)
    square_root: bool = option(True, "Take the square roots of the counts that are correlated.")
    fill_empty: bool = option(
        False,
        "Give a word that the correlations leave empty the mean of the vectors around it.",
        always_recorded=False,
    )


class _BlockHankel(Operator):
    """The covariance of left with right window positions. Block (i, j) is `blocks[i + j]`."""

    def __init__(self, blocks: list[SparseRows]) -> None:
        self._blocks, self._window = blocks, (len(blocks) + 1) // 2
        self.height = self.width = self._window * blocks[0].height

    def row_sums(self, workers: Workers, *, squared: bool = False) -> Array:
        sums = [block.row_sums(workers, squared=squared) for block in self._blocks]
        return np.concatenate([sum(sums[i : i + self._window]) for i in range(self._window)])

    def times_stripe(self, dense: Array, out: Array, workers: Workers) -> None:
        term = aligned_zeros((self._blocks[0].height, STRIPE))
        out[:] = 0
        for i, rows in enumerate(np.split(out, self._window)):
            for j, part in enumerate(np.split(dense, self._window)):
                self._blocks[i + j].times_stripe(part, term, workers)
                rows += term


class _Covariances:
    def __init__(
        self, sample: Sample, options: TsccaOptions, contexts: int, workers: Workers
    ) -> None:
        self._counter = window_counts.PairCounter(sample, options, workers)
        self._contexts, self._workers = contexts, workers
        self._score = ROOT if options.square_root else PLAIN
        self.variances = self._counter.occurrences * self._counter.weights**2
        self._whitening = inverse(np.sqrt(self.variances))
        self._is_context = np.arange(sample.size) < contexts
        self.scales = np.sqrt(self._whitening) if options.square_root else self._whitening
        """The factor that whitens each word's one-hot vector."""

    def at(self, offset: int, rows: int) -> tuple[SparseRows, SparseRows]:
        """Raw and whitened counts of the first `rows` words with the contexts `offset` later."""
        weights = (np.arange(abs(offset) + 1) == abs(offset)).astype(np.int64)
        counts = self._counter.count(weights, (np.sign(offset),), rows)
        columns = self._is_context.astype(np.float64)
        (plain,) = rescored(counts, PLAIN, [(np.ones(columns.size), columns)], self._workers)
        (white,) = rescored(
            SparseRows(list(plain.bands), plain.width),
            self._score,
            [(self._whitening,) * 2],
            self._workers,
        )
        return SparseRows(plain.bands, self._contexts), SparseRows(white.bands, self._contexts)


def fit(sample: Sample, options: TsccaOptions, workers: Workers) -> Fit:
    contexts, window, dim = (
        options.context_count(sample.vocabulary.counts),
        options.window,
        options.dim,
    )
    options.check_dim(contexts, "context words")
    covariances = _Covariances(sample, options, contexts, workers)
    counted, white = {}, {}
    for offset in [*range(-2 * window, 0), *range(1, 2 * window + 1)]:
        plain, white[offset] = covariances.at(
            offset, sample.size if abs(offset) <= window else contexts
        )
        if offset > 0:
            counted[offset] = plain.top(contexts)

    apart = range(2, 2 * window + 1)
    across, back = (
        _BlockHankel([white[side * gap].top(contexts) for gap in apart]) for side in (1, -1)
    )
    first = truncated_svd(across, back, dim, workers)
    # For each position around a token: the whitened projection, and its half of the state.
    axes = {-1 - i: part for i, part in enumerate(np.split(first.left, window))}
    axes |= {1 + i: part for i, part in enumerate(np.split(first.right, window))}
    half = {offset: slice(0, dim) if offset < 0 else slice(dim, None) for offset in axes}

    with_states, among_states = (
        np.zeros((sample.size, 2 * dim), np.float32),
        np.zeros((2 * dim,) * 2),
    )
    projections = {p: axis * covariances.scales[:contexts, None] for p, axis in axes.items()}
    with single_threaded_blas():
        for p, projection in projections.items():
            with_states[:, half[p]] += white[p].times(axes[p], workers)
            among_states[half[p], half[p]] += (
                projection.T * covariances.variances[:contexts]
            ) @ projection
        for p, q in combinations(sorted(axes), 2):
            cross = projections[p].T @ counted[q - p].times(projections[q], workers)
            among_states[half[p], half[q]] += cross
            among_states[half[q], half[p]] += cross.T
        variances, directions = np.linalg.eigh(among_states)
        whitening = directions * inverse(
            np.sqrt(np.where(variances > 1e-7 * variances[-1], variances, 0))
        )
    second = dense_svd(with_states, whitening, dim, workers)
    scaled = second.left * covariances.scales[:, None].astype(np.float32)
    if options.fill_empty:
        _fill_empty(scaled, [white[offset] for offset in axes], workers)
    return second._replace(left=scaled, residual=first.residual).fit(with_contexts=False)


def _fill_empty(matrix: Array, windows: list[SparseRows], workers: Workers) -> None:
    """Give each zero row the weighted mean of its context words' rows, while that fills any."""
    while True:
        filled = matrix.any(axis=1)
        contexts = np.column_stack([matrix, filled])[: windows[0].width]
        sums = np.sum([window.times(contexts, workers) for window in windows], axis=0)
        rows = np.flatnonzero(~filled & sums[:, :-1].any(axis=1))
        if not rows.size:
            return
        matrix[rows] = sums[rows, :-1] / sums[rows, -1:]


def least_memory(sample: Sample, options: TsccaOptions) -> int:
    positions = options.window * options.context_count(sample.vocabulary.counts)
    first_step = working_memory(positions, options.dim) + 32 * positions * options.dim
    return 4 * footprint.rows(sample, options) + first_step


METHOD = Method(
    options=TsccaOptions,
    fit=fit,
    memory=window_counts.memory,
    least_memory=least_memory,
    ignores=window_counts.ignored,
)
