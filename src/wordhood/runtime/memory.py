"""The memory budget. What must be in memory is reserved, and the rest goes to disk if need be.

Where an array lies never changes what is computed from it.
"""

import math
import re
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from wordhood.arrays import CACHE_LINE, Array, Spool, release
from wordhood.errors import OptionError

PROGRAM_BYTES = 160_000_000
"""Python, the libraries and the compiled kernels."""

SHARE_OF_FREE = 0.75
_SURELY_FREE = 500_000_000
"""Work within this starts without asking the system, which takes a while."""
# The allocator does not hand every freed array back at once.
_USABLE_SHARE = 0.8
_SIZE = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *([kmgt])(i?)b?", re.IGNORECASE)
_UNITS = "kMGT"
_FILE_BYTES = 1 << 24, 1 << 32
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

# Some containers hide these figures from psutil, and they are not used here.
warnings.filterwarnings("ignore", "'sin' and 'sout' swap memory stats", RuntimeWarning)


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


class SystemMemory(NamedTuple):
    """The bytes that this process can have, within its own limits and its container's."""

    free: int
    most: int
    """What the system can give if it has to push other programs aside."""


def system_memory() -> SystemMemory:
    import psutil

    memory = psutil.virtual_memory()
    if not psutil.LINUX:
        # macOS and Windows leave little free, and compress idle programs when more is asked for.
        return SystemMemory(max(memory.available, memory.total // 2), memory.total)
    process, limits = psutil.Process(), list(group_limits(_OWN_GROUPS, _GROUPS))
    used = process.memory_info()
    for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
        if (limit := process.rlimit(kind)[0]) > 0:
            limits.append(limit - taken + PROGRAM_BYTES)
    most = memory.available + psutil.swap_memory().free
    return SystemMemory(min([memory.available, *limits]), min([int(most), *limits]))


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
    """Counts the memory that the jobs of one process use, against a given size or what is free."""

    def __init__(self, size: str | float | None = None) -> None:
        self.given = None if size is None else parse_size(size)
        self._reserved = self._held = self._spilled = 0
        self._changed = threading.Condition()
        self._unused_file = np.empty(0, np.uint8)

    @cached_property
    def _system(self) -> SystemMemory:
        return system_memory()

    @property
    def spare(self) -> int:
        """The bytes that further arrays may take."""
        if self.given is None:
            return self._spare_of(SHARE_OF_FREE * self._system.free)
        return self._spare_of(self.given)

    def room_for(self, wanted: int) -> int:
        """How many of the `wanted` bytes are spare."""
        if self.given is None and wanted <= self._spare_of(_SURELY_FREE):
            return wanted
        return min(wanted, self.spare)

    def check(self, need: int, what: str, remedy: str) -> None:
        """Refuse work that needs more than a given budget, or else than the system can give."""
        need += PROGRAM_BYTES
        if self.given is not None and need > self.given:
            limit = f"the budget is {describe_size(self.given)}"
            remedy += ", or allow more with --memory (memory= in Python)"
        elif self.given is None and need > _SURELY_FREE and need > self._system.most:
            limit = f"this computer can give it only {describe_size(self._system.most)}"
            remedy += ", or try anyway with a larger --memory (memory= in Python)"
        else:
            return
        raise OptionError(
            f"{what} needs about {describe_size(need)} of memory, but {limit}. {remedy}."
        )

    @contextmanager
    def reserve(self, need: int, check: Callable[[], None]) -> Iterator[None]:
        """Set bytes aside, waiting until other jobs leave room. `check` may raise meanwhile."""
        with self._changed:
            while self._reserved and self.room_for(need) < need:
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
        """Count `size` bytes as used for as long as `owner` lives."""
        self._count(size)
        weakref.finalize(owner, self._count, -size)

    def empty(self, size: int, dtype: DTypeLike) -> Array:
        """A flat array, in memory if there is room and otherwise on disk. `release` after use."""
        needed = int(size) * np.dtype(dtype).itemsize
        with self._changed:
            if self.room_for(needed) < needed:
                return self._on_disk(needed).view(dtype)
            array = np.empty(size, dtype)
            self.hold(array, needed)
            return array

    def keep(self, flat: Array) -> Array:
        """A copy of a flat array, in memory if there is room and otherwise on disk."""
        copy = self.empty(flat.size, flat.dtype)
        copy[:] = flat
        release(copy)
        return copy

    def _spare_of(self, limit: float) -> int:
        room = _USABLE_SHARE * (limit - PROGRAM_BYTES - self._reserved)
        return max(0, int(room) - self._held)

    def _count(self, size: int) -> None:
        with self._changed:
            self._held += size

    def _on_disk(self, size: int) -> Array:
        """Bytes in a temporary file. Small arrays share one, since open files are limited."""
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
