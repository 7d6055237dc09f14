"""The words that a study reports on."""

from collections.abc import Sequence

import numpy as np

from wordhood.core.errors import WordError, listing, notify
from wordhood.core.result import Result
from wordhood.core.table import Table
from wordhood.corpus.corpus import Corpus
from wordhood.study.neighborhood import links
from wordhood.vectors.vectors import Vectors

_TELLING_WORDS = 4
_CANDIDATES = 2000
_STRETCHES, _STRETCH_TOKENS = 1000, 500
_STABLE = 0.9


def telling_words(corpus: Corpus, vocabulary: Sequence[str]) -> list[str]:
    """Words that are common, but not evenly spread as function words are."""
    words = [word for word in vocabulary[:_CANDIDATES] if word in corpus.index]
    numbers = np.array([corpus.index[word] for word in words])
    starts = np.unique(np.linspace(0, corpus.tokens.size, _STRETCHES, endpoint=False).astype(int))
    found = [np.unique(corpus.tokens[start : start + _STRETCH_TOKENS]) for start in starts]
    spread = np.bincount(np.concatenate(found), minlength=len(corpus.words))[numbers] / starts.size
    counts = corpus.counts[numbers]
    by_chance = 1 - np.exp(-counts / corpus.tokens.size * _STRETCH_TOKENS)
    scores = np.sqrt(counts) * (by_chance - spread) * [len(w) > 3 and w.isalpha() for w in words]
    return [words[i] for i in np.argsort(-scores, kind="stable")[:_TELLING_WORDS]]


def neighbors_of(vectors: Vectors, words: Sequence[str]) -> Result:
    tables, findings = {}, []
    for word in words:
        try:
            table = vectors.neighbors(word)
        except WordError as error:
            notify(str(error))
            findings.append(str(error))
            continue
        row = vectors.find(word)
        word = word if row is None else vectors.words[row]
        tables[word] = table
        findings.append(_finding(word, table))
    joined = {word: links(vectors, word, table) for word, table in tables.items()}
    return Result(
        Table.stack(tables, "query", "Neighbours of the chosen words"),
        kind="words",
        parts={"links": Table.stack(joined, "query", "Links within each neighbourhood")},
        findings=findings,
        cautions=[
            "Neighbours are words used in similar contexts. They may be opposites or merely share "
            "a topic, so read the passages before you call them synonyms.",
            "Support overstates the chance that a neighbour would recur in other texts of the same "
            "source. Where there is a recurrence figure, go by that.",
        ],
    )


def _finding(word: str, table: Table) -> str:
    closest = f"The closest words to “{word}” are {', '.join(table['word'][:3])}."
    if table[0].support is None:
        return f"{closest} Their reliability is unmeasured."
    stable = [row.word for row in table if row.support >= _STABLE]
    return (
        f"{closest} Of its {len(table)} nearest, {len(stable) or 'none'} "
        f"{'stay' if len(stable) > 1 else 'stays'} in at least {_STABLE:.0%} of the replicates"
        + (f": {listing(stable, len(stable))}." if stable else ".")
    )
