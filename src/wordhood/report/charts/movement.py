"""The words that move furthest between given models."""

import altair as alt

from wordhood.report.figure import Figure, chart_of
from wordhood.results import Result

_MOST_WORDS = 25


def figures(result: Result) -> list[Figure]:
    top = result[:_MOST_WORDS]
    base = chart_of(top).encode(y=alt.Y("word:N", title=None, sort=None))
    bars = base.mark_bar().encode(x=alt.X("distance:Q", title="Distance"))
    ticks = base.mark_tick(color="black", thickness=2).encode(x="control:Q")
    has_control = top[0].control is not None
    caption = "Black marks are shuffled dates." if has_control else "There is no control."
    chart = (bars + ticks if has_control else bars).properties(height=18 * len(top))
    return [Figure("movement", result.title, caption, chart)]
