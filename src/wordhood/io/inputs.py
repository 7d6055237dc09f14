"""Opens users' files alike, whether plain, compressed or inside an archive.

Archives are only ever read as streams, so no member is written under its own name.
"""

import codecs
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from wordhood.errors import FormatError, OptionError, WordhoodError, reading, writing
from wordhood.io.folders import PathLike
from wordhood.io.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")

_PIECE_CHARACTERS = 1 << 19

# A byte that cannot be decoded becomes NUL, which no text holds, so one search finds both faults.
codecs.register_error("wordhood.nul", lambda error: ("\0", error.end))


def check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise OptionError(
            f"There is no encoding called {encoding!r}. Common ones are utf-8, cp1252, latin-1 "
            "and utf-16."
        ) from None


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf-8")


def uncompressed(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


class Allowance:
    """How many bytes may still be unpacked from one file on disk."""

    def __init__(self, place: str, size: int) -> None:
        self._place, self._left = place, FREE_EXPANSION_BYTES + MAX_EXPANSION * size

    def check(self, size: int) -> None:
        if size > self._left:
            raise FormatError(
                f"{self._place} unpacks to over {MAX_EXPANSION} times its size, which real data "
                "does not. If you trust it, unpack it yourself."
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self._left -= size


@dataclass(frozen=True)
class Input:
    name: str
    """Its path within the folder or archive that the user named, with forward slashes."""
    place: str
    """Where it is, for messages."""
    raw: Callable[[], IO[bytes]]
    allowance: Callable[[], Allowance]
    error: type[WordhoodError] = FormatError
    encoding_flag: str = "--encoding"
    is_users: bool = True
    """False for a published file, whose known oddities need no notice."""

    @classmethod
    def of(cls, path: PathLike, name: str = "", error: type[WordhoodError] = FormatError) -> Self:
        file = Path(path)
        # macOS stores accents in file names apart from their letters.
        name = unicodedata.normalize("NFC", name or file.name)
        return cls(
            name,
            str(file),
            lambda: file.open("rb"),
            lambda: Allowance(str(file), file.stat().st_size),
            error,
        )

    @property
    def suffix(self) -> str:
        """In lower case, and not counting compression."""
        return uncompressed(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The uncompressed bytes."""
        from xopen import xopen

        with (
            reading(self.place, self.error),
            self.raw() as raw,
            xopen(raw, "rb", threads=0) as stream,
        ):
            yield io.BufferedReader(_Metered(stream, self.allowance()), 1 << 16)

    def pieces(self, encoding: str) -> Iterator[str]:
        """The text, without a byte-order mark, in pieces that may end anywhere."""
        with self._text(encoding, newline="") as text:
            piece, line = text.read(_PIECE_CHARACTERS).removeprefix("\ufeff"), 1
            while piece:
                if (fault := piece.find("\0")) >= 0:
                    raise self.wrong_encoding(line + piece.count("\n", 0, fault), encoding)
                line += piece.count("\n")
                yield piece
                piece = text.read(_PIECE_CHARACTERS)

    def lines(self, encoding: str) -> Iterator[str]:
        """Lines, each with its end as a newline."""
        with self._text(encoding, newline=None) as text:
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise self.wrong_encoding(number, encoding)
                yield line.removeprefix("\ufeff")

    def wrong_encoding(self, line: int, encoding: str) -> WordhoodError:
        return self.error(
            f"{self.place}, line {line}, is not {encoding} text. Give the file's encoding, such as "
            f"utf-8, cp1252, utf-16 or utf-16-le, with {self.encoding_flag}."
        )

    @contextmanager
    def _text(self, encoding: str, newline: str | None) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream:
            if not is_utf8(encoding):
                # Encodings of one byte a letter accept anything, and would garble UTF-8 silently.
                head = stream.peek().decode(errors="replace")[:-1]
                if "\ufffd" not in head and (letter := re.search(r"[^\x00-\x7f]", head)):
                    raise self.wrong_encoding(head.count("\n", 0, letter.start()) + 1, encoding)
            try:
                yield io.TextIOWrapper(stream, encoding, "wordhood.nul", newline=newline)
            except UnicodeError:  # UTF-16 without a byte-order mark.
                raise self.wrong_encoding(1, encoding) from None

    def seekable(self, stack: ExitStack) -> IO[bytes]:
        """The uncompressed bytes, with random access, for as long as `stack` is open."""
        import tempfile

        with reading(self.place, self.error):
            if PurePosixPath(self.name).suffix.lower() in (".zip", ".tar", ".xlsx", ".parquet"):
                return stack.enter_context(self.raw())
        place = f"the temporary folder {tempfile.gettempdir()}"
        with self.open() as stream:
            with writing(place):
                copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            while piece := stream.read(1 << 20):
                with writing(place):
                    copy.write(piece)
        copy.seek(0)
        return copy

    def members(self, stack: ExitStack) -> list["Input"]:
        """The visible regular files of a zip or tar archive, by name."""
        import tarfile
        import zipfile

        file = self.seekable(stack)
        allowance = self.allowance()
        found: list[tuple[str, int, Any]]
        with reading(self.place, self.error):
            if file.read(2) == b"PK":
                zipped = zipfile.ZipFile(file)
                if any(entry.flag_bits & 1 for entry in zipped.infolist()):
                    raise self.error(f"{self.place} needs a password. Unpack it yourself.")
                entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
                found = [(_member_name(e), e.file_size, partial(zipped.open, e)) for e in entries]
            else:
                file.seek(0)
                tar = tarfile.TarFile(fileobj=file)
                found = [(e.name, e.size, partial(tar.extractfile, e)) for e in tar if e.isfile()]
        allowance.check(sum(size for _, size, _ in found))
        members = []
        for name, _, opener in found:
            path = PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))
            parts = [part for part in path.parts if part not in ("/", "..")]
            if parts and not any(map(is_hidden, parts)):
                inside = "/".join(parts)
                place = f"{self.place}{os.sep}{inside}"
                members.append(Input(inside, place, opener, lambda: allowance, self.error))
        return sorted(members, key=lambda member: member.name)


def _member_name(entry: Any) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    with suppress(UnicodeError):
        return (
            entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
        )
    return entry.filename


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._allowance.spend(size)
        return size
