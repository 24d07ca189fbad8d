"""The classes of values that tensors are filled with, by name."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from opconform.generate.fillers import Filler, FloatFiller, IntegerFiller
from opconform_reference.answer import Array
from opconform_reference.precision import DType, float_format, is_inexact

PLAIN = "plain"
PAIRS = "pairs"
EACH_SPECIAL = "each-special"
# Several classes in one tensor; and operands that nearly equal each other, at any scale.
MIXED, CLOSE = "mixed", "close"
# For long sums: small whole numbers, mostly zeros, and ones. Their sums are exact in any order.
WHOLE, SPARSE, ONES = "whole", "sparse", "ones"

# Plain values stay well inside this range of sizes, and a trigger names what lies outside it.
SMALLEST_ORDINARY = 1 / 16
LARGEST_ORDINARY = 16

_NOT_FINITE = (np.nan, np.inf, -np.inf, -np.nan)
_MOST_MARKS = 2048
_ROOM_FOR_ALL = 120  # elements, from which on a mixed tensor has every class


_FLOAT_CLASSES: dict[str, Callable[[FloatFiller], Array]] = {
    "wide": FloatFiller.wide,
    "nan-first": lambda f: f.placed(f.plain(), np.nan, 0),
    "moderate": lambda f: f.with_exponents(-10, 9),
    "inf-last": lambda f: f.infinity(-1),
    "zeros": lambda f: f.sprinkled(np.array([0.0, -0.0])),
    "ties": FloatFiller.ties,
    "tiny": lambda f: f.with_exponents(max(f.form.min_exponent, -2 * f.form.digits), -7),
    "nan-last": lambda f: f.placed(f.plain(), np.nan, -1),
    "offset": FloatFiller.offset,
    "halves": lambda f: f.nudged((f.below(17) - 8) / 2),
    "near-overflow": FloatFiller.near_overflow,
    "inf-first": lambda f: f.infinity(0),
    "negative": lambda f: -np.abs(f.plain()),
    "subnormal": FloatFiller.subnormal,
    "scaled": FloatFiller.scaled,
    "nan-middle": lambda f: f.placed(f.plain(), np.nan, f.n // 2),
    "near-limits": FloatFiller.near_limits,
    "equal": FloatFiller.equal,
    "huge": lambda f: f.with_exponents(f.form.max_exponent - 4, f.form.max_exponent - 1),
    "inf-middle": lambda f: f.infinity(f.n // 2),
    "midpoints": FloatFiller.midpoints,
    "positive": lambda f: np.abs(f.plain()),
    "repeated": FloatFiller.repeated,
    "not-finite": lambda f: f.sprinkled(np.array(_NOT_FINITE)),
    "near-integers": FloatFiller.near_integers,
    "spike": FloatFiller.spike,
    "far": FloatFiller.far,
    "near-one": FloatFiller.near_one,
    "quarter-turns": FloatFiller.quarter_turns,
    "only-zeros": lambda f: f.signs() * 0.0,
    PAIRS: FloatFiller.pairs,
    EACH_SPECIAL: FloatFiller.each_special,
}

_INTEGER_CLASSES: dict[str, Callable[[IntegerFiller], Array]] = {
    "wide": IntegerFiller.wide,
    "zeros": lambda f: f.sprinkled(np.zeros(1, f.dtype)),
    "spike": IntegerFiller.spike,
    "moderate": lambda f: f.signed(1 + f.below(70)),
    "extremes": IntegerFiller.extremes,
    "ties": IntegerFiller.ties,
    "near-limits": IntegerFiller.near_limits,
    "negative": lambda f: -np.abs(f.plain()),
    "repeated": IntegerFiller.repeated,
    "positive": lambda f: np.abs(f.plain()),
    "equal": IntegerFiller.equal,
    PAIRS: IntegerFiller.pairs,
    EACH_SPECIAL: IntegerFiller.each_special,
}


F = TypeVar("F", bound=Filler)


def _mixed(filler: F, classes: dict[str, Callable[[F], Array]]) -> Array:
    """Two classes, element by element. A long tensor has them all instead, a stretch of each."""
    makers = list(classes.values())
    order = np.argsort(filler.rng.random(len(makers)))
    if filler.n < _ROOM_FOR_ALL:
        first = filler.below(3)
        return np.asarray(np.where(first, makers[order[0]](filler), makers[order[1]](filler)))
    part = replace(filler, n=math.ceil(filler.n / len(makers)))
    stretches = np.stack([make(part) for make in makers])
    # Half of a stretch meets its own class in the other operands, or in the other complex part.
    stretches[:, ::2] = stretches[order, ::2]
    return np.resize(np.roll(stretches, filler.phase, 0), filler.n)


def _pairs_after_mixed(filler: F, classes: dict[str, Callable[[F], Array]]) -> Array:
    """Room that the pairs leave is for every class, as a slow mode may take no other case."""
    spare = filler.n - len(filler.specials()) ** 2
    if spare < _ROOM_FOR_ALL:
        return filler.pairs()
    start = _mixed(replace(filler, n=spare), classes)
    return np.asarray(np.concatenate([start, filler.pairs()[spare:]]))


_FLOAT_MAKERS = _FLOAT_CLASSES | {
    CLOSE: FloatFiller.close,
    MIXED: lambda f: _mixed(f, _FLOAT_CLASSES),
    PAIRS: lambda f: _pairs_after_mixed(f, _FLOAT_CLASSES),
}
_INTEGER_MAKERS = _INTEGER_CLASSES | {
    CLOSE: IntegerFiller.close,
    MIXED: lambda f: _mixed(f, _INTEGER_CLASSES),
    PAIRS: lambda f: _pairs_after_mixed(f, _INTEGER_CLASSES),
}


@cache
def classes_for(dtype: DType) -> tuple[str, ...]:
    """The names of the special classes of values."""
    if dtype.kind == "b":
        return ("equal", "spike", PAIRS)
    return tuple(_FLOAT_CLASSES if is_inexact(dtype) else _INTEGER_CLASSES)


def _whole(rng: np.random.Generator, n: int, dtype: DType) -> Array:
    """Terms of size 1, 2 or 3, so that each counts, and of both signs, so that sums stay small."""
    options = np.array([1, 2, 3] if dtype.kind == "u" else [1, 2, 3, -1, -2, -3])
    real, imaginary = options[(rng.random((2, n)) * len(options)).astype(np.intp)]
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def _marks(rng: np.random.Generator, n: int, dtype: DType) -> Array:
    """Zeros with ones at both ends and here and there: at most a third of what the dtype counts."""
    exact_to = 2 ** float_format(dtype).digits if is_inexact(dtype) else np.iinfo(dtype).max
    values = np.zeros(n, dtype)
    values[(rng.random(min(exact_to // 3 - 2, _MOST_MARKS)) * n).astype(np.intp)] = 1
    values[[0, -1]] = 1
    return values


def fill(
    rng: np.random.Generator, name: str, n: int, dtype: DType, role: int = 0, phase: int = 0
) -> Array:
    """``n`` values of the class ``name``, or plain ones if the dtype has no such class."""
    if n == 0:
        return np.zeros(0, dtype)
    if dtype.kind == "b":
        share = {"equal": float(rng.random() < 0.5), "spike": 1 / n}.get(name, 0.5)
        return rng.random(n) < share
    if name == ONES:
        return np.ones(n, dtype)
    if name in (WHOLE, SPARSE):
        return _marks(rng, n, dtype) if name == SPARSE and role == 0 else _whole(rng, n, dtype)
    if dtype.kind in "iu":
        return _INTEGER_MAKERS.get(name, IntegerFiller.plain)(
            IntegerFiller(rng, n, dtype, role, phase)
        )
    make = _FLOAT_MAKERS.get(name, FloatFiller.plain)
    if dtype.kind != "c":
        return make(FloatFiller(rng, n, dtype, role, phase)).astype(dtype)
    values = np.empty(n, dtype)
    values.real = make(FloatFiller(rng, n, dtype, 2 * role, phase))
    values.imag = make(FloatFiller(rng, n, dtype, 2 * role + 1, phase))
    return values
