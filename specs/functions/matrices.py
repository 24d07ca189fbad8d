"""The functions that move drawn matrices and signals into the domain of an op.

Each leaves alone what is already in its domain. LAPACK only decides whether a matrix is mended and
by which round number, so the values have the same bits on every machine.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import accumulator, float_format, roundoff
from opconform_reference.products import label_sizes

# Mending a matrix takes its diagonal this many binades past the reach of drawn values.
_HEADROOM = 10
# No exact eigenvalue or singular value is likely to lie on a boundary that this factor sets.
_OFF_GRID = 1.37


def _as_doubles(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64, order="C")


def _parts(x: Array) -> Array:
    return _as_doubles(x).view(np.float64)


def _from_parts(parts: Array, like: Array) -> Array:
    return (parts.view(np.complex128) if like.dtype.kind == "c" else parts).astype(like.dtype)


def _tame(x: Array, headroom: int = 0) -> Array:
    """Finite values whose squares neither overflow nor underflow.

    LAPACK promises nothing for NaN or infinity, and a factorisation need not rescale its matrix.
    """
    reach = max(float_format(x.dtype).max_exponent // 4, 5) + headroom
    parts = _parts(x)
    mantissa, exponent = np.frexp(np.where(np.isfinite(parts), parts, 1))
    return _from_parts(np.ldexp(mantissa * (exponent > -reach), np.minimum(exponent, reach)), x)


def _real_diagonal(x: Array) -> Array:
    return np.where(np.eye(x.shape[-1], dtype=bool), x.real, x).astype(x.dtype)


def _hermitian(x: Array) -> Array:
    """The lower triangle, mirrored, with a real diagonal."""
    lower = np.tri(x.shape[-1], dtype=bool)
    return _real_diagonal(np.where(lower, x, np.conj(np.swapaxes(x, -1, -2))))


def _structured(x: Array, structure: str) -> Array:
    """Give the matrices a structure, such as diagonal or triangular.

    A pattern for which a factorisation may have a branch, or a closed formula may cancel.
    """
    if structure == "nearly_constant":
        return _nearly_constant(x)
    row, column = np.arange(x.shape[-2])[:, None], np.arange(x.shape[-1])
    if structure == "repeated_column":
        return np.where(column == x.shape[-1] - 1, x[..., :1], x)
    zero = {
        "dense": False,
        "diagonal": row != column,
        "triangular": row > column,
        "zero_diagonal": row == column,
        "zero_column": column == x.shape[-1] // 2,
    }[structure]
    return np.where(zero, np.zeros((), x.dtype), x)


def _nearly_constant(x: Array) -> Array:
    """A large mean with a small spread: within 2^-10 of the first element, which is scaled up."""
    x = _tame(x)
    binade = np.frexp(np.abs(_parts(x[..., :1, :1])).max(-1, keepdims=True, initial=0))[1]
    wanted = min(float_format(x.dtype).max_exponent // 4, 12)
    x = _tame(_from_parts(np.ldexp(_parts(x), wanted - binade), x))
    first = np.tile(_parts(x[..., :1, :1]), x.shape[-1])
    spread = np.abs(first) / 1024
    return _from_parts(np.clip(_parts(x), first - spread, first + spread), x)


def _with_bounded_minors(x: Array) -> Array:
    """Scale matrices down by a power of two, until Hadamard's inequality lets no minor overflow."""
    x, n = _tame(x), max(x.shape[-1], 1)
    mean_square = np.square(_parts(x)).sum((-2, -1), keepdims=True) / n
    excess = np.frexp(mean_square)[1] - 2 * (float_format(x.dtype).max_exponent - 8) // n
    return _tame(_from_parts(np.ldexp(_parts(x), np.minimum(-excess // 2, 0)), x))


def _mended(
    x: Array, spectrum: Callable[[Array], Array], shift: Callable[[Array, Array], Array]
) -> Array:
    """Adds ``shift(least, most)`` to the diagonal of each matrix that is nearly singular."""
    kept = _tame(x, _HEADROOM)
    if x.size == 0:
        return kept
    values = spectrum(_as_doubles(kept))
    limit = 512 * (max(x.shape[-2:]) + 4) * roundoff(accumulator(x.dtype))
    poor = values.min(-1) <= limit * values.max(-1)
    if poor.any():
        matrices = _as_doubles(_tame(x[poor]))
        values = spectrum(matrices)
        amount = shift(values.min(-1), np.abs(values).max(-1))
        kept[poor] = matrices + amount[:, None, None] * np.eye(*x.shape[-2:])
    return _tame(kept, _HEADROOM)


def _power_of_two_above(x: Array) -> Array:
    return np.asarray(np.ldexp(1.0, np.frexp(_OFF_GRID * x)[1]))


def _full_rank(x: Array) -> Array:
    """The matrices, made well enough conditioned for an inverse to keep a few digits."""
    return _mended(x, np.linalg.svdvals, lambda least, most: _power_of_two_above(most))


def _positive_definite(x: Array) -> Array:
    def just_enough(least: Array, most: Array) -> Array:
        step = _power_of_two_above(most) / 32
        return np.asarray(step * np.ceil(_OFF_GRID - least / step))

    return _hermitian(_mended(_hermitian(x), np.linalg.eigvalsh, just_enough))


def _invertible_triangle(x: Array, lower: bool, unit_diagonal: bool) -> Array:
    """Make one triangle invertible. What lies outside is not to be read, and stays as drawn."""
    read = np.tri(x.shape[-1], k=-unit_diagonal, dtype=bool)
    read = read if lower else read.T
    triangle = _full_rank(np.where(read, x, np.eye(x.shape[-1], dtype=x.dtype)))
    if unit_diagonal:
        scaled = _parts(triangle) / _parts(triangle)[..., :1, :1]
        triangle = _tame(_from_parts(scaled, x), _HEADROOM)
    return np.where(read, triangle, x)


def _apart(values: Array) -> bool:
    """Whether the sorted values of each matrix lie a fiftieth of the largest from each other."""
    gaps = np.abs(np.diff(values))
    return bool(np.all(50 * gaps > np.abs(values).max(-1, keepdims=True, initial=0)))


def _distinct_singular_values(x: Array) -> bool:
    """Whether they keep clear of each other and of zero, where they have kinks."""
    values = np.linalg.svdvals(_as_doubles(_tame(x)))
    return _apart(np.concatenate([values, np.zeros((*values.shape[:-1], 1))], -1))


def _distinct_eigenvalues(x: Array) -> bool:
    return _apart(np.linalg.eigvalsh(_as_doubles(_tame(x))))


def _independent_columns(x: Array) -> bool:
    """Whether as many first columns as there can be are far from dependent."""
    values = np.linalg.svdvals(_as_doubles(_tame(x[..., : x.shape[-2]])))
    return bool(np.all(50 * values > values[..., :1]))


def _overflowing(x: Array, other: Array | float, terms: int) -> Array:
    """True where a sum of ``terms`` products with the largest of ``other`` may have no result."""
    if x.dtype.kind in "iu":
        largest = float(np.iinfo(x.dtype).max)
    else:
        largest = float_format(accumulator(x.dtype)).largest / 4
    size, others = np.abs(_as_doubles(x)), np.abs(_as_doubles(np.asarray(other)))
    too_large = ~(size * terms * others.max(initial=1, where=np.isfinite(others)) <= largest)
    return np.asarray(too_large & (np.isfinite(size) | (x.dtype.kind == "c")))


def _overflowing_factor(x: Array, count: int, terms: int) -> Array:
    """True where ``terms`` products of ``count`` such factors may overflow the dtype itself."""
    largest = np.iinfo(x.dtype).max if x.dtype.kind in "iu" else float_format(x.dtype).largest / 4
    size = np.abs(_as_doubles(x))
    safe: Array = size <= (largest / max(terms, 1)) ** (1 / count)
    return ~safe & (~np.isnan(size) | (count > 1))


def _stretches_a_label(equation: str, operands: Sequence[Array]) -> bool:
    return any(len(sizes) > 1 for sizes in label_sizes(equation, operands).values())


def _unsummable(x: Array) -> Array:
    """True for NaN, and for values with which a Fourier transform may overflow."""
    return ~(np.abs(_as_doubles(x)) < float_format(accumulator(x.dtype)).largest / 2**28)


def _half_spectrum(x: Array, n: int | None, axis: int) -> Array:
    """The spectrum, made real at frequency zero and at Nyquist's.

    A real ``x`` has the two parts in its last axis.
    """
    x = x.copy()
    imaginary = np.moveaxis(x.imag if x.dtype.kind == "c" else x[..., 1], axis, -1)
    length = n or 2 * (imaginary.shape[-1] - 1)
    imaginary[..., np.isin(2 * np.arange(imaginary.shape[-1]), (0, length))] = 0
    return x


FUNCTIONS: dict[str, Any] = {
    "tame": _tame,
    "structured": _structured,
    "real_diagonal": _real_diagonal,
    "hermitian": _hermitian,
    "with_bounded_minors": _with_bounded_minors,
    "full_rank": _full_rank,
    "positive_definite": _positive_definite,
    "invertible_triangle": _invertible_triangle,
    "distinct_singular_values": _distinct_singular_values,
    "distinct_eigenvalues": _distinct_eigenvalues,
    "independent_columns": _independent_columns,
    "overflowing": _overflowing,
    "overflowing_factor": _overflowing_factor,
    "stretches_a_label": _stretches_a_label,
    "unsummable": _unsummable,
    "half_spectrum": _half_spectrum,
}
