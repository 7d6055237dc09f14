"""The one decorator for compiled functions, and the key under which their code is cached."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
import xxhash
from numba.extending import is_jitted

from wordhood._native.numba_internals import NO_ALLOCATION, enable_cache, on_compilation
from wordhood.runtime import progress

# Intrinsics are written in this folder only, so its source stands for all of them.
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSIONS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_TOOLCHAIN = *_VERSIONS, xxhash.xxh3_128_hexdigest(_SOURCE)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use: cached, without the GIL, and without fast-math.

    Kernels cannot allocate. Without reference counts, threads can pass shared arrays to inner
    functions at no cost, and compiling is quicker.
    """
    compiled = numba.njit(
        nogil=True, error_model="numpy", no_cfunc_wrapper=True, forceinline=True, **NO_ALLOCATION
    )(function)
    enable_cache(compiled, partial(_cache_key, compiled))
    return compiled


def _cache_key(compiled: Any, signature: Any) -> str:
    """All that the machine code depends on, apart from the processor."""
    return "\n".join(_describe((_TOOLCHAIN, compiled, signature), set()))


def _describe(value: Any, seen: set[FunctionType]) -> Iterator[str]:
    """Lines that change whenever compiling `value` in would give other code.

    Numba freezes the globals of a kernel, so these are followed into whichever module defines them.
    """
    parts: Any = ()
    if is_jitted(value):
        function = value.py_func
        yield f"{function.__module__}.{function.__qualname__}"
        if function not in seen:
            seen.add(function)
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            parts = function.__code__, function.__defaults__, *cells, *_globals(function)
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames}"
        parts = value.co_consts
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {xxhash.xxh3_128_hexdigest(value.tobytes())}"
    elif isinstance(value, tuple):
        yield str(len(value))
        parts = type(value), *value
    elif isinstance(value, numba.types.BaseTuple):
        # The name of a named tuple's type leaves out the order of its fields.
        parts = getattr(value, "instance_class", tuple), value.types
    elif isinstance(value, type):
        yield f"{value.__module__}.{value.__qualname__} {getattr(value, '_fields', '')}"
        parts = getattr(value, "_field_defaults", {}).values()
    elif isinstance(value, int | float | str | bytes | np.generic | np.dtype | numba.types.Type):
        yield repr(value)
    else:  # An intrinsic, or a part of a library.
        yield getattr(value, "__name__", type(value).__name__)
    for part in parts:
        yield from _describe(part, seen)


def _globals(function: FunctionType) -> list[Any]:
    """The values of the names in a function, also where it writes `module.name`."""
    names, package = _names(function.__code__), function.__module__.partition(".")[0]
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    for value in list(found):
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package:
            found += [vars(value)[name] for name in names if name in vars(value)]
    return found


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in _names(nested))]


def _announce(function: Callable[..., Any]) -> None:
    if function.__module__.startswith("wordhood."):
        progress.on_compilation()


on_compilation(_announce)
