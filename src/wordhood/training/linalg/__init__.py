"""Sparse matrices and their truncated SVD."""
