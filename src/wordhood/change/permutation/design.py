"""What may trade places with what, when documents are shuffled among periods or groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.checks import identical_documents
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.units import group_documents
from wordhood.errors import CorpusError, OptionError, counted, listing, notify
from wordhood.io.tables import column_name


@dataclass(frozen=True, eq=False)
class Design:
    """A block is a document, or a whole unit. Blocks trade labels within their stratum only."""

    blocks: Array
    """For each document its block, or -1 if it is left out. Blocks are in order of stratum."""
    strata: Array
    labels: Array
    """For each block, its period or group."""
    units: Array
    """For each document its unit, or else the number of its first copy."""
    description: str
    """How the shuffling goes, to follow "permuting"."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        labels: Array,
        by: str,
        unit: str | None,
        within: Sequence[str] = (),
        needed: Sequence[str] = (),
    ) -> Self:
        """`labels` has -1 for no value. A document needs one in the `needed` columns too."""
        others = [*([unit] if unit else []), *within, *needed]
        if column_name(by) in map(column_name, others):
            raise OptionError(f"{by} is what is compared, so it cannot also be held fixed.")
        columns = {name: group_documents(corpus, name).numbers for name in others}
        kept, notes = complete_documents(corpus, by, labels, columns)
        units = columns[unit] if unit else _first_copies(corpus, labels)
        if not unit and (copies := kept.size - np.unique(units[kept]).size):
            notes.append(f"Tested {counted(copies, 'duplicate text')} as one with the original.")
        kinds = _numbered([np.zeros(kept.size), *(columns[name][kept] for name in within)])
        own, spans = units[kept], _spanning(units[kept], labels[kept])
        strata = _numbered(
            [np.where(spans, own, -1), np.where(spans, kinds, _mixtures(own, kinds))]
        )
        blocks = np.full(len(corpus), -1)
        blocks[kept] = _numbered([strata, np.where(spans, kept, own)])
        firsts = np.unique(blocks[kept], return_index=True)[1]
        how = _describe(unit, within, np.unique(own[~spans]).size, np.unique(own[spans]).size)
        design = cls(blocks, strata[firsts], labels[kept][firsts], units, how, tuple(notes))
        if within and not _spanning(design.strata, design.labels).any():
            raise OptionError(
                f"Documents that agree in {', '.join(within)} never differ in {by}, so nothing "
                "is left to compare. Choose a coarser column for within."
            )
        return design

    def of_documents(self, labels: Array | None = None) -> Array:
        """Each document's label, or -1, given those of the blocks."""
        return np.append(self.labels if labels is None else labels, -1)[self.blocks]

    def shuffled(self, generator: np.random.Generator) -> Array:
        """The blocks' labels after one shuffle."""
        return self.labels[np.lexsort((generator.random(self.strata.size), self.strata))]


def complete_documents(
    corpus: Corpus, by: str, labels: Array, others: dict[str, Array]
) -> tuple[Array, list[str]]:
    """The documents with a label and a value in every other column, and a note on the rest."""
    kept, notes = np.ones(len(corpus), bool), []
    for name, numbers in [(by, labels), *others.items()]:
        if blank := [corpus.names[i] for i in np.flatnonzero(kept & (numbers == -1))]:
            notes.append(f"Left out {counted(len(blank), 'document')} with no {name}")
            notify(f"{notes[-1]}: {listing(blank)}.")
        kept &= numbers >= 0
    if lost := set(labels[labels >= 0].tolist()) - set(labels[kept].tolist()):
        raise CorpusError(
            f"In {len(lost)} of the periods or groups, no document has a value of "
            f"{' and '.join(others)}. Fill those in, or leave such documents out with --where."
        )
    return np.flatnonzero(kept), [f"{note}." for note in notes]


def _first_copies(corpus: Corpus, labels: Array) -> Array:
    """Copies of a text within a period or group are no further evidence, so they move as one."""
    firsts = np.arange(len(corpus))
    for same in identical_documents(corpus):
        seen: dict[int, int] = {}
        firsts[same] = [seen.setdefault(labels[i], i) for i in same]
    return firsts


def _numbered(columns: list[Array]) -> Array:
    """A number for each distinct row, in their order."""
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def _spanning(units: Array, labels: Array) -> Array:
    """For each item, whether its unit has more than one label."""
    pairs = np.unique(np.column_stack([units, labels]), axis=0)
    return np.bincount(pairs[:, 0])[units] > 1


def _mixtures(units: Array, kinds: Array) -> Array:
    """A whole unit can trade places only with one that has the same kinds of documents."""
    held: dict[int, set[int]] = {}
    for unit, kind in zip(units.tolist(), kinds.tolist(), strict=True):
        held.setdefault(unit, set()).add(kind)
    numbers: dict[frozenset[int], int] = {}
    of_unit = {unit: numbers.setdefault(frozenset(own), len(numbers)) for unit, own in held.items()}
    return np.array([of_unit[unit] for unit in units.tolist()])


def _describe(unit: str | None, within: Sequence[str], nested: int, spanning: int) -> str:
    ways = [f"{counted(nested, 'whole unit')} of {unit}"] * bool(nested)
    ways += [f"documents within each of {counted(spanning, 'unit')} of {unit}"] * bool(spanning)
    how = " and ".join(ways) if unit else counted(nested, "whole document")
    return f"{how}, separately for each {' and '.join(within)}" if within else how
