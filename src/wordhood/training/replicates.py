"""Plans what each replicate is trained on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, offsets
from wordhood.corpus.checks import identical_documents
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.units import document_stretches, group_documents
from wordhood.errors import CorpusError, counted, notify
from wordhood.io.tables import column_name
from wordhood.training.options import MethodOptions, ReplicateOptions
from wordhood.training.sample import Sample

_FEWEST_DOCUMENTS = 10
_BLOCKS = 100
_MOST_NAMED = 100_000


@dataclass(frozen=True)
class Plan:
    count: int
    vary: str
    unit: str
    """What is resampled or reordered: "documents", "blocks", or such as "values of author"."""
    units: Array
    """(n, 2): the range of tokens of each; or, if there are `members`, its range of those."""
    names: list[str] | None = None
    members: Array | None = None
    """(documents, 2): their ranges of tokens, sorted by unit."""

    def replicate(
        self, number: int, sample: Sample, options: MethodOptions
    ) -> tuple[Sample, MethodOptions]:
        """It depends only on the seed and `number`, so more replicates extend a shorter series."""
        seed, drawn = self._draw(number, options.seed)
        if drawn is not None:
            sample = replace(sample, stretches=self._stretches(drawn))
        return sample, replace(options, seed=seed)

    def record(self, seed: int, sample: Sample) -> dict[str, Any]:
        """What `Replicates` keeps of the plan."""
        kept = {"vary": self.vary, "unit": self.unit, "units": len(self.units)}
        if self.vary != "documents" or not self.names or len(self.names) > _MOST_NAMED:
            return kept
        drawn = np.zeros((self.count, len(self.units)), bool)
        for number in range(self.count):
            drawn[number, self._draw(number, seed)[1]] = True
        return kept | {"drawn": drawn, "names": self.names, "homes": self._homes(sample)}

    def _homes(self, sample: Sample) -> Array:
        """For each word, the unit that holds over half of its occurrences, or -1."""
        if self.members is None:
            stretches, owners = self.units, np.arange(len(self.units))
        else:
            stretches = self._stretches(np.arange(len(self.units)))
            owners = np.arange(len(self.units)).repeat(np.diff(self.units)[:, 0])
        homes, tallies = np.full(sample.size, -1, np.int32), np.zeros((sample.size, 2), np.int64)
        text = sample.corpus.tokens, sample.vocabulary.rows, sample.counts
        _find_homes(*text, stretches, owners, tallies, homes)
        return homes

    def _draw(self, number: int, seed: int) -> tuple[int, Array | None]:
        """The replicate's own seed, and its units in order."""
        generator = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number]))
        if self.vary == "order":
            return seed, generator.permutation(len(self.units))
        seed = int(generator.integers(2**63))
        if self.vary == "seed":
            return seed, None
        # Kept in the order drawn, which scatters the copies of a document.
        return seed, generator.integers(len(self.units), size=len(self.units))

    def _stretches(self, drawn: Array) -> Array:
        if self.members is None:
            return self.units[drawn]
        return np.concatenate([self.members[first:stop] for first, stop in self.units[drawn]])


def make_plan(corpus: Corpus, options: ReplicateOptions) -> Plan:
    count, vary = options.replicates, options.vary
    if options.unit is not None and column_name(options.unit) != "document":
        return _plan_by_column(corpus, options, options.unit)
    stretches = document_stretches(corpus)
    filled = np.flatnonzero(np.diff(stretches)[:, 0])
    documents, largest = filled.size, np.diff(stretches).max() / corpus.tokens.size
    if vary == "documents" and largest <= 0.5 and (plan := _plan_with_copies(corpus, options)):
        return plan
    if vary == "seed" or (documents >= _FEWEST_DOCUMENTS and largest <= 0.5):
        return Plan(count, vary, "documents", stretches[filled], [corpus.names[i] for i in filled])
    edges = _block_edges(corpus)
    reason = (
        f"There are too few documents ({documents})"
        if documents < _FEWEST_DOCUMENTS
        else f"One document is {largest:.0%} of the text"
    )
    notify(
        f"{reason}, so replicates draw on {edges.size - 1} contiguous blocks of text instead of "
        "documents. Blocks differ less than documents do, so support will be optimistic."
    )
    return Plan(count, vary, "blocks", np.column_stack([edges[:-1], edges[1:]]))


def _plan_with_copies(corpus: Corpus, options: ReplicateOptions) -> Plan | None:
    """Copies of a text are no further evidence, so they are drawn together."""
    copies, firsts = identical_documents(corpus), np.arange(len(corpus))
    for same in copies:
        firsts[same] = same[0]
    if not copies:
        return None
    plan = _grouped(corpus, options, "documents", corpus.names, firsts)
    return plan if len(plan.units) >= _FEWEST_DOCUMENTS else None


def _plan_by_column(corpus: Corpus, options: ReplicateOptions, column: str) -> Plan:
    """Documents that share a value are drawn together."""
    labels, numbers = group_documents(corpus, column)
    if blank := [corpus.names[i] for i in np.flatnonzero(numbers < 0)]:
        # Taking each for a unit of its own could overstate how many independent sources there are.
        notify(f"Resampled as one: {counted(len(blank), 'document')} with no {column}.")
        labels, numbers = [*labels, f"(no {column})"], np.where(numbers < 0, len(labels), numbers)
    tokens = np.bincount(numbers, np.diff(corpus.document_edges))
    filled, share = np.flatnonzero(tokens), tokens.max() / tokens.sum()
    if filled.size < 2:
        raise CorpusError(
            f"All documents have the same {column}, so there is nothing to resample. "
            "Choose another unit."
        )
    if filled.size < _FEWEST_DOCUMENTS:
        notify(f"There are only {filled.size} values of {column}, so support is a rough measure.")
    elif share > 0.5:
        notify(f"One {column}, {labels[tokens.argmax()]}, is {share:.0%} of the text.")
    return _grouped(corpus, options, f"values of {column_name(column)}", labels, numbers)


def _grouped(
    corpus: Corpus, options: ReplicateOptions, unit: str, labels: list[Any], numbers: Array
) -> Plan:
    """`numbers` has each document's place in `labels`."""
    stretches, edges = document_stretches(corpus), offsets(np.bincount(numbers))
    filled = np.flatnonzero(np.bincount(numbers, np.diff(stretches)[:, 0]))
    members = stretches[np.argsort(numbers, kind="stable")]
    return Plan(
        options.replicates,
        options.vary,
        unit,
        np.column_stack([edges[filled], edges[filled + 1]]),
        [str(labels[i]) for i in filled],
        members,
    )


def _block_edges(corpus: Corpus) -> Array:
    """Equal blocks, each ending with a sentence if one ends nearby."""
    tokens, starts = corpus.tokens.size, corpus.sentence_starts
    if tokens < 2 * _BLOCKS:
        raise CorpusError(f"{tokens} tokens are too few to resample. Add more text.")
    marks = np.arange(_BLOCKS + 1) * tokens // _BLOCKS
    ends = starts[np.searchsorted(starts, marks)]
    return np.unique(np.where(ends - marks <= tokens // _BLOCKS // 2, ends, marks))


@kernel
def _find_homes(
    tokens: Array,
    rows: Array,
    counts: Array,
    stretches: Array,
    owners: Array,
    tallies: Array,
    homes: Array,
) -> None:
    """Each word's tally is the unit that it was last seen in, and how often it was seen there."""
    for i in range(len(stretches)):
        for at in range(stretches[i, 0], stretches[i, 1]):
            row = rows[tokens[at]]
            if row >= 0:
                tallies[row, 1] = 1 + tallies[row, 1] * (tallies[row, 0] == owners[i])
                tallies[row, 0] = owners[i]
                if 2 * tallies[row, 1] > counts[row]:
                    homes[row] = owners[i]
