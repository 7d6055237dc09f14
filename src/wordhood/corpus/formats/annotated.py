"""Chooses among the forms and lemmas of annotated tokens."""

import re
from functools import cache
from typing import NamedTuple

from wordhood.corpus.documents import Reading, Sentence
from wordhood.corpus.tokenize.custom import is_word
from wordhood.errors import listing, notify


class AnnotatedToken(NamedTuple):
    form: str
    lemma: str | None
    tags: tuple[str, ...]


def sentence(text: str | None, tokens: list[AnnotatedToken], reading: Reading) -> Sentence:
    """Keep the forms or lemmas that the options ask for. Without `text`, the forms are joined."""
    if text is None:
        text = re.sub(r" (?=[.,;:!?)])", "", " ".join(token.form for token in tokens))
    options, words = reading.options, []
    wanted = _wanted_tags(options.pos)
    for form, lemma, tags in tokens:
        if not (options.tokenized or is_word(form)):
            continue
        reading.tags.update(tags if wanted else ())
        if wanted and wanted.isdisjoint(map(str.upper, tags)):
            reading.dropped["tokens of other parts of speech"] += 1
        elif options.lemma and not lemma:
            reading.dropped["lemmas that the files lack, for which the forms stand in"] += 1
            words.append(form)
        else:
            words.append(lemma if options.lemma and lemma else form)
    return Sentence(text, words)


def check_tags(reading: Reading) -> None:
    met = set(map(str.upper, reading.tags))
    if unmet := sorted(_wanted_tags(reading.options.pos) - met):
        notify(f"No token is tagged {listing(unmet)}. The files have {listing(sorted(met), 60)}.")


@cache
def _wanted_tags(pos: tuple[str, ...]) -> frozenset[str]:
    return frozenset(",".join(pos).upper().replace(",", " ").split())
