"""Powers and the exponential of a matrix. Both are found by squaring, and the bounds follow it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.elimination import inv
from opconform_reference.matrix_results import bounded, with_nan
from opconform_reference.precision import (
    DType,
    float_format,
    is_half,
    is_inexact,
    roundoff,
    underflow,
)
from opconform_reference.products import matmul
from opconform_reference.stability import (
    doubles,
    flushed,
    matrices,
    norm_of_sizes,
    overflows,
    working_roundoff,
)
from opconform_reference.summation import half_accumulation

T = TypeVar("T")
# Matrices, and the error of each element. It is not finite after an overflow.
Rounded = tuple[Array, Array]

# Terms of Taylor's series after which the rest is below 2^-53, for a norm of up to 1.
_TERMS = 18


def matrix_power(x: Array, exponent: int) -> Answer:
    """The product of so many copies of each matrix, or of its inverse if that is negative."""
    a, broken = matrices(x, square=True)
    if exponent in (0, 1):
        value = x if exponent else np.broadcast_to(np.eye(x.shape[-1], dtype=x.dtype), x.shape)
        return Answer(doubles(value), np.zeros(x.shape)) if is_inexact(x.dtype) else Answer(value)
    if not is_inexact(x.dtype):
        if exponent < 0:
            raise ValueError("a matrix of integers has no negative powers")
        return _by_squaring(_integer_product, Answer(x, undefined=np.zeros((), bool)), exponent)
    base = (a, np.zeros(a.shape)) if exponent > 0 else _inverse(x)
    value, error = _by_squaring(partial(_product, dtype=x.dtype), base, abs(exponent))
    answer = bounded(value, error, x.dtype, broken[..., None, None] | ~np.isfinite(error))
    return with_nan(answer, np.isnan(x) & (exponent > 0))


def _by_squaring(times: Callable[[T, T], T], base: T, n: int) -> T:
    if n == 1:
        return base
    rest = _by_squaring(times, times(base, base), n // 2)
    return times(base, rest) if n % 2 else rest


def _integer_product(x: Answer, y: Answer) -> Answer:
    product = matmul(x.value, y.value)
    assert x.undefined is not None
    assert y.undefined is not None
    assert product.undefined is not None
    overflowed = product.undefined.any((-2, -1), keepdims=True) | x.undefined | y.undefined
    return Answer(product.value, undefined=overflowed)


def _inverse(x: Array) -> Rounded:
    """The inverse. That of a permutation with signs takes no rounding."""
    answer, size = inv(x), np.abs(doubles(x))
    assert answer.error is not None
    exact = (np.isin(x, (-1, 0, 1)).all(-1) & (size.sum(-1) == 1) & (size.sum(-2) == 1)).all(-1)
    return answer.value, np.where(exact[..., None, None], 0, answer.error)


def _product(x: Rounded, y: Rounded, dtype: DType) -> Rounded:
    """The product of two powers, which commute, and so may be multiplied in either order."""
    (a, ours), (b, theirs), n = x, y, x[0].shape[-1]
    value, left, right = a @ b, np.abs(a), np.abs(b)
    size = np.maximum(left @ right, right @ left)
    carried = np.maximum(
        ours @ (right + theirs) + left @ theirs, theirs @ (left + ours) + right @ ours
    )
    steps = 2 * (n + 4) if dtype.kind == "c" else n + 1
    rounding = steps * working_roundoff(dtype) * (size + carried) + n * underflow(dtype)
    if is_half(dtype):
        squares = np.maximum(left**2 @ right**2, right**2 @ left**2)
        rounding += half_accumulation(value, size, squares, n, dtype)
        rounding += 2 * roundoff(dtype) * (np.abs(value) + carried)
    form = float_format(dtype)
    whole = (a == np.rint(a)) & (b == np.rint(b)) & (carried == 0) & (4 * size <= 2.0**form.digits)
    error = np.where(whole.all((-2, -1), keepdims=True), 0, carried + rounding)
    return value, np.where(size + error < form.largest / 2, error, np.inf)


def matrix_exp(x: Array) -> Answer:
    """The sum of x^k / k!, as a power of the exponential of a fraction B of x.

    Polynomials and Pade's fractions are used up to a 1-norm of 3 to 5.4, where their truncation is
    a backward error of u (Higham, "The scaling and squaring method for the matrix exponential
    revisited", 2005). Their terms add up to exp(|B|), and may cancel in the result or in the
    denominator. Each squaring then doubles the error times the norm, which for a normal matrix
    comes to its condition number |x|. The bound is on the 2-norm, and so on each element.
    """
    a, broken = matrices(x, square=True)
    n, unit = a.shape[-1], working_roundoff(x.dtype)
    norm = np.abs(a).sum(-2).max(-1, initial=0)
    hopeless = broken | ~(norm * unit < 1)
    a, norm = np.where(hopeless[..., None, None], 0, a), np.where(hopeless, 0, norm)
    squarings = np.maximum(np.frexp(norm / 4)[1], 0)
    value = np.linalg.matrix_power(_series(a * np.ldexp(0.25, -squarings)[..., None, None]), 4)
    error = (n / 2 + 10) * unit * np.exp(np.ldexp(norm, -squarings)) * np.maximum(_norm(value), 1)
    error, value = np.array(error), np.array(value)
    for step in range(squarings.max(initial=0)):
        due = (step < squarings) & np.isfinite(error)
        power, moved = value[due], error[due]
        terms = norm_of_sizes(power) ** 2
        moved = moved * (2 * _norm(power) + moved) + (n + 1) * (unit * terms + flushed(x.dtype))
        value[due], error[due] = power @ power, np.where(overflows(terms, x.dtype), np.inf, moved)
    undefined = (hopeless | ~np.isfinite(error))[..., None, None]
    return with_nan(bounded(value, error[..., None, None], x.dtype, undefined), np.isnan(x))


def _series(a: Array) -> Array:
    total = identity = np.eye(a.shape[-1])
    for k in range(_TERMS, 0, -1):
        total = identity + a @ total / k
    return total


def _norm(a: Array) -> Array:
    return np.asarray(np.linalg.svdvals(a).max(-1, initial=0))
