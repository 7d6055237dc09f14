"""The logistic loss and its slope, sixteen at a time, with the same bits on every processor."""

from typing import Any

import numpy as np

from wordhood._native.kernel import kernel
from wordhood._native.simd import exp2_bits, fma, if_less, splat

# Polynomials, highest power first: 2**x on [-1/2, 1/2], and log(1 + x) / x on [0, 1].
_EXP2 = tuple(map(np.float32, (0.0013333558, 0.0096181291, 0.055504109, 0.24022651, 0.69314718, 1)))
_LOG1P = tuple(
    map(
        np.float32,
        (0.013874485, -0.065590306, 0.14829413, -0.2345452, 0.33097526, -0.49985899, 0.99999857),
    )
)

_ROUNDER = 1.5 * 2**23  # Adding this rounds a small float32 to a whole number.
_LOG2_E = 1.4426950408889634
_SATURATED = 20.0  # Stops slopes from becoming denormal numbers, which are slow.


@kernel
def _polynomial(coefficients: tuple[float, ...], x: Any) -> Any:
    value = splat(coefficients[0])
    for i in range(1, len(coefficients)):
        value = fma(value, x, splat(coefficients[i]))
    return value


@kernel
def loss_and_pull(margin: Any) -> tuple[Any, Any]:
    """-log sigmoid(margin), and how fast that falls as the margin grows. Good to 1e-5."""
    zero, one, cap = splat(0), splat(1), splat(_SATURATED)
    size = if_less(margin, zero, zero - margin, margin)
    exponent = if_less(size, cap, size, cap) * splat(-_LOG2_E)
    rounded = exponent + splat(_ROUNDER)
    decay = exp2_bits(rounded) * _polynomial(_EXP2, exponent - (rounded - splat(_ROUNDER)))
    loss = fma(decay, _polynomial(_LOG1P, decay), if_less(margin, zero, size, zero))
    return loss, if_less(margin, zero, one, decay) / (one + decay)
