"""The pseudo-inverse, and the solutions of least residual and least norm that it gives."""

import math

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.decompositions import mirrored
from opconform_reference.matrix_results import bounded, nan_among_nonzeros, with_nan
from opconform_reference.precision import DType, float_format, roundoff
from opconform_reference.stability import (
    adjoint_of,
    flushed,
    iteration_error,
    lengths,
    matrices,
    overflows,
    working_roundoff,
)


def pinv(
    x: Array,
    rtol: float | None = None,
    self_adjoint: bool = False,
    atol: float | None = None,
    *,
    default_rtol: int = 1,
) -> Answer:
    """The pseudo-inverse. With no tolerance the cutoff is ``default_rtol`` * max(m, n) * eps."""
    read = mirrored(x, "L") if self_adjoint else x
    a, broken = matrices(read)
    if rtol is None:
        rtol = 0 if atol else default_rtol * max(a.shape[-2:]) * float_format(x.dtype).eps
    inverse, error = _truncated(a, np.eye(a.shape[-2]), x.dtype, rtol, atol or 0)
    answer = bounded(inverse, error, x.dtype, broken[..., None, None] | ~np.isfinite(error))
    return with_nan(answer, nan_among_nonzeros(read).mT)


def lstsq(
    x: Array,
    y: Array,
    rtol: float | None = None,
    ridge: float = 0,
    *,
    pivoted: bool = False,
    normal: bool = False,
) -> Answer:
    """The shortest z that minimises |x @ z - y|^2 + ridge |z|^2. A ``y`` of one axis is a column.

    The rank is cut as in `pinv`. A framework may say that it finds the rank by a ``pivoted`` QR,
    or that it solves the ``normal`` equations, as it does for a ``ridge``.
    """
    a, broken = matrices(x)
    b = (y[:, None] if y.ndim == 1 else y).astype(a.dtype)
    if normal or ridge:
        z, error = _by_normal_equations(a, b, x.dtype, ridge)
    else:
        rtol = max(a.shape[-2:]) * float_format(x.dtype).eps if rtol is None else rtol
        z, error = _truncated(a, b, x.dtype, rtol, pivoted=pivoted)
    undefined = broken[..., None, None] | ~np.isfinite(error)
    if y.ndim == 1:
        z, error, undefined = z[..., 0], error[..., 0], undefined[..., 0]
    return bounded(z, error, x.dtype, undefined)


def _truncated(
    a: Array, b: Array, dtype: DType, rtol: float, atol: float = 0, *, pivoted: bool = False
) -> tuple[Array, Array]:
    """pinv(a) @ b and its error, which is infinite where a change of ``a`` may change the rank.

    A change E inverts the kept singular values anew, and turns their vectors by E / gap towards
    the dropped ones. The left ones then take in some of the residual, and the right ones move the
    solution into the null space. These are the three terms of Wedin's theorem, row by column.

    Pivoted QR only estimates the singular values, and drops a block that is a little larger than
    they are. But it leaves a column of zeros as it is.
    """
    u, values, vh = np.linalg.svd(a, full_matrices=False)
    largest = values.max(-1, keepdims=True, initial=0)
    moved = iteration_error(a, roundoff(dtype)) * largest + flushed(dtype) * (largest > 0)
    cutoff = np.maximum(rtol * largest, atol)
    leeway = 2 * math.sqrt(max(a.shape[-1], 1)) if pivoted else 1
    surely_zero = pivoted & (np.arange(values.shape[-1]) >= a.any(-2).sum(-1, keepdims=True))
    kept, doubt = (values > cutoff) & ~surely_zero, (1 + rtol) * moved
    near = (values + doubt > cutoff / leeway) & (values - doubt < cutoff * leeway) & ~surely_zero
    dropped = values.max(-1, keepdims=True, initial=0, where=~kept)
    moved = moved + pivoted * leeway * dropped
    least = values.min(-1, keepdims=True, initial=np.inf, where=kept) - moved
    gap = least - dropped - moved
    v, parts = adjoint_of(vh) * kept[..., None, :], adjoint_of(u) @ b * kept[..., None]
    scaled = v / np.where(kept, values, 1)[..., None, :]
    z, turn = scaled @ parts, moved / gap
    gain = lengths(scaled, -1) + turn / least
    null = np.sqrt(np.maximum(1 - lengths(v, -1) ** 2, 0))
    size, residual, given = (lengths(each, -2)[..., None, :] for each in (z, b - u @ parts, b))
    error = (moved * gain + turn * null)[..., None] * size + (turn * gain)[..., None] * residual
    error = 2 * np.minimum(error, (turn / least)[..., None] * given)
    error = error + max(a.shape[-2:]) * flushed(dtype) * (1 + gain[..., None])
    unknown = (near.any(-1, keepdims=True) | ~(gap > 0))[..., None] | overflows(size, dtype)
    return z, np.where(unknown, np.inf, error)


def _by_normal_equations(a: Array, b: Array, dtype: DType, ridge: float) -> tuple[Array, Array]:
    """The solution and its error, in which the condition number is squared.

    The smaller Gram matrix is formed and factorised with an error of (m + 3n) u |A|' |A| (Higham,
    "Accuracy and Stability of Numerical Algorithms", section 20.4).
    """
    u, values, vh = np.linalg.svd(a, full_matrices=False)
    relative = (max(a.shape[-2:]) + 3 * values.shape[-1] + 4) * working_roundoff(dtype)
    squares, norm = (values**2 + ridge)[..., None], lengths(values, -1)[..., None, None]
    least = squares.min(-2, keepdims=True, initial=np.inf)
    weights = adjoint_of(u) @ b / squares
    z = adjoint_of(vh) @ (values[..., None] * weights)
    moved = relative * (norm**2 + ridge) + a.shape[-2] * flushed(dtype)
    size, given, inner = (lengths(each, -2)[..., None, :] for each in (z, b, weights))
    if a.shape[-2] >= a.shape[-1]:
        error = (moved * size + relative * norm * given + a.shape[-2] * flushed(dtype)) / least
    else:
        error = (moved / np.sqrt(least) + relative * norm) * inner + norm * flushed(dtype)
    large = overflows(np.maximum(np.maximum(norm**2, norm * given), inner), dtype)
    error = np.where((moved < least / 2) & ~large, 2 * error, np.inf)
    return z, np.broadcast_to(error, z.shape)
