"""Converts to and from gensim's objects, in memory."""

from typing import Any

import numpy as np

from wordhood.errors import FormatError, notify
from wordhood.vectors.space import is_sparse
from wordhood.vectors.subwords import Subwords
from wordhood.vectors.vectors import Vectors


def from_gensim(model: Any) -> Vectors:
    """Copy gensim's `KeyedVectors`, or those of a trained model."""
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        raise FormatError(f"Expected gensim 4's vectors or model, got {type(model).__name__}.")
    size, counts = len(keyed.index_to_key), keyed.expandos.get("count")
    # gensim invents falling counts for a file that has none.
    if counts is not None and (not counts[:size].any() or np.all(np.diff(counts[:size]) == -1)):
        counts = None
    subwords = None
    if getattr(keyed, "bucket", 0):
        subwords = Subwords(
            keyed.vectors_ngrams.copy(), None, keyed.bucket, keyed.min_n, keyed.max_n
        )
    return Vectors(
        list(map(str, keyed.index_to_key)),
        keyed.vectors[:size].copy(),
        counts=None if counts is None else counts[:size].copy(),
        subwords=subwords,
        provenance={"format": "gensim"},
    )


def to_gensim(vectors: Vectors) -> Any:
    """A copy as gensim's `KeyedVectors`. gensim must be installed."""
    try:
        from gensim.models import KeyedVectors
    except ImportError:
        raise FormatError("This needs gensim. Install it with: pip install gensim") from None
    if is_sparse(vectors.matrix):
        raise FormatError("gensim holds only dense vectors, and these are sparse.")
    if vectors.subwords:
        notify("The subword table is not converted, so gensim will know only the listed words.")
    keyed = KeyedVectors(vectors.dim)
    keyed.add_vectors(vectors.words, vectors.matrix.copy())
    if vectors.counts is not None:
        keyed.expandos["count"] = vectors.counts.copy()
    return keyed
