"""Sorts documents into groups, and into the units that count as independent evidence."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.checks import identical_documents
from wordhood.corpus.select import column
from wordhood.corpus.tokens import TokenizedTexts
from wordhood.errors import counted, notify
from wordhood.io.tables import column_name


class Groups(NamedTuple):
    labels: list[Any]
    """The column's distinct values, in order."""
    numbers: Array
    """For each document, its value's place in `labels`, or -1 if it has none."""


def group_documents(corpus: TokenizedTexts, name: str) -> Groups:
    cells = column(corpus, name)
    labels = sorted(set(cells) - {None})
    places = {label: place for place, label in enumerate(labels)}
    return Groups(labels, np.array([places.get(cell, -1) for cell in cells], np.int64))


def document_stretches(corpus: TokenizedTexts) -> Array:
    """(documents, 2): the range of tokens of each."""
    edges = corpus.document_edges
    return np.column_stack([edges[:-1], edges[1:]])


@dataclass(frozen=True, eq=False)
class Units:
    """The sets of documents that are resampled or shuffled as one.

    A unit is a document, or all documents with one value in a column. Documents without a value
    may share a source, so together they are one more unit. Copies of a text are no further
    evidence: all belong to the unit of the first copy that has a value. Their units are not
    merged, or one stock phrase could chain every author together.
    """

    column: str | None
    """None if the units are documents."""
    labels: list[Any]
    """The name of each unit. Some may be left without documents."""
    numbers: Array
    """For each document, its unit's place in `labels`."""
    originals: Array
    """For each document, the copy that stands for it; itself if there is no other."""
    blank: Array
    """For each document, whether it is in the unit of those without a value."""

    @classmethod
    def of(
        cls, corpus: TokenizedTexts, name: str | None, copies: list[list[int]] | None = None
    ) -> Self:
        """`copies` are the sets of documents that are one text; by default the identical ones."""
        name = None if name is None or column_name(name) == "document" else name
        labels, own = (
            group_documents(corpus, name) if name else (corpus.names, np.arange(len(corpus)))
        )
        originals = np.arange(len(corpus))
        for same in identical_documents(corpus) if copies is None else copies:
            originals[same] = same[np.argmax(own[same] >= 0)]
        numbers, blank = own[originals], own[originals] < 0
        if blank.any():
            labels, numbers = [*labels, f"(no {name})"], np.where(blank, len(labels), numbers)
        return cls(column_name(name) if name else None, labels, numbers, originals, blank)

    @property
    def noun(self) -> str:
        """What the units are, in the plural."""
        return f"values of {self.column}" if self.column else "documents"

    def report(self, documents: Array) -> list[str]:
        """Notes on the copies and blanks among these documents. Blanks also get a notice."""
        notes = []
        if copies := documents.size - np.unique(self.originals[documents]).size:
            notes.append(f"Counted {counted(copies, 'duplicate text')} as one with the original.")
        if blank := int(self.blank[documents].sum()):
            notes.append(
                f"Counted as one unit: {counted(blank, 'document')} with no {self.column}."
            )
            notify(notes[-1])
        return notes
