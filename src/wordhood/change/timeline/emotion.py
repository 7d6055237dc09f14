"""Valence, arousal and dominance, induced from a rated lexicon (Hellrich et al., 2018)."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.change.ratings import given_numbers, read_named
from wordhood.change.timeline.timeline import Timeline
from wordhood.corpus.spelling import Spelling
from wordhood.errors import OptionError, counted
from wordhood.runtime.blas import single_threaded_blas
from wordhood.stats import Estimate, jackknife

DIMENSIONS = ("valence", "arousal", "dominance")

_HEADINGS = (r"v(\.mean\.sum)?|val.*", r"a(\.mean\.sum)?|aro.*", r"d(\.mean\.sum)?|dom.*")
_WORDS = r"\w?[-_]?(word|wort|term)s?"
_NORMING_WORDS = 1000
_FEWEST_RATED = 3

Lexicon = list[tuple[str, list[float]]]


def read_lexicon(source: Any, encoding: str = "utf-8") -> Lexicon:
    """Read words with three ratings each from a file, a mapping or the public set "warriner"."""
    if isinstance(source, Mapping):
        meaning = "numbers for valence, arousal and dominance"
        return [(str(word), given_numbers(word, own, 3, meaning)) for word, own in source.items()]
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"A lexicon is a file or a dictionary, not {type(source).__name__}.")
    grid = read_named(source, "affect-norms", encoding, "|".join([_WORDS, *_HEADINGS]))[0]
    named = [grid.named(heading, grid.numeric) for heading in _HEADINGS]
    columns = [found[0] for found in named if found] if any(grid.header) else grid.numeric
    if len(columns) != 3 or not grid.textual:
        raise grid.file.error(
            f"{grid.file.place} needs a column of words and three of ratings. Head them word, "
            "valence, arousal and dominance."
        )
    words = grid.texts((grid.named(_WORDS) or grid.textual)[0])
    return list(zip(words, np.transpose([grid.numbers(c) for c in columns]).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Emotion:
    """A word's rating is the mean of the rated words', weighted by their positive cosines."""

    rows: Array
    """The rows of the timeline's words that the lexicon rates."""
    anchors: Array
    ratings: Array
    norms: Array
    """(periods, 2, 3): the mean and standard deviation over the words of each period."""

    @classmethod
    def of(cls, lexicon: Lexicon, timeline: Timeline, spelling: Spelling) -> Self:
        rated: dict[int, list[list[float]]] = {}
        for word, ratings in lexicon:
            row = timeline.index.get(word, timeline.index.get(spelling.word(word)))
            if row is not None:
                rated.setdefault(row, []).append(ratings)
        if len(rated) < _FEWEST_RATED:
            raise OptionError(
                f"Only {len(rated)} of the lexicon's {counted(len(lexicon), 'word')} are frequent "
                "in the corpus. Choose a lexicon in the corpus's language and spelling."
            )
        rows = np.array(sorted(rated))
        means = np.array([np.mean(rated[row], axis=0) for row in rows], np.float32)
        norms = np.full((timeline.counts.shape[1], 2, 3), np.nan)
        emotion = cls(rows, timeline.anchors[rows], means, norms)
        sampled = range(0, len(timeline.words), -(-len(timeline.words) // _NORMING_WORDS))
        with single_threaded_blas():
            induced = [emotion.induce(timeline.folds(row)[0].sum(axis=1), row) for row in sampled]
        for period, values in enumerate(np.swapaxes(induced, 0, 1)):
            if len(known := values[~np.isnan(values[:, 0])]) > 1:
                norms[period] = known.mean(axis=0), known.std(axis=0)
        return emotion

    def induce(self, vectors: Array, row: int) -> Array:
        """Rate some vectors of the word in `row`, without using that word's own rating."""
        weights = np.maximum(vectors.astype(np.float32) @ self.anchors.T, 0)
        weights[:, self.rows == row] = 0
        with np.errstate(invalid="ignore"):
            return weights @ self.ratings / weights.sum(axis=1, keepdims=True)

    def history(self, timeline: Timeline, row: int) -> Estimate:
        """(3, periods): standard scores among the words of each period."""
        sums, counts = timeline.folds(row)
        whole = sums.sum(axis=1, keepdims=True)
        vectors = np.concatenate([whole, whole - sums], axis=1)
        with single_threaded_blas():
            ratings = self.induce(vectors.reshape(-1, sums.shape[2]), row).reshape(len(sums), -1, 3)
        spreads = np.where(self.norms[:, 1:] > 1e-6, self.norms[:, 1:], np.nan)
        scores = np.moveaxis((ratings - self.norms[:, :1]) / spreads, 2, 0)
        return jackknife(scores[..., 0], scores[..., 1:], counts > 0)
