"""Plans what each replicate is trained on."""

from dataclasses import dataclass, replace

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import CorpusError, notify
from wordhood.corpus.corpus import Corpus
from wordhood.training.options import MethodOptions, ReplicateOptions
from wordhood.training.sample import Sample

_FEWEST_DOCUMENTS = 10
_BLOCKS = 100


@dataclass(frozen=True)
class Plan:
    count: int
    vary: str
    unit: str
    """What is resampled or reordered: "documents" or "blocks"."""
    units: Array
    """(n, 2): the range of tokens of each."""

    def replicate(
        self, number: int, sample: Sample, options: MethodOptions
    ) -> tuple[Sample, MethodOptions]:
        """It depends only on the seed and `number`, so more replicates extend a shorter series."""
        generator = np.random.default_rng(np.random.SeedSequence(options.seed, spawn_key=[number]))
        if self.vary == "order":
            return replace(sample, stretches=generator.permutation(self.units)), options
        reseeded = replace(options, seed=int(generator.integers(2**63)))
        if self.vary == "seed":
            return sample, reseeded
        # Kept in the order drawn, which scatters the copies of a document.
        drawn = generator.integers(len(self.units), size=len(self.units))
        return replace(sample, stretches=self.units[drawn]), reseeded


def make_plan(corpus: Corpus, options: ReplicateOptions) -> Plan:
    count, vary = options.replicates, options.vary
    edges = np.unique(corpus.sentence_starts[corpus.document_starts])
    documents, largest = edges.size - 1, np.diff(edges).max() / edges[-1]
    if vary == "seed" or (documents >= _FEWEST_DOCUMENTS and largest <= 0.5):
        return Plan(count, vary, "documents", np.column_stack([edges[:-1], edges[1:]]))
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


def _block_edges(corpus: Corpus) -> Array:
    """Equal blocks, each ending with a sentence if one ends nearby."""
    tokens, starts = corpus.tokens.size, corpus.sentence_starts
    if tokens < 2 * _BLOCKS:
        raise CorpusError(f"{tokens} tokens are too few to resample. Add more text.")
    marks = np.arange(_BLOCKS + 1) * tokens // _BLOCKS
    ends = starts[np.searchsorted(starts, marks)]
    return np.unique(np.where(ends - marks <= tokens // _BLOCKS // 2, ends, marks))
