"""`load`: opens a model folder or any vector file."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from wordhood.core.arrays import Array
from wordhood.core.errors import FormatError, StorageError, counted, listing, notify
from wordhood.core.folders import PathLike, stored_kind
from wordhood.core.lists import read_pairs, read_words
from wordhood.vectors.options import LoadOptions
from wordhood.vectors.storage import open_model
from wordhood.vectors.vectors import Vectors


def load(path: PathLike, **settings: Any) -> Vectors:
    """Open a model folder, a study's model, or any vector file. `LoadOptions` has the settings."""
    options = LoadOptions.of(settings)
    listed = [] if options.word_list is None else read_words(options.word_list, options.encoding)
    if not Path(path).exists():
        raise StorageError(f"There is no model or vector file at {path}. Check the path.")
    if Path(path).is_dir():
        folder = Path(path) / "model" if stored_kind(path) == "study" else path
        vectors = _narrowed(open_model(folder), options, listed)
    else:
        from wordhood.vectors.formats.table import read_file

        with ExitStack() as stack:
            vectors = read_file(
                path, options, None if options.word_list is None else set(listed), stack
            )
    if missing := [word for word in listed if word not in vectors]:
        notify(f"The model lacks {counted(len(missing), 'listed word')}: {listing(missing)}.")
    if options.counts is not None:
        provenance = {"altered": "counts attached"} | vectors.provenance
        vectors = vectors.replace(counts=_counts(vectors.words, options), provenance=provenance)
    return vectors


def _narrowed(vectors: Vectors, options: LoadOptions, listed: list[str]) -> Vectors:
    rows = np.arange(len(vectors))[: options.limit]
    if options.word_list is not None:
        rows = np.intersect1d(rows, [row for row in map(vectors.find, listed) if row is not None])
        if not rows.size:
            raise FormatError("None of the listed words is in the model.")
    return vectors if rows.size == len(vectors) else vectors.select(rows)


def _counts(words: Sequence[str], options: LoadOptions) -> Array:
    pairs = read_pairs(options.counts, options.encoding)
    # R writes 100000 as 1e+05.
    whole = re.compile(
        r"(\d{1,18}(?:\.0)?|\d(?:\.\d+)?[eE]\+?[01]?\d)|(\d{1,3}(?:[,.'\u00a0\u202f ]\d{3}){1,5})"
    )
    numeric = [sum(bool(whole.fullmatch(pair[side])) for pair in pairs) for side in (1, 2)]
    found: dict[str, int] = {}
    for position, (where, word, count) in enumerate(pairs):
        if numeric[0] > numeric[1]:  # As `uniq -c` prints them.
            word, count = count, word
        if number := whole.fullmatch(count):
            value = min(int(Decimal(number[1] or re.sub(r"\D", "", number[2]))), 2**62)
            if found.setdefault(word, value) != value:
                raise FormatError(f"{where} gives a second count for {word!r}. Keep one.")
        elif found or position > 3 or re.fullmatch(r"[-+.,\de]+", count):  # Else it is a heading.
            raise FormatError(f"{where} has {count!r} where a whole count should be.")
    uncounted = [word for word in words if word not in found]
    if len(uncounted) == len(words):
        raise FormatError(f"The counts name none of the model's words, such as {words[0]!r}.")
    if uncounted:
        notify(f"There is no count for {counted(len(uncounted), 'word')}: {listing(uncounted)}.")
    return np.array([found.get(word, 0) for word in words], np.int64)
