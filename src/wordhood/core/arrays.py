"""The array type used in annotations, and arrays that grow on disk instead of in memory."""

import mmap
import tempfile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordhood.core.errors import writing

Array = NDArray[Any]

_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def offsets(lengths: Any) -> Array:
    """Where each of several consecutive runs starts, then where the last one ends."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


class Spool:
    """A flat array appended to a nameless temporary file, which even a killed process frees."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._place = f"the temporary folder {tempfile.gettempdir()} (set TMPDIR to move it)"
        with writing(self._place):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.size = 0

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.raw.close()

    def append(self, values: Array) -> None:
        with writing(self._place):
            self._file.write(np.ascontiguousarray(values, self._dtype).reshape(-1).data)
        self.size += values.size

    def finish(self, *, writable: bool = False) -> Array:
        """Map everything appended. The file lives as long as the array."""
        with writing(self._place), self._file:
            self._file.flush()
            if not self.size:
                return np.empty(0, self._dtype)
            access = mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=access), self._dtype)
