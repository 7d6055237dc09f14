"""What wordhood raises and warns about. Each message gives cause, place and remedy."""

import errno
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_UNPACKING_ERRORS = {"BadGzipFile", "error", "IsalError", "LZMAError", "ZstdError"}
_UNPACKING_MODULES = {"tarfile", "zipfile"}


class WordhoodError(Exception):
    """A problem that the user can put right."""


class OptionError(WordhoodError, ValueError):
    """An option is unknown, out of range, or does not apply."""


class CorpusError(WordhoodError, ValueError):
    """The texts or their metadata cannot be used."""


class TrainingError(WordhoodError):
    """Training could not produce usable vectors."""


class StorageError(WordhoodError):
    """A corpus or model cannot be written, or is missing or damaged."""


class FormatError(WordhoodError, ValueError):
    """A vector file, sheet or list cannot be read, or vectors cannot be written in some format."""


class NotVectorsError(FormatError):
    """The file is no kind of vector file."""


class WordError(WordhoodError, KeyError):
    """A queried word has no vector."""

    def __str__(self) -> str:
        # KeyError would put the message in quotes.
        return str(self.args[0])


class Notice(UserWarning):
    """Something that the user should know, though the work goes on."""


# Appended, so that the user's own filters win. Otherwise Python shows a repeated notice only once.
warnings.filterwarnings("always", category=Notice, append=True)


def notify(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=2)


def listing(items: Sequence[object], most: int = 5) -> str:
    """The first few items, for a message."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def writing(place: object) -> Iterator[None]:
    """Explain a failure to write to `place`."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some disk space or choose another place" if full else "Choose another place"
        raise StorageError(
            f"Cannot write to {place}: {error.strerror or error}. Nothing was changed. {remedy}."
        ) from error


@contextmanager
def reading(place: object, kind: type[WordhoodError]) -> Iterator[None]:
    """Explain a failure to read or decompress `place`, as an error of that `kind`."""
    try:
        yield
    except Exception as error:
        # Each decompressor has an exception of its own, and which are installed varies. The
        # modules for archives raise all sorts.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        unpacking = type(error).__name__ in _UNPACKING_ERRORS or isinstance(error, EOFError)
        if unpacking or frame.f_globals.get("__name__") in _UNPACKING_MODULES:
            raise kind(
                f"{place} is damaged, cut short or packed in an unusual way ({error}). "
                "Fetch it again, or unpack it yourself."
            ) from error
        if isinstance(error, OSError):
            raise kind(f"Cannot read {place}: {error.strerror or error}.") from error
        raise


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Explain a failed import of a library that only this extra installs."""
    try:
        yield
    except ImportError as error:
        raise OptionError(
            f"This needs {error.name}, which is not installed. Install it with: "
            f"pip install 'wordhood[{extra}]'"
        ) from None
