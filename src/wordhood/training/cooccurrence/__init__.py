"""Counts of words near each other, and their association scores."""
