"""Binary arithmetic with broadcasting."""

from collections.abc import Callable

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    accumulator,
    float_format,
    is_inexact,
    round_to,
    roundoff,
    widen,
)


def add(x: Array, y: Array) -> Array:
    # IEEE 754 defines the rounded sum itself; a wider one would be rounded twice.
    return np.asarray(x + y)


def maximum(x: Array, y: Array) -> Array:
    return np.asarray(np.maximum(widen(x), widen(y)))


def fmod(x: Array, y: Array) -> Answer:
    if is_inexact(x.dtype):
        return Answer(np.fmod(widen(x), widen(y)))
    return _integer_division(np.fmod, x, y)


def trunc_divide(x: Array, y: Array) -> Answer:
    if not is_inexact(x.dtype):
        return _integer_division(lambda a, b: (a - np.fmod(a, b)) // b, x, y)
    # No standard says whether the quotient is rounded before it is truncated, or to what.
    working = accumulator(x.dtype)
    quotient = np.asarray(x.astype(working) / y.astype(working))
    rounded = round_to(quotient, x.dtype).astype(working)
    return Answer(np.trunc(rounded), also=(np.trunc(quotient), np.trunc(widen(x) / widen(y))))


def pow(x: Array, y: Array) -> Answer:
    if x.dtype.kind == "c":
        return _complex_power(x, y)
    if is_inexact(x.dtype):
        # np.power takes a scalar exponent of 0.5 for a square root, which is wrong at -inf and -0.
        return Answer(np.float_power(widen(x), widen(y)))
    negative = y < 0
    exponent = np.where(negative, 0, y).astype(y.dtype)
    estimate = np.abs(x.astype(np.float64)) ** exponent.astype(np.float64)
    overflows = estimate * (1 + 2.0**-40) > np.iinfo(x.dtype).max + 0.5
    return Answer(
        np.power(x, exponent),
        undefined=negative | (overflows & (exponent != 1)),
        may_raise=bool(negative.any()),
    )


def _integer_division(divide: Callable[[Array, Array], Array], x: Array, y: Array) -> Answer:
    by_zero = y == 0
    undefined = by_zero | ((x == np.iinfo(x.dtype).min) & (y == -1))
    value = divide(x, np.where(undefined, 1, y).astype(y.dtype))
    return Answer(value, undefined=undefined, may_raise=bool(by_zero.any() or undefined.any()))


def _complex_power(x: Array, y: Array) -> Answer:
    """exp(y * log(x)): the absolute error of the exponent is the relative error of the result."""
    base, exponent = widen(x), widen(y)
    logarithm = np.log(base)
    value = np.exp(exponent * logarithm)
    relative = roundoff(x.dtype) * (32 + 16 * np.abs(exponent) * (1 + np.abs(logarithm)))
    form = float_format(x.dtype)
    # The array API leaves zero, NaN and infinite operands to the implementation.
    meaningful = (relative < 0.25) & (np.abs(value) < form.largest / 2)
    return Answer(value, 2 * relative * np.abs(value) + form.smallest_normal, ~meaningful)
