"""Ops on the codes of quantized numbers."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.casting import quantize_linear, spread
from opconform_reference.integer_arithmetic import (
    matmul_integer,
    qlinear_add,
    qlinear_conv,
    qlinear_matmul,
)
from opconform_reference.packed_weights import matmul_nbits
from opconform_reference.precision import DType, float_format, roundoff, widen

__all__ = [
    "code_range",
    "dynamic_quantize_linear",
    "fake_quantize",
    "matmul_integer",
    "matmul_nbits",
    "qlinear_add",
    "qlinear_conv",
    "qlinear_matmul",
]

_BYTE: DType = np.dtype("uint8")
_U = roundoff(np.dtype("float32"))


def dynamic_quantize_linear(
    x: Array, to: DType = _BYTE, reduce_range: bool = False, *, may_shift_first: bool = False
) -> tuple[Answer, Answer, Answer]:
    """The codes of x on a grid that spans its values and zero, with its scale and zero point.

    The scale is 1 if all values are zero. Nothing is defined if it is not a normal number.
    No grid spans an infinity or a NaN, so a framework may refuse those. ``reduce_range`` makes a
    grid of 7 bits, one step beyond which a rounded code may lie or not.
    """
    first, last = code_range(8 - reduce_range, to.kind == "i")
    levels = last - first
    low, high, form = x.min(initial=0), x.max(initial=0), float_format(x.dtype)
    exact = np.asarray((float(high) - float(low)) / levels or 1.0)
    undefined = np.asarray(not form.smallest_normal <= exact < np.inf)
    unbounded = not np.isfinite(exact)
    rounded = ((high - low) / np.float32(levels), (high - low) * np.float32(1 / levels))
    codes, zeros, start = [], [], np.array(first, to)
    # The zero point may be found before the scale is rounded, where a symmetric range gives a tie.
    early = quantize_linear(np.asarray(-low), exact, to, start).value
    for scale in map(
        np.asarray, np.unique(np.array([exact, *(s for s in rounded if 0 < s < np.inf)], x.dtype))
    ):
        for zero in _distinct(quantize_linear(np.asarray(-low), scale, to, start), early):
            zeros.append(zero)
            codes += _distinct(quantize_linear(x, scale, to, zero, may_shift_first=may_shift_first))
    # The range, the scale, its reciprocal and the product are each rounded, in any order.
    for zero in _distinct(Answer(early, also=tuple(zeros))):
        for slack in (1 - 2 * form.eps, 1 + 2 * form.eps):
            codes.append(quantize_linear(x, np.asarray(exact * float(slack)), to, zero).value)
    if reduce_range:
        codes += [np.asarray(np.clip(each, first, last)) for each in codes]
    return (
        Answer(codes[0], undefined=undefined, also=tuple(codes[1:]), may_raise=unbounded),
        Answer(exact, 1.5 * form.eps * exact * (high != low), undefined),
        Answer(zeros[0], undefined=undefined, also=tuple(zeros[1:])),
    )


def _distinct(answer: Answer, *more: Array) -> list[Array]:
    return list({each.tobytes(): each for each in (answer.value, *answer.also, *more)}.values())


def fake_quantize(
    x: Array,
    scale: Array,
    zero_point: Array,
    axis: int | None = None,
    bits: int = 8,
    signed: bool = False,
    narrow_range: bool = False,
    half_up: bool = False,
    *,
    from_the_end: bool = False,
) -> Answer:
    """The number that the nearest code stands for, with ties to even, or else ``half_up``.

    The quotient and the product may have four roundings of float32, but a power of two divides
    exactly. ``from_the_end`` counts the steps from the low end, and lets a tie go either way.
    A NaN stays, or becomes the end that a minimum or a maximum prefers to it.
    """

    def nearest(steps: Array) -> Array:
        return np.asarray(np.floor(steps + 0.5) if half_up else np.rint(steps))

    step, zero = (spread(each, x.shape, axis, None).astype(float) for each in (scale, zero_point))
    first, last = (end - zero for end in code_range(bits, signed, narrow_range))
    quotient = np.clip(widen(x) / step, first, last)
    if from_the_end:
        doubt = 8 * _U * (last - first)
    else:
        exact = (np.frexp(step)[0] == 0.5) & (x.astype(np.float32) == x)
        doubt = np.where(exact, 0, 4 * _U * abs(quotient))
    value = np.asarray(nearest(quotient) * step)
    low = np.fmax(nearest(quotient - doubt), first) * step
    high = np.fmin(nearest(quotient + doubt), last) * step
    error = 4 * _U * np.maximum(abs(low), abs(high))
    return Answer(value, np.asarray(error), also=(np.asarray(low), np.asarray(high)))


def code_range(bits: int, signed: bool, narrow_range: bool = False) -> tuple[int, int]:
    """The least and the greatest code. A narrow range leaves out the least."""
    first = -(1 << bits - 1) if signed else 0
    return first + narrow_range, first + (1 << bits) - 1
