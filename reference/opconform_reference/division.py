"""Quotients, remainders and divisors."""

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
from opconform_reference.special_cases import spoils_division


def divide(x: Array, y: Array) -> Answer:
    if x.dtype.kind == "c":
        return _complex_quotient(x, y)
    if is_inexact(x.dtype):
        return Answer(widen(x) / widen(y))
    return Answer(x.astype(np.longdouble) / y.astype(np.longdouble))


def trunc_divide(x: Array, y: Array) -> Answer:
    if not is_inexact(x.dtype):
        return _integer_quotient(lambda a, b: (a - np.fmod(a, b)) // b, x, y)
    # No standard says whether the quotient is rounded before it is truncated, or to what.
    rounded, working = _rounded_quotients(x, y)
    return Answer(np.trunc(rounded), also=(np.trunc(working), np.trunc(widen(x) / widen(y))))


def floor_divide(x: Array, y: Array, as_python: bool = False) -> Answer:
    """The quotient, rounded down.

    The array API prefers floor(x / y), by which 1 // 0.1 is 10. It allows Python's rule, which
    NumPy follows and which gives 9. With ``as_python``, only that rule is right.
    """
    if not is_inexact(x.dtype):
        return _integer_quotient(np.floor_divide, x, y)
    rounded, working = _rounded_quotients(x, y)
    tiny = np.abs(rounded) < float_format(x.dtype).smallest_normal
    flushed = np.where(tiny, np.copysign(0, working), working)
    pythons = np.floor_divide(x.astype(working.dtype), y.astype(working.dtype))
    exact = np.floor_divide(widen(x), widen(y))
    if as_python:
        # Where the format holds only whole numbers, either rule is a quotient within a rounding.
        whole = np.abs(working) * float_format(x.dtype).eps >= 1 / 4
        either = (np.where(whole | tiny, np.floor(each), pythons) for each in (rounded, flushed))
        return Answer(pythons, also=(exact, *either))
    return Answer(np.floor(rounded), also=(np.floor(flushed), pythons, exact))


def fmod(x: Array, y: Array, either_zero: bool = False) -> Answer:
    """The remainder with the sign of x. With ``either_zero``, -0 over a positive y may give +0."""
    if not is_inexact(x.dtype):
        return _integer_division(np.fmod, x, y, y == 0)
    value = np.fmod(widen(x), widen(y))
    return Answer(value, also=(np.where((x == 0) & (y > 0), 0, value),) if either_zero else ())


def remainder(x: Array, y: Array) -> Answer:
    if not is_inexact(x.dtype):
        return _integer_division(np.remainder, x, y, y == 0)
    # The exact fmod, plus y if their signs differ. In longdouble that sum would be rounded twice.
    working = accumulator(x.dtype)
    a, b = x.astype(working), y.astype(working)
    value, truncated = np.remainder(a, b), np.fmod(a, b)
    # A processor that takes a subnormal fmod for zero sees no reason to add y.
    flushed = (truncated != 0) & (np.abs(truncated) < float_format(working).smallest_normal)
    return Answer(value, also=(np.where(flushed, truncated, value),))


def gcd(x: Array, y: Array) -> Answer:
    divisor = np.gcd(_size(x), _size(y))
    return Answer(divisor.astype(x.dtype), undefined=divisor > np.iinfo(x.dtype).max)


def lcm(x: Array, y: Array) -> Answer:
    a, b = _size(x), _size(y)
    factor = a // np.maximum(np.gcd(a, b), 1)
    overflows = (b > 0) & (factor > np.iinfo(x.dtype).max // np.maximum(b, 1))
    return Answer((factor * b).astype(x.dtype), undefined=overflows)


def _size(x: Array) -> Array:
    """The absolute value, unsigned so that it holds that of the least integer."""
    return np.asarray(np.abs(x)).astype(f"u{x.itemsize}")


def _rounded_quotients(x: Array, y: Array) -> tuple[Array, Array]:
    """x / y rounded to the dtype, and to the format in which that dtype is computed."""
    working = accumulator(x.dtype)
    quotient = np.asarray(x.astype(working) / y.astype(working))
    return round_to(quotient, x.dtype).astype(working), quotient


def _integer_quotient(divide: Callable[[Array, Array], Array], x: Array, y: Array) -> Answer:
    overflows = (x == np.iinfo(x.dtype).min) & (y == -1)
    return _integer_division(divide, x, y, (y == 0) | overflows)


def _integer_division(
    divide: Callable[[Array, Array], Array], x: Array, y: Array, undefined: Array
) -> Answer:
    value = divide(x, np.where(undefined, 1, y).astype(y.dtype))
    undefined = np.broadcast_to(undefined, value.shape)
    return Answer(value, undefined=undefined, may_raise=bool((y == 0).any() or undefined.any()))


def _complex_quotient(x: Array, y: Array) -> Answer:
    """A complex quotient with its error bound.

    x * conj(y) / |y|^2 loses half the range of exponents, and Smith's scaled formula only the ends.
    """
    form, top, bottom = float_format(x.dtype), widen(x), widen(y)
    value = top / bottom
    lost = spoils_division(bottom, x.dtype) | (spoils_division(top, x.dtype) & (top != 0))
    error = 8 * roundoff(x.dtype) * np.abs(value) + 2 * form.smallest_normal
    return Answer(value, error, lost | ~(np.abs(value) < form.largest / 2))
