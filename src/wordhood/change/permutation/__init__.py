"""The permutation test of whether usage differs."""
