"""Prints results to standard output, and their notes to standard error."""

import sys
from dataclasses import dataclass

from cyclopts import Parameter

from wordhood.core.errors import OptionError
from wordhood.core.table import Table


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: bool = False
    """Print a JSON list of row objects."""
    csv: bool = False
    """Print CSV."""

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise OptionError("Choose one of --json and --csv.")

    def show(self, table: Table, *, sideways: bool = False) -> None:
        """`sideways` suits reading a table of one long row."""
        if self.json:
            print(table.to_json())
        elif self.csv:
            print(table.to_csv(), end="")
        else:
            print((_sideways(table) if sideways else table).to_text())
        sys.stdout.flush()
        for note in table.notes:
            print(note, file=sys.stderr)


TEXT = Output()


def _sideways(table: Table) -> Table:
    facts = {name: _setting(value) for name, value in table[0].items() if value is not None}
    return Table({"property": facts, "value": facts.values()}, title=table.title)


def _setting(value: object) -> object:
    """Settings are shown in full, not to three decimals."""
    return f"{value:g}" if isinstance(value, float) else value
