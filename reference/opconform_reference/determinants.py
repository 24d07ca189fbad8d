"""Determinants and their logarithms.

A change E of the matrix multiplies the determinant by that of I + inv(A) E, so the sum of the
singular values of inv(A) E bounds the relative error. Near a singular matrix that says nothing,
but no singular value of A moves further than the norm of E.
"""

from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.matrix_results import bounded, nan_among_nonzeros, with_nan
from opconform_reference.precision import DType, accumulator, finite_size, float_format
from opconform_reference.stability import (
    Elimination,
    flushed,
    matrices,
    overflows,
    working_roundoff,
)


def det(x: Array) -> Answer:
    """The determinant. A product of some of the pivots may leave the range though it does not.

    That is no excuse where the matrix is well-conditioned, since NumPy adds their logarithms.
    """
    a, broken = matrices(x, square=True)
    lu, value = Elimination.of(a, x.dtype, substitutions=False), np.linalg.det(a)
    highest = np.linalg.svdvals(a) + lu.whole[..., None]
    rounding = _error_of_logarithms(highest, x.dtype)
    # No product of some of the pivots is larger than this, and none is scaled up by more.
    reach = np.maximum(highest, 1).prod(-1)
    error = ((lu.whole[..., None] / highest).sum(-1) + rounding) * highest.prod(-1)
    error = np.where(
        overflows(reach, x.dtype), np.inf, error + a.shape[-1] * flushed(x.dtype) * reach
    )
    spread = lu.scaled_spread()
    relative = np.expm1(rounding - np.log1p(-spread))
    error = np.where(spread < 0.5, np.fmin(error, relative * finite_size(value)), error)
    undefined = broken | ~np.isfinite(error)
    if x.dtype.kind == "c":  # an infinite product has lost its direction
        undefined = undefined | overflows(np.abs(value), x.dtype)
    return with_nan(bounded(value, error, x.dtype, undefined), _has_nan(x))


def slogdet(x: Array) -> tuple[Answer, Answer]:
    """The sign of the determinant, and the logarithm of its size.

    Elimination is sure to meet a pivot of zero only where a whole row or column is zero. Any other
    matrix within rounding of a singular one may have any sign, and any logarithm up to a limit.
    """
    a, broken = matrices(x, square=True)
    lu, values = Elimination.of(a, x.dtype, substitutions=False), np.linalg.svdvals(a)
    sign, logarithm = np.linalg.slogdet(a)
    vanishes = ~(a.any(-1).all(-1) & a.any(-2).all(-1))
    spread = np.fmin(lu.scaled_spread(), (lu.whole[..., None] / values).sum(-1))
    highest = values + lu.whole[..., None]
    rounding = _error_of_logarithms(highest, x.dtype)
    error = np.where(vanishes, 0, rounding - np.log1p(-spread))
    doubtful = ~vanishes & ~(spread < 0.6)
    turned = error if x.dtype.kind == "c" else np.zeros_like(error)
    signs = bounded(sign, turned, x.dtype, broken | doubtful)
    form = float_format(accumulator(x.dtype))
    lowest = a.shape[-1] * (np.log(form.smallest_normal) + np.log(form.eps))
    radius = (np.log(highest).sum(-1) + rounding + 1 - lowest) / 2
    value, error = np.where(doubtful, -np.inf, logarithm), np.where(doubtful, radius, error)
    sizes = with_nan(bounded(value, error, x.dtype, broken), _has_nan(x) & (x.dtype.kind != "c"))
    if doubtful.any():
        sizes = replace(sizes, also=(np.where(doubtful, lowest + radius, sizes.value),))
    return replace(signs, may_raise=sizes.may_raise), sizes


def logdet(x: Array, *, of_size: bool = False) -> Answer:
    """The principal logarithm of the determinant, or with ``of_size`` that of its size.

    The result has the dtype of ``x``, so the logarithm of a negative real determinant is NaN.
    """
    sign, size = slogdet(x)
    if of_size:
        return size
    assert sign.undefined is not None
    assert size.error is not None
    if x.dtype.kind != "c":
        value = np.where(sign.value < 0, np.nan, size.value)
        return with_nan(replace(size, value=value, undefined=sign.undefined, also=()), _has_nan(x))
    angle = np.angle(sign.value)
    # Near the negative axis, rounding decides on which side of the cut the determinant lies.
    across = np.where(
        np.pi - np.abs(angle) <= size.error, angle - 2 * np.pi * np.sign(angle), angle
    )
    value, other = (np.asarray(size.value + 1j * each) for each in (angle, across))
    return replace(size, value=value, undefined=sign.undefined, also=(other,))


def _has_nan(x: Array) -> Array:
    return np.asarray(nan_among_nonzeros(x).any((-2, -1)))


def _error_of_logarithms(values: Array, dtype: DType) -> Array:
    """The error of the sum of the pivots' logarithms, for which the singular values stand."""
    size = (finite_size(np.log(values)) + 1).sum(-1)
    return np.asarray((values.shape[-1] + 2) * working_roundoff(dtype) * size)
