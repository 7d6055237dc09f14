"""Sixteen float32 lanes as a value in kernels.

The lanes are explicit and every operation is correctly rounded, so the result is the same whether
a processor holds them in one register, in four, or has no vector unit at all.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from wordhood._native.numba_internals import NO_ALLOCATION, declare_function

LANES = 16
LANE_BYTES = 4 * LANES

VECTOR = ir.VectorType(ir.FloatType(), LANES)
_I32 = ir.IntType(32)
_INTEGERS = ir.VectorType(_I32, LANES)


class _Lanes(types.Type):
    pass


lanes_type = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def padded(width: int) -> int:
    """`width`, rounded up to a multiple of `LANES`."""
    return -(-width // LANES) * LANES


def emit_load(builder: Any, at: Any, kind: Any = VECTOR) -> Any:
    return builder.load(builder.inttoptr(at, kind.as_pointer()), align=4)


def emit_store(builder: Any, at: Any, value: Any) -> None:
    builder.store(value, builder.inttoptr(at, VECTOR.as_pointer()), align=4)


def emit_shuffle(builder: Any, first: Any, second: Any, order: Iterable[int]) -> Any:
    return builder.shuffle_vector(first, second, _INTEGERS(list(order)))


def emit_splat(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(VECTOR(None), number, _I32(0))
    return emit_shuffle(builder, vector, vector, [0] * LANES)


def _emit_call(builder: Any, name: str, *operands: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR] * len(operands))
    function = declare_function(builder.module, kind, f"llvm.{name}.v16f32")
    return builder.call(function, operands)


def emit_fma(builder: Any, *operands: Any) -> Any:
    return _emit_call(builder, "fma", *operands)


def _emit_fold(builder: Any, vector: Any, distances: Iterable[int]) -> Any:
    for distance in distances:
        swapped = emit_shuffle(builder, vector, vector, (i ^ distance for i in range(LANES)))
        vector = builder.fadd(vector, swapped)
    return vector


def _emit_quartet(builder: Any, at: Any, order: Iterable[int]) -> Any:
    four = emit_load(builder, at, ir.VectorType(ir.FloatType(), 4))
    return emit_shuffle(builder, four, four, order)


def _emit_exp2_bits(builder: Any, vector: Any) -> Any:
    biased = builder.add(builder.bitcast(vector, _INTEGERS), _INTEGERS([127] * LANES))
    return builder.bitcast(builder.shl(biased, _INTEGERS([23] * LANES)), VECTOR)


def _operation(signature: Any, emit: Callable[..., Any]) -> Any:
    """An intrinsic whose `emit` takes the builder and the arguments."""

    def typed() -> Any:
        return signature, lambda context, builder, _, arguments: emit(builder, *arguments)

    # Numba reads the number of arguments from the function's own signature.
    by_arity: list[Callable[..., Any]] = [
        lambda _, a: typed(),
        lambda _, a, b: typed(),
        lambda _, a, b, c: typed(),
        lambda _, a, b, c, d: typed(),
    ]
    return intrinsic(by_arity[len(signature.args) - 1])


_V, _ADDRESS = lanes_type, types.int64

load = _operation(_V(_ADDRESS), emit_load)
store = _operation(types.void(_ADDRESS, _V), emit_store)
splat = _operation(_V(types.float32), emit_splat)
fma = _operation(_V(_V, _V, _V), emit_fma)
"""fma(a, b, c) is a * b + c, rounded once."""
if_less = _operation(
    _V(_V, _V, _V, _V), lambda b, x, y, yes, no: b.select(b.fcmp_ordered("<", x, y), yes, no)
)
if_equal = _operation(
    _V(_V, _V, _V, _V), lambda b, x, y, yes, no: b.select(b.fcmp_ordered("==", x, y), yes, no)
)
sqrt = _operation(_V(_V), lambda b, x: _emit_call(b, "sqrt", x))
total = _operation(
    types.float32(_V), lambda b, v: b.extract_element(_emit_fold(b, v, (8, 4, 2, 1)), _I32(0))
)
exp2_bits = _operation(_V(_V), _emit_exp2_bits)
"""2**n, where n is the small whole number in the low bits of each lane."""

# The lanes also serve as a 4 by 4 block, stored row by row.
repeat_as_rows = _operation(
    _V(_ADDRESS), lambda b, at: _emit_quartet(b, at, (i % 4 for i in range(LANES)))
)
repeat_as_columns = _operation(
    _V(_ADDRESS), lambda b, at: _emit_quartet(b, at, (i // 4 for i in range(LANES)))
)
column_totals = _operation(_V(_V), lambda b, v: _emit_fold(b, v, (8, 4)))
"""A block whose every row holds the totals of the columns."""


def _define_operator(function: Any, instruction: str) -> None:
    apply = _operation(_V(_V, _V), lambda builder, x, y: getattr(builder, instruction)(x, y))

    @overload(function, jit_options=NO_ALLOCATION)
    def _(x, y):  # type: ignore[no-untyped-def]
        return (lambda x, y: apply(x, y)) if x == y == lanes_type else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
