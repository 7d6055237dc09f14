"""Gives a place to one writer at a time. The system frees the lock of a run that is killed."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from wordhood.errors import StorageError

_HELD: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


@contextmanager
def locked(target: Path) -> Iterator[bool]:
    """Refuse a `target` that another run is writing. Yields whether this block took the lock.

    It does not within a block that has it already, or on a file system without locks.
    """
    if target in _HELD.get():
        yield False
        return
    with ExitStack() as stack:
        stack.callback(_HELD.reset, _HELD.set(_HELD.get() | {target}))
        taken = False
        with suppress(OSError):  # If nothing can be written here, the writing will say so.
            _take(target, stack)
            taken = True
        yield taken


def _take(target: Path, stack: ExitStack) -> None:
    for parent in reversed(target.parents):
        if not parent.exists():
            parent.mkdir(exist_ok=True)
            stack.callback(remove_if_empty, parent)
    path = target.parent / f".{target.name}.lock"
    # Windows cannot remove an open file, but removes a temporary one when it is closed.
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_TEMPORARY", 0), 0o666)
    stack.callback(os.close, descriptor)
    try:
        _lock(descriptor)
        # A run that was just ending may have removed the file that was opened here.
        is_free = os.path.samestat(os.fstat(descriptor), path.stat())
    except (BlockingIOError, PermissionError, FileNotFoundError):
        is_free = False
    except OSError:
        _remove(path)
        raise
    if not is_free:
        raise StorageError(
            f"Another run is writing {target}. Wait for it to end, or choose another output name."
        )
    stack.callback(_remove, path)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
