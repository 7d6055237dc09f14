"""The words that changed most, when they changed, and their movement beside a control."""

import altair as alt
import numpy as np

from wordhood.report.figure import COLOURS, GREY, WIDTH, Figure, chart_of
from wordhood.results import Result, Row, Table
from wordhood.stats import DIFFERS

_MOST_WORDS = 25
_BANDS = 10
_TICKS = [step * 10**power for power in range(10) for step in (1, 2, 5)]


def figures(result: Result) -> list[Figure]:
    flagged = [row for row in result[: 20 * _MOST_WORDS] if row.verdict == DIFFERS]
    found = [_top(flagged[:_MOST_WORDS]), _timing(result.part("periods"))] if flagged else []
    compared = ((name, part) for name, part in result.parts.items() if "control" in part.columns)
    return found + [_control(name, part) for name, part in compared]


def movement_figures(result: Result) -> list[Figure]:
    """The words that move furthest between given models."""
    top = result[:_MOST_WORDS]
    base = chart_of(top).encode(y=alt.Y("word:N", title=None, sort=None))
    bars = base.mark_bar().encode(x=alt.X("distance:Q", title="Distance"))
    ticks = base.mark_tick(color="black", thickness=2).encode(x="control:Q")
    has_control = top[0].control is not None
    caption = "Black marks are shuffled dates." if has_control else "There is no control."
    chart = (bars + ticks if has_control else bars).properties(height=18 * len(top))
    return [Figure("movement", result.title, caption, chart)]


def _top(rows: list[Row]) -> Figure:
    labelled = [{"label": f"{row.word} ({row.period})", "score": row.score} for row in rows]
    chart = chart_of(labelled).mark_bar()
    chart = chart.encode(
        x=alt.X("score:Q", title="Score"), y=alt.Y("label:N", title=None, sort=None)
    )
    return Figure(
        "changed",
        "The words whose usage differs most",
        "Each with the first period after its clearest split. Usage also differs with topic.",
        chart.properties(height=18 * len(rows)),
    )


def _timing(periods: Table) -> Figure:
    chart = chart_of(periods[1:]).mark_bar().properties(width=WIDTH)
    x = alt.X("period:O", title=None, sort=None, axis=alt.Axis(labelAngle=-40))
    return Figure(
        "timing",
        "When usage changed",
        "Flagged words, by the first period after their clearest split. Gradual change tends to "
        "be placed near the middle.",
        chart.encode(x=x, y=alt.Y("changes:Q", title="Words")),
    )


def _control(name: str, table: Table) -> Figure:
    values = np.array([table[column] for column in ("count", "distance", "control")], float).T
    values = values[~np.isnan(values).any(axis=1)]
    bands = np.array_split(values[np.argsort(values[:, 0], kind="stable")], _BANDS)
    rows = [
        {"count": float(count), "distance": float(distance), "dates": dates}
        for count, *both in (np.median(band, axis=0) for band in bands if band.size)
        for dates, distance in zip(("real dates", "shuffled dates"), both, strict=True)
    ]
    colours = alt.Scale(range=[COLOURS[0], GREY])
    chart = chart_of(rows).mark_line(point=True)
    return Figure(
        name,
        table.title,
        "The median distance in each tenth of the words by frequency. Only the gap between the "
        "lines is change.",
        chart.encode(
            x=alt.X("count:Q", title="Occurrences")
            .scale(type="log", nice=False)
            .axis(values=_TICKS),
            y=alt.Y("distance:Q", title="Distance"),
            color=alt.Color("dates:N", title=None, scale=colours).legend(orient="bottom"),
        ),
    )
