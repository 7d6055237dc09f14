"""Finds the words that a corpus mostly capitalises within sentences: in German, the nouns."""

from collections import Counter
from typing import Any

import regex

from wordhood.corpus.corpus import Corpus

# After a word or a comma, so not where a sentence, a quotation or a line of verse starts.
_INSIDE = regex.compile(r"(?<=[\p{L}\p{M}],? )\p{L}[\p{L}\p{M}]*")
_PIECE_SENTENCES = 20_000


def capitalised_words(corpus: Any) -> list[str]:
    """Those words, commonest first, spelled as the corpus spells them. Names are among them."""
    corpus, forms = Corpus.read(corpus, progress=False), Counter[str]()
    for first in range(0, len(corpus.sentence_bytes), _PIECE_SENTENCES):
        places = corpus.sentence_bytes[first : first + _PIECE_SENTENCES]
        forms.update(_INSIDE.findall(corpus.text[places[0, 0] : places[-1, 1]].tobytes().decode()))
    lead = Counter[str]()
    for form, word in zip(forms, corpus.spelling.words(list(forms)), strict=True):
        lead[word] += forms[form] if form[0].isupper() else -forms[form]
    found = [word for word in lead if lead[word] > 0 and len(word) > 1 and word in corpus.index]
    return sorted(found, key=lambda word: (-corpus.count(word), word))
