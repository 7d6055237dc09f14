"""Whether a file's words can be in order of frequency, as most tools write them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from wordhood.vectors.languages import LANGUAGES, guess_language
from wordhood.vectors.vectors import Vectors

_SORTED = 0.95
_GLANCE = 5000


def disorder(vectors: Vectors) -> str:
    """Why the words cannot be in order of frequency, if they cannot."""
    if _alphabetical(vectors.words[:: len(vectors) // _GLANCE + 1]):
        return "the words are in alphabetical order"
    language = guess_language(vectors)
    listed = LANGUAGES[language].function_words if language else []
    rows = [vectors.index[word] for word in listed if word in vectors.index]
    if len(rows) >= 10 and np.median(rows) > max(200, len(vectors) / 4):
        return "the commonest words of the language do not come first"
    return ""


def _alphabetical(words: Sequence[str]) -> bool:
    """Roughly, and in either direction, since tools collate case and accents differently."""
    if len(words) < 3:
        return False
    folded = [re.sub(r"\W", "", unicodedata.normalize("NFKD", w.casefold())) for w in words]
    places = np.arange(len(words))
    orders = (sorted(range(len(words)), key=keys.__getitem__) for keys in (words, folded))
    return any(abs(np.corrcoef(order, places)[0, 1]) > _SORTED for order in orders)
