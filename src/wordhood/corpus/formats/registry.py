"""The table of text formats."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from wordhood.corpus.documents import Document, Reading
from wordhood.corpus.formats import conllu, plain, records, tei, vertical
from wordhood.io.inputs import Input


class Format(NamedTuple):
    read: Callable[[Input, Reading], Iterator[Document]]
    rank: int = 0
    """In a folder or archive, only the files of the lowest rank are read."""
    annotated: bool = False
    """It can have lemmas and parts of speech."""


FORMATS = {
    **dict.fromkeys(("", ".txt", ".text", ".md"), Format(plain.read)),
    **dict.fromkeys((".xml", ".tei"), Format(tei.read, annotated=True)),
    **dict.fromkeys((".conllu", ".conllup"), Format(conllu.read, annotated=True)),
    **dict.fromkeys((".vrt", ".vert"), Format(vertical.read, annotated=True)),
    **dict.fromkeys((".jsonl", ".ndjson"), Format(records.read_json, rank=1)),
    ".parquet": Format(records.read_parquet, rank=1),
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), Format(records.read_spreadsheet, rank=2)),
    ".json": Format(records.read_json, rank=3),
}
"""By suffix. A file that the user names, with any other suffix, is plain text."""

UNREADABLE = {
    **dict.fromkeys(
        (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".htm", ".html"),
        "Save it as plain text.",
    ),
    **dict.fromkeys((".xls", ".ods"), "Save it as .xlsx or .csv."),
}
