"""Sorts cells into jobs, so that each count and each training is done once."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus
from wordhood.sweeps.grid import GridCell
from wordhood.training.cooccurrence.window_counts import counts_key
from wordhood.training.options import MethodOptions, WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.sgd.negative_sampling import SgnsOptions
from wordhood.training.vocabulary import choose_words
from wordhood.vectors.postprocess import Processing

_BLOCKS = 1000


class Training(NamedTuple):
    """One model, of which the cells are post-processed variants."""

    method: str
    options: MethodOptions
    cells: list[int]


class Job(NamedTuple):
    """Trainings that share their sample and counts."""

    sample: Sample
    trainings: list[Training]


def make_samples(corpus: Corpus, cells: list[GridCell]) -> list[Sample]:
    """Make each cell's sample of the corpus. Cells with one text and vocabulary share one."""
    made: dict[Any, Sample] = {}

    def sample(cell: GridCell) -> Sample:
        options = cell.options
        key = cell.share, options.min_count, options.max_words, id(options.word_list)
        if key not in made:
            stretches, counted = np.array([[0, corpus.tokens.size]]), corpus
            if cell.share < 1:
                stretches = _part(corpus, cell.share)
                tokens = np.concatenate([corpus.tokens[start:stop] for start, stop in stretches])
                counted = replace(corpus, counts=np.bincount(tokens, minlength=len(corpus.words)))
            made[key] = Sample(corpus, choose_words(counted, options), stretches)
        return made[key]

    return list(map(sample, cells))


def plan_jobs(cells: list[GridCell], samples: list[Sample], wanted: Iterable[int]) -> list[Job]:
    jobs: dict[Any, tuple[Sample, dict[str, Training]]] = {}
    for number in wanted:
        cell, sample = cells[number], samples[number]
        plain = {k: v for k, v in Processing().record().items() if k in cell.options.names()}
        options = replace(cell.options, **plain)
        identity = f"{cell.method} {options}"
        counts = isinstance(options, WindowOptions) and not isinstance(options, SgnsOptions)
        key = id(sample), counts_key(options) if counts else identity  # type: ignore[arg-type]
        trainings = jobs.setdefault(key, (sample, {}))[1]
        trainings.setdefault(identity, Training(cell.method, options, [])).cells.append(number)
    return [Job(sample, list(trainings.values())) for sample, trainings in jobs.values()]


def tokens_of(sample: Sample) -> int:
    return int(np.diff(sample.stretches).sum())


def _part(corpus: Corpus, share: float) -> Array:
    """Random blocks of whole sentences. A smaller share is a part of every larger one."""
    starts = corpus.sentence_starts
    edges = np.unique(starts[np.searchsorted(starts, np.linspace(0, starts[-1], _BLOCKS + 1))])
    blocks = np.random.default_rng(0).permutation(np.column_stack([edges[:-1], edges[1:]]))
    return np.sort(blocks[: max(1, round(share * len(blocks)))], axis=0)
