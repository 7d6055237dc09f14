"""Sums up how far a model's neighbours would recur, for common and for rare words."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.diagnostics.frequency import Frequencies, stratified
from wordhood.report.tables import chance
from wordhood.results import Result, Table
from wordhood.runtime.progress import Progress
from wordhood.vectors.queries.recurrence import LIKELY, UNLIKELY
from wordhood.vectors.vectors import Vectors

_K = 10
_BAND_EDGES = (np.inf, 1000, 100, 20, 1)
_BAND_WORDS = 50
_VERDICTS = ("likely", "uncertain", "unlikely")


def recurrence_by_frequency(vectors: Vectors, progress: Progress) -> Result:
    """For a model whose recurrence is calibrated: a row for each band of word counts."""
    vectors, rows = vectors.adopt(replicates=None), []
    for done, (label, band) in enumerate(_bands(vectors)):
        progress("Predicting recurrence", done / (len(_BAND_EDGES) - 1))
        rows.append({"occurrences": label, **_summary(vectors, band)})
    note = (
        f"Recurrence is the mean chance that one of a word's {_K} nearest neighbours would be "
        "among them again, given as much other text of the same kind. The last columns are the "
        f"shares of neighbours that are likely to recur (a chance of {LIKELY:.0%} or more), "
        f"uncertain, and unlikely (under {UNLIKELY:.0%})."
    )
    table = Table.from_rows(rows, title="Recurrence by frequency", notes=[note])
    return Result(
        table,
        kind="recurrence",
        findings=_findings(table),
        cautions=[
            "Recurrence is a prediction for more texts like these. It says nothing of other "
            "periods, genres or authors, nor that a neighbour which recurs is a synonym."
        ],
        method=(
            f"The chance that a neighbour would again be among a word's {_K} nearest, in an "
            "independent sample of the same kind and size, was predicted from the model's "
            "similarities and from its words' counts and spread over the texts, with wordhood's "
            "calibration on independent halves of several corpora. It was averaged over up to "
            f"{_BAND_WORDS} words in each band of frequency."
        ),
    )


def _bands(vectors: Vectors) -> Iterator[tuple[str, Array]]:
    """The label and rows of each band that has words, the commonest first."""
    frequencies = Frequencies.of(vectors)
    assert frequencies.counts is not None
    for above, least in pairwise(_BAND_EDGES):
        within = (frequencies.counts >= least) & (frequencies.counts < above)
        if within.any():
            least = max(least, frequencies.counts[-1])
            label = f"{least:,} or more" if above == np.inf else f"{least:,} to {above - 1:,}"
            yield label, frequencies.rows[within]


def _summary(vectors: Vectors, band: Array) -> dict[str, Any]:
    sampled = stratified(band, _BAND_WORDS, np.random.default_rng(0))
    found = [one for row in sampled for one in vectors.neighbors(vectors.words[row], _K)]
    return {
        "words": band.size,
        "sampled": sampled.size,
        "recurrence": np.mean([one.recurrence for one in found]),
    } | {name: np.mean([one.verdict == name for one in found]) for name in _VERDICTS}


def _findings(table: Table) -> list[str]:
    bands = (f"{chance(row.recurrence)} if it occurs {row.occurrences} times" for row in table)
    likely = ", ".join(f"{row.likely:.0%}" for row in table)
    return [
        f"Of a word's {_K} nearest neighbours, the share that would recur in other texts of the "
        f"same kind is about {', '.join(bands)}.",
        "Build on the neighbours that are marked likely. Their shares, in the same order, are "
        f"{likely}.",
    ]
