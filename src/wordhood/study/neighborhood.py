"""The links among a word and its neighbours, and how well each holds."""

import numpy as np

from wordhood.arrays import Array
from wordhood.results import Table
from wordhood.vectors.queries.support import share
from wordhood.vectors.space import Space, unit_length
from wordhood.vectors.vectors import Vectors

_MOST_WORDS = 12
_LINKS_EACH = 2


def links(vectors: Vectors, word: str, neighbors: Table, plain: bool = False) -> Table:
    """From `word` to its first `neighbors`, then from each to the two closest of the others.

    The neighbours come in an order that puts similar ones side by side. Only the links from `word`
    have a recurrence. `plain` says that `neighbors` were found without the model's discount.
    """
    shown = neighbors[:_MOST_WORDS]
    names = shown["word"]
    rows = [vectors.index[name] for name in names]
    weights = None if plain else vectors.weights
    similarities = _similarities(vectors.space, rows, weights)
    spaces = vectors.replicate_spaces()
    again = np.array([_joined(_similarities(space, rows, weights)) for space in spaces], bool)
    pairs = np.argwhere(np.triu(_joined(similarities)))
    supports = share(again.reshape(-1, *similarities.shape)[:, pairs[:, 0], pairs[:, 1]])
    spokes = [
        (word, names[i], shown[i].similarity, shown[i].recurrence, shown[i].support)
        for i in _round_trip(similarities)
    ]
    chords = [
        (names[i], names[j], similarities[i, j], None, support)
        for (i, j), support in zip(pairs.tolist(), supports, strict=True)
    ]
    columns = zip(*spokes, *chords, strict=True)
    return Table(
        dict(zip(("word", "other", "similarity", "recurrence", "support"), columns, strict=True)),
        title=f"Links around {word}",
    )


def _similarities(space: Space, rows: list[int], weights: Array | None) -> Array:
    """Among those rows. A word with itself, or one that the space lacks, gets minus infinity."""
    present = space.norms[rows] > 0
    found = np.array(rows)[present]
    units = unit_length(space.vectors(found.tolist()))
    if weights is not None:
        units = units * weights[found, None]
    similarities = np.full((len(rows), len(rows)), -np.inf, np.float32)
    similarities[np.ix_(present, present)] = np.vecdot(units[:, None], units)
    np.fill_diagonal(similarities, -np.inf)
    return similarities


def _joined(similarities: Array) -> Array:
    chosen = np.zeros(similarities.shape, bool)
    closest = np.argsort(-similarities, axis=1, kind="stable")[:, :_LINKS_EACH]
    np.put_along_axis(chosen, closest, True, axis=1)
    return (chosen | chosen.T) & np.isfinite(similarities)


def _round_trip(similarities: Array) -> list[int]:
    """Put each word into the ring where it lengthens the way round the least."""
    distances = np.nan_to_num(1 - similarities, posinf=0)
    ring = [0]
    for word in range(1, len(similarities)):
        following = np.roll(ring, -1)
        detours = distances[word, ring] + distances[word, following] - distances[ring, following]
        ring.insert(int(detours.argmin()) + 1, word)
    return ring
