"""Results as HTML: a self-contained report, and a fragment for notebooks."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wordhood.io.folders import PathLike, new_files
from wordhood.report import bibliography
from wordhood.report.charts import figures
from wordhood.report.figure import Figure
from wordhood.report.tables import environment
from wordhood.results import Result

_ENVIRONMENT = environment()


class Section(NamedTuple):
    heading: str
    result: Result
    figures: list[Figure]

    @classmethod
    def of(cls, result: Result, heading: str = "") -> "Section":
        return cls(heading or result.title or result.kind.capitalize(), result, figures(result))


def write_report(results: Sequence[Result], path: PathLike, *, overwrite: bool = False) -> None:
    """Write one page, which needs no other file and no network."""
    sections = [Section.of(result) for result in results]
    page = report(sections, sections[0].heading if len(sections) == 1 else "Report")
    with new_files([Path(path)], overwrite) as (draft,):
        draft.write_bytes(page.encode(errors="backslashreplace"))


def report(
    sections: Sequence[Section],
    title: str,
    *,
    lead: str = "",
    sources: Sequence[str] = (),
    stylesheet: str | None = None,
) -> str:
    """Findings, then charts, what not to conclude, tables and methods.

    `sources` are further BibTeX entries. The explorer gives the address of its `stylesheet`.
    """
    results = [section.result for section in sections]
    works = [*bibliography.cited(results), *sources]
    return _ENVIRONMENT.get_template("report.html").render(
        title=title,
        lead=lead,
        sections=sections,
        methods=methods(results),
        citations=sorted(map(bibliography.citation, works)),
        bibtex=bibliography.bibtex(works),
        stylesheet=stylesheet,
    )


def methods(results: Sequence[Result]) -> list[str]:
    """A paragraph for each analysis."""
    return list(dict.fromkeys(result.method for result in results if result.method))


def fragment(result: Result) -> str:
    """HTML that takes the notebook's own styles."""
    return _ENVIRONMENT.get_template("fragment.html").render(section=Section.of(result))
