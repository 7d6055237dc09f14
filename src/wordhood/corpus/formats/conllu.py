"""CoNLL-U, the format of Universal Dependencies. `# newdoc` starts a document."""

import re
from collections.abc import Iterator
from itertools import groupby

from wordhood.core.errors import CorpusError
from wordhood.core.inputs import Input
from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats.annotated import Token, sentence

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:[ _]id\s*=\s*(.+))?")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")


def read(file: Input, reading: Reading) -> Iterator[Document]:
    for (_, name), pairs in groupby(_sentences(file, reading), key=lambda pair: pair[0]):
        yield Document(name, (own for _, own in pairs))


def _sentences(file: Input, reading: Reading) -> Iterator[tuple[tuple[int, str], Sentence]]:
    document = 0, file.name
    lines = enumerate(map(str.strip, file.lines(reading.options.encoding)), 1)
    for _, block in groupby(lines, key=lambda pair: not pair[1]):
        text, tokens = "", []
        for number, line in block:
            if new := _NEW_DOCUMENT.match(line):
                document = number, new[1] or f"{file.name}:{number}"
            elif wording := _TEXT.match(line):
                text = wording[1]
            elif line and line[0] != "#":
                fields = line.split("\t")
                if len(fields) < 4 or not re.fullmatch(r"\d+(?:[-.]\d+)?", fields[0]):
                    raise CorpusError(
                        f"{file.place}, line {number}, is not a CoNLL-U token: a number, form, "
                        "lemma and tags, separated by tabs."
                    )
                # Ranges (3-4) repeat the words that follow, and empty nodes (8.1) are unwritten.
                if fields[0].isdigit():
                    lemma = None if fields[2] == "_" else fields[2]
                    tokens.append(Token(fields[1], lemma, tuple(fields[3:5])))
        if tokens:
            yield document, sentence(text or " ".join(t.form for t in tokens), tokens, reading)
