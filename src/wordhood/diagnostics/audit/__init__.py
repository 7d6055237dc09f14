"""Tests of vectors for frequency effects and hubs."""
