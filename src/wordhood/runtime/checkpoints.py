"""Saves the state of long work, so that a run that was killed can resume.

A checkpoint is one file: its arrays, then a JSON table of them, then the table's place and a
checksum. It is named after all that its content depends on. One that is damaged is ignored.
"""

import json
import re
import secrets
import shutil
import struct
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from wordhood.arrays import CACHE_LINE, Array, map_file, pieces
from wordhood.errors import StorageError, notify, writing
from wordhood.io.folders import PathLike, checksum
from wordhood.io.locks import remove_if_empty

Parts = Mapping[str, Any]
"""Arrays and JSON values, by name."""

LEAST_SECONDS = 2.0
BYTES_PER_SECOND = 50e6
"""Work may save this much for each second that it takes, which keeps the cost to a few percent."""

_TAIL = struct.Struct("<QQ")


@dataclass
class Saving:
    """What the checkpoints of one run share."""

    started: float = field(default_factory=time.monotonic)
    names: set[str] = field(default_factory=set)
    """Those in the work folder that it has use for."""
    failed: bool = False
    """After that it saves no more, and leaves what disk there is to the output."""


class Checkpoint:
    """Without a path, it saves nothing."""

    def __init__(self, path: Path | None, run: Saving) -> None:
        self.path, self._run, self._saved = path, run, time.monotonic()

    def load(self) -> Parts | None:
        """The arrays are mapped. Let go of them before saving, or Windows keeps the old file."""
        with suppress(OSError, ValueError, struct.error):
            return read_parts(self.path) if self.path else None
        return None

    def offer(self, state: Callable[[], Parts], size: int) -> None:
        """Save `state()`, of about `size` bytes, if enough work would otherwise be at risk."""
        if time.monotonic() - self._saved >= LEAST_SECONDS:
            self._save(state, size)

    def remember(self, compute: Callable[[], Parts]) -> Parts:
        """What `compute` gave in an earlier run, or gives now."""
        if saved := self.load():
            return saved
        parts = compute()
        self._save(lambda: parts, sum(getattr(part, "nbytes", 0) for part in parts.values()))
        return parts

    def _save(self, state: Callable[[], Parts], size: int) -> None:
        now = time.monotonic()
        worth_it = (now - self._saved) * BYTES_PER_SECOND >= size
        is_long = now - self._run.started >= LEAST_SECONDS
        if self.path and worth_it and is_long and not self._run.failed:
            try:
                write_parts(self.path, state())
            except StorageError as error:
                self._run.failed = True
                notify(f"The work goes on without further checkpoints. {error}")
            self._saved = time.monotonic()


def write_parts(path: Path, parts: Parts) -> None:
    """The file appears whole or not at all."""
    draft, digest = path.with_name(f"{path.name}.{secrets.token_hex(8)}.part"), xxhash.xxh3_64()
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    values, table = {name: part for name, part in parts.items() if name not in arrays}, {}

    def write(data: Any) -> None:
        digest.update(data)
        file.write(data)

    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                for name, array in arrays.items():
                    table[name] = array.shape, array.dtype.str, file.tell()
                    for piece in pieces(np.ascontiguousarray(array).reshape(-1).view(np.uint8)):
                        write(piece.data)
                    write(bytes(-file.tell() % CACHE_LINE))
                end = file.tell()
                write(json.dumps([values, table]).encode())
                file.write(_TAIL.pack(end, digest.intdigest()))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def read_parts(path: Path) -> Parts:
    data: Array = map_file(path)
    body, digest = data[: -_TAIL.size], xxhash.xxh3_64()
    end, expected = _TAIL.unpack(data[body.size :].data)
    for piece in pieces(body):
        digest.update(piece.data)
    if digest.intdigest() != expected:
        raise ValueError(f"{path} is damaged")
    values, table = json.loads(body[end:].tobytes())
    return values | {
        name: np.ndarray(shape, dtype, body, offset)
        for name, (shape, dtype, offset) in table.items()
    }


_MOUNTS = Path("/proc/self/mounts")
_OURS = re.compile(r"([0-9a-f]{32})(\.[0-9a-f]+\.part)?|\.+wordhood-[0-9a-f]{24}(\.lock)?")
"""A checkpoint or a folder of them, its draft, or a cluster's folder and its lock."""


@contextmanager
def work_folder(chosen: PathLike | None, output: PathLike | None, run: Saving) -> Iterator[Path]:
    """The caller must have `claimed` the output. Runs without one share a folder."""
    folder = _place(chosen, output)

    def own_entries() -> list[Path]:
        return [path for path, name in _entries(folder) if output is not None or name in run.names]

    if any(name for _, name in _entries(folder)):
        notify(f"Resuming from the checkpoints in {folder}, as far as they are of the same work.")
    try:
        yield folder
    except BaseException:
        for path in own_entries():
            remove_if_empty(path)
        if own_entries():
            notify(f"The work so far is in {folder}. Run the same again to resume, or delete it.")
        raise
    else:
        for path in own_entries():
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    finally:
        remove_if_empty(folder)


def temporary_folder_is_memory() -> bool:
    """As /tmp is on many Linux systems."""
    with suppress(OSError):
        mounts = (line.split() for line in _MOUNTS.read_text(errors="replace").splitlines())
        kinds, folder = {place: kind for _, place, kind, *_ in mounts}, Path(tempfile.gettempdir())
        return (
            next(filter(None, map(kinds.get, map(str, [folder, *folder.parents]))), "") == "tmpfs"
        )
    return False


def _place(chosen: PathLike | None, output: PathLike | None) -> Path:
    target = Path("wordhood" if output is None else output).resolve()
    if chosen is None:
        return target.parent / f".{target.name}.work"
    with writing(chosen):
        Path(chosen).mkdir(parents=True, exist_ok=True)
    # Outputs in different folders may have one name.
    mark = "" if output is None else f".{checksum(bytes(target))[:8]}"
    return Path(chosen).resolve() / f".{target.name}{mark}.work"


def _entries(folder: Path) -> list[tuple[Path, str | None]]:
    """What wordhood put in the folder, each with the name of its checkpoint."""
    with suppress(OSError):
        return [
            (path, ours[1]) for path in folder.iterdir() if (ours := _OURS.fullmatch(path.name))
        ]
    return []
