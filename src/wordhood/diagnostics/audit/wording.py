"""Puts the outcomes of an audit into tables and sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from wordhood.diagnostics.audit.battery import TESTS, Audited
from wordhood.diagnostics.frequency import ESTIMATE
from wordhood.diagnostics.grading import NONE, UNMEASURED, Outcome
from wordhood.errors import counted
from wordhood.results import Table


def main_rows(audited: Mapping[str, Audited]) -> Iterator[dict[str, Any]]:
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


def further_tables(audited: Mapping[str, Audited], notes: list[str]) -> dict[str, Table]:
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


def findings(audited: Mapping[str, Audited]) -> Iterator[str]:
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
