"""Every use of Numba's private parts. Check this file before allowing a newer Numba."""

import pickle
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core import caching, cgutils, event, serialize, sigutils

NO_ALLOCATION = {"_nrt": False}
"""Options that compile without Numba's runtime, and so without reference counts."""

declare_function = cgutils.get_or_insert_function
stack_variable = cgutils.alloca_once
for_range = cgutils.for_range
for_range_slice = cgutils.for_range_slice

# Numba sets up its whole compiler before it loads cached code, which takes 0.3 s. Kernels need none
# of that, so it is skipped in the versions where skipping has been tested.
_QUICK_LOADING = [(0, 68)]
_CHECKSUM_BYTES = 16


def element_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """In an intrinsic whose first arguments are an array and an index, a pointer to that item."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def has_avx512(context: Any) -> bool:
    return "+avx512f" in context.codegen().magic_tuple()[2]


def enable_cache(compiled: Any, key: Callable[[Any], str]) -> None:
    """Keep the machine code on disk, under the `key` of the types of its arguments."""
    with suppress(RuntimeError, OSError):  # No folder is writable, so every process compiles.
        compiled._cache = _KernelCache(compiled.py_func, key)


class _KernelCache(caching.FunctionCache):
    """A file with a checksum for each entry, in Numba's folder. A file that fails is a miss.

    Numba's own cache watches only the kernel's source file, and runs damaged code unchecked.
    """

    def __init__(self, function: Callable[..., Any], key: Callable[[Any], str]) -> None:
        super().__init__(function)
        self._function_name, self._key = function.__name__, key

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._file(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != xxhash.xxh3_128_digest(content):
            return None
        if numba.version_info.short not in _QUICK_LOADING:
            context.refresh()
        return self._impl.rebuild(context, pickle.loads(content))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        file = self._file(signature, result.codegen)
        draft = file.with_suffix(f".{secrets.token_hex(8)}")
        content = serialize.dumps(self._impl.reduce(result))
        with suppress(OSError):
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(xxhash.xxh3_128_digest(content) + content)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)

    def _file(self, signature: Any, codegen: Any) -> Path:
        types = sigutils.normalize_signature(signature)
        key = repr((self._key(types), codegen.magic_tuple())).encode()
        return Path(self.cache_path, f"{self._function_name}-{xxhash.xxh3_128_hexdigest(key)}.nbc")


def on_compilation(callback: Callable[[Callable[..., Any]], None]) -> None:
    """Call `callback` with each Python function that Numba starts to compile."""

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            callback(started.data["dispatcher"].py_func)

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Listener())
