"""Explains why a model lacks a word."""

from wordhood.vectors.word_matrix import explain_unknown

__all__ = ["explain_unknown"]
