"""Measures how far two models, or two results, are apart."""

import math

import numpy as np

from wordhood.core.errors import counted
from wordhood.core.table import Table
from wordhood.vectors.nearest import unit_rows
from wordhood.vectors.space import Space, dense
from wordhood.vectors.vectors import Vectors

_COMPARED_WORDS = 1000


def cosine_difference(model: Vectors, other: Vectors) -> float:
    """The largest, over all pairs of some evenly spread words, in the model and each replicate."""
    spaces, others = ([own.space, *own.replicate_spaces()] for own in (model, other))
    if model.words != other.words or len(spaces) != len(others):
        return math.inf
    rows = np.unique(np.linspace(0, len(model) - 1, _COMPARED_WORDS).astype(int))

    def cosines(space: Space) -> np.ndarray:
        units = unit_rows(space, rows)
        return dense(units @ units.T)

    pairs = zip(spaces, others, strict=True)
    return max(float(np.abs(cosines(one) - cosines(another)).max()) for one, another in pairs)


def table_difference(table: Table, other: Table) -> str:
    if table.columns != other.columns or len(table) != len(other):
        return "The main table has other rows or columns."
    cells = [pair for name in table.columns for pair in zip(table[name], other[name], strict=True)]
    unequal = [(one, another) for one, another in cells if one != another]
    if not unequal:
        return "The main table is the same."
    gaps = [abs(a - b) for a, b in unequal if isinstance(a, float) and isinstance(b, float)]
    largest = f", numbers by at most {max(gaps):.1g}" if gaps else ""
    return f"The main table differs in {len(unequal):,} of {counted(len(cells), 'cell')}{largest}."
