"""`audit`: tests any vectors for frequency effects, hubs and oddities of vocabulary."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from wordhood.core.blas import single_threaded_blas
from wordhood.core.errors import counted
from wordhood.core.options import option
from wordhood.core.progress import Progress, reporting
from wordhood.core.resources import takes_resources
from wordhood.core.result import Result
from wordhood.core.table import Table
from wordhood.core.workers import Workers
from wordhood.diagnostics import encoding, geometry, stratification
from wordhood.diagnostics.frequency import COUNTS, ESTIMATE, Frequencies, parse_known_count
from wordhood.diagnostics.grading import NONE, UNMEASURED, Outcome
from wordhood.diagnostics.neighbourhoods import Neighbourhoods
from wordhood.diagnostics.remedies import (
    MEASURES,
    TRANSFORMS,
    MendOptions,
    transformed,
    without_kinds,
)
from wordhood.diagnostics.subject import Subject
from wordhood.diagnostics.vocabulary import check_vocabulary
from wordhood.vectors.several import named_models
from wordhood.vectors.vectors import Vectors

_FEWEST_WORDS, _ENOUGH_WORDS = 25, 1000
_CAUTION = (
    "The tests are Culy's, but the formulas and cut-offs are wordhood's. An effect is no fault in "
    "itself: it says that frequency, and not only meaning, shapes similarities and neighbours."
)


@dataclass(frozen=True, kw_only=True)
class AuditOptions(MendOptions):
    remedy: tuple[str, ...] = option(
        (), f"Audit again after one of {', '.join(TRANSFORMS + MEASURES)}. May be repeated."
    )
    metric: Literal["cosine", "csls", "mutual-proximity"] = option(
        "cosine", "The measure that ranks neighbours."
    )
    known_count: Any = option(
        None, "Without counts, estimate them by Zipf's law from one, such as dog=243500.", flag=str
    )
    exact_words: int = option(
        100_000, "Above this many words, hubs are estimated from samples.", low=3000
    )
    seed: int = option(1, "Seed of the samples.", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.known_count is not None:
            parse_known_count(self.known_count)


class Test(NamedTuple):
    code: str | None
    """Culy's name for it."""
    needs_frequency: bool
    run: Callable[[Any], Outcome]
    searches: bool = False
    """Whether it takes the `Neighbourhoods` instead of the `Subject`."""


TESTS = {
    "frequency-encoded": Test("vfreq", True, encoding.frequency_encoded),
    "similarity-skew": Test("sksim", False, stratification.similarity_skew),
    "similarity-by-frequency": Test("stfreq", True, stratification.similarity_by_frequency),
    "rank-by-frequency": Test("strank", True, stratification.rank_by_frequency),
    "reciprocity-by-frequency": Test("strecip", True, stratification.reciprocity_by_frequency),
    "power-law": Test("vpower", True, Neighbourhoods.power_law, True),
    "power-law-sampled": Test("vpowers", True, Neighbourhoods.sampled_power_law, True),
    "mean-dot-product": Test("dpmean", True, geometry.mean_dot_product),
    "dimension-values": Test("dims", False, geometry.dimension_values),
    "hubs": Test("hubs", False, Neighbourhoods.hubs, True),
    "hubs-by-frequency": Test("hubp", True, Neighbourhoods.hubs_by_frequency, True),
    "frequency-classifier": Test(None, True, encoding.frequency_classifier),
    "cone": Test(None, False, geometry.cone),
}


class Audited(NamedTuple):
    outcomes: dict[str, Outcome]
    frequencies: Frequencies
    notes: list[str]


@takes_resources
def audit(
    models: Any, *, threads: int | None = None, progress: bool | Progress = True, **settings: Any
) -> Result:
    """Audit a model or vector file, or several side by side. See `AuditOptions` for the settings.

    The part "summary" has a column for each model, "meanings" has each verdict in a sentence, and
    the other parts hold what each test's chart shows.
    """
    options, named = AuditOptions.of(settings), named_models(models)
    with reporting(progress) as report, Workers(threads, report) as workers, single_threaded_blas():
        audited = {}
        for name, vectors, metric in _versions(named, options):
            audited[name] = _audit_one(vectors, metric, options, workers)
            del vectors  # A mended copy is as large as the model.
    several = len(audited) > 1
    notes = [
        f"{name}: {note}" if several else note
        for name, own in audited.items()
        for note in own.notes
    ]
    return Result(
        Table.from_rows(_rows(audited), title="Audit", notes=notes),
        kind="audit",
        parts=_parts(audited, notes),
        shown=["summary"] * several,
        findings=list(_findings(audited)),
        cautions=[_CAUTION],
        method=_method(audited, options),
        references=["culy2018", "schnabel2015", "mimno2017", *_cited(options).values()],
    )


def _versions(
    models: Mapping[str, Vectors], options: AuditOptions
) -> Iterator[tuple[str, Vectors, str]]:
    """Each model as it is, and then after each remedy alone."""
    for name, model in models.items():
        vectors = without_kinds(model.replace(replicates=None), options)
        yield name, vectors, options.metric
        for remedy in dict.fromkeys(options.remedy):
            if remedy in MEASURES:
                yield f"{name} + {remedy}", vectors, remedy
            else:
                label = f"{name} + {remedy}"
                yield label, transformed(vectors, remedy, options.components), options.metric


def _audit_one(vectors: Vectors, metric: str, options: AuditOptions, workers: Workers) -> Audited:
    checks = check_vocabulary(vectors, options.language)
    frequencies = Frequencies.of(vectors, options.known_count)
    subject = Subject(vectors, frequencies, metric, options.exact_words, options.seed, workers)
    outcomes, neighbourhoods = {}, Neighbourhoods(subject)
    for done, (name, test) in enumerate(TESTS.items()):
        workers.report("Auditing", done / len(TESTS))
        if len(subject) < _FEWEST_WORDS:
            outcomes[name] = Outcome(UNMEASURED, f"It needs {_FEWEST_WORDS} words with vectors.")
        elif test.needs_frequency and frequencies.percentiles is None:
            outcomes[name] = Outcome(UNMEASURED, "Frequency is unknown.")
        elif test.needs_frequency and not np.ptp(subject.percentiles):
            outcomes[name] = Outcome(UNMEASURED, "All words are equally frequent.")
        else:
            outcomes[name] = test.run(neighbourhoods if test.searches else subject)
    notes = [frequencies.note]
    if empty := np.count_nonzero(vectors.empty):
        notes.append(f"Left out {counted(int(empty), 'word')} with no vector.")
    if _FEWEST_WORDS <= len(subject) < _ENOUGH_WORDS:
        notes.append(f"With only {len(subject)} words, weak effects cannot be told from chance.")
    if options.known_count is not None and frequencies.source == COUNTS:
        notes.append("The model has counts, so known_count is not used.")
    return Audited(outcomes | checks, frequencies, list(filter(None, notes)))


def _rows(audited: Mapping[str, Audited]) -> Iterator[dict[str, Any]]:
    for model, (outcomes, frequencies, _) in audited.items():
        for name, outcome in outcomes.items():
            test = TESTS.get(name)
            uses_frequency = test and (test.needs_frequency or name == "dimension-values")
            yield {
                "model": model,
                "test": name,
                "code": test and test.code,
                **outcome.cells(),
                "words": outcome.words,
                "frequency": frequencies.source if uses_frequency else None,
            }


def _parts(audited: Mapping[str, Audited], notes: list[str]) -> dict[str, Table]:
    rows: dict[str, list[dict[str, Any]]] = {"meanings": []}
    summary: dict[str, list[str]] = {"test": []}
    for model, (outcomes, _, _) in audited.items():
        summary["test"] = list(outcomes)
        summary[model if model != "test" else "test (model)"] = list(map(_brief, outcomes.values()))
        for name, outcome in outcomes.items():
            about = {"model": model, "test": name}
            rows["meanings"].append(
                about | {"verdict": outcome.verdict, "meaning": outcome.meaning}
            )
            part, label = (name, {"model": model}) if name in TESTS else ("vocabulary", about)
            rows.setdefault(part, []).extend(label | row for row in outcome.rows)
    parts = {
        name: Table.from_rows(own, title=name.capitalize(), notes=notes)
        for name, own in rows.items()
        if own
    }
    return {"summary": Table(summary, title="Side by side", notes=notes)} | parts


def _brief(outcome: Outcome) -> str:
    if outcome.estimate is None:
        return outcome.verdict
    value = outcome.estimate.value
    return f"{outcome.verdict} ({value:{',' if isinstance(value, int) else 'z.2f'}})"


def _findings(audited: Mapping[str, Audited]) -> Iterator[str]:
    for model, (outcomes, frequencies, _) in audited.items():
        whose = f"{model}: " * (len(audited) > 1)
        found = {name: o for name, o in outcomes.items() if o.verdict not in (NONE, UNMEASURED)}
        if len(audited) > 1:
            strong = [name for name, outcome in found.items() if "strong" in outcome.verdict]
            yield f"{whose}{counted(len(found), 'test')} with a finding" + (
                f"; strong in {', '.join(strong)}." if strong else "."
            )
            continue
        for name, outcome in found.items():
            estimated = frequencies.source == ESTIMATE and name in TESTS
            basis = f", frequency {ESTIMATE}" if estimated and TESTS[name].needs_frequency else ""
            yield f"{outcome.meaning} ({name}: {outcome.verdict}{basis})"
        if not found:
            measured = sum(outcome.verdict == NONE for outcome in outcomes.values())
            yield f"Nothing was found by the {counted(measured, 'test')} that could be made."


def _cited(options: AuditOptions) -> dict[str, str]:
    works = {
        "all-but-the-top": ("Mu and Viswanath, 2018", "mu2018"),
        "csls": ("Conneau et al., 2018", "conneau2018"),
        "mutual-proximity": ("Schnitzer et al., 2012", "schnitzer2012"),
    }
    used = {*options.remedy, options.metric}
    return {f"{name} ({work})": key for name, (work, key) in works.items() if name in used}


def _method(audited: Mapping[str, Audited], options: AuditOptions) -> str:
    sources = {own.frequencies.source or "unknown" for own in audited.values()}
    steps = [*_cited(options), *sorted({"center", "remove-frequency"} & set(options.remedy))]
    return (
        "The vectors were audited with the tests of Culy (2018), in wordhood's formulas, the "
        "frequency classifier of Schnabel et al. (2015) and the cone of Mimno and Thompson (2017), "
        f"on samples stratified by frequency (seed {options.seed}; frequency: "
        f"{', '.join(sorted(sources))})." + f" Remedies: {', '.join(steps)}." * bool(steps)
    )
