"""Texts and metadata become a `Corpus`: token ids and offsets, memory-mapped."""
