"""The steps that losses share, each with its error bound.

A step may be rounded to the dtype of the loss, but has the range of its accumulator.
"""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_half,
    roundoff,
    widen,
)
from opconform_reference.summation import half_accumulation, half_drift


def largest(dtype: DType) -> float:
    """The largest intermediate result that does not overflow."""
    return float_format(accumulator(dtype)).largest


def times(share: Array, cost: Array) -> Array:
    """share * cost, where zero times an infinite cost is zero, as in 0 * log(0)."""
    return np.where((share == 0) & np.isinf(cost), 0, share * cost)


def log_probabilities(x: Array) -> Answer:
    """(x - max) - log(sum(exp(x - max))) along axis 1, with exp and log within 4 ulp."""
    wide, u = widen(x), roundoff(x.dtype)
    peak = wide.max(1, keepdims=True)
    shifted = wide - peak
    weights = np.exp(shifted)
    total = weights.sum(1, keepdims=True)
    distance, log = finite_size(shifted), np.log(total)
    of_total = u * (9 + (distance * weights).sum(1, keepdims=True) / total)
    error = 2 * u * distance + of_total + x.shape[1] * roundoff(accumulator(x.dtype)) + 9 * u * log
    undefined = np.isinf(peak) | (distance > largest(x.dtype))
    return Answer(shifted - log, error, undefined)


def tiniest(dtype: DType) -> float:
    """What an intermediate result may lose by underflow."""
    stored = float_format(dtype)
    return stored.smallest_normal * stored.eps + float_format(accumulator(dtype)).smallest_normal


def weighted(loss: Answer, weight: Array | None, dtype: DType) -> Answer:
    """The losses times their weights, if any, with an allowance for underflow in either case."""
    assert loss.error is not None
    error = loss.error + tiniest(dtype)
    if weight is None:
        return Answer(loss.value, error, loss.undefined)
    gain = np.broadcast_to(widen(weight), np.shape(loss.value))
    value = loss.value * gain
    # An infinite weight meets a loss that may have been rounded to zero, and the other way round.
    undefined = np.isinf(gain) | (np.isinf(loss.value) & (gain == 0))
    undefined |= finite_size(loss.value) + error > largest(dtype)
    error = error * finite_size(gain) + roundoff(dtype) * finite_size(value) + tiniest(dtype)
    return Answer(value, error, loss.undefined | undefined)


def summed(terms: Answer, axis: int | None, dtype: DType) -> Answer:
    """The sum of terms that have errors of their own, along an axis or over all."""
    assert terms.error is not None
    assert terms.undefined is not None
    values = np.asarray(terms.value)
    count = values.size if axis is None else values.shape[axis]
    value, size = values.sum(axis), finite_size(values).sum(axis)
    error = np.where(np.isfinite(values), terms.error, 0).sum(axis)
    error += count * roundoff(accumulator(dtype)) * size + roundoff(dtype) * finite_size(value)
    if is_half(dtype):
        squares = np.sum(finite_size(values) ** 2, axis)
        error += half_accumulation(np.asarray(value), size, squares, count, dtype)
    overflows = size + error > largest(dtype)
    undefined = np.broadcast_to(terms.undefined, values.shape).any(axis)
    return Answer(np.asarray(value), error, undefined | (overflows & ~np.isnan(value)))


def reduced(loss: Answer, reduction: str, dtype: DType, weight: Array | None = None) -> Answer:
    """The losses as they are, or their sum or their mean.

    A mean divides by ``weight``, the total weight of the samples, or else by their number.
    """
    if reduction == "none":
        return loss
    total = summed(loss, None, dtype)
    if reduction == "sum":
        return total
    assert total.error is not None
    count, working = np.size(loss.value), float_format(accumulator(dtype))
    divisor = np.asarray(count if weight is None else weight, total.value.dtype)
    value = total.value / divisor
    relative = 3 * roundoff(dtype) + (0 if weight is None else count * working.eps / 2)
    if weight is not None:
        relative += float(half_drift(count, dtype))
    error = total.error / divisor + relative * finite_size(value) + count * working.smallest_normal
    assert total.undefined is not None
    # Weights of zero make a term inf or NaN, as the division comes before or after the sum.
    lost = (divisor > working.largest) | ((divisor == 0) & ~np.isnan(value))
    return Answer(value, error, total.undefined | lost)
