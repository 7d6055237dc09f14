"""The works that results cite, as BibTeX and as lines for reading."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wordhood.results import Result

_ENTRY = re.compile(r"^@\w+\{([^,\s]+),.*?(?=^@|\Z)", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"(\w+)\s*=\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\d+)")
_VENUES = ("journal", "booktitle", "howpublished", "school", "publisher", "url")


@cache
def entries() -> dict[str, str]:
    """The BibTeX of every work that wordhood cites, by key."""
    files = sorted(Path(__file__).with_name("references").glob("*.bib"))
    found = (match for file in files for match in _ENTRY.finditer(file.read_text("utf-8")))
    return {match[1]: match[0].strip() for match in found}


def cited(results: Iterable[Result]) -> list[str]:
    """The BibTeX entries of these results."""
    return [entries()[key] for key in sorted({k for result in results for k in result.references})]


def bibtex(works: Iterable[str]) -> str:
    return "\n".join(f"{work}\n" for work in works)


def citation(work: str) -> str:
    fields = {
        name.lower(): " ".join(re.sub(r"[{}\\]", "", value).split())
        for name, value in _FIELD.findall(work)
    }
    authors = fields.get("author", "")
    # Double braces keep a name whole.
    authors = authors if "author = {{" in work else authors.replace(" and ", "; ")
    year = f" ({fields['year']})" if "year" in fields else ""
    venue = next((fields[name] for name in _VENUES if name in fields), "")
    pieces = filter(None, [authors + year, fields["title"], venue])
    return " ".join(piece if piece[-1] in ".?!" else f"{piece}." for piece in pieces)
