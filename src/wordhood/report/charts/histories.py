"""The histories of a study's chosen words."""

from dataclasses import replace

from wordhood.report.charts import history
from wordhood.report.figure import Figure
from wordhood.results import Result

_VIEWS = ("contexts", "frequency", "emotion")


def figures(result: Result) -> list[Figure]:
    drawn = []
    for row in result:
        names = {view: f"{row.word}-{view}" for view in _VIEWS}
        parts = {view: result.parts[name] for view, name in names.items() if name in result.parts}
        own = Result(result.parts[f"{row.word}-similar"], kind="history", parts=parts)
        drawn += [replace(one, name=f"{row.word}-{one.name}") for one in history.figures(own)]
    return drawn
