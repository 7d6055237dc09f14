"""`Vectors`: words and their matrix, with queries, replicates and storage."""
