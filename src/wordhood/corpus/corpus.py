"""`Corpus`: tokenised documents, with their metadata and original wording."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.options import ReadOptions
from wordhood.corpus.spelling import Spelling
from wordhood.io.folders import Folder, PathLike, checksum, stored_part, write_folder
from wordhood.io.tables import Frame
from wordhood.keywords import typed_like
from wordhood.results import Table
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers


@dataclass(frozen=True, kw_only=True)
class _ReadKeywords(WorkOptions, ReadOptions):
    pass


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
    problems: list[str] = field(default_factory=list)
    """What was found wrong with the documents and their metadata."""
    provenance: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    @typed_like(_ReadKeywords)
    def read(
        source: "Texts", *, reading: ReadOptions, workers: Annotated[Workers, WorkOptions]
    ) -> "Corpus":
        """Read files, folders and archives, a stored corpus, a frame, strings or token lists."""
        return read_corpus(source, reading, workers)

    @staticmethod
    @typed_like(_ReadKeywords)
    def from_texts(
        texts: Iterable[str], *, reading: ReadOptions, workers: Annotated[Workers, WorkOptions]
    ) -> "Corpus":
        """Each string is a document, even if it looks like a path."""
        return read_corpus([texts] if isinstance(texts, str) else texts, reading, workers, "texts")

    @staticmethod
    @typed_like(_ReadKeywords)
    def from_tokens(
        token_lists: Iterable[Iterable[str]],
        *,
        reading: ReadOptions,
        workers: Annotated[Workers, WorkOptions],
    ) -> "Corpus":
        """Each list is one sentence and one document, with case and punctuation kept."""
        return read_corpus(token_lists, reading, workers, "tokens")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        folder = Folder(stored_part(path, "corpus"), "corpus")
        return cls.of(folder.read, folder.manifest["provenance"])

    @classmethod
    def of(cls, read: Callable[[str], Any], provenance: dict[str, Any]) -> Self:
        """From a function that gives each of the stored `parts`."""
        parts = {name: read(name) for name in _PARTS}
        return cls(**parts, spelling=Spelling.of(read("spelling")), provenance=provenance)

    def parts(self) -> dict[str, Any]:
        """What is stored, besides the provenance."""
        return {name: getattr(self, name) for name in _PARTS} | {"spelling": self.spelling.record()}

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        write_folder(path, "corpus", {"provenance": self.provenance}, self.parts(), overwrite)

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
        position = self.find(word)
        return 0 if position is None else int(self.counts[position])

    def where(self, *conditions: str, **values: Any) -> "Corpus":
        """The documents that match, as in `where("year>=1850", party=["Whig", "Federalist"])`."""
        from wordhood.corpus.rewrite import select
        from wordhood.corpus.select import matching

        asked = [*conditions, *(f"{name}={value}" for name, value in values.items())]
        selection = {"where": [*self.provenance.get("where", ()), *asked]}
        chosen = select(self, matching(self, conditions, values))
        return replace(chosen, provenance=self.provenance | selection, problems=[])

    def quote(
        self,
        word: str,
        *,
        near: str | None = None,
        within: int = 10,
        k: int = 10,
        show: Sequence[str] = (),
        where: str | Sequence[str] = (),
    ) -> Table:
        """Up to `k` passages with the word, as they were written, and their sources.

        `near` is a word that must be `within` so many words in the same sentence. `show` names
        metadata columns to add. `where` keeps to the documents that match, as in "year>=1850".
        """
        from wordhood.corpus.concordance import quote
        from wordhood.corpus.select import matching

        show, where = ([given] if isinstance(given, str) else given for given in (show, where))
        among = matching(self, where, {}) if where else None
        return quote(self, word, near, within, k, show, among)

    def find_phrases(self, *, min_count: int = 5, threshold: float = 100) -> Table:
        """Pairs of words that keep together, to review and then give as the `phrases` option."""
        from wordhood.corpus.phrases import find_phrases

        return find_phrases(self, min_count, threshold)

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
        lengths = np.diff(self.document_edges)
        own = {"document": self.names, "tokens": lengths}
        # A sheet may have columns of the same names.
        theirs = {f"{c} (metadata)" if c in own else c: v for c, v in self.metadata.items()}
        return Table(own | theirs)

    def info(self, by: str | None = None) -> Table:
        """The numbers of documents, sentences, tokens and words: in all, or by a column."""
        from wordhood.corpus.summary import summarise

        return summarise(self, by)


_PARTS = [spec.name for spec in fields(Corpus) if spec.name not in ("spelling", "provenance")]

Texts = Corpus | PathLike | Frame | Iterable[PathLike] | Iterable[Iterable[str]]
"""A corpus, a study, files, a data frame, strings or token lists."""


def read_corpus(
    source: Texts, options: ReadOptions, workers: Workers, kind: str | None = None
) -> Corpus:
    """`Corpus.read`, for a function that has its options and workers already."""
    from wordhood.corpus.read import read

    return read(source, kind, options, workers)
