"""Streams documents through the tokeniser into arrays on disk."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
import regex

from wordhood.core.arrays import Array, Spool, offsets, pieces
from wordhood.core.errors import CorpusError
from wordhood.core.kernel import kernel
from wordhood.core.limits import MAX_UNBROKEN_CHARACTERS, MAX_WORD_BYTES
from wordhood.core.workers import Workers
from wordhood.corpus.checks import TOKENIZER_ADVICE
from wordhood.corpus.corpus import Corpus
from wordhood.corpus.documents import Document, Sentence
from wordhood.corpus.forms import FormTable
from wordhood.corpus.hyphens import HYPHENS
from wordhood.corpus.spelling import Spelling
from wordhood.corpus.splitting import PADDING, Split, split

BATCH_BYTES = 1 << 20

# Each thread meets most forms anew, so more threads only add work for the one that collects.
_MOST_THREADS = 4
_WORD_BYTES, _FORM_BYTES, _DOCUMENT_BYTES = 150, 100, 200
_NOTABLE_BYTES = 20_000_000
_DOCUMENT_END = b"\n\n\n"
_LAST_SAFE_CUT = regex.compile(rf"(?r)(?<=[^{HYPHENS}\s]\s+)[^\s\x1c-\x1f\u200b]")


@dataclass
class _Batch:
    pieces: list[bytes] = field(default_factory=list)
    size: int = 0
    sentences: list[Sentence] = field(default_factory=list)
    """If the source did the splitting: one for each piece."""


class _Scanned(NamedTuple):
    text: bytes
    table: FormTable
    numbers: Array
    new_forms: list[str]
    breaks: Array
    broken_words: int


class Built(NamedTuple):
    corpus: Corpus
    """Without provenance, and with its metadata as the documents gave it."""
    broken_words: int
    split_here: bool
    """Whether any of it was running text."""


def build(documents: Iterable[Document], spelling: Spelling, outer: Workers) -> Built:
    """Words are numbered in order of first appearance."""
    catalogue, collector, local = _Catalogue(), _Collector(spelling), threading.local()

    def scan(batch: _Batch) -> _Scanned:
        if not hasattr(local, "table"):
            local.table = FormTable()
        text = b"".join(batch.pieces)
        found = _lay_out_tokens(batch) if batch.sentences else split(text, spelling)
        numbers, new_forms = local.table.number(found.text, found.spans)
        if max(map(len, new_forms), default=0) > MAX_WORD_BYTES // 4:
            _check_lengths(new_forms)
        return _Scanned(text, local.table, numbers, new_forms, found.breaks, found.broken_words)

    broken_words = 0
    with Workers(min(outer.threads, _MOST_THREADS), parent=outer) as workers:
        for scanned in workers.map(scan, catalogue.batches(documents)):
            collector.add(scanned)
            broken_words += scanned.broken_words
            _check_memory(collector.memory, len(catalogue.names), outer)
            outer.pulse()
    parts = collector.finish()
    # Starts and stops rise in turn, and searching only the stops would copy them.
    firsts = _edges_passed(parts["sentence_bytes"].reshape(-1), catalogue.starts) // 2
    corpus = Corpus(
        **parts,
        document_starts=np.append(firsts, len(parts["sentence_bytes"])),
        names=catalogue.names,
        metadata=catalogue.columns(),
        spelling=spelling,
    )
    return Built(corpus, broken_words, catalogue.has_running_text)


def _check_memory(of_words: int, documents: int, workers: Workers) -> None:
    """The words and the names of the documents stay in memory, and cannot be foreseen."""
    need = of_words + _DOCUMENT_BYTES * documents
    # With less, it is more use to go on, and to say what training will need.
    if need > _NOTABLE_BYTES:
        remedy = "Make fewer distinct words (fold_numbers) or documents (no per_line)"
        workers.budget.check(need, f"Reading as far as document {documents:,}", remedy)


def _edges_passed(edges: Array, places: list[int]) -> Array:
    """How many of the sorted `edges` are at or before each of the sorted `places`."""
    marks, passed = np.array(places, np.int64), np.zeros(len(places) + 1, np.int64)
    for piece in pieces(edges):
        low, high = np.searchsorted(marks, piece[[0, -1]])
        passed[low:high] += np.searchsorted(piece, marks[low:high], side="right")
        passed[high:] += piece.size
    return passed[:-1]


def _check_lengths(forms: list[str]) -> None:
    for form in forms:
        if len(form.encode()) > MAX_WORD_BYTES:
            advice = "Remove it from the text." if form.isascii() else TOKENIZER_ADVICE
            raise CorpusError(
                f"The word that starts {form[:40]!r} is over the limit of {MAX_WORD_BYTES:,} "
                f"bytes. {advice}"
            )


class _Catalogue:
    """Cuts documents into batches, and notes where each begins."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.starts: list[int] = []
        self.has_running_text = False
        self._values: dict[str, dict[int, Any]] = defaultdict(dict)

    def batches(self, documents: Iterable[Document]) -> Iterator[_Batch]:
        batch, position = _Batch(), 0
        for document in documents:
            for column, value in document.metadata.items():
                self._values[column][len(self.names)] = value
            self.names.append(document.name)
            self.starts.append(position)
            for piece, sentence in _pieces(document):
                if batch.size >= BATCH_BYTES or (
                    batch.pieces and bool(batch.sentences) != (sentence is not None)
                ):
                    yield batch
                    batch = _Batch()
                batch.pieces.append(piece)
                batch.size += len(piece)
                position += len(piece)
                if sentence is None:
                    self.has_running_text = True
                else:
                    batch.sentences.append(sentence)
        yield batch

    def columns(self) -> dict[str, list[Any]]:
        rows = range(len(self.names))
        return {column: list(map(values.get, rows)) for column, values in self._values.items()}


def _pieces(document: Document) -> Iterator[tuple[bytes, Sentence | None]]:
    """UTF-8 pieces that can be split on their own."""
    held: list[str] = []
    size = 0
    try:
        for item in document.content:
            if isinstance(item, Sentence):
                yield f"{item.text}\n".encode(), item
                continue
            for start in range(0, len(item), BATCH_BYTES):
                text = item[start : start + BATCH_BYTES]
                size += len(text)
                if size > BATCH_BYTES // 4 and (cut := _LAST_SAFE_CUT.search(text)):
                    yield "".join([*held, text[: cut.start()]]).encode(), None
                    held, text = [], text[cut.start() :]
                    size = len(text)
                elif size > MAX_UNBROKEN_CHARACTERS:
                    raise CorpusError(
                        f"Document {document.name} runs for over {MAX_UNBROKEN_CHARACTERS:,} "
                        "characters without a space between words, so it is not text."
                    )
                held.append(text)
        if held:
            yield "".join(held).encode() + _DOCUMENT_END, None
    except UnicodeEncodeError as error:
        raise CorpusError(
            f"Document {document.name} holds half of a surrogate pair, "
            f"{error.object[error.start]!r}, which is not text. It was probably decoded wrongly."
        ) from None


def _lay_out_tokens(batch: _Batch) -> Split:
    """Give tokens from Python the shape that the tokeniser gives its own."""
    lists = [sentence.tokens for sentence in batch.sentences]
    try:
        joined = "\0".join(chain(chain.from_iterable(lists), [""])).encode()
    except (TypeError, UnicodeEncodeError) as error:
        raise CorpusError(f"Every token must be a valid string: {error}.") from None
    source = np.frombuffer(joined + PADDING, np.uint8)
    stops, ends = np.flatnonzero(source[: len(joined)] == 0), offsets(list(map(len, lists)))
    if stops.size != ends[-1]:
        raise CorpusError("A token holds a NUL character, which is not text. Remove it.")
    starts = np.append(0, stops + 1)[:-1]
    filled = stops > starts
    line_ends = offsets(list(map(len, batch.pieces)))[1:] - 1
    breaks = np.column_stack([offsets(filled)[ends[1:]], line_ends])
    return Split(source, np.column_stack([starts[filled], stops[filled]]), breaks)


class _Collector:
    """Takes scanned batches in order, and turns each thread's form numbers into word numbers."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._word_numbers: dict[str, int] = defaultdict(count().__next__)
        self._words_of_forms: dict[FormTable, array[int]] = defaultdict(lambda: array("i"))
        self._counts = np.zeros(0, np.int64)
        self._text, self._tokens = Spool(np.uint8), Spool(np.int32)
        self._sentence_starts, self._sentence_bytes = Spool(np.int64), Spool(np.int64)
        self._sentence_starts.append(np.zeros(1))
        self._last_break = np.zeros((1, 2), np.int64)

    @property
    def memory(self) -> int:
        forms = sum(map(len, self._words_of_forms.values()))
        return _WORD_BYTES * len(self._word_numbers) + _FORM_BYTES * forms

    def add(self, scanned: _Scanned) -> None:
        words = self._spelling.words(scanned.new_forms)
        known = self._words_of_forms[scanned.table]
        known.extend(map(self._word_numbers.__getitem__, words))
        if self._counts.size < len(self._word_numbers):
            self._counts = np.append(self._counts, np.zeros(len(self._word_numbers), np.int64))
        _renumber(scanned.numbers, np.frombuffer(known, np.int32), self._counts)

        before = np.array([self._tokens.size, self._text.size])
        breaks = np.concatenate([self._last_break, scanned.breaks + before])
        self._last_break = breaks[-1:]
        filled = np.flatnonzero(np.diff(breaks[:, 0]))
        self._sentence_starts.append(breaks[filled + 1, 0])
        self._sentence_bytes.append(np.column_stack([breaks[filled, 1], breaks[filled + 1, 1]]))
        self._tokens.append(scanned.numbers)
        self._text.append(np.frombuffer(scanned.text, np.uint8))

    def finish(self) -> dict[str, Any]:
        return {
            "words": list(self._word_numbers),
            "counts": self._counts[: len(self._word_numbers)],
            "tokens": self._tokens.finish(),
            "sentence_starts": self._sentence_starts.finish(),
            "sentence_bytes": self._sentence_bytes.finish().reshape(-1, 2),
            "text": self._text.finish(),
        }


@kernel
def _renumber(numbers: Array, words_of_forms: Array, counts: Array) -> None:
    for i in range(numbers.size):
        word = words_of_forms[np.uint32(numbers[i])]
        numbers[i] = word
        counts[np.uint32(word)] += 1
