"""Plain text: one document a file, or one a line."""

import io
import re
from collections.abc import Iterator
from itertools import chain

from wordhood.corpus.documents import Document, Reading
from wordhood.io.inputs import Input


def read(file: Input, reading: Reading) -> Iterator[Document]:
    options = reading.options

    def text(pieces: Iterator[str]) -> Iterator[str]:
        removed: list[int] = []
        yield from pieces if options.keep_boilerplate else without_boilerplate(pieces, removed)
        reading.dropped["characters of Project Gutenberg's headers and footers"] += sum(removed)

    if not options.per_line:
        yield Document(file.name, text(file.pieces(options.encoding)))
        return
    for number, line in enumerate(whole_lines(text(file.pieces(options.encoding))), 1):
        if line.strip():
            yield Document(f"{file.name}:{number}", [line])


_START = re.compile(r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT")
_END = re.compile(r"\W*End of (?:th(?:e|is) )?Project Gutenberg", re.IGNORECASE)
# Anything longer, before a book or after it, is some other text in the same file.
_LONGEST_BOILERPLATE = 40_000


def without_boilerplate(pieces: Iterator[str], removed: list[int]) -> Iterator[str]:
    """The length of each removed stretch is added to `removed`."""
    first = next(pieces, "")
    if "*" not in first[:_LONGEST_BOILERPLATE] or not _START.search(first, 0, _LONGEST_BOILERPLATE):
        yield from chain([first], pieces)
        return
    in_book, held, size = False, [], 0
    for line in whole_lines(chain([first], pieces)):
        if in_book and not _END.match(line):
            yield line
            continue
        held.append(line)
        in_book, size = bool(_START.search(line)), size + len(line)
        if in_book:
            removed.append(size)
            held, size = ["\n"] * len(held), 0  # Lines keep their numbers.
        if in_book or size > _LONGEST_BOILERPLATE:
            yield "".join(held)
            in_book, held, size = True, [], 0
    removed.append(size)


def whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = io.StringIO(rest + piece, newline="").readlines() or [""]
        yield from lines
    yield rest
