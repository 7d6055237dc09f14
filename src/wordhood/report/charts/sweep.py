"""Charts of a sweep."""

from typing import Any

import altair as alt

from wordhood.report.figure import Figure
from wordhood.report.plots import intervals, zero_line
from wordhood.results import Result


def figures(result: Result) -> list[Figure]:
    by = result.columns[: result.columns.index("benchmark")]
    rows = [
        {name: row[name] for name in by}
        | {"score": row.mean, "low": row.mean_low, "high": row.mean_high}
        for row in result.parts["overview"]
        if row.mean is not None
    ]
    caption = "The mean held-out score over the tests, with its 95% interval."
    if "dim" in by and set(by) <= {"method", "dim", "share", "tokens"}:
        found = [Figure("size", "Quality by dimension and corpus size", caption, _by_size(rows))]
    else:
        others = [name for name in by if name not in ("method", "share")]
        labelled = [
            row | {"row": ", ".join(f"{name} {row[name]}" for name in others) or row["method"]}
            for row in rows
        ]
        chart = intervals(labelled, "score", "row", "method")
        found = [Figure("methods", "Mean score of each method", caption, chart)]
    gains = [
        {**row, "change": f"{row.setting}: {row.against} → {row.value}"}
        for row in result.parts.get("worth", ())
        if row.gain is not None
    ]
    if gains:
        caption = "The mean change of score when only this setting changes, with its 95% interval."
        chart = zero_line() + intervals(gains, "gain", "change", "method")
        found.append(Figure("worth", "What each setting is worth", caption, chart))
    return found


def _by_size(rows: list[dict[str, Any]]) -> Any:
    rows = [
        row | {"corpus": f"{row['tokens']:,} tokens" if "tokens" in row else "whole corpus"}
        for row in rows
        if row["dim"]
    ]
    sizes, dims = (list(dict.fromkeys(row[name] for row in rows)) for name in ("corpus", "dim"))
    base = alt.Chart().encode(
        x=alt.X("dim:Q", title="Dimensions").scale(type="log", nice=False).axis(values=dims),
        color=alt.Color("corpus:N", sort=sizes, title=None).legend(orient="top", symbolOpacity=1),
    )
    y = alt.Y("low:Q", title="Mean score").scale(zero=False)
    band = base.mark_area(opacity=0.15).encode(y=y, y2="high:Q")
    line = base.mark_line(point=True).encode(y="score:Q")
    panel = alt.layer(band, line, data={"values": rows}).properties(width=250, height=220)
    return panel.facet(alt.Facet("method:N", title=None), columns=2)
