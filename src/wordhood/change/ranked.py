"""A result with a row for every word, of which a terminal shows only the first."""

from wordhood.core.result import Result


class Ranking(Result):
    rows_shown = 25

    def to_text(self) -> str:
        top = Result(
            self[: self.rows_shown],
            kind=self.kind,
            parts=self.parts,
            shown=self.shown,
            findings=self.findings,
        )
        if len(self) > self.rows_shown:
            top.title += f" (the first {self.rows_shown:,} of {len(self):,} rows)"
        return top.to_text()
