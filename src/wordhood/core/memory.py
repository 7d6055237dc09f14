"""The memory budget. What must be in memory is reserved, and the rest goes to disk if need be.

Where an array lies never changes what is computed from it.
"""

import math
import re
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from wordhood.core.arrays import CACHE_LINE, Array, Spool, release
from wordhood.core.errors import OptionError

PROGRAM_BYTES = 160_000_000
"""Python, the libraries and the compiled kernels."""

SHARE_OF_FREE = 0.75
# The allocator does not hand every freed array back at once.
_USABLE_SHARE = 0.8
_SIZE = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *([kmgt])(i?)b?", re.IGNORECASE)
_UNITS = "kMGT"
_FILE_BYTES = 1 << 24, 1 << 32


def parse_size(size: str | float) -> int:
    """A number of bytes, or a size such as 6GB (powers of 1000) or 512MiB (of 1024)."""
    text = str(size).strip()
    if match := _SIZE.fullmatch(text):
        power = _UNITS.lower().index(match[2].lower()) + 1
        return int(float(match[1]) * (1024 if match[3] else 1000) ** power)
    # A small bare number surely lacks its unit.
    with suppress(ValueError, OverflowError):
        if float(text) >= 1e6:
            return int(float(text))
    raise OptionError(f"memory must be a size with a unit, such as 6GB or 500MB; got {size!r}.")


def describe_size(size: float) -> str:
    power = min(max(int(math.log10(max(size, 1))) // 3, 1), len(_UNITS))
    return f"{size / 1000**power:.3g} {_UNITS[power - 1]}B"


def free_memory() -> int:
    """What the system has available, within the limits of this process and its container."""
    import psutil

    process, limits = psutil.Process(), [psutil.virtual_memory().available]
    if psutil.LINUX:
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) > 0:
                limits.append(limit - taken + PROGRAM_BYTES)
        limits += group_limits(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))
    return min(limits)


def group_limits(membership: Path, root: Path) -> Iterator[int]:
    """The limits of Linux control groups, which containers and job schedulers set."""
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controller, path = line.split(":", 2)
            name = {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller)
            group = Path(path.lstrip("/"))
            for folder in [group, *group.parents] if name else []:
                with suppress(OSError, ValueError):  # Absent, or "max".
                    yield int((root / controller / folder / str(name)).read_text())


class Budget:
    """Shared by all that runs side by side in one process."""

    def __init__(self, size: str | float | None = None) -> None:
        self.given = None if size is None else parse_size(size)
        self._reserved = self._held = self._spilled = 0
        self._changed = threading.Condition()
        self._unused_file = np.empty(0, np.uint8)

    @cached_property
    def limit(self) -> int:
        return int(SHARE_OF_FREE * free_memory()) if self.given is None else self.given

    @property
    def spare(self) -> int:
        """The bytes that further arrays may take."""
        room = _USABLE_SHARE * (self.limit - PROGRAM_BYTES - self._reserved)
        return max(0, int(room) - self._held)

    def check(self, need: int, what: str, remedy: str) -> None:
        """Refuse work that needs more than the whole budget."""
        if PROGRAM_BYTES + need > self.limit:
            source = f" ({SHARE_OF_FREE:.0%} of what is free)" * (self.given is None)
            raise OptionError(
                f"{what} needs about {describe_size(PROGRAM_BYTES + need)} of memory, but the "
                f"budget is {describe_size(self.limit)}{source}. {remedy}, or allow more with "
                "--memory (memory= in Python)."
            )

    @contextmanager
    def reserve(self, need: int, check: Callable[[], None]) -> Iterator[None]:
        """Set bytes aside, once the jobs beside this one leave room. `check` may give up."""
        with self._changed:
            while self._reserved and need > self.spare:
                check()
                self._changed.wait(0.1)
            self._reserved += need
        try:
            yield
        finally:
            with self._changed:
                self._reserved -= need
                self._changed.notify_all()

    def hold(self, owner: object, size: int) -> None:
        """Count so many bytes for as long as `owner` lives."""
        self._count(size)
        weakref.finalize(owner, self._count, -size)

    def empty(self, size: int, dtype: DTypeLike) -> Array:
        """A flat array, in memory if there is room and otherwise on disk. `release` after use."""
        needed = int(size) * np.dtype(dtype).itemsize
        with self._changed:
            if needed > self.spare:
                return self._on_disk(needed).view(dtype)
            array = np.empty(size, dtype)
            self.hold(array, needed)
            return array

    def keep(self, flat: Array) -> Array:
        """A copy, placed as by `empty`."""
        copy = self.empty(flat.size, flat.dtype)
        copy[:] = flat
        release(copy)
        return copy

    def _count(self, size: int) -> None:
        with self._changed:
            self._held += size

    def _on_disk(self, size: int) -> Array:
        """Small arrays share a file, since a process may have only so many open."""
        if size > self._unused_file.size:
            zeros, spool = np.zeros(_FILE_BYTES[0], np.uint8), Spool(np.uint8)
            # Written out now, because a full disk would later crash a write through the mapping.
            while spool.size < max(size, np.clip(self._spilled // 16, *_FILE_BYTES)):
                spool.append(zeros)
            self._spilled += spool.size
            self._unused_file = spool.finish(writable=True)
        space = self._unused_file[:size]
        # A copy of nothing, unlike a view of nothing, lets a full file go with its arrays.
        rest = self._unused_file[size + -size % CACHE_LINE :]
        self._unused_file = rest if size < _FILE_BYTES[0] else rest[:0].copy()
        return space
