"""Sums and means over any number of axes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_float,
    is_inexact,
    roundoff,
    underflow,
    widen,
)
from opconform_reference.reduced_axes import (
    Axes,
    axes_of,
    count_over,
    count_where,
    only,
    rows_of,
    starting_from,
)
from opconform_reference.summation import Method, promoted, sum_of_products

_FLOAT64: DType = np.dtype(np.float64)


def sum(
    x: Array,
    axis: Axes = None,
    keepdims: bool = False,
    to: DType | None = None,
    where: Array | None = None,
    initial: float | None = None,
    *,
    dtype: DType | None = None,
    narrow: bool = False,
) -> Answer:
    (x, dtype), axes = promoted(only(x, where, 0), to, dtype), axes_of(x, axis)
    if initial is not None:
        x, axes, keepdims = starting_from(rows_of(x, axes, keepdims), initial), (-1,), False
    total = partial(np.sum, axis=axes, keepdims=keepdims)
    return sum_of_terms(total, x, count_over(x, axes), dtype, narrow=narrow)


def nansum(
    x: Array,
    axis: Axes = None,
    keepdims: bool = False,
    to: DType | None = None,
    where: Array | None = None,
    initial: float | None = None,
    *,
    dtype: DType | None = None,
    narrow: bool = False,
) -> Answer:
    numbers = only(x, ~np.isnan(x), 0)
    return sum(numbers, axis, keepdims, to, where, initial, dtype=dtype, narrow=narrow)


def sum_of_squares(
    x: Array, axis: Axes = None, keepdims: bool = False, *, halved: bool = False
) -> Answer:
    axes = axes_of(x, axis)
    total = sum_of_products(
        lambda left, right: np.sum(left * right, axes, keepdims=keepdims),
        [x, x],
        count_over(x, axes),
        method=Method.PLAIN,
    )
    if total.error is None:
        return total
    # No term is negative, so a partial sum overflows only if the whole does. A halved sum is held
    # to its value even then, since the terms can be halved first.
    if not halved:
        return Answer(total.value, total.error)
    # Halving scales the roundings, but a halved term may lose as much to underflow as a whole one.
    error = total.error / 2 + count_over(x, axes) * underflow(x.dtype)
    return Answer(total.value / 2, np.minimum(error, total.error))


def mean(
    x: Array,
    axis: Axes = None,
    keepdims: bool = False,
    to: DType | None = None,
    where: Array | None = None,
    *,
    dtype: DType = _FLOAT64,
) -> Answer:
    """The arithmetic mean.

    The mean of integers has ``dtype``. If that is an integer, it is rounded down or to zero.
    """
    x, axes = x if to is None else x.astype(to), axes_of(x, axis)
    count = count_where(x, axes, keepdims, where)
    if is_inexact(x.dtype):
        return average(partial(np.sum, axis=axes, keepdims=keepdims), only(x, where, 0), count)
    if not is_inexact(dtype):
        return _integer_quotient(sum(x, axis, keepdims, where=where), count, dtype)
    floating = mean(x, axis, keepdims, dtype, where)
    return Answer(floating.value.astype(dtype), floating.error)


def nanmean(
    x: Array,
    axis: Axes = None,
    keepdims: bool = False,
    to: DType | None = None,
    where: Array | None = None,
    *,
    dtype: DType = _FLOAT64,
) -> Answer:
    numbers = ~np.isnan(x) if where is None else ~np.isnan(x) & where
    return mean(x, axis, keepdims, to, numbers, dtype=dtype)


def sum_of_terms(
    formula: Callable[[Array], Array],
    x: Array,
    terms: int | Array,
    dtype: DType,
    *,
    narrow: bool = False,
) -> Answer:
    """`sum_of_products` for a formula that adds up elements of ``x`` as they are.

    Every partial sum lies between that of the negative terms and that of the positive ones. So a
    real result is undefined only if one of those overflows, and the order decides what comes of it.
    """
    total = sum_of_products(formula, [x], terms, dtype, narrow=narrow, method=Method.PLAIN)
    if not is_float(dtype) or total.undefined is None or not total.undefined.any():
        return total
    assert total.error is not None
    wide, largest = widen(x), float_format(dtype if narrow else accumulator(dtype)).largest
    up, down = (
        formula(finite_size(np.maximum(sign * wide, 0))) + total.error > largest for sign in (1, -1)
    )
    always = (abs(total.value) - total.error > largest) & ~np.where(total.value > 0, down, up)
    return replace(total, undefined=total.undefined & (up | down) & ~always)


def average(
    formula: Callable[[Array], Array], x: Array, terms: Array, divisor: Array | None = None
) -> Answer:
    """The sums ``formula(x)`` over their numbers of ``terms``, or over another ``divisor``.

    It is held to its value even where a sum overflows, which scaling the terms first, a running
    mean and a wider accumulator each avoid.
    """
    divisor = terms if divisor is None else divisor
    # Scaling the terms first is exact only by a power of two.
    method = Method.PLAIN if np.all(np.frexp(divisor)[0] == 0.5) else Method.SCALED
    total = sum_of_products(formula, [x], terms, method=method)
    assert total.error is not None
    value = np.asarray(total.value / divisor)
    # Rounding the divisor, its reciprocal and the product; scaling the terms first may underflow.
    division = 3 * roundoff(x.dtype) * finite_size(value)
    underflow = terms * float_format(accumulator(x.dtype)).smallest_normal
    # Complex division mixes the parts.
    undefined = ~np.isfinite(total.value) if x.dtype.kind == "c" else None
    return Answer(value, total.error / np.maximum(divisor, 1) + division + underflow, undefined)


def _integer_quotient(total: Answer, count: Array, dtype: DType) -> Answer:
    if not count.all():
        return Answer(total.value.astype(dtype), undefined=np.asarray(True), may_raise=True)
    floor, rest = np.divmod(total.value, count.astype(total.value.dtype))
    truncated = floor + ((rest != 0) & (floor < 0))
    return Answer(truncated.astype(dtype), undefined=total.undefined, also=(floor.astype(dtype),))
