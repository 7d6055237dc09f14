"""Works out from its first lines how a text file of vectors is laid out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

_NUMBER = re.compile(
    rb"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan(?:\(ind\))?|na|inf(?:inity)?)", re.IGNORECASE
)
_WHOLE = re.compile(rb"[-+]?\d+")
HEADER = re.compile(rb"[ \t]*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*")
"""word2vec's first line: the numbers of words and of dimensions."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How the lines of a text file hold words and numbers."""

    separator: str
    point: str
    dim: int = 0
    has_words: bool = True
    skipped: int = 0
    """Lines before the first vector."""
    declared: int | None = None
    quoted: bool = False
    """Words may be in quotes, as in CSV."""
    guarded: bool = False
    """It is our own CSV, where an apostrophe keeps a word from being a formula."""

    def fields(self, line: bytes) -> list[bytes]:
        line = line.rstrip(b" \t\r")
        if self.separator == " ":
            return re.split(rb"[ \t]+", line)
        return line.rstrip(self.separator.encode()).split(self.separator.encode())

    def trailing_numbers(self, fields: Sequence[bytes]) -> list[bytes]:
        numbers = []
        for field in reversed(fields):
            plain = field.strip(b' "').replace(self.point.encode(), b".")
            if not _NUMBER.fullmatch(plain):
                break
            numbers.append(plain)
        return numbers[::-1]

    def split(self, line: bytes) -> tuple[bytes, list[float]]:
        """The word and numbers of any line. Raises ValueError with what is wrong."""
        fields = self.fields(line)
        numbers = self.trailing_numbers(fields[self.has_words :])
        extra, numbers = numbers[: -self.dim], numbers[-self.dim :]
        # "route 66" is a word, but one more decimal is a row of the wrong length.
        in_word = all(map(_WHOLE.fullmatch, extra)) and not all(map(_WHOLE.fullmatch, numbers))
        parts = len(fields) - self.dim
        if len(numbers) < self.dim or (extra and not (in_word and self.separator == " ")):
            raise ValueError(f"has {len(extra) + len(numbers)} numbers instead of {self.dim}.")
        if any(b"." in part and self.trailing_numbers([part]) for part in fields[1:parts]):
            raise ValueError("has numbers within its word, as if two rows had run together.")
        cut = rb"[ \t]+" if self.separator == " " else re.escape(self.separator.encode())
        ends = [match.start() for match in re.finditer(cut, line)]
        word = line[: ends[parts - 1]] if parts else b""
        if (
            self.has_words
            and self.separator == " "
            and re.match(rb"[ \t]{1,2}\S", line)
            and not word
        ):
            word = line[:1] if line[1:2].isspace() else b""  # A tokenizer let a space through.
            return word, _floats(numbers)
        is_one_cell = self.separator == " " or parts <= 1 or word[:1] + word[-1:] == b'""'
        if bool(word) != self.has_words or not is_one_cell:
            raise ValueError(f"is not one word and {self.dim} numbers.")
        return word, _floats(numbers)


def _floats(numbers: Sequence[bytes]) -> list[float]:
    return [float(b"nan" if n.lower().lstrip(b"+-")[:2] == b"na" else n) for n in numbers]


def find_layout(lines: Sequence[bytes]) -> Layout | None:
    """The layout that explains most numbers in the lines, or None if they are no vectors."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return None
    header = HEADER.fullmatch(lines[filled[0]])
    body = [lines[number] for number in filled[bool(header) :]]
    marks = ("\t", "."), (" ", "."), (";", "."), ("\t", ","), (" ", ","), (";", ","), (",", ".")
    candidates = [_measured(Layout(separator=s, point=p), body) for s, p in marks]
    numbers, layout = max(candidates, key=lambda candidate: candidate[0])
    if header and (layout.dim != 1 or int(header[2]) == 1):
        return replace(layout, dim=int(header[2]), declared=int(header[1]), skipped=filled[0] + 1)
    if not numbers:
        return None

    rows = [layout.fields(lines[number]) for number in filled]
    full = [len(layout.trailing_numbers(row)) for row in rows]
    headings = 0
    while headings < min(len(rows) - 1, 5) and _is_heading(rows[headings:], layout):
        headings += 1
    if full[headings:] == list(map(len, rows[headings:])) and any(
        not _WHOLE.fullmatch(row[0].strip(b' "')) and b'"' not in row[0] for row in rows[headings:]
    ):
        named = headings if full[0] < len(rows[0]) else 0
        return replace(layout, dim=layout.dim + 1, has_words=False, skipped=filled[named])
    return replace(
        layout,
        skipped=filled[headings],
        quoted=layout.separator in ",;" or all(row[0][:1] == b'"' for row in rows[headings:]),
        guarded=headings == 1 and rows[0][:2] == [b"word", b"d1"],
    )


def _measured(layout: Layout, lines: Sequence[bytes]) -> tuple[int, Layout]:
    """How many numbers the layout explains, and the layout with its likeliest dimension."""
    dims = Counter(len(layout.trailing_numbers(layout.fields(line)[1:])) for line in lines)
    rows, dim = max(((n, -dim) for dim, n in dims.items() if dim), default=(0, 0))
    # Prose has the odd line that ends in a number.
    if rows * 2 < len(lines) and -dim <= 2:
        return 0, layout
    return rows * -dim, replace(layout, dim=-dim)


def _is_heading(rows: list[list[bytes]], layout: Layout) -> bool:
    """Whether the first row is a title, names, or columns numbered as pandas and R number them."""
    fields = [field.strip(b' "') for field in rows[0]]
    if rows[0][0].count(b'"') % 2:  # A word in quotes that goes on over the next line.
        return False
    numbers = [field for field in fields[1:] if layout.trailing_numbers([field])]
    if not all(map(_WHOLE.fullmatch, numbers)):
        return False
    has_decimals = not all(map(_WHOLE.fullmatch, layout.trailing_numbers(rows[-1])))
    numbered = [[b"%d" % (i + first) for i in range(len(numbers))] for first in (0, 1)]
    is_title = len(numbers) == 1 and len(fields) < layout.dim
    is_numbered = numbers in numbered and (len(numbers) > 1 or not fields[0])
    return not numbers or not fields[0] or (has_decimals and (is_numbered or is_title))
