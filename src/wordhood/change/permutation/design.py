"""What may trade places with what, when documents are shuffled among periods or groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.units import Units, group_documents
from wordhood.errors import CorpusError, OptionError, counted, listing, notify
from wordhood.io.tables import column_name


@dataclass(frozen=True, eq=False)
class Design:
    """Documents sorted into blocks, which trade labels only with other blocks of their stratum.

    A unit that lies in one period or group is one block. A unit that spans several is a stratum,
    and each of its texts is a block there.
    """

    blocks: Array
    """For each document its block, or -1 if it is left out. Blocks are in order of stratum."""
    strata: Array
    labels: Array
    """For each block, its period or group."""
    units: Array
    """For each document, its independent unit."""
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
        """Plan the shuffling of `labels`: each document's period or group, or -1 for none.

        Documents without a label, or without a value in `within` or `needed`, are left out.
        """
        others = [*([unit] if unit else []), *within, *needed]
        if column_name(by) in map(column_name, others):
            raise OptionError(f"{by} is what is compared, so it cannot also be held fixed.")
        columns = {name: group_documents(corpus, name).numbers for name in (*within, *needed)}
        kept, notes = complete_documents(corpus, by, labels, columns)
        units, sides = Units.of(corpus, unit), labels[kept]
        notes += units.report(kept)
        _, originals, texts = np.unique(
            units.originals[kept], return_index=True, return_inverse=True
        )
        kinds = _numbered([np.zeros(kept.size), *(columns[name][kept] for name in within)])
        kinds = kinds[originals[texts]]
        # A text in several groups says nothing about how they differ: it trades only with itself.
        shared = _spanning(texts, sides)
        own = np.where(shared, len(units.labels) + texts, units.numbers[kept])
        spans = _spanning(own, sides)
        strata = _numbered(
            [np.where(spans, own, -1), np.where(spans, kinds, _mixtures(own, kinds))]
        )
        blocks = np.full(len(corpus), -1)
        blocks[kept] = _numbered([strata, np.where(spans & ~units.blank[kept], texts, own), sides])
        firsts = np.unique(blocks[kept], return_index=True)[1]
        sizes = (np.unique(own[some]).size for some in (~spans, spans & ~shared))
        how = _describe(units.column, within, originals.size, *sizes)
        design = cls(blocks, strata[firsts], sides[firsts], units.numbers, how, tuple(notes))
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


def _numbered(columns: list[Array]) -> Array:
    """A number for each distinct row, in their order."""
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def _spanning(units: Array, labels: Array) -> Array:
    """For each item, whether its unit has more than one label."""
    pairs = np.unique(np.column_stack([units, labels]), axis=0)
    return np.bincount(pairs[:, 0])[units] > 1


def _mixtures(units: Array, kinds: Array) -> Array:
    """For each item, a number for the set of kinds in its unit. Only equal sets trade places."""
    held: dict[int, set[int]] = {}
    for unit, kind in zip(units.tolist(), kinds.tolist(), strict=True):
        held.setdefault(unit, set()).add(kind)
    numbers: dict[frozenset[int], int] = {}
    of_unit = {unit: numbers.setdefault(frozenset(own), len(numbers)) for unit, own in held.items()}
    return np.array([of_unit[unit] for unit in units.tolist()])


def _describe(
    unit: str | None, within: Sequence[str], texts: int, nested: int, spanning: int
) -> str:
    ways = []
    if nested:
        ways.append(f"{counted(nested, 'whole unit')} of {unit}")
    if spanning:
        ways.append(f"documents within each of {counted(spanning, 'unit')} of {unit}")
    how = " and ".join(ways) if unit and ways else counted(texts, "whole document")
    return f"{how}, separately for each {' and '.join(within)}" if within else how
