"""Unitary decompositions, and what follows from singular values.

The factors are not unique, so a checker holds them to the definition. It measures what LAPACK's
own tests do: the residual against the norm of the matrix, and the departure from orthonormality.
"""

from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.matrix_results import bounded, check_not_hidden, finite_ones
from opconform_reference.precision import DType, roundoff
from opconform_reference.stability import doubles, flushed, frobenius, iteration_error, matrices


def qr(x: Array, mode: str = "reduced") -> tuple[Answer, Answer]:
    a, broken = matrices(x)
    q, r = np.linalg.qr(a, "complete" if mode == "complete" else "reduced")
    return _factor(q, broken), _factor(r, broken)


def check_qr(result: list[Array], x: Array, mode: str, *, roundoff: float) -> str | None:
    a, q, r = finite_ones(x, result)
    slack = _reflection_error(a, roundoff)
    if np.tril(r, -1).any():
        return "R is not upper triangular"
    return (
        _not_orthonormal("Q", q, slack)
        or _not_the_matrix("Q @ R", q @ r, a, slack, x)
        or check_not_hidden(result, x)
    )


def eigh(x: Array, uplo: str = "L", vectors: bool = True) -> Answer | tuple[Answer, Answer]:
    a, broken = matrices(mirrored(x, uplo), square=True)
    if not vectors:
        return _spectrum(np.linalg.eigvalsh(a), a, x.dtype, broken)
    values, columns = np.linalg.eigh(a)
    return _spectrum(values, a, x.dtype, broken), _factor(columns, broken)


def check_eigh(
    result: list[Array], x: Array, uplo: str, vectors: bool, *, roundoff: float
) -> str | None:
    if hidden := check_not_hidden(result, mirrored(x, uplo)):
        return hidden
    a, values, *factors = finite_ones(mirrored(x, uplo), result)
    slack = iteration_error(a, roundoff) + 4 * roundoff
    if values.imag.any() or (np.diff(values.real) < 0).any():
        return "the eigenvalues are not real and ascending"
    if not vectors:
        return _not_the_values(values, np.linalg.eigvalsh(a), slack, x)
    [v] = factors
    product = v * values[..., None, :] @ v.conj().swapaxes(-1, -2)
    return _not_orthonormal("V", v, slack) or _not_the_matrix("V diag(w) V'", product, a, slack, x)


def svd(
    x: Array, full_matrices: bool = True, vectors: bool = True
) -> Answer | tuple[Answer, Answer, Answer]:
    if not vectors:
        return singular_values(x)
    a, broken = matrices(x)
    u, values, vh = np.linalg.svd(a, full_matrices)
    return _factor(u, broken), _spectrum(values, a, x.dtype, broken), _factor(vh, broken)


def singular_values(x: Array) -> Answer:
    a, broken = matrices(x)
    return _spectrum(np.linalg.svdvals(a), a, x.dtype, broken)


def check_svd(
    result: list[Array], x: Array, full_matrices: bool, vectors: bool, *, roundoff: float
) -> str | None:
    if hidden := check_not_hidden(result, x):
        return hidden
    a, *factors = finite_ones(x, result)
    slack, k = iteration_error(a, roundoff) + 4 * roundoff, min(a.shape[-2:])
    if not vectors:
        return _not_the_values(factors[0], np.linalg.svdvals(a), slack, x)
    u, values, vh = factors
    if (values < 0).any() or (np.diff(values) > 0).any():
        return "the singular values are not descending and at least zero"
    product = u[..., :k] * values[..., None, :] @ vh[..., :k, :]
    return (
        _not_orthonormal("U", u, slack)
        or _not_orthonormal("V", vh.swapaxes(-1, -2), slack)
        or _not_the_matrix("U diag(s) Vh", product, a, slack, x)
    )


def _factor(value: Array, broken: Array) -> Answer:
    return Answer(np.where(broken[..., None, None], np.nan, value), may_raise=bool(broken.any()))


def _spectrum(values: Array, a: Array, dtype: DType, broken: Array) -> Answer:
    """Singular values or eigenvalues with their error bound, and NaN for a ``broken`` matrix.

    No singular value, and no eigenvalue of a Hermitian matrix, moves further than the matrix.
    """
    norm = np.abs(values).max(-1, keepdims=True, initial=0)
    error = iteration_error(a, roundoff(dtype)) * norm + values.shape[-1] * flushed(dtype)
    answer = bounded(np.where(broken[..., None], np.nan, values), error, dtype, np.zeros((), bool))
    return replace(answer, may_raise=bool(broken.any()))


def _reflection_error(a: Array, roundoff: float) -> float:
    """The relative backward error of Householder's QR.

    Each reflection takes sums over a column, and its vector, its scale and its result are stored in
    the matrix's dtype. Halves are summed in float32. The 2^-53 is for our own arithmetic.
    """
    summed = (8 + 4 * a.shape[-2]) * (min(roundoff, 2.0**-24) + 2.0**-53)
    return float(summed + (4 + 4 * min(a.shape[-2:])) * roundoff)


def mirrored(x: Array, uplo: str) -> Array:
    """The Hermitian matrix that one triangle stands for."""
    a = doubles(x)
    lower = np.tril(a if uplo == "L" else a.conj().swapaxes(-1, -2))
    mirrored = lower + lower.conj().swapaxes(-1, -2)
    return np.where(np.eye(a.shape[-2], a.shape[-1], dtype=bool), a.real, mirrored)


def _not_orthonormal(name: str, q: Array, slack: float) -> str | None:
    departure = np.abs(q.conj().swapaxes(-1, -2) @ q - np.eye(q.shape[-1])).max(initial=0)
    if departure <= slack:
        return None
    return f"the columns of {name} are not orthonormal: off by {departure:.3g}, past {slack:.3g}"


def _not_the_values(values: Array, true: Array, slack: float, x: Array) -> str | None:
    allowed = slack * np.abs(true).max(-1, keepdims=True, initial=0) + _lost(x)
    wrong = ~(np.abs(values - true) <= allowed)
    return (
        f"expected {true[wrong][0]:.9g}, observed {values[wrong][0]:.9g}" if wrong.any() else None
    )


def _lost(x: Array) -> float:
    """What flushing small numbers may do to the norm of a matrix. Halves are summed in float32."""
    return float(max(x.shape[-2:]) ** 2 * min(float(np.finfo(x.dtype).smallest_normal), 2.0**-126))


def _not_the_matrix(name: str, product: Array, a: Array, slack: float, x: Array) -> str | None:
    residual, norm = frobenius(product - a), frobenius(a)
    wrong = ~(residual <= slack * norm + _lost(x))
    if not wrong.any():
        return None
    return f"{name} is not the matrix: off by {residual[wrong][0]:.3g} in {norm[wrong][0]:.3g}"
