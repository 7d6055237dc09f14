"""Word embeddings you can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordhood.core.errors import (
    CorpusError,
    FormatError,
    Notice,
    OptionError,
    StorageError,
    TrainingError,
    WordError,
    WordhoodError,
)
from wordhood.core.version import VERSION as __version__

if TYPE_CHECKING:
    from wordhood.core.table import Table
    from wordhood.corpus.corpus import Corpus
    from wordhood.training.train import train
    from wordhood.vectors.gensim import from_gensim, to_gensim
    from wordhood.vectors.loading import load
    from wordhood.vectors.vectors import Vectors

# Imported on first use, so that a query does not wait for the trainers.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Table": "core.table",
    "Vectors": "vectors.vectors",
    "from_gensim": "vectors.gensim",
    "load": "vectors.loading",
    "to_gensim": "vectors.gensim",
    "train": "training.train",
}

__all__ = [
    "Corpus",
    "CorpusError",
    "FormatError",
    "Notice",
    "OptionError",
    "StorageError",
    "Table",
    "TrainingError",
    "Vectors",
    "WordError",
    "WordhoodError",
    "__version__",
    "from_gensim",
    "load",
    "to_gensim",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordhood' has no attribute {name!r}")
    return getattr(import_module(f"wordhood.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
