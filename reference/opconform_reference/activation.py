"""Activation functions.

The bounds count roundings in the dtype of the input, in which each step may be stored. They take
from OpenCL that exp, expm1, log and log1p are within 4 ulp (8u), tanh within 5 and a quotient
within 2.5; in half precision, that these functions are within 2 ulp and a quotient is exact.
"""

import math
from dataclasses import replace

import numpy as np
import scipy.special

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
from opconform_reference.rectifiers import (
    hard_sigmoid,
    hard_swish,
    leaky_relu,
    prelu,
    relu,
    relu6,
    softshrink,
    thresholded_relu,
)
from opconform_reference.softmaxes import log_softmax, softmax

__all__ = [
    "celu",
    "elu",
    "gelu",
    "glu",
    "hard_sigmoid",
    "hard_swish",
    "leaky_relu",
    "log_sigmoid",
    "log_softmax",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "selu",
    "sigmoid",
    "silu",
    "softmax",
    "softplus",
    "softshrink",
    "softsign",
    "thresholded_relu",
]

SELU_ALPHA = 1.6732632423543772
SELU_GAMMA = 1.0507009873554805


def sigmoid(x: Array) -> Answer:
    value = _logistic(widen(x))
    if x.dtype.kind != "c":
        return Answer(value)
    # 1 + exp(-x) cancels near the poles, which multiplies the error of exp by |1 - value|.
    error = _error(value, x.dtype, 16 + 24 * np.abs(1 - value)) + _underflow(x.dtype)
    return Answer(value, error, ~np.isfinite(x))


def _logistic(x: Array) -> Array:
    negative = x.real < 0
    decay = np.exp(np.where(negative, x, -x))
    return np.asarray(np.where(negative, decay, 1) / (1 + decay))


def softsign(x: Array) -> Answer:
    """x / (1 + |x|). At infinity both the limit and the formula's NaN are right."""
    wide = widen(x)
    formula = wide / (1 + np.abs(wide))
    return Answer(np.where(np.isinf(wide), np.sign(wide), formula), also=(formula,))


def elu(x: Array, alpha: float = 1.0) -> Answer:
    return _exponential_unit(x, alpha)


def celu(x: Array, alpha: float = 1.0) -> Answer:
    return _exponential_unit(x, alpha, width=alpha)


def selu(
    x: Array,
    alpha: float | None = None,
    gamma: float | None = None,
    attributes: DType | None = None,
) -> Answer:
    """The scaled exponential linear unit. ``attributes`` is the dtype of alpha and gamma."""
    constants = [SELU_ALPHA if alpha is None else alpha, SELU_GAMMA if gamma is None else gamma]
    held = np.array(constants, attributes).tolist()
    return _exponential_unit(x, held[0], scale=held[1])


def _exponential_unit(x: Array, alpha: float, scale: float = 1, width: float = 1) -> Answer:
    """The formula that elu, celu and selu share.

    The bound counts expm1, and at most two constants and two products or quotients.
    """
    wide = widen(x)
    value = scale * np.where(wide < 0, alpha * np.expm1(wide / width), wide)
    curved = _error(value, x.dtype, 8 if is_half(x.dtype) else 16)
    curved = curved + abs(scale * alpha) * _underflow(x.dtype)
    return Answer(value, np.where(wide < 0, curved, _error(value, x.dtype, 2 * (scale != 1))))


def softplus(
    x: Array,
    beta: float = 1.0,
    threshold: float | None = None,
    default_threshold: float = math.inf,
) -> Answer:
    """log(1 + exp(beta * x)) / beta, or x itself where beta * x is past the threshold."""
    wide = widen(x)
    linear = beta * wide > (default_threshold if threshold is None else threshold)
    value = np.where(linear, wide, np.logaddexp(0, beta * wide) / beta)
    error = _error(value, x.dtype, 10 if is_half(x.dtype) else 18)
    return Answer(value, error + _underflow(x.dtype) / min(abs(beta), 1))


def log_sigmoid(x: Array) -> Answer:
    mirrored = softplus(np.asarray(-x))
    return Answer(-mirrored.value, mirrored.error)


def silu(x: Array, alpha: float = 1.0, attributes: DType | None = None) -> Answer:
    """x times the sigmoid of alpha * x. ``attributes`` is the dtype that holds alpha."""
    wide, alpha = widen(x), np.array(alpha, attributes).item()
    gate = _logistic(alpha * wide)
    # Rounding alpha and alpha * x moves the gate by |alpha * x| * (1 - gate) * u each.
    moved = 0 if alpha == 1 else 2 * finite_size(alpha * wide * (1 - gate))
    return _gated(x, gate, moved + (8 if is_half(x.dtype) else 16))


def glu(x: Array, axis: int = -1) -> Answer:
    first, second = np.split(x, 2, axis)
    gate = _logistic(widen(second))
    answer = _gated(first, gate, 8 if is_half(x.dtype) else 16)
    # Infinity times a gate that is shut, or has underflowed, has no one limit.
    shut = np.isinf(first) & (gate < float_format(x.dtype).smallest_normal)
    others = (np.where(shut, each, answer.value) for each in (np.nan, widen(first)))
    return replace(answer, also=tuple(others) if shut.any() else ())


def mish(x: Array) -> Answer:
    return _gated(x, np.tanh(np.logaddexp(0, widen(x))), 16 if is_half(x.dtype) else 30)


def _gated(x: Array, gate: Array, roundings: Array | float) -> Answer:
    """x times a gate, which may underflow although the product is a normal number.

    In half precision it may be stored as a subnormal number, but a float32 step keeps it from zero.
    """
    wide = widen(x)
    value = _through(wide, gate)
    error = _error(value, x.dtype, roundings) + _underflow(x.dtype)
    lost = np.where(gate < float_format(x.dtype).smallest_normal, _underflow(x.dtype), 0)
    return Answer(value, error + finite_size(wide) * np.minimum(gate, lost))


def _through(x: Array, gate: Array) -> Array:
    """x times a gate. The gate shuts faster than x grows, so infinity times a shut one is 0."""
    return np.where(np.isinf(x) & (gate == 0), 0, x * gate)


def gelu(x: Array, approximate: bool = False, constants: DType | None = None) -> Answer:
    """x * (1 + erf(x / sqrt(2))) / 2, or the same with a tanh in place of erf.

    The sum cancels for negative x, so half of erf's 16 ulp (4 in half precision) and four
    roundings count relative to x. They grow no further below -6, where the gate is shut.
    ``constants`` is a dtype to which those of the approximation may be rounded.
    """
    wide = widen(x)
    gate = _tanh_gate(wide, None) if approximate else scipy.special.ndtr(x.astype(np.float64))
    value, size = _through(wide, gate), finite_size(np.maximum(wide, -6))
    error = _error(size, x.dtype, 6 if is_half(x.dtype) else 12) + _underflow(x.dtype)
    own = _error(size, np.dtype(np.float64), 3)  # of the gate, as measured against mpmath
    if approximate and constants is not None:
        return Answer(value, error + own, also=(_through(wide, _tanh_gate(wide, constants)),))
    return Answer(value, error + own)


def _tanh_gate(x: Array, constants: DType | None) -> Array:
    """(1 + tanh(z)) / 2, which is the logistic function of 2z."""
    square, cubic = np.array([2 / math.pi, 0.044715], constants).tolist()
    return _logistic(2 * math.sqrt(square) * x * (1 + cubic * x * x))


def _error(value: Array, dtype: DType, roundings: Array | float) -> Array:
    return np.asarray(roundings * roundoff(dtype) * finite_size(value))


def _underflow(dtype: DType) -> float:
    """What a step may lose: one subnormal of ``dtype``, or all that its arithmetic flushes."""
    stored = float_format(dtype)
    return stored.smallest_normal * stored.eps + float_format(accumulator(dtype)).smallest_normal
