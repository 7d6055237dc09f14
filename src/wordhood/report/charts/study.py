"""Charts that only a study has: its texts over time, and the neighbours of its chosen words."""

import altair as alt

from wordhood.report.charts.queries import ranking
from wordhood.report.figure import WIDTH, Figure, chart_of
from wordhood.report.neighborhood_map import neighborhood_map
from wordhood.results import Result, Table


def year_figures(result: Result) -> list[Figure]:
    if "years" not in result.parts:
        return []
    rows = [
        {"start": row.year - 0.45, "stop": row.year + 0.45, "tokens": row.tokens, "none": 0}
        for row in result.parts["years"]
        if row.year is not None
    ]
    years = alt.Axis(format="d", tickMinStep=1, tickCount=8, grid=False)
    chart = chart_of(rows).mark_rect()
    chart = chart.encode(
        x=alt.X("start:Q", title="Year", scale=alt.Scale(zero=False, nice=False), axis=years),
        x2="stop:Q",
        y=alt.Y("tokens:Q", title="Tokens", axis=alt.Axis(tickCount=4)),
        y2="none:Q",
    )
    caption = "Years with more text weigh more in the model."
    return [
        Figure("years", "Text for each year", caption, chart.properties(width=WIDTH, height=180))
    ]


def neighbor_figures(result: Result) -> list[Figure]:
    drawn = []
    for word in dict.fromkeys(result["query"]):
        drawn.append(ranking(f"{word}-ranking", _about(word, result)))
        drawn.append(neighborhood_map(f"{word}-map", _about(word, result.parts["links"])))
    return drawn


def _about(word: str, table: Table) -> Table:
    rows = (row for row in table if row.query == word)
    return Table.from_rows(rows, title=f"Neighbours of {word}")
