"""Conversions between dtypes."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, float_format, is_inexact, round_to, widen


def astype(x: Array, to: DType) -> Answer:
    if to.kind == "b":
        return Answer(np.asarray(x != 0))
    if x.dtype.kind == "c" and to.kind != "c":
        x = np.asarray(x.real)
    if is_inexact(to):
        narrower_than_double = float_format(to).digits < 53
        if x.dtype.kind in "iu" and x.itemsize == 8 and narrower_than_double:
            x = _round_to_odd(x)
        return Answer(round_to(x if is_inexact(x.dtype) else x.astype(np.float64), to))
    if not is_inexact(x.dtype):
        return Answer(x.astype(to))
    whole, limits = np.trunc(widen(x)), np.iinfo(to)
    fits = (whole >= float(limits.min)) & (whole < float(limits.max + 1))
    return Answer(np.where(fits, whole, 0).astype(to), undefined=~fits)


def _round_to_odd(x: Array) -> Array:
    """Fold the bits that float64 would drop into one, so that only a later rounding counts."""
    low = x.dtype.type(0x7FF)
    folded = np.where(x & low, (x & ~low) | (low + 1), x)
    return np.where(np.abs(x.astype(np.float64)) >= 2.0**53, folded, x)
