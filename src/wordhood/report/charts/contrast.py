"""How far apart groups use each word, and the neighbours that set them apart."""

import altair as alt

from wordhood.report.figure import GREY, Figure, chart_of
from wordhood.report.plots import dots
from wordhood.results import Result
from wordhood.stats import DIFFERS

_MOST_WORDS = 40
_MOST_DETAILED = 4
_MOST_NEIGHBORS = 24


def figures(result: Result) -> list[Figure]:
    tested = sorted((row for row in result if row.p is not None), key=lambda row: row.p)
    tested = tested[:_MOST_WORDS]
    if not tested:
        return []
    caption = "The debiased squared distance between groups, with a rough 95% interval."
    chart = dots(tested, "score", "Distance", "word", "verdict")
    flagged = [row.word for row in tested if row.verdict == DIFFERS][:_MOST_DETAILED]
    return [
        Figure("contrast", result.title, caption, chart),
        *(_neighbors(result, word, number) for number, word in enumerate(flagged, 1)),
    ]


def _neighbors(result: Result, word: str, number: int) -> Figure:
    rows = [row for row in result.part("neighbors") if row.word == word][:_MOST_NEIGHBORS]
    labelled = [row | {"label": f"{row.neighbor} ({row.group})"} for row in rows]
    base = chart_of(labelled).encode(y=alt.Y("label:N", title=None, sort=None))
    x = alt.X("elsewhere:Q", title="Cosine", scale=alt.Scale(zero=False))
    elsewhere = base.mark_rule(color=GREY).encode(x=x, x2="similarity:Q")
    own = base.mark_circle(size=80, opacity=1).encode(
        x="similarity:Q", color=alt.Color("group:N", legend=None)
    )
    return Figure(
        f"neighbors-{number}",
        f"Neighbours of {word!r} that set groups apart",
        "Each line runs from the similarity in the other groups to that in the named one.",
        (elsewhere + own).properties(height=20 * max(len(rows), 1)),
    )
