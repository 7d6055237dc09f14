"""`Vectors` → scores, with intervals and comparisons."""
