"""TEI XML: the body's text or its `<w>` tokens, with metadata from the header."""

import html
import re
from collections.abc import Iterator
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats.annotated import Token, sentence
from wordhood.errors import CorpusError
from wordhood.io.inputs import Input, is_utf8

Element = Any

_BLOCKS = {
    *("ab", "cell", "closer", "dateline", "head", "item", "lg", "opener", "p", "s", "salute"),
    *("argument", "epigraph", "postscript", "trailer"),
    *("signed", "sp", "stage", "u", "div", *(f"div{n}" for n in range(1, 8))),
}
_LINE_ENDS = {"lb", "pb", "cb", "l", "addrLine", "byline", "space", "forename", "surname"}
_NOT_TEXT = {
    *("del", "figure", "formula", "fw", "gap", "index", "interp", "speaker"),
    *("incident", "kinesic", "vocal"),
}
_PREFERRED = ("corr", "expan", "ex", "orig", "lem", "rdg")
_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_DATES = (
    ".//{*}creation/{*}date",
    ".//{*}origDate",
    ".//{*}correspAction[@type='sent']/{*}date",
    ".//{*}sourceDesc//{*}bibl[@type='firstEdition']//{*}date",
    ".//{*}sourceDesc//{*}date",
)

# Marks that XML cannot hold: the end of a block, and a line end within a word.
_END, _JOIN = "\x02", "\x03"


def read(file: Input, reading: Reading) -> Iterator[Document]:
    from lxml import etree

    encoding = reading.options.encoding
    parser = etree.XMLParser(
        encoding=None if is_utf8(encoding) else encoding,  # By default, as the file declares.
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        with file.open() as stream:
            tree = etree.parse(stream, parser)
    except etree.XMLSyntaxError as error:
        if "encoding" in error.msg.lower():
            raise file.wrong_encoding(error.lineno, encoding) from None
        raise CorpusError(
            f"{file.place}, line {error.lineno}, is not well-formed XML, "
            "or passes a limit on depth "
            f"or size: {error.msg}."
        ) from None
    declared = tree.docinfo.internalDTD.iterentities() if tree.docinfo.internalDTD else ()
    entities = {entity.name: entity.content for entity in declared if not entity.system_url}
    works = list(tree.iter("{*}TEI", "TEI.2"))
    works = [work for work in works if work.find("{*}text") is not None]
    if not works:
        raise CorpusError(
            f"{file.place} is XML, but has no TEI text. Save its text as a plain file."
        )
    for number, work in enumerate(works, 1):
        name = file.name if len(works) == 1 else f"{file.name}:{number}"
        content = _content(work, _Walk(file.place, entities), reading)
        yield Document(name, content, _metadata(work.find("{*}teiHeader")))


def _content(work: Element, walk: "_Walk", reading: Reading) -> Any:
    bodies = work.xpath(
        "*[local-name()='text']//*[local-name()='body'][not(ancestor::*[local-name()='body'])]"
    )
    included = sum(len(body.findall(f".//{_INCLUDE}")) for body in bodies)
    reading.dropped["XInclude files, which are never loaded"] += included
    items = [item for body in bodies for item in (*walk.inside(body), _END)]
    # The author's notes follow the text, so that they do not interrupt its sentences.
    for note in walk.notes:
        items += [*walk.inside(note), _END]
    in_tokens = sum(len(item.form) for item in items if isinstance(item, Token))
    outside = sum(len(re.findall(r"\w", item)) for item in items if isinstance(item, str))
    if in_tokens > outside:
        return list(_sentences(items, reading))
    if reading.options.lemma or reading.options.pos:
        raise CorpusError(f"lemma and pos need <w> tokens, and {walk.place} has few or none.")
    blocks = "".join(item if isinstance(item, str) else item.form for item in items).split(_END)
    return ["\n\n".join(filter(None, map(_tidy, blocks)))]


def _tidy(text: str) -> str:
    """Indentation in the file is not part of the text, and a blank line in it ends nothing."""
    text = re.sub(rf"[-¬\u00ad]?\s*{_JOIN}\s*", "", text) if _JOIN in text else text
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _sentences(items: list[Any], reading: Reading) -> Iterator[Sentence]:
    tokens: list[Token] = []
    for item in items:
        if isinstance(item, Token):
            tokens.append(item)
        elif item != _END:
            tokens += [Token(form, None, ()) for form in re.findall(r"\w+|[^\w\s\x03]", item)]
        if tokens and (item == _END or tokens[-1].form in (".", "!", "?")):
            text = re.sub(r" (?=[.,;:!?)])", "", " ".join(token.form for token in tokens))
            yield sentence(text, tokens, reading)
            tokens = []


class _Walk:
    """Yields the text, tokens and block ends within elements."""

    def __init__(self, place: str, entities: dict[str, str]) -> None:
        self.place, self._entities = place, entities
        self.notes: list[Element] = []

    def inside(self, element: Element) -> Iterator[Any]:
        yield element.text or ""
        for child in element:
            yield from self._element(child)
            yield child.tail or ""

    def _element(self, element: Element) -> Iterator[Any]:
        if not isinstance(element.tag, str):
            yield self._entity(element)
        elif (name := _name(element)) in ("choice", "app"):
            offered = list(_alternatives(element))
            options = {_name(child): child for child in reversed(offered)}
            for chosen in [*(options[n] for n in _PREFERRED if n in options), *offered][:1]:
                yield from self.inside(chosen)
        elif name == "subst":
            yield from (item for child in element for item in self._element(child))
        elif name == "note":
            self.notes += [element] * (element.get("type") != "editorial")
        elif name in ("w", "pc") and element.find("{*}w") is None:
            parts = (part if isinstance(part, str) else part.form for part in self.inside(element))
            # `pos` may list the tags of several tag sets.
            tags = tuple(" ".join(element.get(key, "") for key in ("pos", "type", "ctag")).split())
            yield Token(re.sub(r"[-¬⸗]?\n", "", _tidy("".join(parts))), element.get("lemma"), tags)
        elif name not in _NOT_TEXT:
            edge = _END if name in _BLOCKS else "\n" if name in _LINE_ENDS else ""
            edge = _JOIN if element.get("break") == "no" else edge
            yield from (edge, *self.inside(element), edge)

    def _entity(self, reference: Element) -> str:
        text = html.unescape(self._entities.get(reference.name) or reference.text)
        if re.search(r"&\w+;|<", text):
            raise CorpusError(
                f"{self.place}, line {reference.sourceline}, uses the entity {reference.text}, "
                "which is external or nested. Those are never loaded; write out its text."
            )
        return text


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _alternatives(element: Element) -> Iterator[Element]:
    """Choices may nest, and readings may be grouped."""
    for child in element:
        yield from _alternatives(child) if _name(child) in ("choice", "rdgGrp") else [child]


def _span(date: Element) -> str:
    """Without it, a work that is dated only by its limits would get its edition's date."""
    first, last = date.get("from") or date.get("notBefore"), date.get("to") or date.get("notAfter")
    if first and last and (year := re.sub(r"(?<=\d)-.*", "", first)) == last[: len(year)]:
        return first if first == last else year
    limits = [f"{word} {limit}" for word, limit in (("from", first), ("to", last)) if limit]
    return " ".join(limits)


def _metadata(header: Element) -> dict[str, Any]:
    if header is None:
        return {}

    def text(element: Element) -> str:
        parts = [element.findtext(f".//{{*}}{part}") for part in ("surname", "forename")]
        return " ".join((", ".join(parts) if all(parts) else "".join(element.itertext())).split())

    def texts(path: str) -> list[str]:
        return list(filter(None, map(text, header.iterfind(path))))

    # The file's own publication date is that of the digital edition, so it is never used.
    aside = "author", "editor", "acquisition", "provenance", "respStmt"
    dates = [
        date
        for path in _DATES
        for date in header.iterfind(path)
        if not any(
            _name(a) in aside or a.get("type") == "digitalSource" for a in date.iterancestors()
        )
    ]
    written = (
        date.get("when") or text(date) or date.get("when-iso") or _span(date) for date in dates
    )
    languages = [element.get("ident") for element in header.iterfind(".//{*}langUsage/{*}language")]
    return {
        "title": next(iter(texts("{*}fileDesc/{*}titleStmt/{*}title")), None),
        "author": "; ".join(texts("{*}fileDesc/{*}titleStmt/{*}author")) or None,
        "date": next(filter(None, written), None),
        "language": next(iter(languages), None),
    }
