"""Products of rows that lie anywhere in memory, four by four, held in registers.

Rows are given by lists of addresses. How many sums are in flight depends on the processor's
registers, but each sum adds its terms in one fixed order, so the bits do not.
"""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wordhood._native.numba_internals import for_range, for_range_slice, has_avx512, stack_variable
from wordhood._native.simd import (
    LANE_BYTES,
    LANES,
    VECTOR,
    emit_fma,
    emit_load,
    emit_shuffle,
    emit_splat,
    emit_store,
    lanes_type,
)

_I64 = ir.IntType(64)


def _plus(builder: Any, at: Any, offset: int) -> Any:
    return builder.add(at, _I64(offset))


def _four_addresses(builder: Any, at: Any) -> list[Any]:
    return [emit_load(builder, _plus(builder, at, 8 * i), _I64) for i in range(4)]


def _zeroed_sums(builder: Any, keys: Any) -> dict[Any, Any]:
    sums = {key: stack_variable(builder, VECTOR) for key in keys}
    for place in sums.values():
        builder.store(VECTOR(None), place)
    return sums


def _add_product(builder: Any, place: Any, x: Any, y: Any) -> None:
    builder.store(emit_fma(builder, x, y, builder.load(place)), place)


def _totals(builder: Any, vectors: list[Any]) -> Any:
    """Lane i of the result is the total of vector i."""
    # The first two steps stay within groups of four lanes, where shuffles are cheapest.
    within = [base + i for base in range(0, LANES, 4) for i in (0, 2, LANES, LANES + 2)]
    between = [base + i for base in range(0, 2 * LANES, 8) for i in range(4)]
    for order, gap in ((within, 1), (within, 1), (between, 4), (between, 4)):
        vectors = [
            builder.fadd(
                emit_shuffle(builder, a, b, order),
                emit_shuffle(builder, a, b, [i + gap for i in order]),
            )
            for a, b in zip(vectors[::2], vectors[1::2], strict=True)
        ]
    return vectors[0]


@intrinsic
def block_dots(_: Any, rows: Any, columns: Any, row_bytes: Any) -> Any:
    """The 4 by 4 dot products of the vectors listed at addresses `rows` and `columns`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = (_four_addresses(builder, at) for at in arguments[:2])
        groups = [range(4)] if has_avx512(context) else [range(2), range(2, 4)]
        dots: dict[Any, Any] = {}
        for some_rows, some_columns in product(groups, groups):
            sums = _zeroed_sums(builder, product(some_rows, some_columns))
            steps = _I64(0), arguments[2], _I64(LANE_BYTES)
            with for_range_slice(builder, *steps) as (offset, _):
                xs = {i: emit_load(builder, builder.add(left[i], offset)) for i in some_rows}
                ys = {j: emit_load(builder, builder.add(right[j], offset)) for j in some_columns}
                for (i, j), place in sums.items():
                    _add_product(builder, place, xs[i], ys[j])
            dots |= {key: builder.load(place) for key, place in sums.items()}
        return _totals(builder, [dots[key] for key in sorted(dots)])

    return lanes_type(types.int64, types.int64, types.int64), emit


def _block_combination(out_step: int, source_step: int) -> Any:
    @intrinsic
    def combine(
        _: Any, out: Any, blocks: Any, sources: Any, links: Any, count: Any, row_bytes: Any
    ) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            out, blocks, sources, links, count, row_bytes = arguments

            def emit_stripe(offset: Any, vectors: int) -> None:
                sums = _zeroed_sums(builder, product(range(4), range(vectors)))
                with for_range(builder, count) as loop:
                    link = builder.add(links, builder.mul(loop.index, _I64(16)))
                    block = builder.mul(emit_load(builder, link, _I64), _I64(LANE_BYTES))
                    group = builder.mul(emit_load(builder, _plus(builder, link, 8), _I64), _I64(32))
                    block, group = builder.add(blocks, block), builder.add(sources, group)
                    for k, row in enumerate(_four_addresses(builder, group)):
                        at = builder.add(row, offset)
                        parts = [
                            emit_load(builder, _plus(builder, at, LANE_BYTES * v))
                            for v in range(vectors)
                        ]
                        for i in range(4):
                            at = _plus(builder, block, 4 * (i * out_step + k * source_step))
                            factor = emit_splat(builder, emit_load(builder, at, ir.FloatType()))
                            for v, part in enumerate(parts):
                                _add_product(builder, sums[i, v], factor, part)
                for (i, v), place in sums.items():
                    row = builder.add(builder.add(out, offset), builder.mul(row_bytes, _I64(i)))
                    emit_store(builder, _plus(builder, row, LANE_BYTES * v), builder.load(place))

            start = _I64(0)
            for vectors in (4, 3, 1) if has_avx512(context) else (1,):
                step = _I64(LANE_BYTES * vectors)
                stop = builder.sub(row_bytes, builder.urem(builder.sub(row_bytes, start), step))
                with for_range_slice(builder, start, stop, step) as (offset, _):
                    emit_stripe(offset, vectors)
                start = stop

        return types.void(*[types.int64] * 6), emit

    return combine


blocks_times_rows = _block_combination(out_step=4, source_step=1)
"""Write four consecutive rows at `out`: the sum of block @ (four source rows) over `count` links.

All but the last two arguments are addresses. A link is two int64: which block of `blocks`, and
which group of four row addresses in `sources`.
"""
transposed_blocks_times_rows = _block_combination(out_step=1, source_step=4)
