"""What every source of texts yields."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wordhood.corpus.options import ReadOptions


class Sentence(NamedTuple):
    """A sentence that its source has already split."""

    text: str
    """The original wording, for quoting."""
    tokens: Iterable[str]


class Document(NamedTuple):
    name: str
    content: Iterable[str] | Iterable[Sentence]
    """Running text in pieces that may be cut anywhere, or sentences. It is read once, in turn."""
    metadata: Mapping[str, Any] = {}


@dataclass
class Reading:
    """What the readers of one corpus share."""

    options: ReadOptions
    dropped: Counter[str] = field(default_factory=Counter)
    """How much was left out, by a phrase such as "tokens of other parts of speech"."""
    files: list[str] = field(default_factory=list)
    """The file of each document."""
    tags: set[str] = field(default_factory=set)
    """The parts of speech met, if some were asked for."""
