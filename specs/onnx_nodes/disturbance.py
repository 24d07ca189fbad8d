"""Moves the values of a model's nodes by a little more than rounding can.

The standard model says that a rounded result is the exact one times 1 + d, with |d| <= u. A sum of
n products is then the exact sum of terms that are each moved by up to n * u, and by about sqrt(n) *
u where the errors do not all fall on one side. Moving a node's *inputs* by that much gives each
element of its result an error on the scale of its own terms, which is what cancellation needs.
Moving the *result* stands for the last rounding, and for errors that do fall on one side. Those
come to about n * u / 8 in a sum of equal terms, and nothing cancels in such a sum.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_float,
    roundoff,
    underflow,
)

from . import rounding
from .call import Step

# In the dtype that is computed in. It leaves room for a fused kernel's approximation of a function.
_LEAST_ROUNDINGS = 64


@dataclass(frozen=True)
class Disturbance:
    """The moves of one run. Another with the same ``seed`` and the other ``sign`` mirrors it.

    With the seed 0 all results move the same way, as biased errors do. With others each element
    has its own direction. With ``halves``, float32 moves as far as float16 does.
    """

    seed: int
    sign: int
    halves: bool = False

    def of_inputs(
        self, position: int, step: Step, fed: Mapping[str, Array], terms: float
    ) -> dict[str, Array]:
        random, moved = np.random.default_rng([self.seed, position, 0]), dict(fed)
        if not self.seed or step.operator in rounding.SELECTING | rounding.CONVERTING:
            return moved
        for name, x in fed.items():
            data = step.operator in rounding.MULTIPLYING or [name] == step.inputs[:1]
            data &= step.operator not in rounding.COUNTING
            if is_float(x.dtype) and (data or not _is_short(x).all()):
                reach = _relative_error(x.dtype, math.sqrt(terms)) * _size(x)
                moved[name] = self._moved(random, x, reach)
        return moved

    def of_results(
        self, position: int, step: Step, inputs: Sequence[Array], results: Sequence[Array]
    ) -> list[Array]:
        random, moved = np.random.default_rng([self.seed, position, 1]), list(results)
        if step.operator in rounding.SELECTING:
            return moved
        floats = [x for x in inputs if is_float(x.dtype)]
        counting = step.operator in rounding.COUNTING and all(_is_short(x).all() for x in floats)
        finite = all(np.isfinite(x).all() for x in floats)
        for place, y in enumerate(results):
            if is_float(y.dtype):
                reach = _reach(step, inputs, y)
                if counting or step.operator in rounding.CONVERTING:
                    reach = np.where(_is_short(y) if counting else y == inputs[0], 0, reach)
                moved[place] = self._moved(random, y, reach)
                if finite and self.sign < 0:  # a fused kernel may have room for what overflowed
                    largest = float_format(y.dtype).largest
                    moved[place] = np.asarray(np.clip(moved[place], -largest, largest), y.dtype)
            elif step.operator in rounding.QUANTIZING and not place:
                ends = np.iinfo(y.dtype)
                steps = np.rint(self._shares(random, y.shape))
                moved[place] = np.asarray(np.clip(y + steps, ends.min, ends.max), y.dtype)
        return moved

    def _shares(self, random: np.random.Generator, shape: tuple[int, ...]) -> Array:
        """A random share of the reach for each element: between a half and all, either way."""
        if not self.seed:
            return np.full(shape, self.sign, np.float32)
        shares = random.random(shape, np.float32) - np.float32(0.5)
        return np.asarray(self.sign * (shares + np.copysign(np.float32(0.5), shares)))

    def _moved(self, random: np.random.Generator, x: Array, reach: Array) -> Array:
        if self.halves:
            reach = np.maximum(reach, (reach > 0) * _relative_error(np.dtype("float16")) * _size(x))
        moved = np.asarray(x + reach * self._shares(random, x.shape)).astype(x.dtype)
        return np.where(np.isfinite(moved) & (reach > 0), moved, x)


def _relative_error(dtype: DType, roundings: float = 0) -> float:
    """The relative error by which to move a value.

    Halves are computed in float32, and are rounded to their own dtype twice.
    """
    return max(2 * roundoff(dtype), max(roundings, _LEAST_ROUNDINGS) * roundoff(accumulator(dtype)))


def _reach(step: Step, inputs: Sequence[Array], y: Array) -> Array:
    size = _size(y)
    for x in rounding.addends(step.operator, inputs, y):
        size = np.maximum(size, _size(x))
    relative = _relative_error(y.dtype, rounding.terms(step.operator, inputs, y) / 8)
    return np.asarray(relative * size + underflow(y.dtype))


def _size(x: Array) -> Array:
    return finite_size(x.astype(accumulator(x.dtype), copy=False))


def _is_short(x: Array) -> Array:
    """True for whole numbers with bits to spare and those of four bits: masks, sizes and scales.

    Arithmetic on nothing but these is exact where its result is one too.
    """
    size = _size(x)
    whole = (size == np.rint(size)) & (size < 2.0 ** (float_format(x.dtype).digits - 2))
    bits = np.frexp(size)[0] * 16
    return np.asarray(whole | (bits == np.rint(bits)))
