"""TEI XML: the body's text or its `<w>` tokens, with metadata from the header."""

import html
import re
from collections.abc import Iterator
from typing import Any

from wordhood.corpus.documents import Document, Reading, Sentence
from wordhood.corpus.formats.annotated import AnnotatedToken, sentence
from wordhood.corpus.formats.markup import refuse_wiki_dump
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
    *("geo", "incident", "kinesic", "vocal"),
}
_NAMES = {"name", "persName", "placeName", "orgName", "rs"}
_EVENTS = ("written", "premiere", "print")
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
# A gap of some letters, which damages any word that it touches, and a gap of unknown length.
_LOST_LETTERS, _GAP = "\x04", "\x05"
_WITH_GAP = re.compile(r"(?<![\w\x04\x05])\w*+[\x04\x05][\w\x04\x05]*")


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
            refuse_wiki_dump(stream.peek().decode(errors="replace"), file.place)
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
        content = _content(work, _Walk(file.place, entities, reading), reading)
        yield Document(name, content, _metadata(work))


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
    in_tokens = sum(len(item.form) for item in items if isinstance(item, AnnotatedToken))
    outside = sum(len(re.findall(r"\w", item)) for item in items if isinstance(item, str))
    if in_tokens > outside:
        return list(_sentences(items, reading))
    if reading.options.lemma or reading.options.pos:
        raise CorpusError(f"lemma and pos need <w> tokens, and {walk.place} has few or none.")
    blocks = "".join(item if isinstance(item, str) else item.form for item in items).split(_END)
    return ["\n\n".join(filter(None, map(walk.tidy, blocks)))]


def _sentences(items: list[Any], reading: Reading) -> Iterator[Sentence]:
    tokens: list[AnnotatedToken] = []
    for item in items:
        if isinstance(item, AnnotatedToken):
            tokens.append(item)
        elif item != _END:
            tokens += [
                AnnotatedToken(form, None, ()) for form in re.findall(r"\w+|[^\w\s\x03-\x05]", item)
            ]
        if tokens and (item == _END or tokens[-1].form in (".", "!", "?")):
            yield sentence(None, tokens, reading)
            tokens = []


class _Walk:
    """Yields the text, tokens and block ends within elements."""

    def __init__(self, place: str, entities: dict[str, str], reading: Reading) -> None:
        self.place, self._entities, self._reading = place, entities, reading
        self.notes: list[Element] = []

    def tidy(self, text: str) -> str:
        """Join broken words, and remove damaged ones, indentation and blank lines."""
        if _JOIN in text:
            text = re.sub(rf"[-¬\u00ad]?\s*{_JOIN}\s*", "", text)
        if _GAP in text or _LOST_LETTERS in text:
            text = _WITH_GAP.sub(self._unless_damaged, text)
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    def _unless_damaged(self, match: re.Match[str]) -> str:
        parts = re.findall(r"\w+", match[0])
        if len(parts) > 1 or (parts and _LOST_LETTERS in match[0]):
            self._reading.drop("words with a gap in them", self.place)
            return ""
        return "".join(parts)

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
            if element.get("type") not in ("editorial", "speaker"):
                self.notes.append(element)
        elif name == "gap":
            size = element.get("unit", "") + element.get("extent", "")
            yield _LOST_LETTERS if re.search("letter|char", size) else _GAP
        elif name in ("w", "pc"):
            yield from self._tokens(element)
        elif name not in _NOT_TEXT and not (name == "reg" and _glosses_a_name(element)):
            edge = _END if name in _BLOCKS else "\n" if name in _LINE_ENDS else ""
            edge = _JOIN if element.get("break") == "no" else edge
            yield from (edge, *self.inside(element), edge)

    def _tokens(self, element: Element) -> Iterator[Any]:
        inner = element.findall("{*}w")
        if inner and all(word.get("norm") and not word.text for word in inner):
            # A contraction such as "du" lists the words that it stands for.
            yield from (_token(word.get("norm"), word) for word in inner)
        elif inner:
            yield from self.inside(element)
        else:
            parts = (part if isinstance(part, str) else part.form for part in self.inside(element))
            yield _token(re.sub(r"[-¬⸗]?\n", "", self.tidy("".join(parts))), element)

    def _entity(self, reference: Element) -> str:
        text = html.unescape(self._entities.get(reference.name) or reference.text)
        if re.search(r"&\w+;|<", text):
            raise CorpusError(
                f"{self.place}, line {reference.sourceline}, uses the entity {reference.text}, "
                "which is external or nested. Those are never loaded; write out its text."
            )
        return text


def _token(form: str, element: Element) -> AnnotatedToken:
    # `pos` may list the tags of several tag sets.
    tags = " ".join(element.get(key, "") for key in ("pos", "type", "ctag")).split()
    tags += re.findall(r"\b[UX]PosTag=([^|]+)", element.get("msd", ""))
    return AnnotatedToken(form, element.get("lemma"), tuple(tags))


def _glosses_a_name(reg: Element) -> bool:
    """Whether a <reg> gives the standard form of a name that stands beside it."""
    parent = reg.getparent()
    whole, own = ("".join(element.itertext()).strip() for element in (parent, reg))
    return _name(parent) in _NAMES and whole != own


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _alternatives(element: Element) -> Iterator[Element]:
    """Choices may nest, and readings may be grouped."""
    for child in element:
        yield from _alternatives(child) if _name(child) in ("choice", "rdgGrp") else [child]


def _span(date: Element) -> str:
    """A date from its limits: their year if they share one, and otherwise "from X to Y"."""
    first, last = date.get("from") or date.get("notBefore"), date.get("to") or date.get("notAfter")
    if first and last and (year := re.sub(r"(?<=\d)-.*", "", first)) == last[: len(year)]:
        return first if first == last else year
    limits = [f"{word} {limit}" for word, limit in (("from", first), ("to", last)) if limit]
    return " ".join(limits)


def _metadata(work: Element) -> dict[str, Any]:
    if (header := work.find("{*}teiHeader")) is None:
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
    # DraCor dates a play by events, which stand outside the header.
    events = [
        date
        for event in work.iterfind("{*}standOff/{*}listEvent/{*}event")
        if event.get("type") in _EVENTS and (date := event.get("when") or _span(event))
    ]
    languages = [element.get("ident") for element in header.iterfind(".//{*}langUsage/{*}language")]
    return {
        "title": next(iter(texts("{*}fileDesc/{*}titleStmt/{*}title")), None),
        "author": "; ".join(texts("{*}fileDesc/{*}titleStmt/{*}author")) or None,
        "date": min(events) if events else next(filter(None, written), None),
        "language": next(iter(languages), None),
    }
