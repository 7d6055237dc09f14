"""Prints results to standard output, and their notes to standard error."""

import sys
from dataclasses import dataclass
from pathlib import Path

from cyclopts import Parameter

from wordhood.errors import OptionError
from wordhood.io.outputs import check_new_files
from wordhood.results import Result, Table, printable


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
        for note in table.remarks() if isinstance(table, Result) else table.notes:
            print(printable(note), file=sys.stderr)


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class ResultOutput(Output):
    table: str | None = None
    """Print this one of the result's further tables, instead of the main one."""
    report: Path | None = None
    """Also write a self-contained HTML page, with findings and charts."""
    overwrite: bool = False
    """Replace what the command writes, if it is there already."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_new_files([self.report] if self.report else [], self.overwrite)

    def show_result(self, result: Result) -> None:
        """Print the table first, so that a report that fails does not cost it."""
        try:
            self.show(result if self.table is None else result.part(self.table))
            if self.table is None and result.parts:
                print(f"Further tables, with --table: {', '.join(result.parts)}.", file=sys.stderr)
        finally:  # Nor does a closed pipe, or a mistyped table, cost the report.
            if self.report:
                result.report(self.report, overwrite=self.overwrite)


TEXT = Output()
RESULT = ResultOutput()


def _sideways(table: Table) -> Table:
    facts = {name: _setting(value) for name, value in table[0].items() if value is not None}
    return Table({"property": facts, "value": facts.values()}, title=table.title)


def _setting(value: object) -> object:
    """Settings are shown in full, not to three decimals."""
    return f"{value:g}" if isinstance(value, float) else value
