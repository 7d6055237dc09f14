"""The first page, and the completion of what is typed."""

from wordhood.explorer.page import Page
from wordhood.explorer.parameters import Parameters
from wordhood.explorer.site import Site
from wordhood.report.charts import figures
from wordhood.report.charts.queries import bars
from wordhood.report.figure import Figure
from wordhood.results import Table
from wordhood.vectors.queries.recurrence import uncalibrated

_COMMONEST = 12


def index(site: Site, query: Parameters) -> Page:
    model, texts = site.model, site.results.get("texts")
    tables = {"model": model.info()}
    if model.counts is not None:
        words = site.commonest[:_COMMONEST]
        counts = [model.counts[model.index[word]] for word in words]
        tables["commonest"] = Table({"word": words, "count": counts}, title="The commonest words")
    if texts and "years" in texts.parts:
        tables["years"] = texts.parts["years"]

    def draw() -> list[Figure]:
        if texts and "years" in tables:
            return figures(texts)
        return [bars("commonest", tables["commonest"], "")] if "commonest" in tables else []

    context = {"facts": tables["model"][0], "is_calibrated": not uncalibrated(model)}
    return Page(site.title, tables, draw, context)


def complete(site: Site, query: Parameters) -> Page:
    words = site.completions(start) if (start := query.text("q")) else []
    counts = site.model.counts
    found = [None if counts is None else counts[site.model.index[word]] or None for word in words]
    return Page("Completions", {"words": Table({"word": words, "count": found})})
