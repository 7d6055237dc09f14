"""Prepares tables for pages, and holds the templates' environment."""

from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wordhood.errors import counted
from wordhood.results import Table, printable
from wordhood.version import VERSION

TEMPLATES = Path(__file__).with_name("templates")

_SHARES = ("support", "recurrence")


class PageCell(NamedTuple):
    text: str
    kind: str
    """"text", "number", "share" or "verdict"."""
    value: Any
    column: str


class PageTable(NamedTuple):
    headings: list[PageCell]
    rows: list[list[PageCell]]
    total: int
    """The number of rows, with those that are not shown."""


def page_table(table: Table, most: int) -> PageTable:
    """The first `most` rows, as a terminal shows them, with the kind of each cell."""
    shown = table[:most]
    headings, columns = [], []
    for name, (texts, is_text) in shown.display().items():
        values = shown[name] if name in shown.columns else texts
        kind = _kind(name, values, is_text)
        headings.append(PageCell(name.replace("_", " "), kind, None, name))
        pairs = zip(texts, values, strict=True)
        columns.append(
            [PageCell(_text(name, text, value), kind, value, name) for text, value in pairs]
        )
    return PageTable(headings, [list(row) for row in zip(*columns, strict=True)], len(table))


def chance(recurrence: float) -> str:
    """A percentage that is rounded down, so that it fits its verdict and never claims certainty."""
    return f"{min(int(round(100 * recurrence, 6)), 99)}%"


def environment(*folders: Path) -> Environment:
    """Everything that a template prints is escaped."""
    made = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"page_table": page_table, "counted": counted, "version": VERSION}
    made.filters["chance"] = chance
    return made


def _kind(name: str, values: list[Any], is_text: bool) -> str:
    if name == "verdict":
        return "verdict"
    if is_text or any(isinstance(value, list | tuple) for value in values):
        return "text"
    return "share" if name in _SHARES else "number"


def _text(name: str, text: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    # Four digits may be a year.
    if isinstance(value, int) and (value >= 10_000 or name in ("count", "tokens", "words")):
        return f"{value:,}"
    return printable(text)
