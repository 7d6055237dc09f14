"""Puts new files and folders in place: whole or not at all, and by one writer at a time.

Each is written as a hidden draft beside its place, with the permissions of what it replaces.
"""

import gc
import os
import re
import secrets
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from wordhood.errors import StorageError, writing

PathLike = str | os.PathLike[str]
MANIFEST = "manifest.json"

_RETRY_SECONDS = 0.05, 0.2, 0.5, 1.0
_HELD: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """Yield a draft, which takes the place of whatever is at `path` if all goes well."""
    target = Path(path).resolve()
    with writing(path), _draft(target) as draft:
        copy_permissions(target, draft)
        yield draft
        for entry in draft.iterdir():
            copy_permissions(target / entry.name, entry)
        with _keeping(draft, target):
            _swap_in(draft, target)


@contextmanager
def new_files(paths: Sequence[Path], overwrite: bool) -> Iterator[list[Path]]:
    """Yield drafts to write to, which take their places together if all goes well."""
    check_new_files(paths, overwrite)
    with writing(paths[0]), _draft(paths[0].absolute()) as folder:
        drafts = [folder / path.name for path in paths]
        for draft, path in zip(drafts, paths, strict=True):
            draft.touch()
            copy_permissions(path, draft)
        yield drafts
        check_new_files(paths, overwrite)
        for draft in drafts:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        for draft, path in zip(drafts, paths, strict=True):
            with _keeping(folder, path):
                _move(draft, path)


def check_new_files(paths: Sequence[Path], overwrite: bool) -> None:
    for path in paths:
        if path.exists() and not path.is_file():
            raise StorageError(f"{path} exists and is not a file. Choose another output name.")
        if path.exists() and not overwrite:
            raise StorageError(
                f"{path} exists. Choose another name, or replace it with --overwrite "
                "(overwrite=True in Python)."
            )


@contextmanager
def claimed(target: Path) -> Iterator[None]:
    """Keep other writers from this absolute path, and tidy up after any that was killed there."""
    with locked(target) as is_first:
        if is_first:
            with suppress(OSError):
                _remove_drafts(target)
        yield


@contextmanager
def locked(target: Path) -> Iterator[bool]:
    """Refuse a `target` that another run is writing. Yields whether this block took the lock.

    It does not within a block that has it already, or on a file system without locks.
    """
    from filelock import FileLock, Timeout

    if target in _HELD.get():
        yield False
        return
    path = target.parent / f".{target.name}.lock"
    # A soft lock would outlive a killed run.
    lock = FileLock(path, blocking=False, fallback_to_soft=False)
    with ExitStack() as stack:
        stack.callback(_HELD.reset, _HELD.set(_HELD.get() | {target}))
        for parent in reversed(target.parents):
            if not parent.exists():
                stack.callback(remove_if_empty, parent)
        try:
            stack.enter_context(lock)
        except Timeout:
            raise StorageError(
                f"Another run is writing {target}. Wait for it to end, or choose another output "
                "name."
            ) from None
        except (OSError, NotImplementedError):
            pass  # If nothing can be written here, the writing will say so.
        stack.callback(_remove_file, path)
        yield lock.is_locked


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove_file(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    with claimed(target):
        try:
            draft.mkdir(parents=True)
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _remove_drafts(target: Path) -> None:
    pattern = re.compile(rf"\.{re.escape(target.name)}\.[0-9a-f]{{8}}\.(old|part)")
    for path in sorted(p for p in target.parent.iterdir() if pattern.fullmatch(p.name)):
        is_whole = path.with_suffix(".part").exists() or (path / MANIFEST).exists()
        if path.suffix == ".old" and is_whole:
            _restore(path, target)
        _discard(path)


def _discard(folder: Path) -> None:
    """Delete the manifest first, so that a half-deleted folder is never taken for whole."""
    _remove_file(folder / MANIFEST)
    shutil.rmtree(folder, ignore_errors=True)


def copy_permissions(old: Path, new: Path) -> None:
    """So that what the user made private stays private. Its owner can always write it."""
    with suppress(OSError):
        status = old.stat()
        if old.is_dir() == new.is_dir():
            new.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
            if hasattr(os, "chown"):
                os.chown(new, -1, status.st_gid)


def _swap_in(draft: Path, target: Path) -> None:
    """Move the old folder aside first, so that it can come back."""
    old = draft.with_suffix(".old")
    try:
        # A shell that is in the folder would be left in the old one.
        if target.is_dir() and target.samefile(os.curdir):
            old.mkdir()
            copy_permissions(target, old)
            _move_entries(target, old, manifest_first=True)
            _move_entries(draft, target, manifest_first=False)
        else:
            if target.exists():
                _move(target, old)
            _move(draft, target)
    finally:
        _restore(old, target)
        _discard(old)


def _restore(old: Path, target: Path) -> None:
    """Bring back what was moved aside, unless its replacement has arrived whole."""
    if old.exists() and not target.exists():
        _move(old, target)
    elif old.exists() and not (target / MANIFEST).exists():
        _move_entries(old, target, manifest_first=False)


def _move_entries(source: Path, target: Path, manifest_first: bool) -> None:
    """A folder must not have its manifest while it has only some of its files."""
    for entry in sorted(source.iterdir(), key=lambda e: (e.name == MANIFEST) != manifest_first):
        _move(entry, target / entry.name)


def _move(source: Path, target: Path) -> None:
    """Windows refuses while a file is open, as in a virus scanner or a model not yet collected."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        gc.collect()
        time.sleep(seconds)
    source.replace(target)


@contextmanager
def _keeping(draft: Path, target: Path) -> Iterator[None]:
    """If a finished draft cannot take its place, give it a name of its own beside that."""
    try:
        yield
    except OSError as error:
        kept = target.with_name(f"{target.name}.new-{secrets.token_hex(2)}")
        _move(draft, kept)
        old = draft.with_suffix(".old")
        state = f"The old one is in {old}" if old.exists() else "It is unchanged"
        raise StorageError(
            f"Cannot replace {target}: {error.strerror or error}. Close whatever has it open, "
            f"such as a notebook or the explorer. {state}, and the new one is in {kept}."
        ) from error
