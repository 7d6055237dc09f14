"""Processor instructions that Numba does not expose: atomics, prefetching and bit counting."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wordhood._native.kernel import kernel
from wordhood._native.numba_internals import declare_function, element_pointer

_I32, _I64, _BYTES = ir.IntType(32), ir.IntType(64), ir.IntType(8).as_pointer()


@intrinsic
def address(_: Any, array: Any, index: Any) -> Any:
    """The address of item `index` of a contiguous array, taken as flat."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(element_pointer(context, builder, signature, arguments), _I64)

    return types.int64(array, types.int64), emit


@intrinsic
def prefetch(_: Any, at: Any) -> Any:
    """Start loading the cache line at an address, which need not be valid."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, _I32, _I32, _I32])
        function = declare_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(arguments[0], _BYTES), _I32(0), _I32(3), _I32(1)])

    return types.void(types.int64), emit


@kernel
def prefetch_row(at: int, row_bytes: int) -> None:
    for offset in range(0, row_bytes, 64):
        prefetch(at + offset)


@intrinsic
def eight_bytes(_: Any, array: Any, index: Any) -> Any:
    """Eight bytes from `index` on, as one little-endian number."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = element_pointer(context, builder, signature, arguments)
        return builder.load(builder.bitcast(pointer, _I64.as_pointer()), align=1)

    return types.uint64(array, types.int64), emit


@intrinsic
def trailing_zeros(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


@intrinsic
def atomic_load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(
            element_pointer(context, builder, signature, arguments), "acquire", 8
        )

    return types.int64(array, types.int64), emit


@intrinsic
def atomic_increment(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = element_pointer(context, builder, signature, arguments)
        builder.atomic_rmw("add", pointer, _I64(1), "acq_rel")

    return types.void(array, types.int64), emit


@intrinsic
def atomic_replace(_: Any, array: Any, index: Any, expected: Any, new: Any) -> Any:
    """Store `new` if the item still equals `expected`, and say whether it did."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = element_pointer(context, builder, signature, arguments)
        outcome = builder.cmpxchg(pointer, arguments[2], arguments[3], "acq_rel", "acquire")
        return builder.extract_value(outcome, 1)

    return types.boolean(array, types.int64, types.int64, types.int64), emit
