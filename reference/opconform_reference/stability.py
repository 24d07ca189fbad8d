"""How far a stable factorisation may move its matrix, and the norms in which that is measured.

Theorems are those of Higham, "Accuracy and Stability of Numerical Algorithms", second edition.
numpy.linalg computes in float64 at most, so each bound counts the reference's own rounding too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType, accumulator, float_format, roundoff


def doubles(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)


def matrices(x: Array, *, square: bool = False) -> tuple[Array, Array]:
    """The matrices in double precision, and a mask of those not finite, which become zeros."""
    if x.ndim < 2 or (square and x.shape[-1] != x.shape[-2]):
        raise ValueError(f"the shape {x.shape} is not that of the matrices wanted")
    a = doubles(x)
    broken = np.asarray(~np.isfinite(a).all((-2, -1)))
    return np.where(broken[..., None, None], 0, a), broken


def adjoint_of(a: Array) -> Array:
    return np.asarray(np.conj(np.swapaxes(a, -1, -2)))


def lengths(a: Array, axis: int) -> Array:
    """The Euclidean lengths along an axis, with no square that could leave the range."""
    return np.asarray(np.hypot.reduce(np.abs(a), axis, initial=0))


def frobenius(a: Array) -> Array:
    return lengths(lengths(a, -1), -1)


def norm_of_sizes(a: Array) -> Array:
    """An upper bound of the 2-norm of |a|."""
    rows, columns = (np.abs(a).sum(axis).max(-1, initial=0) for axis in (-1, -2))
    return np.asarray(np.minimum(frobenius(a), np.sqrt(rows) * np.sqrt(columns)))


def working_roundoff(dtype: DType) -> float:
    """The relative error of one operation. Halves are taken to be factorised in float32."""
    return (roundoff(accumulator(dtype)) + 2.0**-53) * (2 if dtype.kind == "c" else 1)


def flushed(dtype: DType) -> float:
    """What one operation loses if its result underflows."""
    return float_format(accumulator(dtype)).smallest_normal


def overflows(size: Array, dtype: DType) -> Array:
    """Whether a few sums of such numbers may leave the range."""
    return np.asarray(~(size < float_format(accumulator(dtype)).largest / 8))


def iteration_error(a: Array, roundoff: float) -> float:
    """The relative backward error of a few sweeps of rotations, in float32 for halves.

    They stop when what is left is negligible, which in LAPACK's xBDSQR means up to 100 u.
    """
    return float((100 + 16 * max(a.shape[-2:])) * (min(roundoff, 2.0**-24) + 2.0**-53))


@dataclass(frozen=True)
class Elimination:
    """Square matrices, and the size of the change for which a solver is exact.

    That change is at most 3n u |L| |U| (Theorem 9.4), of which n u is the factorisation's (9.3).
    Pivoting keeps each column of |L| |U| about as long as the matrix's own, and Householder's QR
    errs by column too (19.4). A kernel may factorise the transpose, and then errs by row.

    Attributes:
        matrix: The matrices, with the identity in place of those that are ``singular``.
        columns: The length of each column of the change, if the matrix is factorised.
        rows: That of each row, if its transpose is.
        whole: The 2-norm of the change in either case.
    """

    matrix: Array
    singular: Array
    inverse: Array
    columns: Array
    rows: Array
    whole: Array

    @classmethod
    def of(
        cls, a: Array, dtype: DType, *, substitutions: bool = True, narrow: bool = False
    ) -> Self:
        """The elimination of the matrices ``a`` in ``dtype``.

        ``substitutions`` counts the two triangular solves as well as the factorisation. With
        ``narrow``, halves are factorised in their own dtype.
        """
        n, unit = a.shape[-1], max(working_roundoff(dtype), roundoff(dtype) * narrow)
        relative = (4 * (n + 1) if substitutions else 2 * (n + 4)) * unit
        columns, rows, whole = (
            relative * size + n * flushed(dtype)
            for size in (lengths(a, -2), lengths(a, -1), norm_of_sizes(a))
        )
        singular = np.asarray(~np.isfinite(np.linalg.slogdet(a).logabsdet))
        try:
            inverse = np.linalg.inv(np.where(singular[..., None, None], np.eye(n), a))
        except np.linalg.LinAlgError:  # its factorisation rounds in another order than slogdet's
            singular = singular | np.vectorize(_has_no_inverse, signature="(n,n)->()")(a)
            inverse = np.linalg.inv(np.where(singular[..., None, None], np.eye(n), a))
        a = np.where(singular[..., None, None], np.eye(n), a)
        return cls(a, singular, inverse, columns, rows, whole)

    def scaled_spread(self) -> Array:
        """A bound on the sum of the singular values of the inverse times the change.

        It is the condition number times the backward error, but stays small for a diagonal or a
        permuted one however it is scaled.
        """
        by_column = (lengths(self.inverse, -1) * self.columns).sum(-1)
        by_row = (lengths(self.inverse, -2) * self.rows).sum(-1)
        return np.where(self.singular, np.inf, np.maximum(by_column, by_row))

    def whole_spread(self) -> Array:
        """A bound on the norm of that product, which is less for a large, evenly scaled matrix."""
        return np.where(self.singular, np.inf, self.whole * frobenius(self.inverse))

    def spread(self) -> Array:
        """The relative error of a solution. From 1 on, the changed matrix may be singular."""
        return np.asarray(np.fmin(self.scaled_spread(), self.whole_spread()))


def _has_no_inverse(matrix: Array) -> bool:
    try:
        np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return True
    return False
