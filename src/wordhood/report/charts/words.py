"""The neighbours of a study's chosen words."""

from wordhood.report.figure import Figure
from wordhood.report.neighborhood_map import neighborhood_map
from wordhood.report.plots import ranking
from wordhood.results import Result, Table


def figures(result: Result) -> list[Figure]:
    drawn = []
    for word in dict.fromkeys(result["query"]):
        drawn.append(ranking(f"{word}-ranking", _about(word, result)))
        drawn.append(neighborhood_map(f"{word}-map", _about(word, result.parts["links"])))
    return drawn


def _about(word: str, table: Table) -> Table:
    rows = (row for row in table if row.query == word)
    return Table.from_rows(rows, title=f"Neighbours of {word}")
