"""Arithmetic that carries a running bound on the error of a low-precision evaluation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType, accumulator, float_format, is_half, roundoff, widen
from opconform_reference.summation import half_accumulation

Function = Callable[[Array], Array]


@dataclass(frozen=True, slots=True)
class Inexact:
    """Exact values, with a bound on the error of a computation that rounds each step to ``dtype``.

    The error is not finite after an overflow.
    """

    value: Array
    error: Array
    dtype: DType

    @classmethod
    def of(cls, x: Array) -> Self:
        """An exact input, with no error so far.

        Infinities make a result undefined: gates that saturate would multiply them by zero.
        """
        infinite = np.isinf(x)
        return cls(np.where(infinite, 0, widen(x)), np.where(infinite, np.inf, 0), x.dtype)

    def __getitem__(self, index: Any) -> "Inexact":
        return Inexact(self.value[index], self.error[index], self.dtype)

    def __add__(self, other: "Inexact") -> "Inexact":
        # The terms of a longer sum may be added in another order.
        value, size = self.value + other.value, self.size + other.size
        size[np.isinf(value)] = 0  # an infinity that was given, which no rounding changes
        return Inexact(value, self.error + other.error, self.dtype).rounded(size)

    def __mul__(self, other: "Inexact") -> "Inexact":
        ours, theirs = self.size, other.size
        error = self.error * (theirs + other.error) + other.error * ours
        return Inexact(self.value * other.value, error, self.dtype).rounded(ours * theirs)

    @property
    def size(self) -> Array:
        return np.abs(self.value, dtype=np.float64, casting="same_kind")

    def projected(self, weight: Array, terms: int) -> "Inexact":
        """``self @ weight.T``, as part of a sum of ``terms`` products."""
        wide = widen(weight).T
        sizes, working = np.abs(wide).astype(np.float64), roundoff(accumulator(self.dtype))
        value, size = self.value @ wide, self.size @ sizes
        error = self.error @ sizes + terms * working * size
        if is_half(self.dtype):
            squares, additions = self.size**2 @ sizes**2, max(len(wide) - 1, 0)
            error += half_accumulation(value, size, squares, additions, self.dtype)
        error[size > float_format(accumulator(self.dtype)).largest / 4] = np.inf
        return Inexact(value, error, self.dtype).rounded(np.abs(value).astype(np.float64))

    def through(self, function: Function, clip: float | None) -> "Inexact":
        """Apply a monotonic activation to the values, once they are held within ``clip`` of zero.

        Sigmoid and tanh may each be computed from the other, so a small result may be off by a few
        roundings of 1. An infinity has a result only where the activation saturates.
        """
        points = np.array([self.value, self.value - self.error, self.value + self.error])
        value, low, high = function(points if clip is None else points.clip(-clip, clip))
        size = np.abs(value).astype(np.float64)
        error = np.maximum(np.abs(value - low), np.abs(high - value)).astype(np.float64)
        error += 8 * roundoff(accumulator(self.dtype)) * np.maximum(size, 1)
        error[~(self.error < np.inf)] = np.inf
        if (infinite := np.isinf(self.value)).any():
            value[infinite & ~np.isfinite(value)] = 0  # its error is not finite
        return Inexact(value, error, self.dtype).rounded(size)

    def where(self, keep: Array, other: "Inexact") -> "Inexact":
        if keep.all():
            return self
        value, error = (
            np.where(keep, self.value, other.value),
            np.where(keep, self.error, other.error),
        )
        return Inexact(value, error, self.dtype)

    def rounded(self, size: Array) -> "Inexact":
        """The same values, with the error of rounding something of that size added."""
        form, reach = float_format(self.dtype), size + self.error
        error = self.error + form.eps / 2 * (reach + 2 * form.smallest_normal)
        return Inexact(self.value, np.where(reach < form.largest, error, np.inf), self.dtype)


def blend(z: Inexact, old: Inexact, new: Inexact) -> Inexact:
    """The mixture (1 - z) * new + z * old.

    The bound also admits new + z * (old - new), and old + (1 - z) * (new - old).
    """
    value = (1 - z.value) * new.value + z.value * old.value
    rest, gap, size = (
        np.abs(each).astype(np.float64) for each in (1 - z.value, old.value - new.value, value)
    )
    error = z.error * (gap + old.error + new.error) + rest * new.error + z.size * old.error
    steps = np.maximum(
        2 * rest * new.size + z.size * old.size, gap * np.maximum(2 * z.size, 3 * rest)
    )
    return Inexact(value, error, z.dtype).rounded(steps + size)
