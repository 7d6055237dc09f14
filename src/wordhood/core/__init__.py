"""Errors, tables, storage, progress, threads and the building blocks of compiled kernels."""
