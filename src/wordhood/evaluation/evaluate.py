"""`evaluate`: scores with intervals, and which model is better if that can be told."""

from collections.abc import Mapping
from typing import Annotated, Any

from wordhood.errors import OptionError
from wordhood.evaluation import tables, wording
from wordhood.evaluation.benchmarks import default_names, open_benchmarks
from wordhood.evaluation.compare import ModelGroup, compare, make_sides
from wordhood.evaluation.lookup import Lookup, share_candidates
from wordhood.evaluation.options import EvaluationOptions
from wordhood.evaluation.trial import NO_VECTORS, RANDOM_VECTORS, Trial, run_trial
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.using import ThreadOptions
from wordhood.runtime.workers import Workers
from wordhood.vectors.load import Models, named_models
from wordhood.vectors.options import LoadOptions


@public
def evaluate(
    models: Models,
    on: Any = None,
    *,
    options: EvaluationOptions,
    loading: LoadOptions,
    workers: Annotated[Workers, ThreadOptions],
) -> Result:
    """Score a model or path, a list of them, or a mapping of names to them.

    `on` names benchmarks, suites or files; by default, the intrinsic suite of the first model's
    language. `settings` are those of `EvaluationOptions` and of `load`.
    """
    # Named tests are read first, since a mistake in them should not wait for a large model.
    benchmarks = None if on is None else open_benchmarks(on, options)
    named = named_models(models, loading)
    if taken := named.keys() & {NO_VECTORS, RANDOM_VECTORS}:
        raise OptionError(f"{taken.pop()!r} is the name of a baseline. Give the model another.")
    sides = make_sides(named, options.group)
    benchmarks = benchmarks or open_benchmarks(default_names(next(iter(named.values()))), options)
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


def _result(
    trials: list[Trial],
    sides: list[ModelGroup],
    lookups: Mapping[str, Lookup],
    options: EvaluationOptions,
    workers: Workers,
) -> Result:
    def gathered(rows_of: Any, title: str, *notes: str) -> Table:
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
