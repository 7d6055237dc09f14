"""A module for each kind of test, listed in `table.py`."""
