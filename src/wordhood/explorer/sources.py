"""Which documents a word's occurrences come from."""

from collections.abc import Sequence

import numpy as np

from wordhood.core.errors import counted
from wordhood.core.table import Table
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.quoting import occurrences

_SHOWN = 10


def richest_documents(corpus: Corpus, word: str, among: Sequence[int] | None) -> Table:
    *_, documents = occurrences(corpus, word, None, 1, among)
    numbers, counts = np.unique(documents, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:_SHOWN]
    spread = f"{counted(documents.size, 'time')} in {counted(numbers.size, 'document')}"
    return Table(
        {"document": [corpus.names[i] for i in numbers[order]], "occurrences": counts[order]},
        title=f"The documents that use {word} most",
        notes=[f"It occurs {spread}."],
    )
