"""CoNLL-U, the format of Universal Dependencies. `# newdoc` starts a document."""

import re
from collections.abc import Iterator
from itertools import groupby

from wordhood.corpus.documents import BrokenRecord, Document, Reading, Sentence
from wordhood.corpus.formats.annotated import AnnotatedToken, sentence
from wordhood.io.inputs import Input

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:[ _]id\s*=\s*(.+))?")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=\s*(.*)")
"""CoNLL-U Plus names its columns, which may be others and in any order."""
_USUAL_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS")
_ID = re.compile(r"\d+(?:[-.]\d+)?")


def read(file: Input, reading: Reading) -> Iterator[Document]:
    whole = reading.without_broken(_sentences(file, reading), "sentences that are not CoNLL-U")
    for (_, name), pairs in groupby(whole, key=lambda pair: pair[0]):
        yield Document(name, (own for _, own in pairs))


def _sentences(
    file: Input, reading: Reading
) -> Iterator[tuple[tuple[int, str], Sentence] | BrokenRecord]:
    """Each sentence, after the first line and the name of its document."""
    document, columns = (0, file.name), list(_USUAL_COLUMNS)
    lines = enumerate(map(str.strip, file.lines(reading.options.encoding)), 1)
    for _, block in groupby(lines, key=lambda pair: not pair[1]):
        text, tokens, fault = "", [], ""
        for number, line in block:
            if new := _NEW_DOCUMENT.match(line):
                document = number, new[1] or f"{file.name}:{number}"
            elif wording := _TEXT.match(line):
                text = wording[1]
            elif named := _COLUMNS.match(line):
                columns = named[1].upper().split()
            elif line and line[0] != "#":
                fields = dict(zip(columns, line.split("\t"), strict=False))
                place = fields.get("ID", "1")
                is_whole = "FORM" in fields and len(fields) >= min(4, len(columns))
                if not (is_whole and _ID.fullmatch(place)):
                    fault = fault or f"{file.place}, line {number}"
                # Ranges (3-4) repeat the words that follow, and empty nodes (8.1) are unwritten.
                elif place.isdigit():
                    tokens.append(_token(fields))
        if fault:
            layout = "a number, form, lemma and tags, separated by tabs"
            yield BrokenRecord(fault, f"{fault}, is not a CoNLL-U token: {layout}.")
        elif tokens:
            yield document, sentence(text or " ".join(t.form for t in tokens), tokens, reading)


def _token(fields: dict[str, str]) -> AnnotatedToken:
    lemma = fields.get("LEMMA", "_")
    tags = tuple(fields[column] for column in ("UPOS", "XPOS") if column in fields)
    return AnnotatedToken(fields["FORM"], None if lemma == "_" else lemma, tags)
