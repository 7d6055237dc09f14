"""Writes vectors for other tools."""

from pathlib import Path
from typing import Any

from wordhood.errors import FormatError, OptionError, listing, notify
from wordhood.io.folders import check_output
from wordhood.io.inputs import ARCHIVE_SUFFIXES, COMPRESSED_SUFFIXES, uncompressed
from wordhood.io.limits import MAX_DIM, MAX_WORD_BYTES
from wordhood.io.outputs import PathLike, check_new_files, new_files
from wordhood.vectors.formats.registry import WRITERS
from wordhood.vectors.space import is_sparse
from wordhood.vectors.store import write_model
from wordhood.vectors.word_matrix import WordMatrix

FORMATS = ("model", *WRITERS)


def choose_format(path: PathLike, format: str | None, overwrite: bool) -> str:
    """The format to write, once it is clear that `path` can be written."""
    suffix = uncompressed(Path(path).name).suffix.lower()
    last = Path(path).suffix
    if suffix in ARCHIVE_SUFFIXES or (last.lower() in COMPRESSED_SUFFIXES and not last.islower()):
        raise OptionError(
            f"To compress {path}, end its name in one of {', '.join(COMPRESSED_SUFFIXES)}."
        )
    implied = [name for name, writer in WRITERS.items() if suffix in writer.suffixes]
    format = format or next(iter(implied), None if suffix else "model")
    if format not in FORMATS:
        problem = f"There is no format {format!r}" if format else f"{path} implies no format"
        raise OptionError(f"{problem}. Give --format as one of {', '.join(FORMATS)}.")
    if format == "model":
        check_output(path, "model", overwrite)
    else:
        check_new_files(WRITERS[format].files(Path(path)), overwrite)
    return format


def export(vectors: WordMatrix, path: PathLike, format: str | None, overwrite: bool) -> None:
    from xopen import xopen

    format = choose_format(path, format, overwrite)
    if format == "model":
        write_model(vectors, path, overwrite)
        return
    writer = WRITERS[format]
    if is_sparse(vectors.matrix) or vectors.dim > MAX_DIM:
        raise FormatError(
            f"The {format} format holds dense vectors of up to {MAX_DIM:,} dimensions. "
            "Keep these as a model folder."
        )
    for word in vectors.words:
        if not word or writer.unfit.search(word) or len(word.encode()) > MAX_WORD_BYTES:
            raise FormatError(
                f"The word {word[:100]!r} cannot be written as {format}: it would not read back. "
                "Choose another format, or leave it out with a word list."
            )
    with new_files(writer.files(Path(path)), overwrite) as drafts:
        for draft, write in zip(drafts, writer.parts, strict=True):
            with xopen(draft, "wb", threads=0) as stream:
                write(vectors, stream)
    if left := [name for name in ("replicates", "subwords") if getattr(vectors, name)]:
        notify(f"{path} holds only words and vectors, not the model's {listing(left)}.")


def keyed_vectors(vectors: WordMatrix) -> Any:
    """A copy as gensim's `KeyedVectors`. gensim must be installed."""
    try:
        from gensim.models import KeyedVectors
    except ImportError:
        raise FormatError("This needs gensim. Install it with: pip install gensim") from None
    if is_sparse(vectors.matrix):
        raise FormatError("gensim holds only dense vectors, and these are sparse.")
    if vectors.subwords:
        notify("The subword table is not converted, so gensim will know only the listed words.")
    keyed = KeyedVectors(vectors.dim)
    keyed.add_vectors(vectors.words, vectors.matrix.copy())
    if vectors.counts is not None:
        keyed.expandos["count"] = vectors.counts.copy()
    return keyed
