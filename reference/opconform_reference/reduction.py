"""Reductions over any number of axes."""

import math
from collections.abc import Sequence

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    roundoff,
    widen,
)
from opconform_reference.summation import sum_of_products

Axes = Sequence[int] | None


def sum(
    x: Array, axis: Axes = None, keepdims: bool = False, *, dtype: DType | None = None
) -> Answer:
    """Integers are added in ``dtype``: by default the 64-bit integer of their signedness."""
    if dtype is None and x.dtype.kind in "biu":
        dtype = np.dtype(np.uint64 if x.dtype.kind == "u" else np.int64)
    axes = _all_if_none(x, axis)
    return sum_of_products(
        lambda terms: np.sum(terms, axes, keepdims=keepdims), [x], _count(x, axes), dtype
    )


def mean(x: Array, axis: Axes = None, keepdims: bool = False) -> Answer:
    count = _count(x, _all_if_none(x, axis))
    total = sum(x, axis, keepdims)
    assert total.error is not None
    assert total.undefined is not None
    value = total.value / count
    # Rounding the count, its reciprocal and the product; scaling the terms first may underflow.
    division = 3 * roundoff(x.dtype) * finite_size(value)
    underflow = count * float_format(accumulator(x.dtype)).smallest_normal
    undefined = total.undefined
    if x.dtype.kind == "c":
        undefined = undefined | ~np.isfinite(total.value)  # complex division mixes the parts
    return Answer(value, total.error / (count or 1) + division + underflow, undefined)


def max(x: Array, axis: Axes = None, keepdims: bool = False) -> Array:
    return np.asarray(np.max(widen(x), _all_if_none(x, axis), keepdims=keepdims))


def argmax(x: Array, axis: int | None = None, keepdims: bool = False) -> Array:
    """The first of equal maxima, as in the array API; the first NaN, as in NumPy."""
    return np.asarray(np.argmax(widen(x), axis, keepdims=keepdims), np.int64)


def _all_if_none(x: Array, axis: Axes) -> tuple[int, ...]:
    return tuple(range(x.ndim) if axis is None else axis)


def _count(x: Array, axes: Sequence[int]) -> int:
    return math.prod(x.shape[axis] for axis in axes)
