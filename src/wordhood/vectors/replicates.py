"""Retrained copies of a model's matrix, kept on disk at half the size."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordhood.core.arrays import Array, Spool

_FULL_SCALE = 32767


def pack(matrix: Array) -> tuple[Array, Array]:
    """Unit rows as 16-bit integers, which keeps cosines to 1e-4, and the rows' lengths."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    scaled = matrix * (_FULL_SCALE / np.where(lengths > 0, lengths, 1))[:, None]
    return np.rint(scaled, out=scaled).astype(np.int16), lengths


@dataclass(frozen=True, kw_only=True, eq=False)
class Replicates:
    """`replicates[i]` is a matrix over the model's words. A word that it lacks has a zero row."""

    directions: Array
    """(replicates, words, dim)"""
    lengths: Array
    """(replicates, words)"""
    vary: str
    unit: str
    units: int

    @classmethod
    def collect(
        cls, packed: Iterable[tuple[Array, Array]], *, vary: str, unit: str, units: int
    ) -> Self:
        spool, lengths = Spool(np.int16), []
        for directions, own_lengths in packed:
            spool.append(directions)
            lengths.append(own_lengths)
        directions = spool.finish().reshape(len(lengths), len(lengths[0]), -1)
        return cls(
            directions=directions, lengths=np.array(lengths), vary=vary, unit=unit, units=units
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, number: int) -> Array:
        return self.directions[number] * (self.lengths[number] / _FULL_SCALE)[:, None]

    def directed(self, number: int) -> tuple[Array, Array]:
        """A replicate's rows as stored, and the length of each."""
        return self.directions[number], (self.lengths[number] > 0) * np.float32(_FULL_SCALE)

    def describe(self) -> str:
        how = {
            "documents": f"trained on resamples of {self.units:,} {self.unit}",
            "seed": "trained on the same text with other seeds",
            "order": f"trained on the same {self.units:,} {self.unit} in other orders",
        }
        return f"{len(self)} replicate{'s' * (len(self) != 1)} {how[self.vary]}"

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
