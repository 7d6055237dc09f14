"""A model's optional parts: replicates, subwords, and the counts of omitted words."""
