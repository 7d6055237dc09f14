"""The page of a word."""

from functools import partial

from wordhood.explorer.page import Page
from wordhood.explorer.parameters import Parameters
from wordhood.explorer.site import Site
from wordhood.report.charts import figures
from wordhood.report.charts.queries import ranking
from wordhood.report.figure import Figure
from wordhood.report.neighborhood_map import neighborhood_map
from wordhood.results import Row, Table
from wordhood.study.neighborhood import links
from wordhood.vectors.queries.ranking import Metric

USUAL_NEIGHBORS, MOST_NEIGHBORS = 10, 100


def word(site: Site, query: Parameters) -> Page:
    if not query.text("q"):
        return Page("Find a word", context={"word": None})
    model, name = site.model, site.model.spelled(query.text("q"))
    added = list(dict.fromkeys(map(site.model.spelled, query.texts("with"))))
    is_plain = query.choice("metric", ["", "cosine"]) == "cosine"
    metric: Metric | None = "cosine" if is_plain else None
    k = query.number("k", USUAL_NEIGHBORS, MOST_NEIGHBORS)
    neighbors = model.neighbors(name, k, metric=metric)
    tables = {"neighbors": neighbors, "links": links(model, name, neighbors, is_plain)}
    if added:
        pairs = [model.similarity(name, other, metric=metric) for other in added]
        tables["compared"] = Table.from_rows((pair[0] for pair in pairs), notes=pairs[0].notes)
    history = None
    if site.change and name in site.change:
        history = site.change.history(name, add=[other for other in added if other in site.change])
        tables |= {"similar": history, **history.parts}
    draw_map = partial(neighborhood_map, "map", tables["links"])

    def draw() -> list[Figure]:
        return [ranking("neighbors", neighbors), draw_map(), *(figures(history) if history else ())]

    row = model.find(name)
    context = {
        "word": name,
        "added": added,
        "is_plain": is_plain,
        "count": None if model.counts is None or row is None else int(model.counts[row]),
        "draw_map": draw_map,
        "history": history,
        "contexts": _by_measure(tables.get("contexts", Table({}))),
        "change": site.change and site.change.row(name),
    }
    return Page(name, tables, draw, context)


def _by_measure(contexts: Table) -> dict[str, Table]:
    """Each measure of typical contexts has a chart of its own."""
    rows: dict[str, list[Row]] = {}
    for row in contexts:
        rows.setdefault(row.pop("measure"), []).append(row)
    return {measure: Table.from_rows(own) for measure, own in rows.items()}
