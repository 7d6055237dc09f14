"""The one decorator for compiled functions."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import xxhash
from numba.core import event
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

from wordhood.runtime import progress

# Numba sets up its whole compiler before it loads cached code, which takes 0.3 s. Kernels need none
# of that, so it is skipped in the versions where skipping has been tested.
_QUICK_LOADING = [(0, 68)]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use: cached, without the GIL, and without fast-math.

    Kernels cannot allocate. Without reference counts, threads can pass shared arrays to inner
    functions at no cost, and compiling is quicker.
    """
    # Numba's cache watches only the kernel's own file, but its file name comes from this name.
    function.__qualname__ += f"_{_imported_source_digest(function.__module__)}"
    compiled = numba.njit(
        nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True, forceinline=True
    )(function)
    with suppress(RuntimeError):  # No folder is writable, so every process compiles.
        compiled.enable_caching()
        if numba.version_info.short in _QUICK_LOADING:
            compiled._cache.load_overload = compiled._cache._load_overload
    return compiled


@cache
def _imported_source_digest(module: str) -> str:
    """Digest this file and the compiled functions that `module` imports, directly or not."""
    found, pending = {__name__}, [module]
    while pending:
        for value in vars(sys.modules[pending.pop()]).values():
            if isinstance(value, ModuleType):
                home = value.__name__
            elif isinstance(value, Dispatcher | _Intrinsic):
                home = value.__module__
            else:
                continue
            if home.startswith("wordhood.") and home not in found:
                found.add(home)
                pending.append(home)
    sources = [Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(found)]
    return xxhash.xxh32_hexdigest(b"".join(sources))


class _Announcer(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("wordhood."):
            progress.on_compilation()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
