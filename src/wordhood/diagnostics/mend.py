"""`mend`: drops kinds of words, and takes the mean or unwanted directions out of the vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from wordhood.arrays import Array
from wordhood.diagnostics.frequency import Frequencies
from wordhood.diagnostics.vocabulary import KINDS, Kind, language_of
from wordhood.errors import OptionError, counted, listing, notify
from wordhood.keywords import public
from wordhood.options import Options, option
from wordhood.runtime.blas import single_threaded_blas
from wordhood.vectors.load import Model, one_model
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.space import is_sparse, row_lengths, unit
from wordhood.vectors.vectors import Vectors

TRANSFORMS = "center", "all-but-the-top", "remove-frequency"
MEASURES = "csls", "mutual-proximity"

_BLOCK_ROWS = 8192


@dataclass(frozen=True, kw_only=True)
class MendOptions(Options):
    remedy: tuple[str, ...] = option((), f"One of {', '.join(TRANSFORMS)}. May be repeated.")
    components: int | None = option(
        None, "How many components all-but-the-top removes; by default one in 100.", low=1
    )
    drop: tuple[str, ...] = option(
        (), f"Leave out {', '.join(get_args(Kind))}. Name one; may be repeated."
    )
    language: str | None = option(None, "The vocabulary's language; by default it is guessed.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, known in (("remedy", TRANSFORMS + MEASURES), ("drop", get_args(Kind))):
            for value in set(getattr(self, name)) - set(known):
                raise OptionError(f"{name} must be one of {', '.join(known)}; got {value!r}.")
        if self.components and "all-but-the-top" not in self.remedy:
            raise OptionError("components applies only to the remedy all-but-the-top.")


@public
def mend(
    model: Model, remedy: str | Sequence[str] = (), *, options: MendOptions, loading: LoadOptions
) -> Vectors:
    """Return a copy with words dropped and then each remedy applied, to the replicates too.

    A remedy discards context and subword vectors. `audit` shows what it does to the rest.

    Parameters
    ----------
    model
        Vectors, a model folder, a study or a vector file.
    remedy
        "center", "all-but-the-top" or "remove-frequency", or several to apply in turn.

    Examples
    --------
    >>> mended = wordhood.mend(vectors, "center")
    >>> bool(abs(mended.matrix.mean(axis=0)).max() < 1e-4)
    True
    """
    if not options.remedy and not options.drop:
        raise OptionError(f"Give a remedy ({', '.join(TRANSFORMS)}), or words to drop.")
    for name in set(options.remedy) & set(MEASURES):
        raise OptionError(
            f"{name} is a way to rank neighbours, and changes no vector. "
            f"Use it as neighbors --metric {name}."
        )
    if options.language and "foreign-words" not in options.drop:
        raise OptionError("language applies only to dropping foreign-words.")
    vectors = without_kinds(one_model(model, loading), options)
    if options.remedy:
        notify_lost_parts(vectors, "The mended model")
    for name in options.remedy:
        vectors = transformed(vectors, name, options.components)
    return vectors


def notify_lost_parts(source: Vectors, result: str) -> None:
    """Name the parts of `source` that cannot follow its word vectors into a new space."""
    if source.contexts is not None:
        notify(f"{result} has no context vectors.")
    if source.subwords:
        notify(f"{result} has no subwords, so it can make no vectors for unknown words.")


def without_kinds(vectors: Vectors, options: MendOptions) -> Vectors:
    kept = np.ones(len(vectors), bool)
    for kind in options.drop:
        rows = KINDS[kind].find(vectors, language_of(vectors, options.language))
        examples = f": {listing([repr(vectors.words[row]) for row in rows])}" if rows else ""
        notify(f"Dropped {counted(len(rows), 'word')} as {kind}{examples}.")
        kept[rows] = False
    if not kept.any():
        raise OptionError(f"Dropping {listing(options.drop)} leaves no word. Drop less.")
    return vectors if kept.all() else vectors.select(np.flatnonzero(kept))


def transformed(vectors: Vectors, name: str, components: int | None) -> Vectors:
    if is_sparse(vectors.matrix):
        raise OptionError(
            f"{name} would fill every cell of this sparse model. Use csls or mutual-proximity, "
            "or train stable."
        )
    removed = (components or max(1, round(vectors.dim / 100))) if name == "all-but-the-top" else 0
    if removed >= vectors.dim:
        raise OptionError(f"components must be below the {vectors.dim} dimensions, got {removed}.")
    percentiles = _percentiles(vectors) if name == "remove-frequency" else None

    def change(matrix: Array, _: object = None) -> Array:
        rows = np.flatnonzero(row_lengths(matrix))
        if not rows.size:
            return matrix
        with single_threaded_blas():
            if percentiles is not None:
                return _subtracted(matrix, rows, 0, _frequency_direction(matrix, rows, percentiles))
            mean = _summed(rows, lambda own: matrix[own].sum(axis=0, dtype=np.float64)) / rows.size
            return _subtracted(matrix, rows, mean, _components(matrix, rows, mean, removed))

    replicates, step = vectors.replicates, f"{name} ({removed})" if removed else name
    return vectors.replace(
        matrix=change(vectors.matrix),
        replicates=lambda: replicates and replicates.map(change),
        # These belong to the old space.
        contexts=None,
        singular_values=None,
        subwords=None,
        provenance=vectors.provenance
        | {"remedies": [*vectors.provenance.get("remedies", ()), step]},
    )


def _percentiles(vectors: Vectors) -> Array:
    """Each row's frequency percentile, or NaN if it is unknown."""
    frequencies, percentiles = Frequencies.of(vectors), np.full(len(vectors), np.nan)
    if frequencies.percentiles is None:
        raise OptionError(f"remove-frequency needs frequencies. {frequencies.note}")
    if not np.diff(frequencies.percentiles).any():
        raise OptionError(
            "remove-frequency needs words that differ in frequency. Check the counts."
        )
    percentiles[frequencies.rows] = frequencies.percentiles
    return percentiles


def _frequency_direction(matrix: Array, rows: Array, percentiles: Array) -> Array:
    """(1, dim): the direction in which unit vectors covary with frequency."""
    rows = rows[~np.isnan(percentiles[rows])]
    centred = percentiles - percentiles[rows].mean()
    return np.nan_to_num(unit(_summed(rows, lambda own: centred[own] @ unit(matrix[own]))))[None]


def _components(matrix: Array, rows: Array, mean: Array, number: int) -> Array:
    """(number, dim): the leading principal components (Mu and Viswanath, 2018)."""
    if not number:
        return np.empty((0, mean.size))
    scatter = _summed(rows, lambda own: (centred := matrix[own] - mean).T @ centred)
    return np.linalg.eigh(scatter).eigenvectors[:, -number:].T


def _subtracted(matrix: Array, rows: Array, mean: Any, directions: Array) -> Array:
    """Subtract `mean` from these rows and project `directions` out. Other rows stay empty."""
    out = np.zeros(matrix.shape, np.float32)
    for own in _blocks(rows):
        centred = matrix[own] - mean
        out[own] = centred - centred @ directions.T @ directions
    return out


def _summed(rows: Array, part: Callable[[Array], Array]) -> Any:
    return sum(map(part, _blocks(rows)))


def _blocks(rows: Array) -> list[Array]:
    return np.split(rows, range(_BLOCK_ROWS, rows.size, _BLOCK_ROWS))
