"""Turns one space to face another, by orthogonal Procrustes (Hamilton et al., 2016)."""

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.blas import single_threaded_blas


def rotation(source: Array, target: Array) -> Array:
    """The orthogonal matrix R that brings `source @ R` closest to `target`, row for row."""
    with single_threaded_blas():
        left, _, right = np.linalg.svd((source.T @ target).astype(np.float64))
        return (left @ right).astype(np.float32)
