"""Lets one run at a time write into a folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from wordhood.core.errors import StorageError, writing

LOCK = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """SQLite locks an empty file on every system, and the lock ends with a killed process."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(closing(sqlite3.connect(folder / LOCK, timeout=0)))
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise in_use(folder) from None
            raise StorageError(
                f"Cannot lock {folder}: {error}. Choose an output on this computer's own disk."
            ) from error
        yield


def in_use(folder: Path) -> StorageError:
    return StorageError(
        f"Another run is writing to {folder}, or just has. Try again once it has ended, or choose "
        "another output name."
    )
