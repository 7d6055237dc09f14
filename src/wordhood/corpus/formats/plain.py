"""Plain text: one document a file, or one a line."""

from collections.abc import Iterator

from wordhood.core.inputs import Input
from wordhood.corpus.documents import Document, Reading
from wordhood.corpus.gutenberg import whole_lines, without_boilerplate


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
