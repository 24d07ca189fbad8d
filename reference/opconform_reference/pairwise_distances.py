"""The distance of each point of one set from each point of another."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    finite_size,
    float_format,
    is_half,
    roundoff,
    underflow,
)
from opconform_reference.stability import doubles, flushed, lengths, working_roundoff
from opconform_reference.summation import half_drift

# The error of a general power, in units of roundoff: 16 ulp, as in pow.
_POWER_ERROR = 32


def cdist(
    x: Array, y: Array, p: float = 2, squared: bool = False, *, expanded: bool = False
) -> Answer:
    """The p-norm of the difference of each row of ``x`` and each of ``y``, or its square.

    The powers are scaled by the largest, as in BLAS's nrm2, so a distance that fits is defined. A
    framework may say that it has ``expanded`` the square into |x|^2 - 2 x y + |y|^2.
    """
    if x.shape[-1] != y.shape[-1]:
        raise ValueError("the points have the same number of coordinates")
    ours, theirs = doubles(x)[..., :, None, :], doubles(y)[..., None, :, :]
    gaps = np.abs(ours - theirs)
    if p == 0:
        # Counting is by comparison, as in SciPy, or by a difference, which may be NaN.
        value, other = ((each.sum(-1) * 1.0) for each in (ours != theirs, gaps != 0))
        also = other, np.where(np.isnan(gaps).any(-1), np.nan, value)
        return Answer(value, np.zeros(value.shape), also=also)
    value = largest = gaps.max(-1, initial=0)
    if p != np.inf:
        scale = np.where(np.isfinite(largest) & (largest > 0), largest, 1)
        value = scale * ((gaps / scale[..., None]) ** p).sum(-1) ** (1 / p)
    error, undefined = _error(value, np.count_nonzero(gaps, -1), p, x.dtype), None
    if expanded:
        reach = (lengths(ours, -1) + lengths(theirs, -1)) ** 2
        # In half precision the squared norms are stored, as two more columns of the product.
        relative = (x.shape[-1] + 4) * working_roundoff(x.dtype) + 2 * roundoff(x.dtype)
        lost = relative * reach + 4 * (x.shape[-1] + 4) * underflow(x.dtype)
        error = error + np.fmin(np.sqrt(lost), lost / value)
        undefined = ~(reach < float_format(x.dtype).largest / 2) & ~np.isnan(value)
    if squared:
        value, error = value**2, error * (2 * finite_size(value) + error) + flushed(x.dtype)
    # As in hypot, an infinite coordinate decides whatever the others are.
    infinite = np.where(np.isinf(gaps).any(-1), np.inf, value)
    return Answer(value, np.where(np.isfinite(value), error, 0), undefined, (infinite,))


def _error(value: Array, terms: Array, p: float, dtype: DType) -> Array:
    """The error of a sum of rounded powers of rounded differences, carried through the root."""
    unit, stored = working_roundoff(dtype), roundoff(dtype) * is_half(dtype)
    size = finite_size(value)
    if p == np.inf:
        return np.asarray((unit + stored) * size + flushed(dtype))
    relative = (terms / p + 4) * unit + (2 * stored + half_drift(terms, dtype)) / p + 2 * stored
    if p not in (1, 2):  # the exponent 1 / p is rounded too
        relative = relative + (_POWER_ERROR * (1 + 1 / p) + finite_size(np.log(size))) * unit
    return np.asarray(relative * size + terms ** (1 / p) * flushed(dtype))
