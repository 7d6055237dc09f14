"""A NumPy .npy matrix, with a list of its words in another file."""

import re
import warnings
from tokenize import TokenError

import numpy as np

from wordhood.errors import notify
from wordhood.vectors.formats.entries import Entries, read_up_to
from wordhood.vectors.word_matrix import WordMatrix

_WORD_FILES = (
    *("{}.vocab", "{}.npy.vocab", "{}.words", "{}.txt"),
    *(f"{{}}{mark}{name}.txt" for mark in "._-" for name in ("vocab", "words")),
    *("vocab.txt", "words.txt"),
)


def recognises(head: bytes) -> bool:
    return head.startswith(b"\x93NUMPY")


def read(entries: Entries) -> WordMatrix:
    npy = np.lib.format
    with entries.file.open() as stream:
        try:
            first_version = npy.read_magic(stream) == (1, 0)
            header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
            with warnings.catch_warnings(action="ignore"):  # Of headers from Python 2.
                shape, by_column, dtype = header(stream)
        except (ValueError, SyntaxError, TypeError, TokenError) as error:
            raise entries.error(None, "has a damaged header. Fetch it again.") from error
        if len(shape) != 2 or dtype.kind not in "fiu":
            raise entries.error(None, f"holds {dtype} of shape {shape}, not a matrix of numbers.")
        words, source = entries.vocabulary(_WORD_FILES)
        if len(words) != shape[0]:
            turned = " The matrix may need transposing." * (len(words) == shape[1])
            raise entries.error(
                None, f"has {shape[0]} rows, but {source} has {len(words)} words.{turned}"
            )
        entries.check_dim(shape[1])
        counted = [re.fullmatch(r"(.+)[ \t](\d{1,18})", line) for line in words]
        counts = [int(match[2]) for match in counted if match] if all(counted) else None
        if counts:
            notify(f"Every line of {source} ends in a number, which is taken as its word's count.")
            words = [match[1] for match in counted if match]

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
