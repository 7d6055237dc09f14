"""Charts of estimates with ranges: as lines over periods, or as dots for categories."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import altair as alt

from wordhood.report.figure import COLOURS, GREY, WIDTH, Figure, chart_of
from wordhood.results import Table

Rows = Sequence[dict[str, Any]]


def lines(rows: Rows, value: str, title: str, series: str | None = None, zero: bool = False) -> Any:
    """A band shows `value`_low to `value`_high. A period without a value breaks the line."""
    periods = _order(rows, "period")
    axis = alt.Axis(labelAngle=-40, labelOverlap="parity")
    x = alt.X("period:O", title=None, axis=axis, scale=alt.Scale(domain=periods, padding=0.2))
    base = chart_of(rows).encode(x=x, **_colour(rows, series))
    scale = alt.Scale(zero=zero)
    band = base.mark_area(opacity=0.13).encode(
        y=alt.Y(f"{value}_low:Q", title=title, scale=scale), y2=f"{value}_high:Q"
    )
    line = base.mark_line(point=True).encode(y=alt.Y(f"{value}:Q", title=title, scale=scale))
    return (band + line).properties(width=WIDTH)


def dots(rows: Rows, value: str, title: str, label: str, series: str | None = None) -> Any:
    """A row for each `label`, with a rule at zero."""
    labels = _order(rows, label)
    y = alt.Y(f"{label}:N", title=None, sort=labels)
    base = chart_of(rows).encode(y=y, **_colour(rows, series))
    lanes = len({(row[label], row.get(series or "")) for row in rows})
    if series and lanes > len(labels):
        base = base.encode(yOffset=alt.YOffset(f"{series}:N", sort=_order(rows, series)))
    ranges = base.mark_rule(strokeWidth=2, color=COLOURS[0]).encode(
        x=alt.X(f"{value}_low:Q", title=title).axis(tickCount=6), x2=f"{value}_high:Q"
    )
    points = base.mark_circle(size=70, opacity=1).encode(x=alt.X(f"{value}:Q", title=title))
    zero = dashed_rule("x", 0)
    return (zero + ranges + points).properties(height=max(12 * lanes + 12 * len(labels), 60))


def intervals(rows: list[dict[str, Any]], value: str, label: str, colour: str) -> Any:
    """A dot and its line from `low` to `high`, in a row for each label, apart by colour."""
    colours = list(dict.fromkeys(row[colour] for row in rows))
    base = chart_of(rows).encode(
        y=alt.Y(f"{label}:N", sort=None, title=None, axis=alt.Axis(grid=True, tickBand="extent")),
        yOffset=alt.YOffset(f"{colour}:N", sort=colours),
        color=alt.Color(f"{colour}:N", sort=colours, title=None).legend(orient="top", columns=4),
    )
    x = alt.X("low:Q", title=value.capitalize(), scale=alt.Scale(zero=False))
    dots = base.mark_point(filled=True, size=45, opacity=1).encode(x=f"{value}:Q")
    height = len({row[label] for row in rows}) * (12 + 8 * len(colours))
    chart = base.mark_rule(strokeWidth=1.5).encode(x=x, x2="high:Q") + dots
    return chart.properties(width=WIDTH - 100, height=height)


def zero_line() -> Any:
    return chart_of([{"zero": 0}]).mark_rule(color=GREY).encode(x="zero:Q")


def dashed_rule(axis: str, at: float) -> Any:
    rule = chart_of([{"at": at}]).mark_rule(color=GREY, strokeDash=[4, 4])
    return rule.encode(**{axis: "at:Q"})


def _order(rows: Rows, series: str) -> list[Any]:
    return list(dict.fromkeys(row[series] for row in rows))


def _colour(rows: Rows, series: str | None) -> dict[str, Any]:
    if series is None:
        return {}
    legend = alt.Legend(orient="bottom", columns=4, symbolOpacity=1)
    scale = alt.Scale(domain=_order(rows, series))
    return {"color": alt.Color(f"{series}:N", title=None, scale=scale, legend=legend)}


_WIDTH = 380


def ranking(name: str, table: Table) -> Figure:
    """`table` is from `Vectors.neighbors` or `Vectors.analogy`."""
    caption = "Each dot is a word's score in the model."
    if any(low is not None for low in table["similarity_low"]):
        caption += " The line is its range over the replicates."
    return Figure(name, table.title, caption, partial(_dots, table))


def _dots(table: Table) -> Any:
    base = chart_of(table).encode(y=alt.Y("word:N", sort=table["word"], title=None))
    axis: Any = {"title": "Similarity", "scale": {"zero": False}, "axis": {"tickCount": 5}}
    dots = base.mark_circle(size=70, opacity=1).encode(x=alt.X("similarity:Q", **axis))
    ranges = base.mark_rule(color=COLOURS[5], strokeWidth=2)
    ranges = ranges.encode(x=alt.X("similarity_low:Q", **axis), x2="similarity_high:Q")
    return (ranges + dots).properties(width=_WIDTH, height=alt.Step(26))


def side_by_side(name: str, table: Table) -> Figure:
    """`table` has the `rank` of each `word` in each of two values of `model`."""
    first, second = dict.fromkeys(table["model"])
    base = chart_of(table).encode(
        x=alt.X("model:N", sort=None, title=None, axis=alt.Axis(orient="top", labelAngle=0)),
        y=alt.Y("rank:O", axis=None),
    )
    layers = [
        base.mark_line(strokeWidth=1.5).encode(detail="word:N"),
        base.mark_point(size=50, opacity=1, strokeWidth=1.5).encode(
            fill=alt.condition("datum.shared", alt.value(COLOURS[0]), alt.value("white"))
        ),
    ]
    for model, align, shift in ((first, "right", -9), (second, "left", 9)):
        own = base.properties(data={"values": [dict(row) for row in table if row.model == model]})
        label = own.mark_text(align=align, dx=shift, fontSize=13, limit=100, color="#1f2328")
        layers.append(label.encode(text="word:N"))
    chart = alt.layer(*layers).properties(width=440, height=alt.Step(26))
    caption = "The nearest come first. A line joins a word in both lists; a hollow dot is in one."
    return Figure(name, table.title, caption, chart)


def bars(name: str, table: Table, caption: str) -> Figure:
    """The table's second column, by its first."""
    label, value = table.columns[:2]
    rows = [{"label": str(row[label]), "value": row[value]} for row in table]
    chart = chart_of(rows).mark_bar(height=12)
    chart = chart.encode(
        x=alt.X("value:Q", title=value.capitalize(), axis=alt.Axis(tickCount=4, tickMinStep=1)),
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=150)),
    )
    return Figure(name, table.title, caption, chart.properties(width=260))
