"""Proposes phrases by the score of word2phrase (Mikolov et al., 2013)."""

import numpy as np

from wordhood.arrays import release
from wordhood.corpus.tokens import TokenizedTexts
from wordhood.options import checked
from wordhood.results import Table

_PIECE_TOKENS = 1 << 22


def find_phrases(corpus: TokenizedTexts, min_count: int, threshold: float) -> Table:
    min_count = checked("min_count", min_count, int, low=1)
    threshold = checked("threshold", threshold, float, low=0)
    counts, size, total = corpus.counts, len(corpus.words), corpus.tokens.size
    found, tallies = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for start in range(0, total - 1, _PIECE_TOKENS):
        piece = corpus.tokens[start : start + _PIECE_TOKENS + 1].astype(np.int64)
        left, right = counts[piece[:-1]], counts[piece[1:]]
        # A pair occurs no more often than its rarer word, which rules most out at once.
        possible = (np.minimum(left, right) - min_count) * float(total) > threshold * left * right
        low, high = np.searchsorted(corpus.sentence_starts, [start + 1, start + piece.size])
        possible[corpus.sentence_starts[low:high] - start - 1] = False
        pairs, tally = np.unique((piece[:-1] * size + piece[1:])[possible], return_counts=True)
        release(corpus.tokens, corpus.sentence_starts)
        found.append(pairs)
        tallies.append(tally)
    pairs, which = np.unique(np.concatenate(found), return_inverse=True)
    together = np.bincount(which, np.concatenate(tallies)).astype(np.int64)
    first, second = np.divmod(pairs, size)
    scores = (together - min_count) * float(total) / counts[first] / counts[second]
    chosen = np.flatnonzero(scores > threshold)
    chosen = chosen[np.argsort(-together[chosen], kind="stable")]
    columns = {
        "phrase": [f"{corpus.words[first[i]]} {corpus.words[second[i]]}" for i in chosen],
        "count": together[chosen],
        "score": scores[chosen],
    }
    advice = (
        "Save these with --csv, delete those that you do not want, and give the file to --phrases."
    )
    return Table(columns, notes=[advice])
