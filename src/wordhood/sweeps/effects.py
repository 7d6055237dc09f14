"""What each setting is worth: the mean change of score when only it changes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.results import Table
from wordhood.stats import TOO_LITTLE, UNCLEAR, Scale, paired_test, with_verdicts

Settings = dict[str, Any]


class BenchmarkMetric(NamedTuple):
    benchmark: str
    metric: str
    scale: Scale


def grouped(
    cells: Iterable[int], settings: Sequence[Settings], names: Sequence[str]
) -> dict[tuple[Any, ...], list[int]]:
    """Group the cells' numbers by their values of the settings in `names`."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for cell in cells:
        groups.setdefault(tuple(settings[cell].get(name) for name in names), []).append(cell)
    return groups


def mean_over(tests: Sequence[BenchmarkMetric], scores: Array) -> tuple[Array, Scale]:
    """Average (runs, tests, 1 + resamples) over the tests that have a score.

    Each benchmark counts once, however many metrics it has.
    """
    scored = [t for t in range(len(tests)) if not np.isnan(scores[:, t, 0]).any()]
    if not scored:
        return scores[:, 0], tests[0].scale
    metrics = Counter(tests[t].benchmark for t in scored)
    mean = np.average(
        scores[:, scored], axis=1, weights=[1 / metrics[tests[t].benchmark] for t in scored]
    )
    lowest, units, items = np.array(
        [*{tests[t].benchmark: tests[t].scale for t in scored}.values()]
    ).T
    # As many units as would let one of them move the mean as far as it can here.
    effective = round(len(units) / np.sqrt((1 / units.clip(1) ** 2).sum()), 6)
    return mean, Scale(lowest.mean(), effective, items.sum())


def worth_tables(
    settings: Sequence[Settings], values: Array, tests: Sequence[BenchmarkMetric]
) -> dict[str, Table]:
    """Test each value of each setting against its first. `values` is (cells, tests, 1 + resamples).

    Each of the two tables is one family for Holm's correction.
    """
    overall, by_test = [], []
    for labels, gains in _gains(settings, values):
        overall.append(labels | _tested(*mean_over(tests, gains)))
        for test, gain in zip(tests, gains.swapaxes(0, 1), strict=True):
            place = {"benchmark": test.benchmark, "metric": test.metric}
            by_test.append(labels | place | _tested(gain, test.scale))
    title = "What each setting is worth"
    notes = [
        "A gain is the mean change of score, over the other settings and the tests. Its interval "
        "is for that gain alone, while p and the verdict allow for the number of gains."
    ]
    return {
        "worth": Table.from_rows(with_verdicts(overall, "gain"), title=title, notes=notes),
        "worth-by-test": Table.from_rows(with_verdicts(by_test, "gain"), title=f"{title}, by test"),
    }


def _tested(gains: Array, scale: Scale) -> Settings:
    gain, p = paired_test(gains, None, scale)
    return gain.row("gain") | {"p_alone": p}


def _gains(settings: Sequence[Settings], values: Array) -> Iterator[tuple[Settings, Array]]:
    """Each change of a setting, with its gain as (seeds, tests, 1 + resamples)."""
    for (method,), cells in grouped(range(len(settings)), settings, ["method"]).items():
        for name in settings[cells[0]]:
            # A method's grid is complete, so these lists match cell for cell in all else.
            ((against,), base), *others = grouped(cells, settings, [name]).items()
            for (value,), own in others if name != "seed" else ():
                by_seed = (grouped(side, settings, ["seed"]).values() for side in (own, base))
                gains = [
                    _mean_of_trained(values[a] - values[b]) for a, b in zip(*by_seed, strict=True)
                ]
                labels = {"method": method, "setting": name}
                yield labels | {"value": str(value), "against": str(against)}, np.array(gains)


def _mean_of_trained(gains: Array) -> Array:
    """Average the cells that did not fail. Unlike `np.nanmean`, do not warn if all did."""
    with np.errstate(invalid="ignore"):
        return np.nansum(gains, axis=0) / np.isfinite(gains).sum(axis=0)


def worth_findings(worth: Table) -> list[str]:
    findings = []
    for method in dict.fromkeys(row.method for row in worth):
        own = [row for row in worth if row.method == method and row.verdict != TOO_LITTLE]
        if clear := [row for row in own if row.verdict != UNCLEAR]:
            top = max(clear, key=lambda row: abs(row.gain))
            findings.append(
                f"For {method}, {top.setting} matters most: {top.value} in place of {top.against} "
                f"changes the mean score by {top.gain:+.3f}."
            )
        elif own:
            findings.append(f"For {method}, no setting makes a clear difference.")
    return findings
