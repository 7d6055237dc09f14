"""How large a corpus is, in all or by a metadata column."""

from collections import defaultdict

import numpy as np

from wordhood.arrays import Array, pieces, release
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.select import column
from wordhood.io.tables import column_name
from wordhood.results import Table

_SIZES = ("documents", "sentences", "tokens", "words")


def summarise(corpus: Corpus, by: str | None) -> Table:
    if by is None:
        totals = len(corpus), len(corpus.sentence_bytes), corpus.tokens.size, len(corpus.words)
        notes = [f"Metadata columns: {', '.join(corpus.metadata)}."] if corpus.metadata else []
        return Table({name: [n] for name, n in zip(_SIZES, totals, strict=True)}, notes=notes)

    groups = defaultdict(list)
    for document, value in enumerate(column(corpus, by)):
        groups[value].append(document)
    values = sorted(groups, key=lambda value: (value is None, value))
    sentences, edges = (np.diff(corpus.document_starts), corpus.document_edges)
    rows = []
    for documents in map(groups.__getitem__, values):
        texts = [corpus.tokens[edges[i] : edges[i + 1]] for i in documents]
        tokens = sum(text.size for text in texts)
        words = (
            _distinct(texts, corpus) if tokens > 10_000 else np.unique(np.concatenate(texts)).size
        )
        rows.append((len(documents), sentences[documents].sum(), tokens, words))
    name = column_name(by) + " (metadata)" * (column_name(by) in _SIZES)
    return Table({name: values, **dict(zip(_SIZES, zip(*rows, strict=True), strict=True))})


def _distinct(texts: list[Array], corpus: Corpus) -> int:
    seen = np.zeros(len(corpus.words), bool)
    for text in texts:
        for piece in pieces(text):
            seen[piece] = True
        release(text)
    return int(np.count_nonzero(seen))
