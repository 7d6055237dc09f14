"""The links among a word and its neighbours, and how often each holds in the replicates."""

import numpy as np

from wordhood.arrays import Array
from wordhood.results import Table
from wordhood.vectors.queries.support import share
from wordhood.vectors.space import Space, unit_length
from wordhood.vectors.vectors import Vectors

_MOST_WORDS = 12
_LINKS_EACH = 2


def links(vectors: Vectors, word: str, neighbors: Table) -> Table:
    """From `word` to its first `neighbors`, then from each to the two closest of the others.

    The neighbours come in an order that puts similar ones side by side.
    """
    shown = neighbors[:_MOST_WORDS]
    names = shown["word"]
    rows = [vectors.index[name] for name in names]
    cosines = _cosines(vectors.space, rows)
    spaces = vectors.replicate_spaces()
    again = np.array([_joined(_cosines(space, rows)) for space in spaces], bool)
    pairs = np.argwhere(np.triu(_joined(cosines)))
    supports = share(again.reshape(-1, *cosines.shape)[:, pairs[:, 0], pairs[:, 1]])
    spokes = [(word, names[i], shown[i].similarity, shown[i].support) for i in _round_trip(cosines)]
    chords = [
        (names[i], names[j], cosines[i, j], support)
        for (i, j), support in zip(pairs.tolist(), supports, strict=True)
    ]
    columns = zip(*spokes, *chords, strict=True)
    return Table(
        dict(zip(("word", "other", "similarity", "support"), columns, strict=True)),
        title=f"Links around {word}",
    )


def _cosines(space: Space, rows: list[int]) -> Array:
    """Among those rows. A word with itself, or one that the space lacks, gets minus infinity."""
    present = space.norms[rows] > 0
    units = unit_length(space.vectors(np.array(rows)[present].tolist()))
    cosines = np.full((len(rows), len(rows)), -np.inf, np.float32)
    cosines[np.ix_(present, present)] = np.vecdot(units[:, None], units)
    np.fill_diagonal(cosines, -np.inf)
    return cosines


def _joined(cosines: Array) -> Array:
    chosen = np.zeros(cosines.shape, bool)
    closest = np.argsort(-cosines, axis=1, kind="stable")[:, :_LINKS_EACH]
    np.put_along_axis(chosen, closest, True, axis=1)
    return (chosen | chosen.T) & np.isfinite(cosines)


def _round_trip(cosines: Array) -> list[int]:
    """Put each word into the ring where it lengthens the way round the least."""
    distances = np.nan_to_num(1 - cosines, posinf=0)
    ring = [0]
    for word in range(1, len(cosines)):
        following = np.roll(ring, -1)
        detours = distances[word, ring] + distances[word, following] - distances[ring, following]
        ring.insert(int(detours.argmin()) + 1, word)
    return ring
