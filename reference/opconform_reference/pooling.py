"""Pooling, channels first."""

import math

import numpy as np

from opconform_reference import reduction
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    accumulator,
    finite_size,
    float_format,
    is_inexact,
    roundoff,
    widen,
)
from opconform_reference.summation import sum_of_products
from opconform_reference.windows import Sizes, Windows


def max_pool(
    x: Array,
    kernel: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes | None = None,
    padding: str = "valid",
    pads: Sizes | None = None,
    ceil_mode: bool = False,
    indices: str | None = None,
    *,
    numbering: str = "tensor",
) -> Answer | tuple[Answer, Answer]:
    """The maximum of each window. With ``indices``, also where it is, unless it is tied.

    Each image is numbered in ``row_major`` or ``column_major`` order. ``numbering`` counts through
    the whole ``tensor``, through each ``image`` alone, or the tensor with ``channels_last``.
    """
    ones = [1] * len(kernel)
    windows = Windows(kernel, strides or ones, dilations or ones, padding, pads, ceil_mode)
    values = windows.of(widen(x), -np.inf if is_inexact(x.dtype) else np.iinfo(x.dtype).min)
    peaks = values.max(2, keepdims=True)
    answer = Answer(peaks[:, :, 0], undefined=windows.covered(x.shape[2:]) == 0)
    if indices is None:
        return answer
    places = windows.of(_numbers(x.shape, indices, numbering), -1)
    found = ((values == peaks) | (values != values)) & (places >= 0)
    return answer, Answer((places * found).sum(2), undefined=found.sum(2) != 1)


max_pool1d = max_pool2d = max_pool


def _numbers(shape: Sizes, order: str, numbering: str) -> Array:
    batch, channels, *image = shape
    area = math.prod(image)
    pixel = np.arange(area).reshape(image, order="C" if order == "row_major" else "F")
    plane = np.arange(batch * channels).reshape(batch, channels, *[1] * len(image))
    if numbering == "channels_last":
        return np.asarray((plane // channels * area + pixel) * channels + plane % channels)
    return np.asarray(plane * (area if numbering == "tensor" else 0) + pixel)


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
) -> Answer:
    """The mean of each window. What it covers beyond the padding, in ceil mode, never counts."""
    ones = [1] * len(kernel)
    windows = Windows(kernel, strides or ones, dilations or ones, padding, pads, ceil_mode)
    terms = math.prod(kernel)
    total = sum_of_products(lambda image: windows.of(image, 0).sum(2), [x], terms)
    assert total.error is not None
    count = divisor or windows.covered(x.shape[2:], padding=count_include_pad)
    value = total.value / np.maximum(count, 1)
    # Rounding the count, its reciprocal and the product; scaling the terms first may underflow.
    division = 3 * roundoff(x.dtype) * finite_size(value)
    underflow = terms * float_format(accumulator(x.dtype)).smallest_normal
    error = total.error / np.maximum(count, 1) + division + underflow
    return Answer(value, error, np.asarray(total.undefined | np.equal(count, 0)))


avg_pool1d = avg_pool2d = avg_pool3d = avg_pool


def global_avg_pool(x: Array) -> Answer:
    if x.ndim < 3:
        raise ValueError("there is no image after the batch and the channel")
    return reduction.mean(x, list(range(2, x.ndim)), keepdims=True)


def global_max_pool(x: Array) -> Array:
    if x.ndim < 3:
        raise ValueError("there is no image after the batch and the channel")
    return reduction.max(x, list(range(2, x.ndim)), keepdims=True)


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
) -> Answer:
    """The p-th root of the sum of |x|^p, or if ``signed`` of x^p.

    Each step may be stored in the dtype of ``x``. A power takes p - 1 products or is off by 4 ulp,
    and the sum may pass through a mean. The root is off by 4 ulp, and by the rounding of 1 / p.
    """
    windows = Windows(kernel, strides, dilations, padding, pads, ceil_mode)
    wide = widen(x)
    if p == np.inf:
        return Answer(windows.of(np.abs(wide), 0).max(2), np.zeros(()))
    powers = math.prod([wide if signed else np.abs(wide)] * int(p), start=np.ones((), wide.dtype))
    total = windows.of(powers, 0).sum(2)
    size = windows.of(finite_size(powers), 0).sum(2)
    terms, u, stored = math.prod(kernel), roundoff(x.dtype), float_format(x.dtype)
    working = float_format(accumulator(x.dtype))
    tiniest = stored.smallest_normal * stored.eps + working.smallest_normal
    slip = (terms * working.eps / 2 + (10 if p > 2 else p + 2) * u) * size + 2 * terms * tiniest
    undefined = (size + slip > stored.largest) & ~np.isnan(total)
    if p == 1:
        return Answer(total, slip, undefined)
    value = np.abs(total) ** (1 / wide.dtype.type(p))
    # The bound needs few digits, and powers of a longdouble are slow.
    near, slip = np.maximum(finite_size(total), tiniest).astype(np.float64), slip.astype(np.float64)
    share = slip / near
    change = np.maximum(np.expm1(np.log1p(share) / p), -np.expm1(np.log1p(-share.clip(max=1)) / p))
    exponent = np.abs(np.log(near)) / p if math.log2(p) % 1 else 0
    error = (change + (8 + exponent) * u) * near ** (1 / p)
    # An odd root of a negative sum is real to some, and NaN to others.
    return Answer(value, error, undefined | (signed & (p % 2 == 1) & (total < slip)))
