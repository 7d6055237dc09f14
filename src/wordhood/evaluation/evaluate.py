"""`evaluate`: scores with intervals, and which model is better if that can be told."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated

from wordhood.errors import OptionError
from wordhood.evaluation import tables, wording
from wordhood.evaluation.benchmarks import (
    Benchmark,
    BenchmarkSources,
    default_names,
    open_benchmarks,
)
from wordhood.evaluation.compare import ModelGroup, compare, make_sides
from wordhood.evaluation.lookup import Lookup, share_candidates
from wordhood.evaluation.options import EvaluationOptions
from wordhood.evaluation.tasks.task import Downstream
from wordhood.evaluation.trial import NO_VECTORS, RANDOM_VECTORS, Trial, run_trial
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.using import ThreadOptions
from wordhood.runtime.workers import Workers
from wordhood.vectors.load import Models, named_models
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.vectors import Vectors


@public
def evaluate(
    models: Models,
    on: BenchmarkSources | None = None,
    *,
    options: EvaluationOptions,
    loading: LoadOptions,
    workers: Annotated[Workers, ThreadOptions],
) -> Result:
    """Score models on benchmarks, with intervals, and say which is better if that can be told.

    Parameters
    ----------
    models
        A `Vectors`, a model folder, a study or a vector file; a list of them; or a mapping of
        names to them.
    on
        The tests: names from `benchmarks`, the suites "english", "german" and "extrinsic", or your
        own files and folders. By default, the suite of the first model's language. Published sets
        are downloaded on first use.

    Returns
    -------
    Result
        A row for each test, metric and model, with `score`, `low` and `high`. The parts are
        `comparisons`, `sections`, `frequency` and `data`.

    Examples
    --------
    >>> pairs = ["war peace 7", "tax revenue 9", "freedom liberty 10", "tax fear 2", "war tax 3"]
    >>> with open("pairs.txt", "w") as file:
    ...     print(*pairs, sep="\\n", file=file)
    >>> (row,) = wordhood.evaluate(vectors, on="pairs.txt")
    >>> row.metric, row.covered
    ('spearman', 5)
    """
    # Named tests are read first, since a mistake in them should not wait for a large model.
    benchmarks = None if on is None else open_benchmarks(on, options)
    named = named_models(models, loading)
    if taken := named.keys() & {NO_VECTORS, RANDOM_VECTORS}:
        raise OptionError(f"{taken.pop()!r} is the name of a baseline. Give the model another.")
    sides = make_sides(named, options.group)
    benchmarks = benchmarks or open_benchmarks(default_names(next(iter(named.values()))), options)
    _check_unknown(options.unknown, named.values(), benchmarks)
    lookups = {name: Lookup(model, options) for name, model in named.items()}
    if len(lookups) > 1:
        share_candidates(list(lookups.values()))
    with single_threaded_blas():
        trials = []
        for done, benchmark in enumerate(benchmarks):
            workers.report("Scoring", done / len(benchmarks))
            trials.append(run_trial(benchmark, lookups, options, workers))
        workers.report("Resampling", None)
        return _result(trials, sides, lookups, options, workers)


def _check_unknown(unknown: str, models: Iterable[Vectors], benchmarks: list[Benchmark]) -> None:
    tasks = [benchmark.task for benchmark in benchmarks]
    if unknown == "subwords" and not any(model.subwords for model in models):
        reason = "no model has subwords, as those of fastText do"
    elif unknown == "subwords" and not any(task.composes for task in tasks):
        reason = "analogies are answered among whole words"
    elif unknown == "zero" and all(isinstance(task, Downstream) for task in tasks):
        reason = "classifiers are scored on all items anyway"
    else:
        return
    raise OptionError(f"unknown={unknown} has no effect, since {reason}. Leave it out.")


def _result(
    trials: list[Trial],
    sides: list[ModelGroup],
    lookups: Mapping[str, Lookup],
    options: EvaluationOptions,
    workers: Workers,
) -> Result:
    def gathered(rows_of: Callable[[Trial], tables.Rows], title: str, *notes: str) -> Table:
        each = workers.run(lambda trial: list(rows_of(trial)), trials)
        return Table.from_rows((row for rows in each for row in rows), title=title, notes=notes)

    workers.run(Trial.resample, trials)
    comparisons = compare(trials, sides)
    main = gathered(
        lambda trial: tables.score_rows(trial, sides, comparisons),
        "",
        *wording.notes(trials, options),
    )
    parts = {
        "comparisons": Table.from_rows(
            comparisons,
            title="Paired comparisons",
            notes=[f"p is corrected by Holm's method for all {len(comparisons):,} comparisons."],
        ),
        "sections": gathered(tables.section_rows, "Scores by section"),
        "frequency": gathered(
            lambda trial: tables.frequency_rows(trial, lookups),
            "Scores by word frequency",
            "Items are cut into thirds by the frequency rank of their rarest known word.",
            "For a model without counts, the order of its words is taken for their rank.",
        ),
        "data": Table.from_rows(
            (
                {"benchmark": b.name, "task": b.kind, "credit": b.credit, "licence": b.licence}
                for b in (trial.benchmark for trial in trials)
            ),
            title="The test sets",
        ),
    }
    return Result(
        main,
        kind="evaluation",
        parts={name: part for name, part in parts.items() if len(part)},
        findings=list(wording.findings(trials, comparisons)),
        cautions=list(wording.cautions(trials, sides)),
        method=wording.method(trials, options, bool(comparisons)),
        references=[t.benchmark.reference for t in trials if t.benchmark.reference],
    )
