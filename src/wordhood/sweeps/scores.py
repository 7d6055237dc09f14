"""Scores every cell on the same items: the whole of each test, and its two halves."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import OptionError
from wordhood.evaluation.benchmarks import Benchmark
from wordhood.evaluation.bootstrap import Bootstrap
from wordhood.evaluation.lookup import Lookup, View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.task import Downstream
from wordhood.io.folders import checksum
from wordhood.options import Options
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.training.sample import Sample
from wordhood.vectors.vectors import Vectors

RESAMPLES = 200
WHOLE = 2
"""The place of the whole test in `Scores`, after its two halves."""

Scores = dict[str, dict[str, Array]]
"""By benchmark and metric: (3, 1 + resamples), for each half and for the whole."""


def shared_words(samples: Sequence[Sample]) -> Vectors:
    """The words that all cells have, as a model whose vectors mean nothing."""
    first, *others = {id(sample): sample.vocabulary for sample in samples}.values()
    common = set(first.words).intersection(*(other.words for other in others))
    rows = [row for row, word in enumerate(first.words) if word in common]
    if not rows:
        raise OptionError("The cells have no word in common. Lower min_count, or raise share.")
    words, spelling = [first.words[row] for row in rows], samples[0].corpus.spelling
    return Vectors(words, np.ones((len(rows), 1)), counts=first.counts[rows], spelling=spelling)


def without_files(options: Options) -> dict[str, Any]:
    """The options' record, with None for files, whose contents are keyed apart."""
    files = {spec.name for spec in fields(options) if spec.metadata["flag"] is Path}
    return {name: None if name in files else value for name, value in options.record().items()}


class Scorer:
    """Scores models on the items that the `shared` words cover, so that all get the same ones."""

    def __init__(
        self, benchmarks: Sequence[Benchmark], shared: Vectors, options: BenchmarkOptions
    ) -> None:
        self.benchmarks, self.words, self._options = benchmarks, shared.words, options
        lookup = Lookup(shared, options)
        self.masks, self.bootstraps, self.scales = {}, {}, {}
        for benchmark in benchmarks:
            name, task = benchmark.name, benchmark.task
            scored = task.covered(task.rows_in(lookup) >= 0) | isinstance(task, Downstream)
            self.masks[name] = [scored & half for half in task.halves(seed=0)] + [scored]
            self.bootstraps[name] = Bootstrap(task.units, RESAMPLES, seed=0)
            self.scales[name] = self.bootstraps[name].scale(
                scored, is_correlation=benchmark.is_rated
            )
        if not any(masks[WHOLE].any() for masks in self.masks.values()):
            raise OptionError(
                "The corpus has the words of no test item, so nothing can be scored. "
                "Give tests in its language with --on, or lower min_count."
            )

    def signature(self) -> list[object]:
        """All that scores depend on besides the model."""
        tests = [
            (benchmark.name, benchmark.kind, benchmark.checksum) for benchmark in self.benchmarks
        ]
        return [tests, without_files(self._options), checksum("\0".join(self.words).encode())]

    def score(self, model: Vectors, workers: Workers) -> Scores:
        shared = model
        if len(model) > len(self.words):
            shared = model.select([model.index[word] for word in self.words])
        scores, lookups = Scores(), [Lookup(shared, self._options)]
        with single_threaded_blas():
            for name, _, task, *_ in self.benchmarks:
                if isinstance(task, Downstream) and len(lookups) == 1:
                    lookups.append(Lookup(model, self._options))
                lookup = lookups[isinstance(task, Downstream)]
                view, bootstrap = (
                    View(lookup, lookup.model.space, task.rows_in(lookup)),
                    self.bootstraps[name],
                )
                scores[name] = {
                    label: np.array([bootstrap.scores(metric, mask) for mask in self.masks[name]])
                    for label, metric in task.answer(view, workers).items()
                }
        return scores
