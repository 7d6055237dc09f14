"""`Corpus`: tokenised documents, with their metadata and original wording."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.folders import Folder, PathLike, checksum, write_folder
from wordhood.core.progress import Progress
from wordhood.core.table import Table
from wordhood.corpus.spelling import Spelling


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Corpus:
    """Make one with `read`, `from_texts` or `from_tokens`, or `load` a stored one."""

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
    provenance: dict[str, Any]

    @classmethod
    def read(
        cls,
        source: Any,
        *,
        metadata: PathLike | None = None,
        threads: int | None = None,
        progress: bool | Progress = True,
        **options: Any,
    ) -> "Corpus":
        """Read files and folders, a stored corpus, or a collection of strings or token lists.

        `metadata` is a sheet with a column of file names. `options` are those of `ReadOptions`.
        """
        from wordhood.corpus.reading import read

        return read(source, metadata=metadata, threads=threads, progress=progress, **options)

    @classmethod
    def from_texts(cls, texts: Iterable[str], **options: Any) -> "Corpus":
        """Each string is a document, even if it looks like a path."""
        from wordhood.corpus.reading import read

        return read([texts] if isinstance(texts, str) else texts, kind="texts", **options)

    @classmethod
    def from_tokens(cls, token_lists: Iterable[Iterable[str]], **options: Any) -> "Corpus":
        """Each list is one sentence and one document, with case and punctuation kept."""
        from wordhood.corpus.reading import read

        return read(token_lists, kind="tokens", **options)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        folder = Folder(path, "corpus")
        parts = {name: folder.read(name) for name in _PARTS}
        return cls(
            **parts,
            spelling=Spelling(**folder.read("spelling")),
            provenance=folder.manifest["provenance"],
        )

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        parts = {name: getattr(self, name) for name in _PARTS} | {"spelling": asdict(self.spelling)}
        write_folder(path, "corpus", {"provenance": self.provenance}, parts, overwrite)

    def __len__(self) -> int:
        """The number of documents."""
        return len(self.names)

    def __repr__(self) -> str:
        size = f"{len(self):,} documents, {self.tokens.size:,} tokens, {len(self.words):,} words"
        return f"<Corpus: {size}>"

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of all that training sees."""
        words = "\0".join(self.words).encode()
        return checksum(words, self.tokens, self.sentence_starts, self.document_starts)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def count(self, word: str) -> int:
        """How often `word` occurs, after the corpus's own normalisation."""
        position = self.index.get(word, self.index.get(self.spelling.word(word)))
        return 0 if position is None else int(self.counts[position])

    def sentences(self) -> Iterator[list[str]]:
        """Every sentence as a list of words, as other trainers take them."""
        for start, stop in zip(self.sentence_starts, self.sentence_starts[1:], strict=False):
            yield [self.words[token] for token in self.tokens[start:stop].tolist()]

    def passage(self, sentence: int) -> str:
        """The original wording of the sentence with that number."""
        start, stop = self.sentence_bytes[sentence]
        return " ".join(self.text[start:stop].tobytes().decode().replace("\ufeff", "").split())

    def documents(self) -> Table:
        """Each document's name, length and metadata."""
        lengths = np.diff(self.sentence_starts[self.document_starts])
        own = {"document": self.names, "tokens": lengths}
        # A sheet may have columns of the same names.
        theirs = {f"{c} (metadata)" if c in own else c: v for c, v in self.metadata.items()}
        return Table(own | theirs)

    def info(self) -> Table:
        sizes = {
            "documents": len(self),
            "sentences": len(self.sentence_bytes),
            "tokens": self.tokens.size,
            "words": len(self.words),
        }
        notes = [f"Metadata columns: {', '.join(self.metadata)}."] if self.metadata else []
        return Table({name: [size] for name, size in sizes.items()}, notes=notes)


_PARTS = [spec.name for spec in fields(Corpus) if spec.name not in ("spelling", "provenance")]
