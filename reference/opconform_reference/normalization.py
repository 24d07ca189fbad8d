"""Normalisation layers."""

import math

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


def layer_norm(
    x: Array,
    scale: Array,
    bias: Array | None = None,
    axis: int = -1,
    epsilon: float = 1e-5,
    *,
    statistics: DType | None = None,
) -> Answer:
    """Standardise over ``axis`` and the axes after it, then scale and shift.

    The bound admits the two-pass and the updating (Welford) variance, whose relative error grows
    with n * u * |mean| / deviation. It does not admit mean(x^2) - mean(x)^2, where it grows with
    the square (Chan, Golub and LeVeque, "Algorithms for computing the sample variance", 1983).
    ``statistics`` is the dtype in which mean and variance are computed.
    """
    if any(each.shape != x.shape[axis:] for each in (scale, bias) if each is not None):
        raise ValueError("scale and bias have the shape of the standardised axes")
    axes = tuple(range(axis % x.ndim, x.ndim))
    count = math.prod(x.shape[axes[0] :])
    working = float_format(accumulator(x.dtype) if statistics is None else statistics)
    wide, gain = widen(x), widen(scale)
    shift = np.zeros_like(gain) if bias is None else widen(bias)

    def average(values: Array) -> Array:
        return np.asarray(values.sum(axes, keepdims=True) / count)

    centred = wide - average(wide)
    deviation = np.sqrt(average(centred**2) + epsilon)
    standard = centred / deviation

    summation = (count + 4) * working.eps / 2
    size = finite_size(wide)
    mean_error = summation * average(size) + working.eps * size + working.smallest_normal
    drift = mean_error / deviation
    standard_error = drift + np.abs(standard) * (average(drift) + summation)
    scaled = np.abs(standard * gain)
    error = 2 * standard_error * np.abs(gain) + roundoff(x.dtype) * (4 * scaled + np.abs(shift))
    stored = float_format(x.dtype)
    error = error + stored.smallest_normal * stored.eps * np.abs(gain) + working.smallest_normal

    # Implementations may square the values or their distance from the mean, and scale either.
    overflows = (4 * size**2).sum(axes, keepdims=True) > working.largest
    overflows = overflows | ((size + 1) / deviation * np.abs(gain) > working.largest / 4)
    overflows = overflows | (scaled > stored.largest) | np.isinf(gain)
    undefined = (overflows | (average(drift) > 0.25)) & ~np.isnan(standard)
    return Answer(standard * gain + shift, error, undefined)
