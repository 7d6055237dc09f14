"""The algorithms that tasks answer with."""
