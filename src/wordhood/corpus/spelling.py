"""How a form in the text becomes a word. Queries go through the same rule."""

import unicodedata
from dataclasses import dataclass

# Soft hyphens, word joiners and direction marks are invisible, so they must not set words apart.
_PLAIN_MARKS = str.maketrans("’", "'", "\u00ad\u2060\ufeff\u200e\u200f")


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """Words are always in Unicode's composed form, NFC."""

    lowercase: bool = False
    plain_marks: bool = False
    """Straighten apostrophes and drop invisible marks."""

    def word(self, form: str) -> str:
        return self.words([form])[0]

    def words(self, forms: list[str]) -> list[str]:
        if self.lowercase:
            forms = list(map(str.lower, forms))
        marks = _PLAIN_MARKS if self.plain_marks else {}
        return [
            form if form.isascii() else unicodedata.normalize("NFC", form.translate(marks))
            for form in forms
        ]
