"""What every source of texts yields."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class Sentence(NamedTuple):
    """A sentence that its source has already split."""

    text: str
    """The original wording, for quoting."""
    tokens: Sequence[str]


class Document(NamedTuple):
    name: str
    content: Iterable[str] | Iterable[Sentence]
    """Running text in pieces that may be cut anywhere, or sentences. It is read once, in turn."""
    metadata: Mapping[str, Any] = {}
