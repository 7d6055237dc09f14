"""A module for each kind of result, named after it, with a function `figures(result)`."""
