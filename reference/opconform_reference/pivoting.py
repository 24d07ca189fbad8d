"""LU with partial pivoting. Ties and rounding choose pivots, so a checker has the definition."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.matrix_results import check_not_hidden, finite_ones
from opconform_reference.precision import float_format
from opconform_reference.stability import Elimination, matrices


def lu(x: Array, layout: str = "swaps", wide_indices: bool = False) -> tuple[Answer, ...]:
    """The factors of x = P @ L @ U, as ``matrices`` or packed into one.

    Beside the packed ones, P is the row with which each is swapped in turn (``swaps``), or the row
    of x that each row of L @ U is (``permutation``). Those forms are for solving, and so may be
    refused if a pivot can be zero.
    """
    a, broken = matrices(x)
    packed, swaps = eliminated(a)
    overflowed = _may_overflow(packed, float_format(x.dtype).largest)[..., None, None]
    packed[broken] = np.nan
    order, k = _order(swaps, a.shape[-2]), swaps.shape[-1]
    # While the pivots stay, the factors move by about the relative error of a solution.
    spread = Elimination.of(
        np.take_along_axis(a, order[..., None], -2)[..., :k, :k], x.dtype
    ).spread()
    of_lower = np.minimum(spread, 1)[..., None, None]
    of_upper = of_lower * np.abs(a).max((-2, -1), keepdims=True, initial=0)
    if layout == "matrices":
        p = (np.arange(a.shape[-2])[:, None] == order[..., None, :]).astype(float)
        factors = zip((p, *_unpacked(packed)), (None, of_lower, of_upper), strict=True)
        return tuple(Answer(*each, overflowed, may_raise=bool(broken.any())) for each in factors)
    error = np.where(np.tri(a.shape[-2], a.shape[-1], -1, dtype=bool), of_lower, of_upper)
    rows = (swaps if layout == "swaps" else order).astype(np.int64 if wide_indices else np.int32)
    may_raise = not (spread < 0.5).all()
    pivots = Answer(rows, undefined=overflowed[..., 0])
    return Answer(packed, error, overflowed, may_raise=may_raise), pivots


def eliminated(a: Array) -> tuple[Array, Array]:
    """The packed factors and the swaps, with the largest element of each column as its pivot."""
    (*batch, m, n), k = a.shape, min(a.shape[-2:])
    work = a.reshape(np.prod(batch, dtype=int), m, n).copy()
    swaps, each = np.zeros((len(work), k), int), np.arange(len(work))
    for j in range(k):
        swaps[:, j] = row = j + np.abs(work[:, j:, j]).argmax(-1)
        work[each, row], work[:, j] = work[:, j].copy(), work[each, row]
        # NumPy's complex division overflows for a subnormal pivot, unless it has a wider range.
        pivot = work[:, j, j, None].astype(np.result_type(a, np.longdouble))
        work[:, j + 1 :, j] = work[:, j + 1 :, j] / np.where(pivot == 0, 1, pivot)
        work[:, j + 1 :, j + 1 :] -= work[:, j + 1 :, j, None] * work[:, j, None, j + 1 :]
    return work.reshape(a.shape), swaps.reshape(*batch, k)


def _may_overflow(packed: Array, largest: float) -> Array:
    """Which matrices have factors so large that an elimination may leave the range."""
    return np.asarray(~(np.abs(packed) <= largest / 2).all((-2, -1)))


def check_lu(
    result: list[Array], x: Array, layout: str, wide_indices: bool, *, roundoff: float
) -> str | None:
    """|P' A - L U| <= k u |L| |U|, in any order of elimination.

    That is Theorem 9.3 of Higham, "Accuracy and Stability of Numerical Algorithms". Halves are
    eliminated in float32, and then both factors are rounded. A matrix whose elimination may
    overflow has any result.
    """
    a, *parts = finite_ones(x, result)
    defined = ~_may_overflow(eliminated(a)[0], float(np.finfo(x.dtype).max))
    a, *parts = (each[defined] for each in (a, *parts))
    m, k, is_complex = a.shape[-2], min(a.shape[-2:]), a.dtype.kind == "c"
    if layout == "matrices":
        p, lower, upper = parts
        order = np.abs(p).argmax(-2) if m else np.zeros(p.shape[:-1], int)
        if (p != (np.arange(m)[:, None] == order[..., None, :])).any():
            return "P is not a permutation matrix"
        if (np.triu(lower) != np.eye(m, k)).any() or np.tril(upper, -1).any():
            return "L is not unit lower triangular, or U not upper triangular"
    else:
        (lower, upper), order = _unpacked(parts[0]), parts[1].astype(int)
        if ((order < 0) | (order >= m)).any():
            return "a pivot names no row"
        order = _order(order, m) if layout == "swaps" else order
    if (np.sort(order) != np.arange(m)).any():
        return "the rows are not permuted"
    steps = 2 * (k + 2) * (min(roundoff, 2.0**-24) + 2.0**-53) * (1 + is_complex) + 2 * roundoff
    tiny = float(np.finfo(x.dtype).smallest_normal)
    flushed = tiny * k + (tiny * np.abs(upper)).sum(-2)[:, None]
    allowed = steps * np.abs(lower) @ np.abs(upper) + flushed
    residual = np.abs(np.take_along_axis(a, order[..., None], -2) - lower @ upper)
    if (wrong := ~(residual <= allowed) | ~np.isfinite(allowed)).any():
        return f"P @ L @ U is off by {residual[wrong][0]:.3g}, past {allowed[wrong][0]:.3g}"
    # LAPACK compares complex candidates by the sum of their parts' sizes.
    if np.abs(lower).max(initial=0) > (1 + 8 * roundoff) * (np.sqrt(2) if is_complex else 1):
        return f"a multiplier of {np.abs(lower).max():.3g} shows a pivot that was not the largest"
    return check_not_hidden(result, x)


def _order(swaps: Array, m: int) -> Array:
    order = np.tile(np.arange(m), (*swaps.shape[:-1], 1))
    for j in range(swaps.shape[-1]):
        other = np.take_along_axis(order, swaps[..., j, None], -1)
        np.put_along_axis(order, swaps[..., j, None], order[..., j, None].copy(), -1)
        order[..., j, None] = other
    return order


def _unpacked(packed: Array) -> tuple[Array, Array]:
    m, k = packed.shape[-2], min(packed.shape[-2:])
    return np.tril(packed[..., :k], -1) + np.eye(m, k), np.triu(packed[..., :k, :])
