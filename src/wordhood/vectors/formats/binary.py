"""word2vec's binary format: a header line, then each word, a space and its float32 numbers."""

import re
from typing import IO

import numpy as np

from wordhood.io.limits import MAX_WORD_BYTES
from wordhood.vectors.formats.entries import Entries
from wordhood.vectors.formats.layout import HEADER
from wordhood.vectors.word_matrix import WordMatrix

_CHUNK_BYTES = 1 << 19


def recognises(head: bytes) -> bool:
    """The text format has the same header, so look at where the first vector would be."""
    first, _, rest = head.partition(b"\n")
    header = HEADER.fullmatch(first)
    if not header:
        return False
    vector = rest.partition(b" ")[2][: 4 * int(header[2])]
    if b"\0" in vector or (re.search(rb"[\x00-\x08]", rest[:4096]) and not _is_text_row(rest)):
        return True
    looks_written = vector.isascii() and (
        len(vector) < 4 * int(header[2]) or re.search(rb"[ .\t]", vector)
    )
    return not looks_written and not _is_text_row(rest)


def _is_text_row(rest: bytes) -> bool:
    line = rest.lstrip(b"\r\n").partition(b"\n")[0].rstrip(b" \t\r")
    return bool(re.search(rb"[ \t][-+]?(?:\d*[.,]?\d+(?:[eE][-+]?\d+)?|(?i:nan|inf))$", line)) and (
        not re.search(rb"[\x00-\x08]", line)
    )


def read(entries: Entries) -> WordMatrix:
    with entries.file.open() as stream:
        declared, dim = map(int, stream.readline().split())
        entries.check_dim(dim)
        data, size = b"", 4 * dim
        while entries.room and (piece := stream.read(_CHUNK_BYTES)):
            data, at = data + piece, 0
            view, last = memoryview(data), len(data) - size
            words: list[str] = []
            rows, room, first = list[memoryview](), entries.room, entries.seen + 1
            while 0 <= (space := data.find(b" ", at)) < last and len(rows) < room:
                # The C program ends each entry with a newline, and gensim does not.
                word = data[at:space].removeprefix(b"\r").removeprefix(b"\n")
                if b"\n" in word:
                    raise _out_of_step(entries, first + len(words), dim)
                words.append(entries.decode(word, first + len(words)))
                at = space + 1 + size
                rows.append(view[space + 1 : at])
            matrix = np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim)
            entries.add(words, range(first, first + len(words)), matrix)
            data = data[at:]
            if entries.room and len(data) > MAX_WORD_BYTES + size + 2:
                raise _out_of_step(entries, entries.seen + 1, dim)
    if entries.room and data.strip():
        entries.cut_short(None, f"is truncated within entry {entries.seen + 1} of {declared}.")
    else:
        entries.check_total(declared)
    return entries.finish("word2vec-binary")


def _out_of_step(entries: Entries, place: int, dim: int) -> Exception:
    return entries.error(
        place,
        f"is not a word of up to {MAX_WORD_BYTES:,} bytes and {dim} float32 numbers. The file is "
        "damaged, or its header is wrong.",
    )


def write(vectors: WordMatrix, stream: IO[bytes]) -> None:
    stream.write(b"%d %d\n" % vectors.matrix.shape)
    for word, row in zip(vectors.words, vectors.matrix.astype("<f4", copy=False), strict=True):
        stream.write(b"%b %b\n" % (word.encode(), row.tobytes()))
