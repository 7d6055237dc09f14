"""Packs jobs and results for another process. Mapped arrays travel as places in shared files.

The packed bytes only ever go through Dask's connections. The files hold plain numbers.
"""

import io
import mmap
import pickle
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from wordhood.arrays import Array, FileMapping, map_file, mapping_of, pieces
from wordhood.errors import WordhoodError, writing


class ClusterError(WordhoodError):
    """The cluster cannot be reached, or cannot do the work."""


class Packer:
    """Pickles values. A mapped temporary file is copied into `folder`, once for all its arrays."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._copies: WeakKeyDictionary[mmap.mmap, tuple[str, Any]] = WeakKeyDictionary()
        self.files: list[str] = []

    def pack(self, value: Any) -> bytes:
        out = io.BytesIO()
        try:
            _Pickler(out, self).dump(value)
        except (pickle.PicklingError, TypeError) as error:
            raise ClusterError(
                f"Part of the work cannot be sent to the cluster: {error}. If it is a tokenizer, "
                "name it as module:function."
            ) from error
        return out.getvalue()

    def place_of(self, array: Any) -> tuple[Any, ...] | None:
        """The arguments of `_open_array` for a read-only mapped array, and otherwise None."""
        mapping = mapping_of(array) if isinstance(array, np.ndarray) and array.size else None
        if not mapping or not memoryview(mapping).readonly:
            return None
        whole = np.frombuffer(mapping, np.uint8)
        layout = array.shape, array.dtype, array.ctypes.data - whole.ctypes.data, array.strides
        if isinstance(mapping, FileMapping):
            return (str(mapping.path), mapping.stamp), layout
        with self._lock:
            if mapping not in self._copies:
                self._copies[mapping] = self._copy(whole), None
            return self._copies[mapping], layout

    def _copy(self, data: Array) -> str:
        path = self._folder / secrets.token_hex(8)
        with writing(self._folder), path.open("wb") as file:
            file.writelines(piece.data for piece in pieces(data))
        self.files.append(str(path))
        return str(path)


def unpack(packed: bytes, temporary: list[str] | None = None) -> Any:
    """Undo `Packer.pack`, and delete the `temporary` files, whose mappings stay readable."""
    value = pickle.loads(packed)
    for path in temporary or ():
        with suppress(OSError):
            Path(path).unlink()
    return value


class _Pickler(cloudpickle.Pickler):
    def __init__(self, out: io.BytesIO, packer: Packer) -> None:
        super().__init__(out)
        self._packer = packer

    def reducer_override(self, value: Any) -> Any:
        place = self._packer.place_of(value)
        return (_open_array, place) if place else super().reducer_override(value)


def _open_array(file: tuple[str, Any], layout: tuple[Any, ...]) -> Array:
    (path, stamp), (shape, dtype, offset, strides) = file, layout
    try:
        data = map_file(Path(path))
    except OSError as error:
        raise ClusterError(
            f"A machine of the cluster cannot see {path}: {error.strerror}. Put it on a file "
            "system that all of them share, under the same path."
        ) from None
    if stamp not in (None, getattr(mapping_of(data), "stamp", None)):
        raise ClusterError(
            f"On a machine of the cluster, {path} is not the file that was opened here. It has "
            "been replaced, or is not on a shared file system."
        )
    return np.ndarray(shape, dtype, data, offset, strides)
