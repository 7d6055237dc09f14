"""The outcome of an analysis: a main table, further tables, and what they say in plain words."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Self

from wordhood.core.errors import OptionError
from wordhood.core.folders import PathLike
from wordhood.core.table import Table, printable


class Result(Table):
    """It is its own main table, and `result.parts[name]` are the others.

    Charts and reports are made from these fields alone, so a stored result draws like a fresh one.
    """

    def __init__(
        self,
        main: Table,
        *,
        kind: str,
        parts: Mapping[str, Table] | None = None,
        shown: Sequence[str] = (),
        findings: Sequence[str] = (),
        cautions: Sequence[str] = (),
        method: str = "",
        references: Sequence[str] = (),
    ) -> None:
        super().__init__(main.to_dict(), title=main.title, notes=main.notes)
        self.kind = kind
        """Which analysis this is, such as "audit". It chooses the charts."""
        self.parts = dict(parts or {})
        self.shown = tuple(shown)
        """The parts that are printed after the main table, without being asked for."""
        self.findings = tuple(findings)
        self.cautions = tuple(cautions)
        """What not to conclude."""
        self.method = method
        """Sentences for a paper's methods section, with the real settings."""
        self.references = tuple(references)
        """Keys of the works that `method` cites."""

    def part(self, name: str) -> Table:
        if name not in self.parts:
            known = f"only {', '.join(self.parts)}" if self.parts else "only the main one"
            raise OptionError(f"This result has no table called {name!r}, {known}.")
        return self.parts[name]

    def record(self) -> dict[str, Any]:
        """Everything, as JSON values."""
        texts = ("kind", "shown", "findings", "cautions", "method", "references")
        return {
            "main": super().record(),
            "parts": {name: part.record() for name, part in self.parts.items()},
            **{name: getattr(self, name) for name in texts},
        }

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        parts = {name: Table.of(part) for name, part in record["parts"].items()}
        return cls(**{**record, "main": Table.of(record["main"]), "parts": parts})

    def report(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a self-contained page with the findings, charts and tables."""
        _pages().write_report([self], path, overwrite=overwrite)

    def to_text(self) -> str:
        tables = [super().to_text(), *(self.parts[name].to_text() for name in self.shown)]
        return "\n\n".join(filter(None, [*tables, "\n".join(map(printable, self.findings))]))

    def __repr__(self) -> str:
        return "\n".join([self.to_text(), *self.remarks()])

    def remarks(self) -> list[str]:
        """How to read what `to_text` shows."""
        of_parts = (note for name in self.shown for note in self.parts[name].notes)
        return list(dict.fromkeys([*self.notes, *of_parts, *self.cautions]))

    def _repr_html_(self) -> str:
        return _pages().fragment(self)


def _pages() -> Any:
    """The display hook: drawing lives in a later layer, and is loaded only when asked for."""
    return import_module("wordhood.report.pages")
