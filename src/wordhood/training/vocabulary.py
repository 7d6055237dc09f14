"""Chooses the words of a model."""

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import CorpusError, counted
from wordhood.corpus.corpus import Corpus
from wordhood.training.options import MethodOptions


def choose_words(corpus: Corpus, options: MethodOptions) -> Array:
    """Positions in `corpus.words`, by falling count and then in code-point order."""
    frequent = np.flatnonzero(corpus.counts >= options.min_count).tolist()
    if not frequent:
        top = int(corpus.counts.argmax())
        raise CorpusError(
            f"No word occurs {options.min_count} times, the minimum count; the commonest, "
            f"{corpus.words[top]!r}, occurs {counted(corpus.counts[top], 'time')}. "
            "Lower min_count or add more text."
        )
    alphabetical = np.array(sorted(frequent, key=corpus.words.__getitem__))
    return alphabetical[np.argsort(-corpus.counts[alphabetical], kind="stable")]
