"""Charts of benchmark scores."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from wordhood.report.figure import Figure
from wordhood.report.plots import intervals, zero_line
from wordhood.results import Result, Row

_MOST_DIFFERENCES = 60


def figures(result: Result) -> list[Figure]:
    scored = _labelled([row for row in result if row.get("score") is not None])
    if not scored:
        return []
    caption = "Each dot is a score, and its line the 95% interval."
    found = [Figure("scores", "Scores", caption, intervals(scored, "score", "test", "model"))]
    compared = [row for row in result.parts.get("comparisons", ()) if row.low is not None]
    if 0 < len(compared) <= _MOST_DIFFERENCES:
        caption = (
            "Paired differences, which are surer than the overlap of two intervals. Lines are 95% "
            "intervals for each alone; verdicts allow for the number of comparisons."
        )
        found.append(Figure("differences", "Differences", caption, _differences(compared)))
    bands = [row for row in result.parts.get("frequency", ()) if row.score is not None]
    if bands:
        caption = "Items are cut into thirds by their rarest word. Bars are 95% intervals."
        found.append(Figure("frequency", "Scores by word frequency", caption, _by_band(bands)))
    return found


def _labelled(rows: Sequence[Row]) -> list[dict[str, Any]]:
    return [{**row, "test": f"{row.benchmark} ({row.metric})"} for row in rows]


def _differences(rows: list[Row]) -> Any:
    """Each pair keeps one direction throughout, whichever of the two is ahead."""
    turned = []
    for row in _labelled(rows):
        one, other = sorted([row["model"], row["other"]])
        sign = 1 if one == row["model"] else -1
        low, high = sorted([sign * row["low"], sign * row["high"]])
        moved = {"difference": sign * row["difference"], "low": low, "high": high}
        turned.append(row | moved | {"pair": f"{one} − {other}"})
    return zero_line() + intervals(turned, "difference", "test", "pair")


def _by_band(rows: list[Row]) -> Any:
    first_metric = {row.benchmark: row.metric for row in rows[::-1]}
    kept = _labelled([row for row in rows if row.metric == first_metric[row.benchmark]])
    models = list(dict.fromkeys(row["model"] for row in kept))
    base = alt.Chart().encode(
        x=alt.X("words:N", sort=["frequent", "middling", "rare"], title=None).axis(labelAngle=0),
        color=alt.Color("model:N", sort=models, title=None).legend(orient="top", columns=4),
    )
    y = alt.Y("low:Q", title=None, scale=alt.Scale(zero=False))
    bars = base.mark_rule(opacity=0.5).encode(y=y, y2="high:Q")
    lines = base.mark_line(point=True).encode(y="score:Q")
    panel = alt.layer(bars, lines, data={"values": kept}).properties(width=170, height=90)
    tests = list(dict.fromkeys(row["test"] for row in kept))
    facet = alt.Facet("test:N", title=None, sort=tests)
    return panel.facet(facet, columns=3).resolve_scale(y="independent")
