"""`sweep`: trains a grid of models, and scores each as soon as it is trained."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from wordhood.corpus.corpus import Texts, read_corpus
from wordhood.corpus.options import ReadOptions
from wordhood.errors import OptionError, TrainingError, counted, notify
from wordhood.evaluation.benchmarks import BenchmarkSources, default_names, open_benchmarks
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io.folders import checksum
from wordhood.io.outputs import PathLike, claimed
from wordhood.keywords import public
from wordhood.results import Result
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.sweeps.grid import GridCell, GridOptions, GridSource, make_grid, refuse_replicates
from wordhood.sweeps.jobs import Job, make_samples, plan_jobs, tokens_of
from wordhood.sweeps.scores import Scorer, Scores, shared_words, without_files
from wordhood.sweeps.store import Key, SweepStore
from wordhood.sweeps.summary import summarise
from wordhood.training.footprint import checked_need
from wordhood.training.methods.registry import METHODS
from wordhood.training.sample import Sample
from wordhood.training.train import train_sample
from wordhood.vectors.postprocess import Processing
from wordhood.version import VERSION


def _explaining_replicates(function: Callable[..., Result]) -> Callable[..., Result]:
    """Refuse `train`'s keywords for replicates with advice, instead of as unknown."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        refuse_replicates(keywords)
        return function(*arguments, **keywords)

    return call


@_explaining_replicates
@public
def sweep(
    corpus: Texts,
    grid: GridSource | None = None,
    *,
    output: PathLike | None = None,
    overwrite: bool = False,
    on: BenchmarkSources | None = None,
    values: GridOptions,
    options: BenchmarkOptions,
    reading: ReadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> Result:
    """Train and score every combination of some settings, and say what each setting is worth.

    Each training option takes one value or several, and applies to the methods that have it.

    Parameters
    ----------
    corpus
        A `Corpus`, a study, or anything that `Corpus.read` takes.
    grid
        The settings as a TOML file or a mapping, or "levy", "schnabel" or "size". Keywords
        override it.
    output
        A folder for the tables and the finished cells. Running the same sweep again, or one with
        more cells or tests, continues from it.
    overwrite
        Replace tables in `output` that are another sweep's, or were edited.
    on
        The tests, as for `evaluate`.

    Returns
    -------
    Result
        Each method's held-out scores. The part `worth` has each setting's effect.

    Examples
    --------
    >>> pairs = ["war peace 7", "tax revenue 9", "freedom liberty 10", "tax fear 2", "war tax 3"]
    >>> with open("pairs.txt", "w") as file:
    ...     print(*pairs, sep="\\n", file=file)
    >>> result = wordhood.sweep(corpus, method="svd", dim=[5, 10], on="pairs.txt")
    >>> result.part("worth")["setting"]
    ['dim']
    """
    plan = make_grid(grid, values.given | ({} if on is None else {"on": on}))
    benchmarks = None if plan.on is None else open_benchmarks(plan.on, options)
    with nullcontext() if output is None else claimed(Path(output).resolve()):
        store = SweepStore(output, overwrite)
        corpus = read_corpus(corpus, reading, workers)
        samples = make_samples(corpus, plan.cells)
        words = shared_words(samples)
        benchmarks = benchmarks or open_benchmarks(default_names(words), options)
        scorer = Scorer(benchmarks, words, options)
        common = [VERSION, corpus.fingerprint, scorer.signature()]
        if workers.resources.gpu:
            common += workers.resources.gpu.record().values()
        keys = [[*common, *identity] for identity in map(_identity, plan.cells, samples)]
        store.begin(keys)
        scores = _score_cells(plan.cells, samples, keys, scorer, store, workers)
        result = summarise(plan, list(map(tokens_of, samples)), scores, scorer)
        store.finish(keys, result)
    return result


def _score_cells(
    cells: list[GridCell],
    samples: list[Sample],
    keys: list[Key],
    scorer: Scorer,
    store: SweepStore,
    workers: Workers,
) -> list[Scores | None]:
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
    job: Job, cells: list[GridCell], scorer: Scorer, workers: Workers
) -> Iterator[tuple[int, Scores | str]]:
    """Each cell's scores, or why it could not be trained."""
    sample = replace(job.sample, kept_counts={} if len(job.trainings) > 1 else None)
    tokens = tokens_of(sample)
    for method, options, numbers in job.trainings:
        try:
            model = train_sample(method, sample, options.suited_to(tokens), workers)
        except (OptionError, TrainingError) as error:
            yield from ((number, str(error)) for number in numbers)
            continue
        for number in numbers:
            processing = Processing.within(cells[number].options.suited_to(tokens).record())
            variant = processing.apply(model.matrix, model.contexts, model.singular_values)
            yield number, scorer.score(model.replace(**variant._asdict()), workers)


def _identity(cell: GridCell, sample: Sample) -> list[Any]:
    """What a cell's model depends on besides the corpus. Files count by content, not by name."""
    listed = [] if cell.options.word_list is None else sample.vocabulary.words
    contents: list[Any] = ["\0".join(listed).encode()]
    if start := getattr(cell.options.suited_to(tokens_of(sample)), "start_from", None):
        contents += ["\0".join(start.words).encode(), start.matrix]
        contents += [array for array in (start.contexts, start.counts) if array is not None]
    return [cell.method, cell.share, without_files(cell.options), checksum(*contents)]
