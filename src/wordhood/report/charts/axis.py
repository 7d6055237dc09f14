"""Words on an axis: over the periods, or for each group or model."""

from wordhood.report.figure import COLOURS, Figure
from wordhood.report.plots import dots, lines
from wordhood.results import Result

_MOST_WORDS = 40
_FIELDS = ("word", "position", "position_low", "position_high")
_TITLE = "Position (− first list, + second list)"


def figures(result: Result) -> list[Figure]:
    column, words = result.columns[1], list(dict.fromkeys(result["word"]))
    count = len(set(result[column]))
    # Colour must tell apart whichever of words and groups it stands for.
    colours_words = column == "period" or count > len(COLOURS)
    most = len(COLOURS) if colours_words else _MOST_WORDS
    rows = [
        {name: row[name] for name in _FIELDS} | {"group": row[column], "period": row[column]}
        for row in result
        if row.word in words[:most]
    ]
    if column == "period":
        chart = lines(rows, "position", _TITLE, "word", zero=True)
    elif colours_words:
        chart = dots(rows, "position", _TITLE, "group", "word")
    else:
        chart = dots(rows, "position", _TITLE, "word", "group" if count > 1 else None)
    measured = any(low is not None for low in result["position_low"])
    caption = "Uncertainty is unmeasured."
    if measured:
        caption = "95% intervals, from the replicates, hold what a repetition would give."
    if len(words) > most:
        caption += f" Only the first {most} words are drawn."
    return [Figure("axis", result.title, caption, chart)]
