"""Charts of a scored survey: each model's score, overall and within groups."""

from typing import Any

import altair as alt

from wordhood.report.figure import COLOURS, GREY, WIDTH, Figure, chart_of
from wordhood.results import Result, Row

_READING = "Bars are 95% intervals over query words, and the grey mark is chance."


def figures(result: Result) -> list[Figure]:
    if "breakdown" not in result.parts:
        return []
    models = list(dict.fromkeys(result["model"]))
    made = []
    for study, metric in dict.fromkeys(zip(result["study"], result["metric"], strict=True)):
        rows = [
            row
            for row in (*result, *result.parts["breakdown"])
            if (row.study, row.metric) == (study, metric) and row.score is not None
        ]
        if rows:
            name = f"survey-{study}-{metric.replace(' ', '-')}"
            title = f"{metric.capitalize()} in the {study} study"
            made.append(Figure(name, title, _READING, _chart(rows, metric, models)))
    return made


def _chart(rows: list[Row], metric: str, models: list[str]) -> Any:
    """A line for each group, and within it a dot for each model."""
    labelled = [row | {"label": f"{row.by}: {row.group}" if "by" in row else "all"} for row in rows]
    labels = list(dict.fromkeys(row["label"] for row in labelled))
    shown = [model for model in models if any(row.model == model for row in rows)]
    # A model keeps its colour from chart to chart.
    colours = [COLOURS[models.index(model) % len(COLOURS)] for model in shown]
    most = min(1, 0.05 + max(max(row.high or row.score, row.chance) for row in rows))
    across = alt.X("score:Q", title=metric, scale=alt.Scale(domain=[0, most], nice=True))
    across = across.axis(tickCount=6)
    base = chart_of(labelled).encode(
        y=alt.Y("label:N", sort=labels, title=None).axis(grid=True, tickBand="extent"),
        yOffset=alt.YOffset("model:N", sort=shown),
    )
    colour = alt.Color("model:N", scale=alt.Scale(domain=shown, range=colours), title=None)
    colour = colour.legend(orient="top", columns=3)
    layers = [
        base.mark_tick(color=GREY, thickness=1.5, size=12).encode(x="chance:Q"),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q", color=colour),
        base.mark_circle(size=60, opacity=1).encode(x=across, color=colour),
    ]
    return alt.layer(*layers).properties(
        width=WIDTH - 100, height=len(labels) * (11 * len(shown) + 12)
    )
