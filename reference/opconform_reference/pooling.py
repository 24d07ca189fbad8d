"""Pooling, channels first.

With ``may_crop``, "same" padding may also be negative where the stride is longer than the window.
"""

import math

import numpy as np

from opconform_reference import reduction
from opconform_reference.answer import Answer, Array
from opconform_reference.maxima import (
    adaptive_max_pool2d,
    max_pool1d,
    max_pool2d,
    max_pool3d,
    max_unpool2d,
)
from opconform_reference.precision import (
    accumulator,
    finite_size,
    float_format,
    roundoff,
    underflow,
    widen,
)
from opconform_reference.regions import roi_align
from opconform_reference.summation import Method, half_drift, sum_of_products
from opconform_reference.windows import AdaptiveWindows, Sizes, Windows, any_of

__all__ = [
    "adaptive_avg_pool2d",
    "adaptive_max_pool2d",
    "avg_pool",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "global_avg_pool",
    "global_lp_pool",
    "global_max_pool",
    "lp_pool2d",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_unpool2d",
    "roi_align",
]


def avg_pool(
    x: Array,
    kernel: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes | None = None,
    padding: str = "valid",
    pads: Sizes | None = None,
    ceil_mode: bool = False,
    count_include_pad: bool = False,
    divisor: int | None = None,
    *,
    may_crop: bool = False,
) -> Answer:
    """The mean of each window. What it covers beyond the padding, in ceil mode, never counts."""
    ones, image = [1] * len(kernel), x.shape[2:]
    windows = Windows(kernel, strides or ones, dilations or ones, padding, pads, ceil_mode)
    means = [
        _mean(x, each, math.prod(kernel), divisor or each.covered(image, padding=count_include_pad))
        for each in windows.readings(image, may_crop)
    ]
    return any_of(means)


avg_pool1d = avg_pool2d = avg_pool3d = avg_pool


def adaptive_avg_pool2d(x: Array, output_size: Sizes) -> Answer:
    windows = AdaptiveWindows(output_size)
    count = windows.covered(x.shape[2:])
    return _mean(x, windows, count, count)


def _mean(
    x: Array, windows: Windows | AdaptiveWindows, terms: int | Array, count: int | Array
) -> Answer:
    total = sum_of_products(
        lambda image: windows.of(image, 0).sum(2), [x], terms, method=Method.SCALED
    )
    assert total.error is not None
    empty = np.equal(count, 0)
    divisor = np.where(empty, 1, count)
    value = total.value / divisor
    # Rounding the count, its reciprocal and the product; scaling the terms first may underflow.
    division = 3 * roundoff(x.dtype) * finite_size(value)
    flushed = terms * float_format(accumulator(x.dtype)).smallest_normal
    error = total.error / np.abs(divisor) + division + flushed
    return Answer(value, error, np.asarray(total.undefined | empty))


def global_avg_pool(x: Array) -> Answer:
    return reduction.mean(x, _image_axes(x), keepdims=True)


def global_max_pool(x: Array) -> Array:
    return reduction.max(x, _image_axes(x), keepdims=True)


def global_lp_pool(x: Array, p: float = 2, *, signed: bool = False) -> Answer:
    ones = [1] * len(_image_axes(x))
    return _norm(x.reshape(*x.shape[:2], math.prod(x.shape[2:]), *ones), p, signed)


def _image_axes(x: Array) -> list[int]:
    if x.ndim < 3:
        raise ValueError("there is no image after the batch and the channel")
    return list(range(2, x.ndim))


def lp_pool2d(
    x: Array,
    kernel: Sizes,
    strides: Sizes = (1, 1),
    dilations: Sizes = (1, 1),
    padding: str = "valid",
    pads: Sizes | None = None,
    ceil_mode: bool = False,
    p: float = 2,
    *,
    signed: bool = False,
    may_crop: bool = False,
) -> Answer:
    windows = Windows(kernel, strides, dilations, padding, pads, ceil_mode)
    readings = windows.readings(x.shape[2:], may_crop)
    return any_of([_norm(each.of(x, 0), p, signed) for each in readings])


def _norm(windows: Array, p: float, signed: bool) -> Answer:
    """The p-th root of the sum of |x|^p along the third axis, or if ``signed`` of x^p.

    Dividing by the largest element first, as BLAS's nrm2 does, keeps every power in range, so no
    overflow or underflow of one is allowed for. Each step may be stored in the dtype of the
    operand. A power takes p - 1 products or is off by 4 ulp, and the sum may pass through a mean.
    The root is off by 4 ulp, and by the rounding of 1 / p.
    """
    dtype, wide = windows.dtype, widen(windows)
    if p == np.inf:
        return Answer(np.abs(wide).max(2), np.zeros(()), np.zeros((), bool))
    u, working = roundoff(dtype), float_format(accumulator(dtype))
    scale = np.ldexp(wide.dtype.type(1), np.frexp(finite_size(wide).max(2))[1] - 1)
    scaled = (wide if signed else np.abs(wide)) / scale[:, :, None]
    powers = scaled**p if p % 1 else math.prod([scaled] * int(p), start=np.ones((), wide.dtype))
    total, size = powers.sum(2), finite_size(powers).sum(2)
    added = np.count_nonzero(wide, 2)  # adding a zero is exact
    summation = added * working.eps / 2 + half_drift(added, dtype)
    slip = (summation + (p + 2 if p in (1, 2) else 10) * u) * size
    if p == 1:
        overflows = ((size + slip) * scale > working.largest) & ~np.isnan(total)
        error = slip * scale + windows.shape[2] * underflow(dtype)
        return Answer(total * scale, error, overflows)
    value = np.abs(total) ** (1 / wide.dtype.type(p)) * scale
    # The bound needs few digits, and powers of a longdouble are slow.
    near, slip = finite_size(total).astype(np.float64), slip.astype(np.float64)
    share = slip / np.maximum(near, np.finfo(np.float64).tiny)
    change = np.maximum(np.expm1(np.log1p(share) / p), -np.expm1(np.log1p(-share.clip(max=1)) / p))
    exponent = finite_size(np.log(value.astype(np.float64))) if math.log2(p) % 1 else 0
    error = (change + (8 + exponent) * u) * finite_size(value)
    if not (signed and p % 2 == 1):
        return Answer(value, error, np.zeros((), bool))
    # An odd root of a negative sum is real to some. To IEEE 754's pow it is NaN, or inf for -inf.
    negative = total < 0
    either = (np.where(negative & np.isfinite(total), np.nan, value),)
    return Answer(np.where(negative, -value, value), error, np.abs(total) < slip, either)
