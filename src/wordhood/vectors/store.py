"""Opens a model folder."""

from wordhood.vectors.load import open_model

__all__ = ["open_model"]
