"""Overlap by amount of text: solid where it was measured, and dashed where it is extended."""

from typing import Any

import altair as alt

from wordhood.report.figure import COLOURS, GREY, WIDTH, Figure, chart_of
from wordhood.report.plots import dashed_rule
from wordhood.results import Result

_CAPTION = (
    "The share of a word's ten nearest neighbours that two separate samples of that size have in "
    "common. The band is a 95% interval, and the level line marks half of the neighbours."
)
_KINDS = ["Measured", "Extended"]
_AMOUNT = "replace(replace(format(datum.value, '~s'), 'G', 'bn'), 'k', ',000')"


def figures(result: Result) -> list[Figure]:
    made = [Figure("enough", "How much text is enough?", _CAPTION, _curve(list(result)))]
    named = result.parts.get("words", ())
    for number, word in enumerate(dict.fromkeys(row.word for row in named), 1):
        chart = _curve([row for row in named if row.word == word]).properties(title=word)
        caption = f"{_CAPTION} Two thirds of the estimate comes from words like it."
        made.append(Figure(f"enough-{number}", f"How much text for {word}?", caption, chart))
    return made


def _curve(rows: list[Any]) -> Any:
    measured = [{**row, "kind": _KINDS[0]} for row in rows if row["measured"]]
    extended = [{**row, "kind": _KINDS[1]} for row in rows if not row["measured"]]
    joint = [row | {"kind": _KINDS[1]} for row in measured[-1:]]
    x = alt.X("tokens:Q", title="Tokens in each sample").scale(type="log", nice=False, padding=12)
    x = x.axis(values=[m * 10**p for p in range(2, 13) for m in (1, 3)], labelExpr=_AMOUNT)
    title = "Neighbours that recur"
    y = alt.Y("overlap:Q", title=title).scale(domain=[0, 1]).axis(format="%")
    low = alt.Y("low:Q", title=title)
    band = chart_of(rows).mark_area(opacity=0.15).encode(x, low, y2="high:Q")
    dashes = alt.StrokeDash("kind:N", title=None).scale(domain=_KINDS, range=[[1, 0], [6, 4]])
    legend = alt.Legend(orient="bottom", symbolStrokeColor=COLOURS[0], symbolSize=500)
    lines = chart_of([*measured, *joint, *extended]).mark_line().encode(x, y, dashes.legend(legend))
    points = chart_of(measured).mark_circle(size=60, opacity=1).encode(x, y)
    # The first extended size is that of the whole text.
    whole = chart_of(extended[:1]).encode(x)
    label = whole.mark_text(text="your text", color="black", align="left", dx=4, y=8)
    layers = band + dashed_rule("y", 0.5) + whole.mark_rule(color=GREY) + label + lines + points
    return layers.properties(width=WIDTH)
