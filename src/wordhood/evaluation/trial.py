"""Puts one benchmark to all models, on the same words, and keeps what each did on each item."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.benchmarks import Benchmark
from wordhood.evaluation.bootstrap import Bootstrap, Metric
from wordhood.evaluation.lookup import PROJECTED_DIM, Lookup, View
from wordhood.evaluation.options import EvaluationOptions
from wordhood.evaluation.tasks.task import Downstream, Task
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import is_sparse, unit_length

NO_VECTORS, RANDOM_VECTORS = "no vectors", "random vectors"

Answers = dict[str, Metric]


@dataclass(eq=False)
class Trial:
    """The answers of all models, baselines and replicates to one benchmark."""

    benchmark: Benchmark
    scored: Array
    """The items that every model's score rests on."""
    covered: dict[str, int]
    """By model: how many of the items it was asked with known words."""
    own_covered: dict[str, int]
    """By model: how many it would cover alone."""
    answers: dict[str, Answers]
    replicates: dict[str, list[Answers]]
    bootstrap: Bootstrap
    _scores: dict[Metric, Array] = field(default_factory=dict)

    @property
    def metrics(self) -> list[str]:
        return list(next(iter(self.answers.values())))

    def resample(self) -> None:
        """Work out the scores of every run now, so that benchmarks can do it side by side."""
        for answers in chain(self.answers.values(), *self.replicates.values()):
            for metric in answers.values():
                self.scores(metric)

    def lacks_a_score(self) -> bool:
        metrics = (metric for answers in self.answers.values() for metric in answers.values())
        return any(np.isnan(self.scores(metric)[0]) for metric in metrics)

    def scores(self, metric: Metric) -> Array:
        """(1 + resamples,): the metric's score on the scored items, then in each resample."""
        if metric not in self._scores:
            self._scores[metric] = self.bootstrap.scores(metric, self.scored)
        return self._scores[metric]


def run_trial(
    benchmark: Benchmark,
    lookups: Mapping[str, Lookup],
    options: EvaluationOptions,
    workers: Workers,
) -> Trial:
    task, composing = benchmark.task, options.unknown == "subwords"
    views = {name: _view(task, lookup, composing) for name, lookup in lookups.items()}
    covered = {name: int(task.covered(view.known).sum()) for name, view in views.items()}
    own_covered = {
        name: int(task.covered(_view(task, lookup.alone, composing).known).sum())
        for name, lookup in lookups.items()
    }
    scored = np.ones(len(task), bool)
    if not isinstance(task, Downstream) and options.unknown != "zero":
        shared = np.all([view.known for view in views.values()], axis=0)
        views = {name: _narrowed(view, shared) for name, view in views.items()}
        scored = task.covered(shared)
        covered = dict.fromkeys(views, int(scored.sum()))

    # Replicates keep no subwords, so they could not be asked the same items.
    most = 0 if composing else options.runs
    counts = {name: min(most, len(own.model.replicates or ())) for name, own in lookups.items()}
    runs = [(name, number) for name in views for number in [None, *range(counts[name])]]

    def answer(run: tuple[str, int | None]) -> Answers:
        name, number = run
        if name in views:
            view = views[name] if number is None else _in_replicate(views[name], number)
            return task.answer(view, workers)
        assert isinstance(task, Downstream)
        noise = _random_like(next(iter(views.values())), options.seed)
        return task.learn(noise if name == RANDOM_VECTORS else None, workers)

    if isinstance(task, Downstream):
        runs += [(RANDOM_VECTORS, None), (NO_VECTORS, None)]
        results = workers.run(answer, runs)
    else:  # These share out the threads within, and so hold one model's candidates at a time.
        results = list(map(answer, runs))
    done = dict(zip(runs, results, strict=True))
    return Trial(
        benchmark,
        scored,
        covered,
        own_covered,
        {name: answers for (name, number), answers in done.items() if number is None},
        {name: [done[name, i] for i in range(count)] for name, count in counts.items()},
        Bootstrap(task.units, options.resamples, options.seed),
    )


def _view(task: Task, lookup: Lookup, composing: bool) -> View:
    model, rows, composed = lookup.model, task.rows_in(lookup), None
    if composing and task.composes and model.subwords:
        composed = np.zeros((rows.size, model.dim), np.float32)
        for place in np.flatnonzero(rows < 0):
            if (vector := model.from_subwords(task.words[place])) is not None:
                composed[place] = vector
    return View(lookup, model.space, rows, composed)


def _narrowed(view: View, words: Array) -> View:
    if (view.known == words).all():
        return view
    composed = None if view.composed is None else view.composed * words[:, None]
    return replace(view, rows=np.where(words, view.rows, -1), composed=composed)


def _in_replicate(view: View, replicate: int) -> View:
    """View the same words in a replicate. A word that it lacks counts as a wrong answer."""
    assert view.lookup.model.replicates is not None
    return replace(view, space=view.lookup.model.replicates.space(replicate))


def _random_like(view: View, seed: int) -> Array:
    """Draw random vectors for the view's known words. Case variants of a word share one."""
    distinct, places = np.unique(view.rows, return_inverse=True)
    dim = PROJECTED_DIM if is_sparse(view.matrix) else view.matrix.shape[1]
    noise = np.random.default_rng(seed).standard_normal((distinct.size, dim), np.float32)
    return unit_length(noise[places] * (view.rows >= 0)[:, None])
