"""A `Corpus` becomes `Vectors`: one module for each method, over shared machinery."""
