"""`sweep`: trains a grid of models, and scores each as soon as it is trained."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from wordhood.corpus.corpus import Texts, read_corpus
from wordhood.corpus.options import ReadOptions
from wordhood.errors import OptionError, TrainingError, counted, notify
from wordhood.evaluation.benchmarks import default_names, open_benchmarks
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io.folders import PathLike, checksum, claimed
from wordhood.keywords import public
from wordhood.results import Result
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.sweeps.grid import Cell, GridOptions, make_grid
from wordhood.sweeps.jobs import Job, make_samples, plan_jobs, tokens_of
from wordhood.sweeps.scores import Scorer, Scores, shared_words
from wordhood.sweeps.store import Store
from wordhood.sweeps.summary import summarise
from wordhood.training.footprint import checked_need
from wordhood.training.methods.registry import METHODS
from wordhood.training.sample import Sample
from wordhood.training.train import train_sample
from wordhood.vectors.postprocess import Processing
from wordhood.version import VERSION


@public
def sweep(
    corpus: Texts,
    grid: Any = None,
    *,
    output: PathLike | None = None,
    on: Any = None,
    values: GridOptions,
    options: BenchmarkOptions,
    reading: ReadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> Result:
    """Try every combination of settings, as in `sweep(corpus, method=["svd"], window=[2, 5])`.

    `grid` is a TOML file, a mapping, or "levy", "schnabel" or "size". Besides the options of the
    methods, `settings` are `method`, `share` (of the corpus), `by` (the settings that make rows,
    instead of being tuned), `on`, and the options of `Corpus.read` and `BenchmarkOptions`.
    With a folder as `output`, running again continues where the last run stopped.
    """
    plan = make_grid(grid, values.given | ({} if on is None else {"on": on}))
    benchmarks = None if plan.on is None else open_benchmarks(plan.on, options)
    alone = nullcontext() if output is None else claimed(Path(output).resolve())
    with alone:
        corpus = read_corpus(corpus, reading, workers)
        samples = make_samples(corpus, plan.cells)
        words = shared_words(samples)
        benchmarks = benchmarks or open_benchmarks(default_names(words), options)
        scorer, store = Scorer(benchmarks, words, options), Store(output)
        scores = _score_cells(plan.cells, samples, scorer, store, workers)
        result = summarise(plan, list(map(tokens_of, samples)), scores, scorer)
        store.write_tables(result)
    return result


def _score_cells(
    cells: list[Cell], samples: list[Sample], scorer: Scorer, store: Store, workers: Workers
) -> list[Scores | None]:
    common = [VERSION, samples[0].corpus.fingerprint, scorer.signature()]
    common += workers.resources.gpu.record().values() if workers.resources.gpu else []
    keys = [
        [*common, *_identity(cell, sample)] for cell, sample in zip(cells, samples, strict=True)
    ]
    scores = list(map(store.read, keys))
    wanted = [number for number, known in enumerate(scores) if known is None]
    if reused := len(cells) - len(wanted):
        notify(f"Reusing {reused:,} of {counted(len(cells), 'cell')} from an earlier run.")

    def run_job(job: Job, own: Workers) -> dict[int, Scores | str]:
        outcomes = {}
        for number, outcome in _outcomes(job, cells, scorer, own):
            outcomes[number] = outcome
            if not isinstance(outcome, str):
                store.write(keys[number], outcome)
        return outcomes

    jobs, failures = plan_jobs(cells, samples, wanted), {}
    for job in () if workers.resources.cluster else jobs:
        for method, options, _ in job.trainings:
            checked_need(METHODS[method], job.sample, options, workers)
    needs = (METHODS[t.method].memory(job.sample, t.options) for job in jobs for t in job.trainings)
    at_once = workers.budget.spare // max(needs, default=1)
    for outcomes in workers.jobs(run_job, jobs, stage="Sweeping", at_once=at_once):
        for number, outcome in outcomes.items():
            if isinstance(outcome, str):
                failures[number] = outcome
            else:
                scores[number] = outcome
    for reason in dict.fromkeys(failures.values()):
        if not any(scores):
            raise TrainingError(f"No cell could be trained. {reason}")
        failed = [number for number in failures if failures[number] == reason]
        notify(
            f"{counted(len(failed), 'cell')} failed, such as {cells[failed[0]].settings}. {reason}"
        )
    return scores


def _outcomes(
    job: Job, cells: list[Cell], scorer: Scorer, workers: Workers
) -> Iterator[tuple[int, Scores | str]]:
    """Each cell's scores, or why it could not be trained."""
    sample = replace(job.sample, kept_counts={} if len(job.trainings) > 1 else None)
    for method, options, numbers in job.trainings:
        try:
            model = train_sample(method, sample, options.suited_to(tokens_of(sample)), workers)
        except (OptionError, TrainingError) as error:
            yield from ((number, str(error)) for number in numbers)
            continue
        for number in numbers:
            processing = Processing.within(cells[number].options.record())
            variant = processing.apply(model.matrix, model.contexts, model.singular_values)
            yield number, scorer.score(model.replace(**variant._asdict()), workers)


def _identity(cell: Cell, sample: Sample) -> list[Any]:
    """A file's name is not enough, since what it holds may change."""
    start = getattr(cell.options.suited_to(tokens_of(sample)), "start_from", None)
    listed = [] if cell.options.word_list is None else sample.vocabulary.words
    contents = checksum("\0".join(listed).encode(), start.matrix if start else b"")
    return [cell.method, cell.share, cell.options.record(), contents]
