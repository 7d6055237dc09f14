"""The exact nearest neighbours of many words at once."""
