"""Facts about number formats, and moving values between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from opconform_reference.answer import Array

DType = np.dtype[Any]

BFLOAT16: DType = np.dtype(ml_dtypes.bfloat16)

# The exponent field of a float64, and the size of an array above which `ulp` reads it directly.
_EXPONENT_BITS, _FEW = np.uint64(0x7FF << 52), 64


@dataclass(frozen=True)
class FloatFormat:
    """A binary floating-point format; for a complex dtype, the format of each part."""

    digits: int
    min_exponent: int
    max_exponent: int
    eps: float
    smallest_normal: float
    largest: float


@cache
def float_format(dtype: DType) -> FloatFormat:
    info = ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]
    return FloatFormat(
        digits=int(info.nmant) + 1,
        min_exponent=int(info.minexp),
        max_exponent=int(info.maxexp),
        eps=float(info.eps),
        smallest_normal=float(info.smallest_normal),
        largest=float(info.max),
    )


@cache
def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or dtype == BFLOAT16


@cache
def is_inexact(dtype: DType) -> bool:
    return dtype.kind in "fc" or dtype == BFLOAT16


@cache
def is_half(dtype: DType) -> bool:
    return dtype.itemsize == 2 and is_float(dtype)


def roundoff(dtype: DType) -> float:
    """The unit roundoff u of a floating dtype: the largest relative error of one rounding."""
    return float_format(dtype).eps / 2


def accumulator(dtype: DType) -> DType:
    """The narrowest dtype in which an implementation may add up values of ``dtype``."""
    return np.dtype(np.float32) if is_half(dtype) else dtype


def underflow(dtype: DType) -> float:
    """What a step loses at most: it may be flushed in the accumulator, or stored as a subnormal."""
    stored = float_format(dtype)
    return max(
        stored.smallest_normal * stored.eps, float_format(accumulator(dtype)).smallest_normal
    )


def widen(x: Array) -> Array:
    """Floats in a wider format, where the platform has one; integers and booleans unchanged."""
    if x.dtype.kind == "c":
        return x.astype(np.complex128 if x.itemsize == 8 else np.clongdouble)
    if is_float(x.dtype):
        return x.astype(np.float64 if x.itemsize < 8 else np.longdouble)
    return x


def sortable(x: Array) -> Array:
    """The values in a dtype that NumPy sorts correctly.

    NumPy's AVX-512 sort of float16 misplaces -0 in long rows, so halves are widened.
    """
    return x.astype(np.float32) if x.dtype.name.endswith("float16") else x


def round_to(x: Array, dtype: DType) -> Array:
    """Convert to ``dtype`` with a single rounding, to nearest and ties to even."""
    if is_half(dtype) and x.itemsize > 4:
        # These casts pass through float32 or float64 and so round twice.
        step = ulp(x, dtype)
        x = np.rint(x / step) * step
    return np.asarray(x).astype(dtype, copy=False)


def ulp(x: Array, dtype: DType) -> Array:
    """The spacing of ``dtype`` around each element of the wider, real ``x``."""
    form = float_format(dtype)
    if x.dtype == np.float64 and x.size > _FEW:  # the exponent's bits alone are a power of two
        power = (x.view(np.uint64) & _EXPONENT_BITS).view(np.float64)
        return np.where(power < np.inf, np.maximum(power, form.smallest_normal), 0.5) * form.eps
    exponent = np.frexp(np.maximum(np.abs(x), form.smallest_normal))[1]
    return np.asarray(np.ldexp(x.dtype.type(form.eps / 2), exponent))


def finite_size(x: Array) -> Array:
    """The absolute value, with NaN and infinite parts counted as zero."""
    if x.dtype.kind == "c":
        return np.asarray(np.hypot(finite_size(x.real), finite_size(x.imag)))
    size, finite = np.asarray(np.abs(x)), np.isfinite(x)
    plain = x.dtype.kind == "f" and np.count_nonzero(finite) == size.size
    return size if plain else np.where(finite, size, 0)


def products(formula: Callable[[Array, Array], Array], x: Array, y: Array) -> Array:
    """``formula(x, y)``, each element of which is one product of real numbers.

    Products of narrower floats than float64 are exact. Those of float64 are correctly rounded,
    except that one which rounds to the smallest normal number stays wide: a processor may flush it.
    """
    if is_float(x.dtype) and x.itemsize < 8:
        return np.asarray(formula(widen(x), widen(y)))
    value = np.asarray(formula(x, y))
    if is_float(x.dtype) and (least := abs(value) == float_format(x.dtype).smallest_normal).any():
        return np.where(least, formula(widen(x), widen(y)), value)
    return value
