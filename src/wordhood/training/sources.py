"""Measures how each word is spread over the documents, or other units, of a corpus."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, offsets, release
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.select import column
from wordhood.corpus.units import Units
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.training.replicates import FEWEST_TOKENS, Plan, distinct_tokens
from wordhood.training.sample import Sample
from wordhood.vectors.parts.sources import Sources
from wordhood.vectors.space import Matrix, inverse, row_lengths, scaled, unit_length

_PIECE_TOKENS = 1 << 22
_SKETCH, _REACH = 32, 4


def find_sources(
    sample: Sample, matrix: Matrix | None, unit: str | None, keep_names: bool, workers: Workers
) -> Sources:
    """For a sample of the whole corpus, and any vectors that were trained on it.

    If one document is over half of the text, blocks serve as the sources.
    """
    corpus = sample.corpus
    units = Units.of(corpus, unit)
    tokens = distinct_tokens(corpus, units)
    are_blocks = not units.column and 2 * tokens.max() > tokens.sum() >= FEWEST_TOKENS
    if are_blocks:
        plan = Plan.of_blocks(corpus, units, 0, "documents")
    else:
        plan = Plan.of(corpus, units, np.arange(len(corpus)), 0, "documents")
    sample = replace(sample, stretches=plan.stretches)
    sources = replace(
        measure_spread(sample, plan.owners, workers),
        column=units.column,
        agreement=None if matrix is None else _agreement(sample, plan.owners, matrix, workers),
    )
    if are_blocks:
        return replace(sources, are_blocks=True, main=None)
    cells = column(corpus, units.column) if units.column else corpus.names
    sources = replace(sources, documents=plan.documents).named(cells)
    return replace(sources, stores_names=keep_names or (not units.column and _are_files(corpus)))


def measure_spread(sample: Sample, owners: Array, workers: Workers) -> Sources:
    """Each word's spread and main source. `owners` has the source of each stretch, in order."""
    counts, sizes = _counts(sample), _sizes(sample, owners)
    # The source that each word was last seen in, and how often it was seen there.
    tallies = np.zeros((counts.size, 2), np.int64)
    roots, main = np.zeros(counts.size), np.full(counts.size, -1, np.int32)
    text = sample.corpus.tokens, sample.vocabulary.rows, counts
    for piece in _pieces(sample, workers):
        _tally(*text, sample.stretches[piece], owners[piece], tallies, roots, main)
    roots += np.sqrt(tallies[:, 1])
    return Sources(
        whole=round(float(np.sqrt(sizes).sum() ** 2 / sizes.sum()), 3),
        spread=(roots**2 / np.maximum(counts, 1)).astype(np.float32),
        main=main,
    )


def _agreement(sample: Sample, owners: Array, matrix: Matrix, workers: Workers) -> Array:
    """For each word, the cosine of its summed contexts in two random halves of the sources."""
    sizes = _sizes(sample, owners)
    order, sides = np.random.default_rng(0).permutation(sizes.size), np.empty(sizes.size, bool)
    sides[order] = 2 * np.cumsum(sizes[order]) - sizes[order] > sizes.sum()
    sketches = _sketches(matrix, _counts(sample))
    text = sample.corpus.tokens, sample.vocabulary.rows

    def contexts(side: bool) -> Array:
        sums, window = np.zeros_like(sketches), np.empty(_SKETCH, np.float32)
        for piece in _pieces(sample, workers):
            stretches = sample.stretches[piece[sides[owners[piece]] == side]]
            _add_contexts(*text, stretches, sketches, window, sums)
        return unit_length(sums[:-1])

    return np.vecdot(*workers.run(contexts, [False, True]))


def _counts(sample: Sample) -> Array:
    """With zeros for the words that come only from a starting model."""
    return np.pad(sample.vocabulary.counts, (0, len(sample.vocabulary.all_words) - sample.size))


def _sizes(sample: Sample, owners: Array) -> Array:
    return np.bincount(owners, np.diff(sample.stretches)[:, 0])


def _pieces(sample: Sample, workers: Workers) -> Iterator[Array]:
    """The numbers of the stretches, in groups that take a moment's work and little memory."""
    starts = offsets(np.diff(sample.stretches)[:, 0])[:-1]
    for piece in np.split(
        np.arange(starts.size), np.flatnonzero(np.diff(starts // _PIECE_TOKENS)) + 1
    ):
        workers.check()
        yield piece
        release(sample.corpus.tokens)


def _sketches(matrix: Matrix, counts: Array) -> Array:
    """Each vector's direction in a few random dimensions, and then zeros for unknown words.

    They are centred, and common words are toned down as in subsampling.
    """
    directions = np.random.default_rng(0).standard_normal((matrix.shape[1], _SKETCH), np.float32)
    with single_threaded_blas():
        sketches = scaled(matrix @ directions, inverse(row_lengths(matrix)), axis=0)
    weights = np.minimum(1, np.sqrt(1e-4 * counts.sum() / np.maximum(counts, 1)))
    sketches -= np.average(sketches, 0, weights * counts)
    return np.pad(scaled(sketches, weights, axis=0), [(0, 1), (0, 0)])


def _are_files(corpus: Corpus) -> bool:
    """Whether documents are named as "a.txt" or "a.txt:7" after files that the provenance lists."""
    files = {about["file"] for about in corpus.provenance.get("inputs", ())}
    return all(name in files or name.rstrip("0123456789")[:-1] in files for name in corpus.names)


@kernel
def _add_contexts(
    tokens: Array, rows: Array, stretches: Array, sketches: Array, window: Array, sums: Array
) -> None:
    """To each word's sum, add the sketches of the words within reach of each occurrence."""
    for i in range(len(stretches)):
        start, stop = stretches[i, 0], stretches[i, 1]
        for j in range(_SKETCH):
            window[j] = 0
        for at in range(start - _REACH, stop):
            # Row -1, that of an unknown word, is the spare one at the end.
            coming = sketches[rows[tokens[at + _REACH]] if at + _REACH < stop else -1]
            going = sketches[rows[tokens[at - _REACH - 1]] if at - _REACH > start else -1]
            row = rows[tokens[at]] if at >= start else -1
            own, total = sketches[row], sums[row]
            for j in range(_SKETCH):
                window[j] += coming[j] - going[j]
                total[j] += window[j] - own[j]


@kernel
def _tally(
    tokens: Array,
    rows: Array,
    counts: Array,
    stretches: Array,
    owners: Array,
    tallies: Array,
    roots: Array,
    main: Array,
) -> None:
    for i in range(len(stretches)):
        for at in range(stretches[i, 0], stretches[i, 1]):
            row = rows[np.uint32(tokens[np.uint64(at)])]
            if row >= 0:
                if tallies[row, 0] != owners[i]:
                    roots[row] += np.sqrt(tallies[row, 1])
                    tallies[row, 0], tallies[row, 1] = owners[i], 0
                tallies[row, 1] += 1
                if 2 * tallies[row, 1] > counts[row]:
                    main[row] = owners[i]
