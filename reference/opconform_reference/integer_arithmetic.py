"""Sums and products of codes, each of which stands for (code - zero point) * scale."""

import math

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.convolution import convolution
from opconform_reference.precision import DType, roundoff
from opconform_reference.windows import Sizes

_INT16, _INT32 = np.iinfo(np.int16), np.iinfo(np.int32)
_U, _WHOLE = 2.0**-24, 2**24  # float32's roundoff, and how far it has every integer
_BYTE = 256
# The roundings of a sum's conversion, the scales' product and quotient, and the zero points.
_ROUNDINGS = 8
# An element that may be any of more codes than this is not judged.
_MOST_CODES = 9


def matmul_integer(
    x: Array,
    y: Array,
    x_zero_point: Array | None = None,
    y_zero_point: Array | None = None,
    *,
    clamps_pairs: bool = False,
) -> Answer:
    """(x - x_zero_point) @ (y - y_zero_point). A vector of zero points is by row, or by column.

    With ``clamps_pairs``, each two neighbouring products of x and y may be added in 16 bits.
    """
    value = np.asarray(_steps(x, _by_row(x_zero_point, x)) @ _steps(y, y_zero_point))
    also = (value + _clamped_away(x, y).reshape(value.shape),) if clamps_pairs else ()
    first, *others = (each.astype(np.int64).astype(np.int32) for each in (value, *also))
    return Answer(first, undefined=_overflows(value), also=tuple(others))


def qlinear_matmul(
    x: Array,
    x_scale: Array,
    x_zero_point: Array,
    y: Array,
    y_scale: Array,
    y_zero_point: Array,
    scale: Array,
    zero_point: Array,
    *,
    ties_to_even: bool = False,
    in_floats: bool = False,
    clamps_pairs: bool = False,
) -> Answer:
    """`matmul_integer`, moved to the nearest code on the grid of ``scale`` and ``zero_point``.

    A tie may go either way, unless ``ties_to_even``. With ``in_floats`` the operands may be
    dequantized first, so that the sum is rounded too.
    """
    left, right = _steps(x, _by_row(x_zero_point, x)), _steps(y, y_zero_point)
    rows = np.broadcast_to(_by_row(x_scale.astype(float), x), (*x.shape[:-1], 1))
    columns = np.broadcast_to(y_scale, (*y.shape[:-2], 1, y.shape[-1]) if y.ndim > 1 else 1)
    factor = rows @ columns.astype(float) / float(scale.item())
    binary = _are_binary(x_scale, y_scale, scale)
    total = np.asarray(left @ right)
    lost = _in_floats(abs(left) @ abs(right), x.shape[-1], binary) if in_floats else 0
    totals = [total, total + _clamped_away(x, y).reshape(total.shape)] if clamps_pairs else [total]
    answers = []
    for each in totals:
        doubt = _doubt(abs(each) * factor, zero_point) + lost * factor
        if scale.itemsize < 4:
            doubt = doubt + 3 * roundoff(scale.dtype) * abs(each) * factor
        if ties_to_even and binary:
            doubt = np.where((abs(each) <= _WHOLE) & (lost == 0), 0, doubt)
        answers.append(_nearest_codes(each * factor, doubt, zero_point, zero_point.dtype))
    own, *clamped = answers
    also = (*own.also, *(codes for each in clamped for codes in (each.value, *each.also)))
    return Answer(own.value, undefined=own.undefined | _overflows(total), also=also)


def qlinear_conv(
    x: Array,
    x_scale: Array,
    x_zero_point: Array,
    weight: Array,
    weight_scale: Array,
    weight_zero_point: Array,
    scale: Array,
    zero_point: Array,
    bias: Array | None = None,
    strides: Sizes | None = None,
    dilations: Sizes | None = None,
    groups: int = 1,
    padding: str = "valid",
    pads: Sizes | None = None,
    *,
    in_floats: bool = False,
) -> Answer:
    """A convolution of codes, padded with the zero point, on the grid of ``scale``.

    The weights may have a grid for each filter. The bias counts in the product of the two scales.
    `qlinear_matmul` has the meaning of ``in_floats``.
    """

    def convolved(image: Array, filters: Array) -> Array:
        single = image.astype(np.float32), filters.astype(np.float32)  # which hold any step
        return convolution(*single, None, strides, dilations, groups, padding, pads).value

    def by_filter(vector: Array, rank: int) -> Array:
        return np.broadcast_to(vector, len(weight)).astype(float).reshape(-1, *[1] * (rank - 1))

    image = _steps(x, x_zero_point.reshape(()))
    filters = _steps(weight, by_filter(weight_zero_point, x.ndim))
    offset = np.zeros(()) if bias is None else by_filter(bias.reshape(len(weight)), x.ndim - 1)
    factor = by_filter(weight_scale, x.ndim - 1) * x_scale.item() / scale.item()
    total = convolved(image, filters)
    doubt = _doubt((abs(total) + abs(offset)) * factor, zero_point)
    if in_floats:
        size = convolved(abs(image), abs(filters)) + abs(offset)
        binary = _are_binary(x_scale, weight_scale, scale)
        doubt = doubt + factor * _in_floats(size, weight[0].size + 1, binary)
    own = _nearest_codes((total + offset) * factor, doubt, zero_point, zero_point.dtype)
    return Answer(own.value, undefined=own.undefined | _overflows(total + offset), also=own.also)


def qlinear_add(
    x: Array,
    x_scale: Array,
    x_zero_point: Array | None,
    y: Array,
    y_scale: Array,
    y_zero_point: Array | None,
    scale: Array,
    zero_point: Array | None = None,
    *,
    rounds_each: bool = False,
) -> Answer:
    """The code that is nearest to the sum, or with ``rounds_each`` the sum of the nearest codes.

    Codes and zero points may be scaled apart, so the rounding is that of their own sizes.
    """
    terms, size = [], np.zeros(())
    for codes, own, zero in ((x, x_scale, x_zero_point), (y, y_scale, y_zero_point)):
        factor, offset = own.item() / scale.item(), 0 if zero is None else zero.item()
        terms.append((codes.astype(float) - offset) * factor)
        size = size + (abs(codes.astype(float)) + abs(offset)) * factor
    zero_point = np.zeros((), x.dtype) if zero_point is None else zero_point
    doubt = _doubt(size, zero_point)
    if rounds_each:
        each = np.stack(np.broadcast_arrays(*terms))
        low, high = np.ceil(each - doubt - 0.5).sum(0), np.floor(each + doubt + 0.5).sum(0)
        return _codes_between(np.rint(each).sum(0), low, high, zero_point, x.dtype)
    return _nearest_codes(terms[0] + terms[1], doubt, zero_point, x.dtype)


def _steps(codes: Array, zero_point: Array | None) -> Array:
    """The codes less their zero points, in float64, which holds each sum of products exactly."""
    offset = np.broadcast_to(0 if zero_point is None else zero_point, codes.shape)
    return np.asarray(codes.astype(float) - offset)


def _by_row(parameter: Array | None, x: Array) -> Array:
    if parameter is None:
        return np.zeros(())
    return parameter[:, None] if parameter.ndim == 1 and x.ndim > 1 else parameter


def _overflows(total: Array) -> Array:
    return np.asarray((total < _INT32.min) | (total > _INT32.max))


def _are_binary(*scales: Array) -> bool:
    return all((np.frexp(each.astype(float))[0] == 0.5).all() for each in scales)


def _doubt(size: Array, zero_point: Array) -> Array:
    """The rounding of float32, in steps. A code may be counted from either end of a byte."""
    return np.asarray(_ROUNDINGS * _U * (size + abs(zero_point.item()) + _BYTE))


def _in_floats(size: Array, terms: int, binary: bool) -> Array:
    """The error of a float32 sum of products of rounded factors, whose sizes add up to ``size``."""
    return np.where(binary & (size <= _WHOLE), 0, (terms + 3) * _U * size)


def _nearest_codes(steps: Array, doubt: Array, zero_point: Array, to: DType) -> Answer:
    """The codes nearest to any number within the doubt. With none, a tie goes to the even step."""
    own = np.rint(steps)
    low = np.where(doubt > 0, np.ceil(steps - doubt - 0.5), own)
    high = np.where(doubt > 0, np.floor(steps + doubt + 0.5), own)
    return _codes_between(own, low, high, zero_point, to)


def _codes_between(own: Array, low: Array, high: Array, zero_point: Array, to: DType) -> Answer:
    limits = np.iinfo(to)
    own, low, high = (
        np.asarray(np.clip(each + zero_point.item(), limits.min, limits.max))
        for each in (own, low, high)
    )
    vague = np.asarray(~(high - low < _MOST_CODES))
    spread = math.ceil(np.max(high - low, initial=0, where=~vague))
    also = (np.asarray(np.minimum(low + n, high)).astype(to) for n in range(spread + 1) if spread)
    return Answer(own.astype(to), undefined=vague, also=tuple(also))


def _clamped_away(x: Array, y: Array) -> Array:
    """What the product of the raw codes loses if each pair of its terms is clamped to 16 bits."""
    rows, columns = np.atleast_2d(x).astype(np.float32), y[:, None] if y.ndim == 1 else y
    lost = np.zeros((rows[..., :0] @ columns[..., :0, :]).shape)
    for start in range(0, x.shape[-1] - 1, 2):
        pair = columns[..., start : start + 2, :].astype(np.float32)
        large = abs(pair).sum(-2) * (_BYTE - 1) > _INT16.max
        if (risky := large.any(tuple(range(large.ndim - 1)))).any():
            sums = rows[..., start : start + 2] @ pair[..., risky]
            lost[..., risky] += np.clip(sums, _INT16.min, _INT16.max) - sums
    return lost
