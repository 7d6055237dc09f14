"""How texts are read."""

import io
from dataclasses import dataclass

from wordhood.core.errors import OptionError
from wordhood.core.options import Options, option
from wordhood.corpus.spelling import Spelling


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    tokenized: bool = option(
        False, "One sentence per line, split at white space, with case and punctuation kept."
    )
    keep_case: bool = option(False, "Do not put words in lower case.")
    encoding: str = option("utf-8", "Encoding of the text files, such as cp1252 or utf-16.")

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise OptionError(
                f"There is no encoding called {self.encoding!r}. Common ones are utf-8, cp1252, "
                "latin-1 and utf-16."
            ) from None

    @property
    def spelling(self) -> Spelling:
        return Spelling(
            lowercase=not (self.tokenized or self.keep_case), plain_marks=not self.tokenized
        )
