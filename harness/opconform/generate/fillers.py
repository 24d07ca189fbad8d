"""The arithmetic that makes the floats and the integers of each class of values.

Only exactly rounded arithmetic is used, so that a seed gives the same bits on every machine.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType, FloatFormat, float_format

# Where integer dtypes end, and where floats stop holding every integer.
_LIMIT_BITS = (7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64)


@dataclass
class Filler:
    """Makes ``n`` values for the ``role``-th operand. Operands of a case share ``phase``."""

    rng: np.random.Generator
    n: int
    dtype: DType
    role: int
    phase: int

    def below(self, limit: int) -> Array:
        """A random whole number from 0 up to ``limit - 1`` for each value."""
        return (self.rng.random(self.n) * limit).astype(np.intp)

    def one_below(self, limit: int) -> int:
        return int(self.rng.random() * limit)

    def one_of(self, options: Array) -> Array:
        return np.asarray(options[self.one_below(len(options))])

    def each_of(self, options: Array) -> Array:
        return np.asarray(options[self.below(len(options))])

    def plain(self) -> Array:
        raise NotImplementedError

    def specials(self) -> Array:
        raise NotImplementedError

    def shared(self) -> Self:
        """A filler that gives the same values for each operand of the case."""
        return replace(self, rng=np.random.Generator(np.random.PCG64(self.phase)))

    def sprinkled(self, options: Array) -> Array:
        """Plain values, with some of the options in a quarter of the places, and at least one."""
        values = np.where(self.below(4) == 0, self.each_of(options), self.plain())
        return self.placed(values, self.one_of(options), self.one_below(self.n))

    def placed(self, values: Array, special: Array | float, position: int) -> Array:
        values[position] = special
        return values

    def ties(self) -> Array:
        return self.each_of(self.plain()[:3])

    def equal(self) -> Array:
        return np.full(self.n, self.plain()[0])

    def repeated(self) -> Array:
        return np.full(self.n, self.one_of(self.specials()))

    def each_special(self) -> Array:
        specials = self.specials()
        return np.asarray(specials[(np.arange(self.n) + self.role * self.phase) % len(specials)])

    def pairs(self) -> Array:
        """Values that, with the other operands', walk the cross product of the special values."""
        specials = self.specials()
        count = len(specials)
        # The stride is a prime, so count * count steps reach every pair.
        first, second = np.divmod((self.phase + np.arange(self.n)) * 97 % count**2, count)
        return np.asarray(
            specials[second if self.role == 1 else (first + self.role * second) % count]
        )


class FloatFiller(Filler):
    """Makes floats, as float64. They are rounded to the dtype afterwards."""

    @property
    def form(self) -> FloatFormat:
        return float_format(self.dtype)

    def signs(self) -> Array:
        return np.where(self.rng.random(self.n) < 0.5, -1.0, 1.0)

    def with_exponents(self, low: int, high: int) -> Array:
        # In place, and with 32-bit exponents, on which NumPy's ldexp is many times quicker.
        mantissas, steps = self.rng.random(self.n), self.rng.random(self.n)
        mantissas += mantissas
        mantissas -= 1.0
        mantissas += np.copysign(1.0, mantissas)
        steps *= float(high - low + 1)
        exponents = steps.astype(np.int32)
        exponents += low
        return np.ldexp(mantissas, exponents, mantissas)

    def plain(self) -> Array:
        return self.with_exponents(-3, 2)

    def specials(self) -> Array:
        return _special_floats(self.form)

    def wide(self) -> Array:
        return self.with_exponents(self.form.min_exponent, self.form.max_exponent - 2)

    def scaled(self) -> Array:
        """Ordinary values at another scale, at which products still fit."""
        reach = min(self.form.max_exponent // 3, 24)
        return np.asarray(np.ldexp(self.plain(), self.one_below(2 * reach + 1) - reach))

    def far(self) -> Array:
        """Ordinary values at a scale at which they fit, and their squares overflow or vanish."""
        bits = int(self.form.max_exponent * (0.55 + 0.15 * self.rng.random()))
        return np.asarray(np.ldexp(self.plain(), bits if self.one_below(2) else -bits))

    def near_overflow(self) -> Array:
        """Values around the points where an exponential overflows, underflows or saturates."""
        powers = np.array([self.form.max_exponent, self.form.digits, 128, 149, 64]) * math.log(2)
        if self.one_below(4) == 0:  # the same for a power of two
            least = self.form.min_exponent
            powers = np.array([self.form.max_exponent, -least, self.form.digits - least])
        return np.asarray(
            self.each_of(powers) * (0.97 + 0.06 * self.rng.random(self.n)) * self.signs()
        )

    def subnormal(self) -> Array:
        low = self.form.min_exponent
        return self.sprinkled(self.with_exponents(low - self.form.digits + 1, low - 1))

    def midpoints(self) -> Array:
        """Values on and just beside the rounding ties of the narrower formats."""
        half_step = np.ldexp(1.0, -self.each_of(np.array([8, 11, 24])))
        ties = 1 + (2 * self.below(8) + 1) * half_step
        return np.asarray((ties + (self.below(3) - 1) * self.form.eps) * self.signs())

    def near_integers(self) -> Array:
        nudges = self.with_exponents(-self.form.digits, -self.form.digits // 3)
        return np.asarray(self.below(9) - 4 + nudges)

    def near_one(self) -> Array:
        """Values at every distance from 1 and -1, mostly inside, where inverses are steep."""
        distances = np.abs(self.with_exponents(-self.form.digits, -2))
        return np.asarray((1 + np.where(self.below(4), -distances, distances)) * self.signs())

    def quarter_turns(self) -> Array:
        """Values beside multiples of pi / 2, where a careless reduction of the argument shows."""
        most = min(self.form.digits - 3, 20)
        return self.nudged(np.trunc(self.with_exponents(0, most)) * (math.pi / 2))

    def nudged(self, values: Array) -> Array:
        """The values, with one in three moved to a neighbouring float."""
        return np.asarray(
            values * (1 + self.each_of(np.array([0, 0, 0, 0, -0.6, 1])) * self.form.eps)
        )

    def near_limits(self) -> Array:
        ends = (*_LIMIT_BITS, self.form.digits - 1)
        bits = np.array([bit for bit in ends if bit < self.form.max_exponent])
        limits = np.ldexp(1.0, self.each_of(bits))
        steps = np.maximum(limits * self.form.eps / 2, 0.5)
        return np.asarray((limits + (self.below(7) - 3) * steps) * self.signs())

    def offset(self) -> Array:
        """Values with a large mean and a small spread."""
        bits = self.form.digits // 2 + self.one_below(4)
        return np.asarray(self.plain() + math.ldexp(1 + self.rng.random(), bits))

    def close(self) -> Array:
        """Values of any moderate or large size. Later operands differ a little, or in sign."""
        digits = self.form.digits
        most = min(digits + 4, self.form.max_exponent - 2)
        first = self.shared().with_exponents(-4, most)
        if self.role == 0:
            return first
        others = first * (1 + self.with_exponents(-digits, -3) * (self.below(3) > 0))
        return np.asarray(np.where(self.below(6), others, -others))

    def spike(self) -> Array:
        return self.placed(np.zeros(self.n), self.plain()[0] * 1024, self.one_below(self.n))

    def infinity(self, position: int) -> Array:
        return self.placed(self.plain(), self.signs()[0] * np.inf, position)


class IntegerFiller(Filler):
    """Makes integers of the dtype."""

    def signed(self, sizes: Array) -> Array:
        sizes = sizes.astype(self.dtype)
        return sizes if self.dtype.kind == "u" else np.where(self.below(2), -sizes, sizes)

    def plain(self) -> Array:
        return self.signed(1 + self.below(5 if self.dtype.itemsize == 1 else 9))

    def specials(self) -> Array:
        return _special_integers(self.dtype)

    def wide(self) -> Array:
        bits = self.rng.bit_generator.random_raw(self.n).astype(self.dtype)
        return np.asarray(bits >> self.below(8 * self.dtype.itemsize).astype(self.dtype))

    def limits(self) -> Array:
        """The integers just past each power of two at which a narrower type gives out."""
        high = np.iinfo(self.dtype).max
        past = [2**bit + 1 for bit in _LIMIT_BITS if 2**bit < high] or [high // 2]
        return np.array(past[-3:], self.dtype)

    def near_limits(self) -> Array:
        return self.signed(self.one_of(self.limits()) + self.below(5).astype(self.dtype) - 2)

    def close(self) -> Array:
        """Values of any size. Later operands are the same, or one more or less."""
        steps = self.below(3) - 1 if self.role else np.zeros(self.n)
        return np.asarray(self.shared().wide() + steps.astype(np.int8).astype(self.dtype))

    def extremes(self) -> Array:
        limits = np.iinfo(self.dtype)
        ends = [limits.min, limits.min + 1, limits.max - 1, limits.max]
        return self.sprinkled(np.array(ends, self.dtype))

    def spike(self) -> Array:
        return self.placed(self.plain(), self.limits()[-1], self.one_below(self.n))


@cache
def _special_floats(form: FloatFormat) -> Array:
    huge = math.ldexp(1.7, form.max_exponent * 4 // 5)
    subnormal = form.smallest_normal * form.eps
    past_exp = (form.max_exponent + 0.5) * math.log(2)  # exp overflows, and half of it does not
    sizes = [0.0, 0.5, 1, 2, 3, past_exp, huge, form.largest, subnormal, np.inf, np.nan]
    others = [0.1, 2.5, 64, 1 + form.eps, 1 / huge, form.smallest_normal, 2 / form.eps]
    return np.array([*sizes, *(-size for size in sizes), *others])


@cache
def _special_integers(dtype: DType) -> Array:
    limits = np.iinfo(dtype)
    small = [0, 1, -1, 2, -2, 3, -3, 7, 8, 31, 32, 63, 64]
    large = [2**24 + 1, 2**31, -(2**31) - 1, 2**32 + 1, 2**53 + 1, -(2**53) - 1]
    ends = [limits.min, limits.min + 1, limits.max - 1, limits.max]
    fitting = [n for n in (*small, *large, *ends) if limits.min <= n <= limits.max]
    return np.array(list(dict.fromkeys(fitting)), dtype)
