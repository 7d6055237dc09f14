"""Stochastic gradient descent with the same bytes on any number of threads."""
