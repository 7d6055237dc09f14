"""Retrained copies of a model's matrix, kept on disk as 16-bit unit rows and their lengths."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from wordhood.arrays import Array, Spool, offsets
from wordhood.errors import counted
from wordhood.vectors.space import Matrix, Space, inverse, is_sparse, row_lengths, scaled

_FULL_SCALE = 32767
_PLAN = "vary", "unit", "units", "drawn"


class Packed(NamedTuple):
    directions: Matrix
    lengths: Array
    singular_values: Array | None


def pack(matrix: Matrix, singular_values: Array | None = None) -> Packed:
    """Split rows into lengths and 16-bit directions, which keep cosines to about 1e-4."""
    lengths = row_lengths(matrix)
    directions = scaled(matrix, _FULL_SCALE * inverse(lengths), axis=0)
    numbers = directions.data if is_sparse(matrix) else directions
    np.rint(numbers, out=numbers)
    return Packed(directions.astype(np.int16), lengths, singular_values)


@dataclass(frozen=True, kw_only=True, eq=False)
class Replicates:
    """`replicates[i]` is a matrix over the model's words. A word that it lacks has a zero row."""

    vary: str
    unit: str
    units: int
    dim: int
    directions: Array
    """The numbers of all rows of all replicates, in turn."""
    lengths: Array
    """(replicates, words)"""
    singular_values: Array | None = None
    columns: Array | None = None
    """For sparse rows: the column of each number."""
    starts: Array | None = None
    """For sparse rows: the first number of each."""
    drawn: Array | None = None
    """(replicates, units): whether each unit is in each resample."""

    SETTINGS = ("vary", "unit", "units", "dim")
    ARRAYS = (
        "directions",
        "lengths",
        "singular_values",
        "columns",
        "starts",
        "drawn",
    )

    @classmethod
    def collect(cls, packed: Iterable[Packed], **plan: Any) -> Self:
        """Gather packed matrices on disk. `plan` has the fields that say how they were drawn."""
        numbers, columns = Spool(np.int16), Spool(np.int32)
        lengths, singular_values, cells = [], [], []
        for directions, own_lengths, own_values in packed:
            numbers.append(directions.data if is_sparse(directions) else directions)
            lengths.append(own_lengths)
            singular_values.append(own_values)
            if is_sparse(directions):
                columns.append(directions.indices)
                cells.append(np.diff(directions.indptr))
        return cls(
            **plan,
            dim=int(directions.shape[1]),
            directions=numbers.finish(),
            lengths=np.array(lengths),
            singular_values=None if own_values is None else np.array(singular_values),
            columns=columns.finish() if cells else None,
            starts=offsets(np.concatenate(cells)) if cells else None,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, number: int) -> Matrix:
        space = self.space(range(len(self))[number])
        return scaled(space.matrix, space.lengths / _FULL_SCALE, axis=0)

    def space(self, number: int) -> Space:
        lengths = self.lengths[number]
        shape, norms = (lengths.size, self.dim), (lengths > 0) * np.float32(_FULL_SCALE)
        if self.starts is None or self.columns is None:
            return Space(self.directions.reshape(-1, *shape)[number], norms, lengths)
        from scipy.sparse import csr_array

        starts = self.starts[number * lengths.size : (number + 1) * lengths.size + 1]
        cells = slice(starts[0], starts[-1])
        own_starts = (starts - starts[0]).astype(np.min_scalar_type(-max(starts[-1], 2**30)))
        matrix = csr_array((self.directions[cells], self.columns[cells], own_starts), shape)
        return Space(matrix, norms, lengths)

    def map(self, change: Callable[[Matrix, Array | None], Matrix]) -> Self:
        """Apply `change(matrix, singular values)` to each replicate."""
        values = [None] * len(self) if self.singular_values is None else self.singular_values
        packed = (pack(change(self[i], own), own) for i, own in enumerate(values))
        return self.collect(packed, **{name: getattr(self, name) for name in _PLAN})

    def select(self, rows: Array) -> Self:
        return self.map(lambda matrix, _: matrix[rows])

    def describe(self) -> str:
        how = {
            "documents": f"trained on resamples of {self.units:,} {self.unit}",
            "seed": "trained on the same text with other seeds",
            "order": f"trained on the same {self.units:,} {self.unit} in other orders",
        }
        return f"{counted(len(self), 'replicate')} {how[self.vary]}"

    def caveats(self) -> list[str]:
        caveats = []
        if self.vary != "documents":
            caveats.append(
                "That measures training noise only, not whether other texts would agree."
            )
        elif self.unit == "blocks":
            caveats.append(
                "Blocks stand in for too few documents, so these figures are optimistic."
            )
        if len(self) < 10:
            caveats.append("So few replicates give only a rough measure; 20 is a good number.")
        return caveats
