"""Chooses the words of a model."""

from dataclasses import dataclass

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus
from wordhood.errors import CorpusError, counted
from wordhood.io.folders import checksum
from wordhood.io.tables import read_words
from wordhood.training.options import MethodOptions


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """By falling count, and then in code-point order."""
    counts: Array
    """In the whole corpus."""
    rows: Array
    """For each word of the corpus, its row in the model, or -1."""
    list_checksum: str | None = None
    """Of the word list that it was chosen from, if any."""
    inherited: dict[str, int] | None = None
    """Further words, with their counts, that are not trained but kept from a starting model.

    With None, even those of `words` that go untrained keep nothing from that model.
    """

    @property
    def all_words(self) -> list[str]:
        return [*self.words, *(self.inherited or ())]


def choose_words(corpus: Corpus, options: MethodOptions) -> Vocabulary:
    if options.word_list is None:
        frequent = np.flatnonzero(corpus.counts >= options.min_count).tolist()
        found: dict[str, int] = {corpus.words[position]: position for position in frequent}
        if not found:
            top = int(corpus.counts.argmax())
            raise CorpusError(
                f"No word occurs {options.min_count} times, the minimum count; the commonest, "
                f"{corpus.words[top]!r}, occurs {counted(corpus.counts[top], 'time')}. "
                "Lower min_count or add more text."
            )
    else:
        listed = (
            w if w in corpus.index else corpus.spelling.word(w)
            for w in read_words(options.word_list)
        )
        found = {word: corpus.index.get(word, -1) for word in listed}
        if max(found.values(), default=-1) < 0:
            raise CorpusError("No word of the word list occurs in the corpus.")
    alphabetical = sorted(found)
    positions = np.array([found[word] for word in alphabetical])
    counts = np.where(positions >= 0, corpus.counts[positions], 0)
    order = np.argsort(-counts, kind="stable")[: options.max_words]
    present = order[counts[order] > 0]
    rows = np.full(len(corpus.words), -1, np.int32)
    rows[positions[present]] = np.arange(present.size)
    content = None if options.word_list is None else checksum("\0".join(alphabetical).encode())
    return Vocabulary([alphabetical[i] for i in order.tolist()], counts[order], rows, content)
