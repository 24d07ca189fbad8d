"""Elementary functions. Complex special cases follow C99 Annex G, as the array API does."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import float_format, widen


def exp(x: Array) -> Answer:
    value = np.exp(widen(x))
    if x.dtype.kind != "c":
        return Answer(value)
    unspecified_sign = np.isposinf(x.real) & ~np.isfinite(x.imag)
    return Answer(value, also=(np.where(unspecified_sign, -value, value),))


def log(x: Array) -> Array:
    return np.asarray(np.log(widen(x)))


def tanh(x: Array) -> Answer:
    value = np.tanh(widen(x))
    if x.dtype.kind != "c":
        return Answer(value)
    # C99 gives these a NaN real part and C17 a zero; the array API notes both.
    either = (x.real == 0) & ~np.isfinite(x.imag)
    parts = (complex(0, np.nan), complex(np.nan, np.nan))
    return Answer(value, also=tuple(np.where(either, part, value) for part in parts))


def sign(x: Array) -> Answer:
    z = widen(x)
    if x.dtype.kind != "c":
        return Answer(np.sign(z))
    modulus, form = np.abs(z), float_format(x.dtype)
    value = np.where(z == 0, 0, z / modulus)
    # The definition is x / |x|, which says nothing once |x| leaves the normal range.
    lost = (modulus > form.largest) | ((z != 0) & (modulus < form.smallest_normal))
    return Answer(value, undefined=lost)
