"""Saves the state of long work, so that a run that was killed can resume.

A checkpoint is one file: its arrays, then a JSON table of them, then the table's place and a
checksum. It is named after all that its content depends on. One that is damaged is ignored.
"""

import json
import secrets
import struct
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from wordhood.arrays import CACHE_LINE, Array, map_file, pieces
from wordhood.errors import StorageError, notify, writing

Parts = Mapping[str, Any]
"""Arrays and JSON values, by name."""

LEAST_SECONDS = 2.0
BYTES_PER_SECOND = 50e6
"""Work may save this much for each second that it takes, which keeps the cost to a few percent."""

_TAIL = struct.Struct("<QQ")


@dataclass
class RunState:
    """What the checkpoints of one run share."""

    started: float = field(default_factory=time.monotonic)
    names: set[str] = field(default_factory=set)
    """The entries of the work folder that this run uses, and removes at its end."""
    failed: bool = False
    """Whether a save has failed. No more are tried then, to leave the disk to the output."""


class Checkpoint:
    """The saved state of one piece of work. Without a path, it saves nothing."""

    def __init__(self, path: Path | None, run: RunState) -> None:
        self.path, self._run, self._saved = path, run, time.monotonic()

    def load(self) -> Parts | None:
        """The saved state, or None if it is absent or damaged.

        Its arrays map the file. Drop them before saving again, or Windows cannot replace it.
        """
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
    """Write a checkpoint file, which appears whole or not at all."""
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
