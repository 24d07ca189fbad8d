"""Activation functions."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import accumulator, finite_size, float_format, roundoff, widen


def sigmoid(x: Array) -> Array:
    wide = widen(x)
    decay = np.exp(-np.abs(wide))
    return np.asarray(np.where(wide < 0, decay, 1) / (1 + decay))


def softmax(x: Array, axis: int) -> Answer:
    """exp(x - max) / sum(exp(x - max)).

    Rounding x - max changes its exponential by |x - max| * u, in the numerator and, weighted by
    the result, in the sum. Each exponential may be off by 3 ulp, the division by 2.5 ulp,
    and each step may be stored in the dtype of ``x``.
    """
    wide = widen(x)
    peak = np.max(wide, axis, keepdims=True, initial=-np.inf)
    shifted = wide - peak
    weights = np.exp(shifted)
    value = weights / weights.sum(axis, keepdims=True)
    distance = finite_size(shifted)
    roundings = distance + (distance * value).sum(axis, keepdims=True) + 18
    working = accumulator(x.dtype)
    relative = np.expm1(np.minimum(roundings * roundoff(x.dtype), distance / 2 + 1))
    relative = relative + x.shape[axis] * roundoff(working)
    stored = float_format(x.dtype)
    underflow = stored.smallest_normal * stored.eps + float_format(working).smallest_normal
    error = relative * value + underflow
    # With an infinite maximum the formula gives NaN and the limit does not; neither is standard.
    return Answer(value, error, np.isinf(peak))
