"""Linear systems and Cholesky's factor: backward error times conditioning.

Theorems are those of Higham, "Accuracy and Stability of Numerical Algorithms", second edition.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.matrix_results import bounded, nan_among_nonzeros, with_nan
from opconform_reference.precision import DType
from opconform_reference.stability import (
    Elimination,
    adjoint_of,
    doubles,
    flushed,
    lengths,
    matrices,
    norm_of_sizes,
    overflows,
    working_roundoff,
)

# The solutions, and their errors, which are not finite where nothing is known.
Solution = tuple[Array, Array]


def solve(
    x: Array, y: Array, adjoint: bool = False, left: bool = True, *, narrow: bool = False
) -> Answer:
    """The z of x @ z = y if ``left``, else of z @ x = y. A ``y`` of one axis is one column."""
    answer = _solved(partial(_eliminated, narrow=narrow), x, y, adjoint, left)
    # A NaN ends up in the last pivot, and from there in all of z, unless a zero lets it be skipped.
    nan = np.asarray(nan_among_nonzeros(x).any((-2, -1), keepdims=True) & y.all())
    return with_nan(answer, nan[..., 0] if y.ndim == 1 else nan)


def check_solve(
    result: list[Array], x: Array, y: Array, adjoint: bool, left: bool, *, roundoff: float
) -> str | None:
    """The residual is small however ill-conditioned the matrix is (Theorems 7.1 and 9.4)."""
    a, b = _system(doubles(x), doubles(y), adjoint, left)
    z = _system(a, doubles(result[0][..., None] if y.ndim == 1 else result[0]), False, left)[1]
    slack = 4 * (a.shape[-1] + 1) * (roundoff + 2.0**-53) * (2 if a.dtype.kind == "c" else 1)
    allowed = slack * norm_of_sizes(a)[..., None] * lengths(z, -2)
    residual = lengths(b - a @ z, -2)
    wrong = ~(residual <= allowed) | ~np.isfinite(allowed)
    if not wrong.any():
        return None
    return f"the residual is {residual[wrong][0]:.3g}, past {allowed[wrong][0]:.3g}"


def inv(x: Array, adjoint: bool = False, *, narrow: bool = False) -> Answer:
    answer, nan = solve(x, np.eye(x.shape[-1]), adjoint, narrow=narrow), nan_among_nonzeros(x)
    return with_nan(answer, nan if adjoint else nan.mT)


def solve_triangular(
    x: Array,
    y: Array,
    lower: bool = True,
    unit_diagonal: bool = False,
    adjoint: bool = False,
    left: bool = True,
) -> Answer:
    """Solve a linear system, reading one triangle of ``x``."""
    triangle = np.tril(x) if lower else np.triu(x)
    if unit_diagonal:
        diagonal = np.eye(x.shape[-2], x.shape[-1], dtype=bool)
        triangle = np.where(diagonal, np.ones((), x.dtype), triangle)
    return _solved(_substituted, triangle, y, adjoint, left)


def cholesky_solve(
    x: Array, y: Array | None = None, upper: bool = False, *, whole: bool = False
) -> Answer:
    """Solve L @ L' @ z = y, where a triangle of ``x`` is L or L'. Without ``y``, invert L @ L'.

    A framework that takes only triangular factors may differentiate by the ``whole`` of ``x``.
    """

    def twice(factor: Array, b: Array, dtype: DType) -> Solution:
        half, error = _substituted(factor, b, dtype)
        return _substituted(adjoint_of(factor), half, dtype, error)

    b = np.eye(x.shape[-1]) if y is None else y
    triangle = np.triu(x) if upper else np.tril(x)
    answer = _solved(twice, triangle, b, adjoint=upper, left=True)
    if whole and (x != triangle).any():
        return replace(answer, value=solve(x, solve(x, b, upper).value, not upper).value)
    return answer


def _system(a: Array, y: Array, adjoint: bool, left: bool) -> tuple[Array, Array]:
    """The a and b of the same system, written as a @ z = b."""
    a = a.conj().swapaxes(-1, -2) if adjoint else a
    b = y[:, None] if y.ndim == 1 else y
    return (a, b) if left else (a.swapaxes(-1, -2), b.swapaxes(-1, -2))


def _solved(
    method: Callable[[Array, Array, DType], Solution], x: Array, y: Array, adjoint: bool, left: bool
) -> Answer:
    a = matrices(x, square=True)[0]
    z, error = method(*_system(a, y.astype(a.dtype), adjoint, left), x.dtype)
    if not left:
        z, error = z.mT, error.mT
    if y.ndim == 1:
        z, error = z[..., 0], error[..., 0]
    return bounded(z, error, x.dtype, ~np.isfinite(error))


def _eliminated(a: Array, b: Array, dtype: DType, narrow: bool) -> Solution:
    """If the matrix moves by E, then z moves by inv(a) @ E @ z. Each bound on E gives one on z."""
    lu = Elimination.of(a, dtype, narrow=narrow)
    z = np.linalg.solve(lu.matrix, b)
    size = np.abs(z) + flushed(dtype) / working_roundoff(dtype)
    gain, length = lengths(lu.inverse, -1)[..., None], lengths(size, -2)[..., None, :]
    by_column = gain * (lu.columns[..., None, :] @ size)
    by_row = np.abs(lu.inverse) @ lu.rows[..., None] * length
    error = np.fmin(
        _with_higher_orders(np.maximum(by_column, by_row), lu.scaled_spread()),
        _with_higher_orders(lu.whole[..., None, None] * gain * length, lu.whole_spread()),
    )
    error = error + a.shape[-1] * flushed(dtype) * gain
    terms = np.maximum(lengths(a, -2), 1)[..., None, :] @ size
    return z, np.where(overflows(terms, dtype), np.inf, error)


def _with_higher_orders(first: Array, spread: Array) -> Array:
    spread = spread[..., None, None]
    return np.where(spread < 0.5, first / (1 - spread), np.inf)


def _substituted(t: Array, b: Array, dtype: DType, doubt: Array | float = 0) -> Solution:
    """Solve with a triangle, for a ``b`` that is off by up to ``doubt``.

    Substitution is exact for a change of n u |T| (Theorem 8.5). A blocked kernel may multiply by an
    inverse instead, which errs by n u |inv(T)| |T| |inv(T)| (section 14.2) and so covers both.
    Neither depends on how the rows and columns are scaled.
    """
    if np.tril(t, -1).any():  # NumPy swaps no rows of an upper triangle
        doubt = doubt[..., ::-1, :] if isinstance(doubt, np.ndarray) else doubt
        z, error = _substituted(t[..., ::-1, ::-1], b[..., ::-1, :], dtype, doubt)
        return z[..., ::-1, :], error[..., ::-1, :]
    n, tiny = t.shape[-1], flushed(dtype)
    singular = (t.diagonal(0, -2, -1) == 0).any(-1)[..., None, None]
    t = np.where(singular, np.eye(n), t)
    size, gain, relative = np.abs(t), np.abs(np.linalg.inv(t)), (n + 2) * working_roundoff(dtype)
    reach = gain @ (np.abs(b) + doubt)
    terms = size @ (reach + tiny / relative * (1 + np.abs(b).sum(-2, keepdims=True)))
    first = gain @ (relative * terms + n * tiny)
    moved = first + gain @ (relative * size @ first)
    # Where a further order halves the error, all orders together no more than double it.
    settles = (gain @ (relative * size @ moved) <= moved / 2).all(-2, keepdims=True)
    large = overflows(np.maximum(terms, reach), dtype).any(-2, keepdims=True)
    error = 2 * moved + gain @ (doubt + np.zeros(b.shape))
    return np.linalg.solve(t, b), np.where(settles & ~large & ~singular, error, np.inf)


def cholesky(x: Array, upper: bool = False) -> Answer:
    """The Cholesky factor of a matrix, of which the lower triangle is read.

    The factor is exact for x + E with |E| <= (n + 1) u |L| |L|', in any order of sums (Theorem
    10.3). To first order E moves it by L times the lower triangle of inv(L) E inv(L)'; twice that
    covers the rest. That product is bounded by element, and by norm at a unit diagonal.

    A matrix that is not positive definite has any result, and the call may then be refused.
    """
    triangle = np.tril(x) if x.ndim > 1 else x
    a, broken = matrices(triangle, square=True)
    n = a.shape[-1]
    try:
        factor = np.linalg.cholesky(np.where(broken[..., None, None], np.eye(n), a))
    except np.linalg.LinAlgError:  # it does not say for which matrices
        broken = broken | np.vectorize(_has_no_factor, signature="(n,n)->()")(a)
        factor = np.linalg.cholesky(np.where(broken[..., None, None], np.eye(n), a))
    size, gain, scales = np.abs(factor), np.abs(np.linalg.inv(factor.mT)).mT, lengths(factor, -1)
    growth, rows = gain @ size, lengths(gain * scales[..., None, :], -1)[..., None]
    by_norm = norm_of_sizes(size / scales[..., None])[..., None, None] ** 2 * rows * rows.mT
    relative = (n + 1) * working_roundoff(x.dtype) * np.minimum(growth @ growth.mT, by_norm)
    sums = gain.sum(-1, keepdims=True)
    relative = np.tril(relative + n * flushed(x.dtype) * sums * sums.mT)
    undefined = broken | (relative.sum(-1).max(-1, initial=0) > 0.25)
    error, nan = 2 * size @ relative, np.isnan(triangle)
    if upper:
        factor, error, nan = adjoint_of(factor), error.mT, nan.mT
    return with_nan(bounded(factor, error, x.dtype, undefined[..., None, None]), nan)


def _has_no_factor(matrix: Array) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return True
    return False
