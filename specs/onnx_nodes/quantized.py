"""Operators on quantized tensors. Taking off a zero point is exact, so it is done here."""

from typing import Any

import numpy as np

from opconform_reference.answer import Array

from .call import Call, ours
from .windows import Conv

DynamicQuantizeLinear, MatMulInteger = ours.dynamic_quantize_linear, ours.matmul_integer

_SINGLE = np.dtype("float32")


def _steps(codes: Array, zero_point: Array | None, rank: int = 0) -> Array:
    """The codes less their zero point. A vector of those is for the first of ``rank`` axes."""
    offset = np.zeros((), np.int32) if zero_point is None else zero_point
    return codes.astype(np.int32) - (
        offset.reshape(-1, *[1] * (rank - 1)) if rank else offset.squeeze()
    )


def _requantized(total: Call, factors: Array, scale: Array, zero_point: Array) -> Call:
    real = ours.multiply(ours.astype(total, _SINGLE), factors)
    return ours.quantize_linear(
        real, scale.astype(_SINGLE).squeeze(), zero_point.dtype, zero_point.squeeze()
    )


def ConvInteger(
    x: Array, w: Array, x_zero: Array | None = None, w_zero: Array | None = None, **rest: Any
) -> Call:
    return _integer_conv(x, w, x_zero, w_zero, None, rest)


def _integer_conv(
    x: Array,
    w: Array,
    x_zero: Array | None,
    w_zero: Array | None,
    b: Array | None,
    rest: dict[str, Any],
) -> Call:
    wide = (
        None if each is None else each.astype(np.float64)
        for each in (_steps(x, x_zero), _steps(w, w_zero, w.ndim), b)
    )
    return ours.astype(ours.round(Conv(*wide, **{"group": 1, **rest})), np.dtype("int32"))  # type: ignore[arg-type]


def QLinearConv(
    x: Array,
    x_scale: Array,
    x_zero: Array,
    w: Array,
    w_scale: Array,
    w_zero: Array,
    scale: Array,
    zero_point: Array,
    b: Array | None = None,
    **rest: Any,
) -> Call:
    factors = (x_scale * w_scale).reshape(-1, *[1] * (x.ndim - 2))
    return _requantized(_integer_conv(x, w, x_zero, w_zero, b, rest), factors, scale, zero_point)


def QLinearMatMul(
    a: Array,
    a_scale: Array,
    a_zero: Array,
    b: Array,
    b_scale: Array,
    b_zero: Array,
    scale: Array,
    zero_point: Array,
) -> Call:
    if a_scale.size > 1 or scale.size > 1:
        raise NotImplementedError("it has a scale for each row")
    factors = np.asarray(a_scale.astype(_SINGLE).squeeze() * b_scale.astype(_SINGLE))
    return _requantized(ours.matmul_integer(a, b, a_zero, b_zero), factors, scale, zero_point)
