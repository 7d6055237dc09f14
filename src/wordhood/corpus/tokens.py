"""`TokenizedTexts`: the arrays, names and metadata of a corpus, and how they are stored."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self, TypeVar

from wordhood.arrays import Array
from wordhood.corpus.spelling import Spelling
from wordhood.io.folders import Folder, checksum, stored_part
from wordhood.io.outputs import PathLike


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TokenizedTexts:
    """The data that reading, selecting and quoting work on. Users get the subclass `Corpus`."""

    words: list[str]
    """Every distinct word, in order of first appearance."""
    counts: Array
    tokens: Array
    """The running text, as positions in `words`."""
    sentence_starts: Array
    """The first token of each sentence, then the number of tokens."""
    document_starts: Array
    """The first sentence of each document, then the number of sentences."""
    text: Array
    """The original wording, as UTF-8."""
    sentence_bytes: Array
    """(sentences, 2): where each sentence starts and stops in `text`."""
    names: list[str]
    """The name of each document."""
    metadata: dict[str, list[Any]]
    """Columns with one value, or None, for each document."""
    spelling: Spelling
    problems: list[str] = field(default_factory=list)
    """What was found wrong with the documents and their metadata."""
    provenance: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a stored corpus, or that of a study."""
        folder = Folder(stored_part(path, "corpus"), "corpus")
        return cls.of(folder.read, folder.manifest["provenance"])

    @classmethod
    def of(cls, read: Callable[[str], Any], provenance: dict[str, Any]) -> Self:
        """Put a corpus together from its `parts`, each of which `read` gives by name."""
        parts = {name: read(name) for name in _PARTS}
        return cls(**parts, spelling=Spelling.of(read("spelling")), provenance=provenance)

    def parts(self) -> dict[str, Any]:
        """What is stored, besides the provenance."""
        return {name: getattr(self, name) for name in _PARTS} | {"spelling": self.spelling.record()}

    def __len__(self) -> int:
        """The number of documents."""
        return len(self.names)

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of all that training sees."""
        words = "\0".join(self.words).encode()
        return checksum(words, self.tokens, self.sentence_starts, self.document_starts)

    @property
    def document_edges(self) -> Array:
        """The first token of each document, then the number of tokens."""
        return self.sentence_starts[self.document_starts]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def find(self, word: str) -> int | None:
        """The position of `word`, as it is or else after the corpus's own normalisation."""
        return self.index.get(word, self.index.get(self.spelling.word(word)))

    def count(self, word: str) -> int:
        """How often the word occurs."""
        position = self.find(word)
        return 0 if position is None else int(self.counts[position])

    def passage(self, sentence: int) -> str:
        """The original wording of the sentence with that number."""
        start, stop = self.sentence_bytes[sentence]
        return " ".join(self.text[start:stop].tobytes().decode().replace("\ufeff", "").split())


_PARTS = [s.name for s in fields(TokenizedTexts) if s.name not in ("spelling", "provenance")]

AnyCorpus = TypeVar("AnyCorpus", bound=TokenizedTexts)
"""For a function that returns the class that it was given."""
