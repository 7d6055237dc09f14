"""`train`: from a corpus to vectors and their replicates."""

from collections.abc import Mapping
from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import OptionError, TrainingError, counted, listing, notify
from wordhood.core.progress import Progress, reporting
from wordhood.core.provenance import software
from wordhood.core.workers import Workers
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.options import ReadOptions
from wordhood.training.fit import Method
from wordhood.training.methods import METHODS
from wordhood.training.options import MethodOptions, ReplicateOptions
from wordhood.training.resampling import Plan, make_plan
from wordhood.training.sample import Sample
from wordhood.training.vocabulary import choose_words
from wordhood.vectors.omitted import OmittedWords
from wordhood.vectors.replicates import Replicates, pack
from wordhood.vectors.vectors import Vectors

_SMALL_CORPUS = 100_000
_SIDE_BY_SIDE_BYTES = 1_500_000_000


def train(
    corpus: Any,
    method: str = "svd",
    *,
    threads: int | None = None,
    progress: bool | Progress = True,
    **settings: Any,
) -> Vectors:
    """Train vectors on a `Corpus`, or on anything that `Corpus.read` takes.

    `settings` are the method's options, `replicates` and `vary`, and the options of `Corpus.read`.
    The result does not depend on `threads`.
    """
    reading = _take(settings, [*ReadOptions.names(), "metadata"])
    repeating = _take(settings, ReplicateOptions.names())
    options = _method_options(method, settings)
    repeats = _replicate_options(method, options, repeating)
    trainer = METHODS[method]

    with reporting(progress) as report, Workers(threads, report) as workers:
        corpus = Corpus.read(corpus, threads=threads, progress=report, **reading)
        chosen = choose_words(corpus, options)
        rows = np.full(len(corpus.words), -1, np.int32)
        rows[chosen] = np.arange(chosen.size)
        sample = Sample(corpus, rows, chosen.size, np.array([[0, corpus.tokens.size]]))
        plan = make_plan(corpus, repeats) if repeats.replicates else None
        fit = trainer.fit(sample, options, workers)
        words = [corpus.words[position] for position in chosen.tolist()]
        for notice in [*_notices(corpus, words, fit.matrix), *fit.notices]:
            notify(notice)
        replicates = _replicates(trainer, sample, options, plan, workers) if plan else None

    return Vectors(
        words,
        fit.matrix,
        counts=corpus.counts[chosen],
        contexts=fit.contexts,
        singular_values=fit.singular_values,
        replicates=replicates,
        omitted=lambda: OmittedWords.of(corpus, rows < 0),
        spelling=corpus.spelling,
        provenance={
            "method": method,
            "options": asdict(options),
            "figures": fit.figures,
            "corpus": {"fingerprint": corpus.fingerprint, **corpus.info()[0], **corpus.provenance},
            "software": software("numpy", "numba"),
        },
    )


def _take(settings: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: settings.pop(name) for name in names if name in settings}


def _method_options(method: str, settings: Mapping[str, Any]) -> MethodOptions:
    if method not in METHODS:
        raise OptionError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    known = METHODS[method].options.names()
    for name in [name for name in settings if name not in known]:
        if takers := [other for other, entry in METHODS.items() if name in entry.options.names()]:
            raise OptionError(f"{name} does not apply to {method}, only to {', '.join(takers)}.")
        close = get_close_matches(
            name, [*known, *ReplicateOptions.names(), *ReadOptions.names()], 1
        )
        hint = f"Did you mean {close[0]}?" if close else f"{method} takes {', '.join(known)}."
        raise OptionError(f"There is no option {name}. {hint}")
    return METHODS[method].options(**settings)


def _replicate_options(
    method: str, options: MethodOptions, settings: Mapping[str, Any]
) -> ReplicateOptions:
    repeats = ReplicateOptions(**settings)
    if repeats.vary in METHODS[method].ignores(options):
        raise OptionError(
            f"{method} gives the same vectors for any {repeats.vary}, so such replicates would "
            "agree perfectly and measure nothing. Vary documents instead."
        )
    if repeats.vary != "documents" and not repeats.replicates:
        raise OptionError("vary says how replicates differ, but there are none. Set replicates.")
    return repeats


def _notices(corpus: Corpus, words: list[str], matrix: Array) -> list[str]:
    notices = []
    if corpus.tokens.size < _SMALL_CORPUS:
        notices.append(
            f"The corpus has only {counted(corpus.tokens.size, 'token')}. Below about "
            f"{_SMALL_CORPUS:,} it is too small to learn much from, and most neighbours are chance."
        )
    if empty := [words[row] for row in np.flatnonzero(~matrix.any(axis=1))]:
        notices.append(
            f"Nothing could be learnt about {counted(len(empty), 'word')} cut off from the rest of "
            f"the text: {listing(empty)}. Their vectors are empty."
        )
    return notices


def _replicates(
    trainer: Method,
    sample: Sample,
    options: MethodOptions,
    plan: Plan,
    workers: Workers,
) -> Replicates:
    def replicate(number: int, own: Workers) -> tuple[Array, Array]:
        try:
            return pack(trainer.fit(*plan.replicate(number, sample, options), own).matrix)
        except TrainingError as error:
            raise TrainingError(f"Replicate {number + 1} failed. {error}") from error

    at_once = _SIDE_BY_SIDE_BYTES // trainer.memory(sample, options)
    packed = workers.jobs(
        replicate, range(plan.count), stage="Training replicates", at_once=at_once
    )
    return Replicates.collect(packed, vary=plan.vary, unit=plan.unit, units=len(plan.units))
