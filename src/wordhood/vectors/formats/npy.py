"""A NumPy .npy matrix, with a list of its words in another file."""

import re
import warnings
from tokenize import TokenError

import numpy as np

from wordhood.errors import notify
from wordhood.io.tables.header import are_row_numbers
from wordhood.vectors.formats.entries import Entries, read_up_to
from wordhood.vectors.word_matrix import WordMatrix

WORD_FILES = (
    *("{}.vocab", "{}.npy.vocab", "{}.words", "{}.txt"),
    *(f"{{}}{mark}{name}.txt" for mark in "._-" for name in ("vocab", "words")),
    *("vocab.txt", "words.txt"),
)

# NumPy advises saving such a file again, which is no concern of a reader.
warnings.filterwarnings("ignore", "Reading `.npy` or `.npz` file required additional header")


def recognises(head: bytes) -> bool:
    return head.startswith(b"\x93NUMPY")


def read(entries: Entries) -> WordMatrix:
    npy = np.lib.format
    with entries.file.open() as stream:
        try:
            first_version = npy.read_magic(stream) == (1, 0)
            header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
            shape, by_column, dtype = header(stream)
        except (ValueError, SyntaxError, TypeError, TokenError) as error:
            raise entries.error(None, "has a damaged header. Fetch it again.") from error
        if len(shape) != 2 or dtype.kind not in "fiu":
            raise entries.error(None, f"holds {dtype} of shape {shape}, not a matrix of numbers.")
        words, source = entries.vocabulary(WORD_FILES)
        if len(words) != shape[0]:
            turned = " The matrix may need transposing." if len(words) == shape[1] else ""
            raise entries.error(
                None, f"has {shape[0]} rows, but {source} has {len(words)} words.{turned}"
            )
        entries.check_dim(shape[1])
        words, counts = _without_numbers(words, source)

        kept: list[int] = []
        step = len(words) if by_column else max(1, (1 << 20) // shape[1])
        for first in range(0, min(len(words), entries.room), max(step, 1)):
            some = words[first : first + step]
            size = len(some) * shape[1] * dtype.itemsize
            if len(data := read_up_to(stream, size)) < size:
                raise entries.error(None, "is truncated. Fetch it again.")
            matrix = np.frombuffer(data, dtype).reshape(
                len(some), -1, order="F" if by_column else "C"
            )
            kept += [first + i for i in entries.add(some, range(first + 1, len(words) + 1), matrix)]
    return entries.finish("npy", counts=counts and [counts[row] for row in kept])


def _without_numbers(lines: list[str], source: str) -> tuple[list[str], list[int] | None]:
    """The words, and their counts if every line ends in a number that is not its row's."""
    leading = [re.fullmatch(r"(\d+)[ \t](.+)", line) for line in lines]
    if all(leading) and are_row_numbers([match[1] for match in leading if match]):
        lines = [match[2] for match in leading if match]
    found = [match for line in lines if (match := re.fullmatch(r"(.+)[ \t](\d{1,18})", line))]
    if not lines or len(found) < len(lines):
        return lines, None
    words, numbers = [match[1] for match in found], [match[2] for match in found]
    if are_row_numbers(numbers):
        return words, None
    if are_row_numbers(sorted(numbers, key=int)) and "0" in numbers:
        return [words[row] for row in np.argsort(list(map(int, numbers)))], None
    notify(f"Every line of {source} ends in a number, which is taken as its word's count.")
    return words, list(map(int, numbers))
