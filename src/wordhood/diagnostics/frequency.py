"""How frequent each word is: by its count, or else estimated from its place in the file."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import rankdata

from wordhood.arrays import Array
from wordhood.errors import OptionError, WordError, counted
from wordhood.keywords import public
from wordhood.results import Table
from wordhood.vectors.languages import disorder
from wordhood.vectors.load import Model, one_model
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.vectors import Vectors
from wordhood.vectors.word_matrix import explain_unknown

COUNTS, ESTIMATE = "counts", "estimated from rank"

KnownCount = str | tuple[str, int]
"""A word with its count, as in "dog=243500" or ("dog", 243500)."""


@dataclass(frozen=True, eq=False)
class Frequencies:
    rows: Array
    """The words that have a vector, commonest first. In file order if nothing is known."""
    percentiles: Array | None
    """For each of `rows`, from 0 for the rarest to 1. Equal counts have equal percentiles."""
    counts: Array | None
    """For each of `rows`; a Zipf estimate if `source` says so."""
    source: str | None
    """`COUNTS`, `ESTIMATE`, or None if frequency is unknown."""
    note: str = ""

    @classmethod
    def of(cls, vectors: Vectors, known_count: KnownCount | None = None) -> Self:
        rows = np.flatnonzero(~vectors.empty)
        if vectors.counts is not None and vectors.counts[rows].any():
            known = rows[vectors.counts[rows] > 0]
            known = known[np.argsort(vectors.precedence[known])]
            counts, lost = vectors.counts[known], rows.size - known.size
            note = f"Left out {counted(lost, 'word')} with no count." if lost else ""
            return cls(known, (rankdata(counts) - 0.5) / known.size, counts, COUNTS, note)
        if reason := disorder(vectors):
            note = (
                f"There are no counts and {reason}, so frequency is unknown and gets no estimate. "
                "Attach counts with --counts."
            )
            return cls(rows, None, None, None, note)
        percentiles = (np.arange(rows.size, 0, -1) - 0.5) / rows.size
        note = "There are no counts, so frequency is an estimate from each word's place in the file"
        if known_count is None:
            note += ". One known count, as in --known-count dog=243500, turns that into counts."
            return cls(rows, percentiles, None, ESTIMATE, note)
        constant = _zipf_constant(vectors, known_count)
        note += f": by Zipf's law, {constant:,} divided by its rank. That is crude."
        return cls(rows, percentiles, constant / (rows + 1), ESTIMATE, note)

    def __len__(self) -> int:
        return self.rows.size

    def bands(self, number: int) -> Array:
        """For each of `rows`, which of so many equal bands it is in; 0 is the commonest."""
        return np.arange(len(self)) * min(number, len(self)) // len(self)


def stratified(places: Array, size: int, generator: np.random.Generator) -> Array:
    """Draw one of `places` from each of `size` equal runs, or take all if there are no more."""
    if places.size <= size:
        return places
    edges = np.arange(size + 1) * places.size // size
    return places[generator.integers(edges[:-1], edges[1:])]


@public
def estimate_counts(model: Model, word: str, count: int, *, loading: LoadOptions) -> Table:
    """Estimate every word's count from its rank by Zipf's law, given the count of one word.

    Parameters
    ----------
    model
        Vectors, a model folder, a study or a vector file, with its words in order of frequency.
    word
        A word whose count is known.
    count
        How often that word occurs.

    Examples
    --------
    >>> wordhood.estimate_counts("glove.txt", "the", 60_000)["estimated_count"][:3]
    [60000.0, 30000.0, 20000.0]
    """
    if loading.counts is not None:
        raise OptionError("counts would have no effect, since they are what is estimated here.")
    vectors = one_model(model, loading).replace(counts=None)
    found = Frequencies.of(vectors, (word, count))
    if found.counts is None:
        raise OptionError(found.note)
    columns = {
        "word": [vectors.words[row] for row in found.rows.tolist()],
        "rank": found.rows + 1,
        "estimated_count": found.counts,
    }
    return Table(columns, title="Counts estimated from rank", notes=[found.note])


def _zipf_constant(vectors: Vectors, known: KnownCount) -> int:
    word, count = parse_known_count(known)
    row = vectors.find(word)
    if row is None:
        raise WordError(f"known_count needs a word of the model. {explain_unknown(vectors, word)}")
    return (row + 1) * count


def parse_known_count(known: KnownCount) -> tuple[str, int]:
    text = "=".join(map(str, known)) if isinstance(known, tuple | list) else str(known)
    match = re.fullmatch(r"(.+?)\s*[=:]\s*([1-9]\d{0,14}|[1-9]\d{0,2}(?:[,_ ]\d{3}){1,4})", text)
    if not match:
        raise OptionError(
            f"known_count must be a word and a whole count above 0, as in dog=243500; got {text!r}."
        )
    return match[1], int(re.sub(r"\D", "", match[2]))
