"""A linear-chain CRF over indicator features and the vectors of the words around each token.

CRFsuite would need every vector spelled out at every token, 300 million numbers for CoNLL-2000.
Here each word's vector is multiplied by the weights once, and the result is looked up.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, offsets
from wordhood.runtime.workers import Workers
from wordhood.training.linalg.sparse import Operator, as_operator

PENALTY = 1.0
"""Half of this times the squared weights is added to the negative log-likelihood."""
LEAST_USES = 2
"""Indicators seen less often in training are ignored."""

_TOLERANCE = 3e-4
_MOST_STEPS = 200
_CURVATURE = 0.01  # Roughly what one token adds to the curvature, once most are tagged rightly.


class Inputs(NamedTuple):
    indicators: Any
    """(tokens, features), sparse."""
    around: Array
    """(tokens, positions): the word at each position around the token, or -1."""
    lengths: Array
    """Of the sentences."""

    def of(self, sentences: Array) -> Self:
        tokens = np.flatnonzero(sentences.repeat(self.lengths))
        return type(self)(self.indicators[tokens], self.around[tokens], self.lengths[sentences])

    def design(self, kept: Array, words: int) -> csr_array:
        """The indicators that are kept, then a column for each word at each position."""
        if not words:
            return self.indicators[:, kept]
        tokens, positions = np.nonzero(self.around >= 0)
        columns = self.around[tokens, positions] * self.around.shape[1] + positions
        shape = len(self.around), words * self.around.shape[1]
        nearby = csr_array((np.ones(tokens.size, np.float32), (tokens, columns)), shape)
        return hstack([self.indicators[:, kept], nearby], format="csr")


class Weights(NamedTuple):
    transitions: Array
    indicators: Array
    vectors: Array
    """(dimensions, positions × tags)"""


@dataclass(frozen=True, eq=False)
class Tagger:
    kept: Array
    vectors: Array
    weights: Weights

    def emissions(self, design: Operator, workers: Workers) -> Array:
        """Score each tag for each token, as (tokens, tags)."""
        of_words = (self.vectors @ self.weights.vectors).reshape(-1, len(self.weights.transitions))
        return design.times(np.concatenate([self.weights.indicators, of_words]), workers)

    def predict(self, inputs: Inputs, workers: Workers) -> Array:
        scores = self.emissions(as_operator(inputs.design(self.kept, len(self.vectors))), workers)
        tags, sources = np.empty(len(scores), np.int64), np.empty(scores.shape, np.int64)
        _best_paths(scores, self.weights.transitions, offsets(inputs.lengths), sources, tags)
        return tags


def fit(
    inputs: Inputs, vectors: Array | None, labels: Array, tags: int, workers: Workers
) -> Tagger:
    """Fit by L-BFGS. Each weight is rescaled by the evidence on it, which speeds that up."""
    uses = inputs.indicators.sum(axis=0)
    kept, positions = np.flatnonzero(uses >= LEAST_USES), inputs.around.shape[1]
    vectors, spreads = _decorrelated(vectors, inputs.around[:, positions // 2])
    matrix, starts = inputs.design(kept, len(vectors)), offsets(inputs.lengths)
    design, transposed, tokens = as_operator(matrix), as_operator(matrix.T), np.arange(labels.size)
    follows = np.setdiff1d(tokens, starts)
    seen = np.bincount(labels[follows - 1] * tags + labels[follows], minlength=tags**2)
    evidence = [seen, uses[kept].repeat(tags), spreads.repeat(positions * tags)]
    scales = 1 / np.sqrt(PENALTY + _CURVATURE * np.concatenate(evidence))
    edges = np.cumsum(list(map(len, evidence)))[:-1]

    def tagger(flat: Array) -> Tagger:
        parts = np.split(flat.astype(np.float32), edges)
        widths = tags, tags, positions * tags
        shaped = (part.reshape(-1, width) for part, width in zip(parts, widths, strict=True))
        return Tagger(kept, vectors, Weights(*shaped))

    def loss_and_slope(point: Array) -> tuple[float, Array]:
        workers.check()
        flat = point * scales
        current = tagger(flat)
        scores, transitions = current.emissions(design, workers), current.weights.transitions
        scores -= scores.max(axis=1, keepdims=True)
        right = scores[tokens, labels].sum(dtype=np.float64) + seen @ flat[: tags**2]
        errors, expected, log_total = _marginals(np.exp(scores), np.exp(transitions), starts)
        errors[tokens, labels] -= 1
        of_indicators, of_words = np.split(transposed.times(errors, workers), [kept.size])
        of_vectors = vectors.T @ of_words.reshape(-1, positions * tags)
        slope = np.concatenate([expected.ravel() - seen, of_indicators.ravel(), of_vectors.ravel()])
        return log_total - right + PENALTY / 2 * flat @ flat, (slope + PENALTY * flat) * scales

    settings = {"maxiter": _MOST_STEPS, "ftol": _TOLERANCE, "maxcor": 6}
    start = np.zeros(scales.size)
    best = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=settings)
    return tagger(best.x * scales)


def _decorrelated(vectors: Array | None, words: Array) -> tuple[Array, Array]:
    """Rotate the vectors to their principal axes, which changes neither fit nor penalty."""
    if vectors is None:
        return np.zeros((0, 0), np.float32), np.zeros(0)
    uses = np.bincount(words, minlength=len(vectors))
    spreads, axes = np.linalg.eigh((vectors.T * uses) @ vectors)
    return vectors @ axes.astype(np.float32), spreads.clip(0)


def _marginals(odds: Array, links: Array, starts: Array) -> tuple[Array, Array, float]:
    """Each token's tag probabilities, the expected transitions, and the summed log partition."""
    shares, sums = np.zeros_like(odds), np.empty(len(odds), np.float32)
    _forward(odds, links, starts, shares, sums)
    ahead, room = np.zeros_like(odds), np.empty(len(links), np.float32)
    backward = np.ascontiguousarray(links.T)
    before = shares[:-1].copy()
    _backward(odds, backward, starts, sums, shares, ahead, room)
    return shares, links * (before.T @ ahead[1:]), float(np.log(sums).sum(dtype=np.float64))


@kernel
def _forward(odds: Array, links: Array, starts: Array, shares: Array, sums: Array) -> None:
    for sentence in range(len(starts) - 1):
        for at in range(starts[sentence], starts[sentence + 1]):
            row, total = shares[at], np.float32(0)
            for last in range(len(links) if at > starts[sentence] else 0):
                share = shares[at - 1, last]
                for tag in range(row.size):
                    row[tag] += share * links[last, tag]
            for tag in range(row.size):
                row[tag] = odds[at, tag] * (row[tag] if at > starts[sentence] else np.float32(1))
                total += row[tag]
            sums[at] = total
            for tag in range(row.size):
                row[tag] /= total


@kernel
def _backward(
    odds: Array, links: Array, starts: Array, sums: Array, shares: Array, ahead: Array, rest: Array
) -> None:
    """Completes `shares`. `ahead` gets the weight of all from each token on, but a first one."""
    for sentence in range(len(starts) - 1):
        rest[:] = 1
        for at in range(starts[sentence + 1] - 1, starts[sentence], -1):
            for tag in range(rest.size):
                ahead[at, tag], rest[tag] = odds[at, tag] * rest[tag] / sums[at], 0
            for tag in range(rest.size):
                weight = ahead[at, tag]
                for last in range(rest.size):
                    rest[last] += weight * links[tag, last]
            for last in range(rest.size):
                shares[at - 1, last] *= rest[last]


@kernel
def _best_paths(scores: Array, links: Array, starts: Array, sources: Array, tags: Array) -> None:
    """Viterbi's algorithm, which overwrites `scores`."""
    for sentence in range(len(starts) - 1):
        first, end = starts[sentence], starts[sentence + 1] - 1
        for at in range(first + 1, end + 1):
            for tag in range(len(links)):
                best = -np.inf
                for last in range(len(links)):
                    if scores[at - 1, last] + links[last, tag] > best:
                        best, sources[at, tag] = scores[at - 1, last] + links[last, tag], last
                scores[at, tag] += best
        tags[end] = 0
        for tag in range(len(links)):
            if scores[end, tag] > scores[end, tags[end]]:
                tags[end] = tag
        for at in range(end, first, -1):
            tags[at - 1] = sources[at, tags[at]]
