"""Analyses of lists of words."""
