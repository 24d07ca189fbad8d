"""The functions that give drawn matrices a range of values, or a pattern.

Each leaves alone what it has made. They use only exactly rounded arithmetic.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType, float_format

from .rotations import CONDITIONS, with_condition

# Mending a matrix takes its diagonal this many binades past the reach of drawn values.
HEADROOM = 10


def as_doubles(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64, order="C")


def parts_of(x: Array) -> Array:
    return as_doubles(x).view(np.float64)


def from_parts(parts: Array, like: Array) -> Array:
    return (parts.view(np.complex128) if like.dtype.kind == "c" else parts).astype(like.dtype)


def scaled_by(x: Array, binades: Array | int) -> Array:
    return from_parts(np.ldexp(parts_of(x), binades), x)


def _reach(dtype: DType) -> int:
    return max(float_format(dtype).max_exponent // 4, 5)


def tame(x: Array, headroom: int = 0) -> Array:
    """Finite values whose squares neither overflow nor underflow."""
    reach, parts = _reach(x.dtype) + headroom, parts_of(x)
    mantissa, exponent = np.frexp(np.where(np.isfinite(parts), parts, 1))
    return from_parts(np.ldexp(mantissa * (exponent > -reach), np.minimum(exponent, reach)), x)


def at_scale(far: str, word: Callable[..., Array], x: Array, *options: Any) -> Array:
    """``word(x, *options)``, made so ``huge`` or ``tiny`` that squares leave the range.

    The squares of float16 fit its accumulator, so it stays as it is.
    """
    if far == "none" or x.dtype == np.float16:
        return word(x, *options)
    sign, binades = 1 if far == "huge" else -1, float_format(x.dtype).max_exponent * 9 // 16
    size = np.abs(parts_of(x))
    top = np.frexp(size.max(initial=0, where=np.isfinite(size)))[1]
    if sign * top >= binades - _reach(x.dtype) - HEADROOM:
        x = scaled_by(x, -sign * binades)
    return scaled_by(word(x, *options), sign * binades)


def flawed(x: Array, flaw: tuple[float, str] | None) -> Array:
    """Put NaN or an infinity into the middle matrix of a batch, alike in both of its triangles."""
    if flaw is None or x.size == 0:
        return x
    value, place = flaw
    spots: Any = {"first": (0, 0), "last": (-1, -1), "corners": ([0, -1], [-1, 0]), "all": ...}
    stack = x.reshape(-1, *x.shape[-2:]).copy()
    stack[len(stack) // 2][spots[place]] = value
    return stack.reshape(x.shape)


def real_diagonal(x: Array) -> Array:
    return np.where(np.eye(x.shape[-1], dtype=bool), x.real, x).astype(x.dtype)


def positive_diagonal(x: Array) -> Array:
    """Each element of the diagonal becomes the larger size of its parts."""
    size = np.maximum(np.abs(x.real), np.abs(x.imag))
    return np.where(np.eye(x.shape[-1], dtype=bool), size, x).astype(x.dtype)


def hermitian(x: Array) -> Array:
    """The lower triangle, mirrored, with a real diagonal."""
    lower = np.tri(x.shape[-1], dtype=bool)
    return real_diagonal(np.where(lower, x, np.conj(np.swapaxes(x, -1, -2))))


def structured(x: Array, structure: str) -> Array:
    """Give the matrices a structure, such as diagonal or triangular.

    Each is one for which a factorisation may have a branch, or a closed formula may cancel.
    """
    if structure in _MAKERS:
        return _MAKERS[structure](x) if x.size else x
    row, column = np.arange(x.shape[-2])[:, None], np.arange(x.shape[-1])
    if structure == "repeated_column":
        return np.where(column == x.shape[-1] - 1, x[..., :1], x)
    zero = {
        "dense": False,
        "diagonal": row != column,
        "triangular": row > column,
        "nilpotent": row >= column,
        "zero_diagonal": row == column,
        "zero_column": column == x.shape[-1] // 2,
    }[structure]
    return np.where(zero, np.zeros((), x.dtype), x)


def patterned(x: Array, structure: str) -> Array:
    """Tame matrices with the structure."""
    return structured(x if structure in CONDITIONS else tame(x), structure)


def _nearly_constant(x: Array) -> Array:
    """A large mean with a small spread: within 2^-10 of the first element, which is scaled up."""
    x = tame(x)
    binade = np.frexp(np.abs(parts_of(x[..., :1, :1])).max(-1, keepdims=True, initial=0))[1]
    x = tame(scaled_by(x, min(float_format(x.dtype).max_exponent // 4, 12) - binade))
    first = np.tile(parts_of(x[..., :1, :1]), x.shape[-1])
    spread = np.abs(first) / 1024
    return from_parts(np.clip(parts_of(x), first - spread, first + spread), x)


def _anti_diagonal(x: Array) -> Array:
    """The other diagonal dominates, so that elimination is accurate but must swap every row."""
    across = np.eye(x.shape[-1], dtype=bool)[::-1]
    rest = tame(np.where(across, np.zeros((), x.dtype), x))
    binade = np.frexp(np.abs(parts_of(rest)).max((-2, -1), keepdims=True))[1]
    return np.where(across, np.ldexp(1.5, binade + len(across).bit_length()), rest).astype(x.dtype)


def _graded(x: Array) -> Array:
    """D @ H @ D, where the diagonal of H dominates, and that of D falls by many binades."""
    n, half = x.shape[-1], (_reach(x.dtype) - 2) // 2
    diagonal, x = np.eye(n, dtype=bool), tame(x, HEADROOM)
    mantissa = np.frexp(parts_of(np.where(diagonal & (x == 0), np.ones((), x.dtype), x)))[0]
    scales = half - 2 * half * np.arange(n) // max(n - 1, 1)
    binades = scales[:, None] + scales - ~diagonal * (n.bit_length() + 2)
    return from_parts(np.ldexp(mantissa, np.repeat(binades, mantissa.shape[-1] // n, -1)), x)


def _skew(x: Array) -> Array:
    """Minus its own adjoint, so that the exponential is unitary."""
    lower = np.where(np.tri(x.shape[-1], k=-1, dtype=bool), as_doubles(x), 0)
    diagonal = (as_doubles(x) - as_doubles(x).real) * np.eye(x.shape[-1])
    return np.asarray(lower - lower.conj().swapaxes(-1, -2) + diagonal).astype(x.dtype)


def _rates(x: Array) -> Array:
    """The rates of a Markov chain: each row adds up to zero, and only the diagonal is negative."""
    diagonal = np.eye(x.shape[-1])
    rates = np.abs(as_doubles(x).real) * (1 - diagonal)
    return np.asarray(rates - diagonal * np.cumsum(rates, -1)[..., -1:]).astype(x.dtype)


def _cycle(x: Array) -> Array:
    """A cyclic permutation with signs. Its powers are exact, and its eigenvalues of one size."""
    places = np.roll(np.eye(x.shape[-1], dtype=int), 1, 0)
    return np.asarray(places * np.where(x.real < 0, -1, 1)).astype(x.dtype)


_MAKERS: dict[str, Callable[[Array], Array]] = {
    "nearly_constant": _nearly_constant,
    **{name: partial(with_condition, structure=name) for name in CONDITIONS},
    "anti_diagonal": _anti_diagonal,
    "graded": _graded,
    "graded_diagonal": lambda x: structured(_graded(x), "diagonal"),
    "hermitian": hermitian,
    "skew": _skew,
    "rates": _rates,
    "cycle": _cycle,
}
