"""Measures how each word is spread over the documents, or other units, of a corpus."""

from dataclasses import replace

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, offsets, release
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.select import column
from wordhood.corpus.units import Units
from wordhood.runtime.workers import Workers
from wordhood.training.replicates import FEWEST_TOKENS, Plan, distinct_tokens
from wordhood.training.sample import Sample
from wordhood.vectors.parts.sources import Sources

_PIECE_TOKENS = 1 << 22


def find_sources(sample: Sample, unit: str | None, keep_names: bool, workers: Workers) -> Sources:
    """For a sample of the whole corpus. If one document is over half of it, blocks serve."""
    corpus = sample.corpus
    units = Units.of(corpus, unit)
    tokens = distinct_tokens(corpus, units)
    are_blocks = not units.column and 2 * tokens.max() > tokens.sum() >= FEWEST_TOKENS
    if are_blocks:
        plan = Plan.of_blocks(corpus, units, 0, "documents")
    else:
        plan = Plan.of(corpus, units, np.arange(len(corpus)), 0, "documents")
    lengths = np.diff(plan.stretches)[:, 0]
    owners = np.arange(plan.units).repeat(np.diff(plan.starts))
    size = len(sample.vocabulary.all_words)
    # The source that each word was last seen in, and how often it was seen there.
    tallies = np.zeros((size, 2), np.int64)
    roots, main = np.zeros(size), np.full(size, -1, np.int32)
    text = corpus.tokens, sample.vocabulary.rows, sample.counts
    cuts = np.flatnonzero(np.diff(offsets(lengths)[:-1] // _PIECE_TOKENS)) + 1
    for piece in np.split(np.arange(lengths.size), cuts):
        workers.check()
        _tally(*text, plan.stretches[piece], owners[piece], tallies, roots, main)
        release(corpus.tokens)
    roots += np.sqrt(tallies[:, 1])
    counts = np.pad(sample.counts, (0, size - sample.size))
    sizes = np.bincount(owners, lengths)
    sources = Sources(
        column=units.column,
        are_blocks=bool(are_blocks),
        whole=round(float(np.sqrt(sizes).sum() ** 2 / sizes.sum()), 3),
        spread=(roots**2 / np.maximum(counts, 1)).astype(np.float32),
    )
    if are_blocks:
        return sources
    cells = column(corpus, units.column) if units.column else corpus.names
    sources = replace(sources, main=main, documents=plan.documents).named(cells)
    return replace(sources, stores_names=keep_names or (not units.column and _are_files(corpus)))


def _are_files(corpus: Corpus) -> bool:
    """Whether documents are named as "a.txt" or "a.txt:7" after files that the provenance lists."""
    files = {about["file"] for about in corpus.provenance.get("inputs", ())}
    return all(name in files or name.rstrip("0123456789")[:-1] in files for name in corpus.names)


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
