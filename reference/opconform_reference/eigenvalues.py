"""The eigenvalues and right eigenvectors of any square matrix, which come in any order."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.matrix_results import check_not_hidden, finite_ones
from opconform_reference.stability import frobenius, iteration_error, lengths, matrices


def eig(x: Array, vectors: bool = True) -> tuple[Answer, ...]:
    a, broken = matrices(x, square=True)
    found = np.linalg.eig(a) if vectors else (np.linalg.eigvals(a),)
    results = [each.astype(np.complex128) for each in found]
    for each in results:
        each[broken] = np.nan
    return tuple(Answer(each, may_raise=bool(broken.any())) for each in results)


def check_eig(result: list[Array], x: Array, vectors: bool, *, roundoff: float) -> str | None:
    """The results are exact for a matrix within the backward error of the QR algorithm."""
    a, values, *rest = finite_ones(x, result)
    core, norm = _core(a), frobenius(a)
    norm = np.where(norm > 0, norm, 1)[:, None]
    a, values = a / norm[..., None], values / norm
    slack = iteration_error(a, roundoff) + 4 * roundoff
    balanced = slack + float(np.finfo(x.dtype).smallest_normal) / norm
    moved = balanced * _imbalance(np.where(core, a, 0))[:, None]
    if vectors:
        [v] = rest
        if not (np.abs(lengths(v, -2) - 1) <= slack).all():
            return "the eigenvectors do not have length 1"
        residual = lengths(a @ v - v * values[:, None], -2)
        if not (residual <= moved).all():
            return f"A v is not w v: off by {residual.max():.3g} of the norm of A"
    return _not_the_spectrum(values, a, balanced, moved) or check_not_hidden(result, x)


def _core(a: Array) -> Array:
    """A mask of the submatrix that LAPACK's xGEBAL scales. A triangular matrix has none.

    A row or a column that is zero off the diagonal isolates an eigenvalue. xGEBAL permutes such
    rows and their columns aside until none is left, and leaves their scales at 1.
    """
    core = np.ones(a.shape, bool)
    links = (a != 0) & ~np.eye(a.shape[-1], dtype=bool)
    while True:
        coupled = (links & core).any(-1) & (links & core).any(-2)
        smaller = coupled[:, :, None] & coupled[:, None, :]
        if (smaller == core).all():
            return core
        core = smaller


def _imbalance(a: Array) -> Array:
    """How much a backward error grows when the balancing of rows against columns is undone.

    LAPACK's xGEEV is stable for the balanced matrix only (James, Langou and Lowery, "On matrix
    balancing and eigenvector computation", 2014).
    """
    scales = np.ones(a.shape[:-1])
    for _ in range(16):  # half steps of Osborne's iteration, for all rows at once
        balanced = np.abs(a) * scales[:, None, :] / scales[:, :, None]
        rows, columns = balanced.sum(-1), balanced.sum(-2)
        both = (rows > 0) & (columns > 0)
        scales = scales * np.where(both, rows, 1) ** 0.25 / np.where(both, columns, 1) ** 0.25
    return np.asarray(scales.max(-1, initial=1) / scales.min(-1, initial=1))


def _not_the_spectrum(values: Array, a: Array, balanced: Array, moved: Array) -> str | None:
    """What shows that these are not all the eigenvalues of a matrix near ``a``, whose norm is 1.

    The traces of the first powers are well-conditioned even where no eigenvalue is, and balancing
    keeps them. Each simple eigenvalue moves by the change times the length of its left vector.
    """
    n = a.shape[-1]
    for power, product in enumerate((a, a @ a, a @ a @ a), 1):
        gap = np.abs((values**power).sum(-1) - np.trace(product, 0, -2, -1))
        if not (gap <= np.sqrt(n) * ((1 + balanced[:, 0]) ** power - 1)).all():
            return f"the eigenvalues to the power {power} do not add up to the trace"
    true, v = np.linalg.eig(a)
    simple = np.isfinite(np.linalg.slogdet(v)[1])
    left = lengths(np.linalg.inv(np.where(simple[:, None, None], v, np.eye(n))), -1)
    radius = 2 * moved * np.where(simple[:, None] & np.isfinite(left), left, np.inf)
    inside = np.abs(values[:, None, :] - true[..., None]) <= radius[..., None]
    touching = np.abs(true[:, None, :] - true[..., None]) <= radius[..., None] + radius[:, None, :]
    if not inside.any(-2).all():
        return "a value is no eigenvalue"
    if ((touching.sum(-1) == 1) & (inside.sum(-1) != 1)).any():
        return "a simple eigenvalue is missing, or repeated"
    return None
