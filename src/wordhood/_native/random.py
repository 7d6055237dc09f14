"""Random numbers as hashes of a key and a position, so that no thread's timing can change them."""

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. Its multiples spread evenly over the 64-bit numbers."""


@kernel
def random_bits(key: np.uint64, position: int) -> np.uint64:
    """The SplitMix64 generator's output at `position` (Steele et al., 2014)."""
    bits = key + np.uint64(position) * GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def new_key(generator: np.random.Generator) -> int:
    return int(generator.integers(2**64, dtype=np.uint64))


def exact_power(values: Array, exponent: float) -> Array:
    """`values ** exponent`, for an exponent in [0, 1], with the same bits on every CPU.

    Libraries round `pow` differently, but square roots and products are correctly rounded.
    """
    root = values.astype(np.float64)
    result = (root > 0).astype(np.float64)
    for _ in range(32):
        if exponent >= 1:
            result *= root
            exponent -= 1
        if not exponent:
            break
        root, exponent = np.sqrt(root), exponent * 2
    return result


def alias_table(weights: Array) -> Array:
    """Prepare `draw` to pick positions in proportion to `weights` (Walker's alias method)."""
    shares = weights * (weights.size / np.cumsum(weights)[-1])
    # A column holds a threshold, then the position drawn below it and the one drawn above.
    table = np.arange(weights.size, dtype=np.uint32).repeat(3).reshape(-1, 3)
    _pair_up(shares, np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1), table)
    return table


@kernel
def _pair_up(shares: Array, short: Array, tall: Array, table: Array) -> None:
    """Top up each short column from a tall one, which may become short in turn."""
    donor = 0
    for column in short:
        while donor < tall.size:
            giver = tall[donor]
            table[column, 0], table[column, 2] = np.uint32(shares[column] * (2**32 - 1)), giver
            shares[giver] -= 1 - shares[column]
            if shares[giver] >= 1:
                break
            column = giver
            donor += 1


@kernel
def draw(table: Array, bits: np.uint64) -> int:
    spot = (bits >> np.uint64(32)) * np.uint64(table.shape[0])
    column = spot >> np.uint64(32)
    return table[column, 1 + (np.uint32(spot) >= table[column, 0])]
