"""What each setting is worth: the mean change of score when only it changes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.bootstrap import estimate_over
from wordhood.results import Table

Settings = dict[str, Any]
Test = tuple[str, str]
"""A benchmark and a metric."""


def grouped(
    cells: Iterable[int], settings: Sequence[Settings], names: Sequence[str]
) -> dict[tuple[Any, ...], list[int]]:
    """The cells by their values of these settings."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for cell in cells:
        groups.setdefault(tuple(settings[cell].get(name) for name in names), []).append(cell)
    return groups


def mean_over(tests: Sequence[Test], scores: Array) -> Array:
    """Of (runs, tests, 1 + resamples). A benchmark with a score counts once for all its metrics."""
    scored = [t for t in range(len(tests)) if not np.isnan(scores[:, t, 0]).any()]
    if not scored:
        return scores[:, 0]
    metrics = Counter(tests[t][0] for t in scored)
    return np.average(scores[:, scored], axis=1, weights=[1 / metrics[tests[t][0]] for t in scored])


def worth_rows(
    settings: Sequence[Settings], values: Array, tests: Sequence[Test]
) -> Iterator[Settings]:
    """`values` is (cells, tests, 1 + resamples). The row without a benchmark is their mean."""
    for (method,), cells in grouped(range(len(settings)), settings, ["method"]).items():
        for name in settings[cells[0]]:
            # A method's grid is complete, so these lists match cell for cell in all else.
            ((against,), base), *others = grouped(cells, settings, [name]).items()
            for (value,), own in others if name != "seed" else ():
                pairs = zip(
                    *(grouped(side, settings, ["seed"]).values() for side in (own, base)),
                    strict=True,
                )
                gains = np.array([np.nanmean(values[a] - values[b], axis=0) for a, b in pairs])
                labels = {"method": method, "setting": name, "value": str(value)}
                by_test = zip(tests, gains.swapaxes(0, 1), strict=True)
                each = [((None, None), mean_over(tests, gains)), *by_test]
                for (benchmark, metric), gain in each:
                    place = {"against": str(against), "benchmark": benchmark, "metric": metric}
                    yield labels | place | estimate_over(gain, "gain")


def worth_findings(worth: Table) -> list[str]:
    findings = []
    for method in dict.fromkeys(row.method for row in worth):
        own = [row for row in worth if row.method == method and row.low is not None]
        clear = [row for row in own if row.low > 0 or row.high < 0]
        if clear:
            top = max(clear, key=lambda row: abs(row.gain))
            findings.append(
                f"For {method}, {top.setting} matters most: {top.value} in place of {top.against} "
                f"changes the mean score by {top.gain:+.3f}."
            )
        elif own:
            findings.append(f"For {method}, no setting makes a clear difference.")
    return findings
