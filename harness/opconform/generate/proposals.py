"""Where a drawing gets its suggestions: from a stratum, or from an earlier case."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from opconform.generate import shapes
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import CLOSE, EACH_SPECIAL, PAIRS, PLAIN, fill
from opconform.model.case import Choice
from opconform.model.randomness import RandomSource
from opconform_reference.answer import Array
from opconform_reference.precision import DType


@dataclass
class Proposals:
    """Suggests fresh values of a stratum. The drawing then fits them to the spec.

    Attributes:
        focus: The entry that takes the stratum's edge: its zero, or its long axis.
        options: The position in each enum, where the walk has chosen one.
    """

    stratum: Stratum
    random: RandomSource
    focus: str | None = None
    options: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._phase = self.random.between(0, 2**48)  # a random number that all operands share
        self.rng = self.random.rng
        self._role = 0  # how many tensors have been filled
        self._lengths: tuple[int, ...] = ()

    def recorded(self, key: str) -> tuple[int, ...] | None:
        return None

    def option(self, name: str, count: int) -> int:
        return self.options[name] if name in self.options else self.random.between(0, count - 1)

    def integer(self, low: int, high: int) -> int:
        """Any number of the range; more often an end, zero, or the length of an operand's axis."""
        if self.random.chance(0.25):
            return self.random.one_of((low, high, 0))
        borders = [n for size in self._lengths for n in (size, -size) if low < n < high]
        if borders and self.random.chance(0.15):
            return self.random.one_of(borders)
        return self.random.between(low, high)

    def sizes(
        self, name: str, bounds: Sequence[tuple[int, int]], usually: tuple[int, int]
    ) -> list[int]:
        kind, random = self.stratum.shape, self.random
        sizes = []
        for position, (low, high) in enumerate(bounds):
            spare = max(low - usually[0], 0)
            size = random.between(usually[0] + spare, usually[1] + spare)
            modest = kind is ShapeClass.UNIT or (self.stratum.many_terms and name != self.focus)
            if kind is ShapeClass.SCALAR or (modest and random.chance(0.5)):
                size = 1
            elif (kind is ShapeClass.BLOCKS and random.chance(0.4)) or (
                kind.lengths and name == self.focus and position == self._phase % len(bounds)
            ):
                size = shapes.edge_length(random, kind, high)
            sizes.append(size)
        return sizes

    def shape(
        self, name: str, ranks: tuple[int, int], longest: int, sole: bool, stretched: bool
    ) -> list[int]:
        """Propose a shape: that of a whole tensor if ``sole``, and else of some of its axes.

        A shape is ``stretched`` if a later one may broadcast it, for which it needs a length of 1.
        """
        kind = self.stratum.shape
        if kind.lengths and name != self.focus:
            scalar = self.stratum.many_terms and self.random.chance(0.7)  # to leave room for them
            kind = ShapeClass.SCALAR if scalar else ShapeClass.SMALL
        if kind is ShapeClass.SMALL and not sole:
            ranks = (ranks[0], self.random.between(*ranks))
        shape = shapes.propose_shape(self.random, kind, ranks, longest, self.stratum.turn)
        short = [axis for axis, length in enumerate(shape) if 1 < length < 6] if stretched else []
        if short and kind is not ShapeClass.CROSS and self.random.chance(0.3):
            shape[self.random.one_of(short)] = 1
        return shape

    def broadcast(self, name: str, base: Sequence[int]) -> list[int]:
        if self.stratum.shape is ShapeClass.EMPTY and name == self.focus:
            return [0, *base]
        if self.stratum.values == CLOSE:
            return list(base)
        return shapes.propose_broadcast(self.random, self.stratum.shape, base)

    def tensor(self, name: str, shape: tuple[int, ...], dtype: DType, several: bool) -> Array:
        """Fill a tensor. Of ``several``, some are plain: a large base wants a small exponent."""
        values = self.stratum.values
        alike = values in (PAIRS, CLOSE) or self.stratum.many_terms
        if several and not alike and self._phase % 5 == self._role + 1:
            values = PLAIN
        self._role += 1
        self._lengths += shape
        if self.stratum.shape is ShapeClass.CROSS and shape:
            rows = fill(
                self.rng, EACH_SPECIAL, math.prod(shape[:-1]), dtype, phase=self._phase % 1000
            )
            return np.repeat(rows, shape[-1]).reshape(shape)
        filled = fill(self.rng, values, math.prod(shape), dtype, self._role - 1, self._phase % 1000)
        return filled.reshape(shape)

    def within(
        self, name: str, shape: tuple[int, ...], low: Array, high: Array, dtype: DType
    ) -> Array:
        spread = self.rng.random(shape)
        if dtype.kind in "biu":  # the first and the last index more often
            steps = np.floor((1.25 * spread - 0.125) * (high - low + 1))
            return np.asarray(np.clip(low + steps, low, high))
        return np.asarray(low + spread * (high - low))

    def keeps_seldom_values(self) -> bool:
        """Whether to keep ``seldom`` values. Not in the few all-pairs cases: they may raise."""
        if self.stratum.many_terms:
            return True
        short = self.stratum.shape in (ShapeClass.SMALL, ShapeClass.VECTOR, ShapeClass.SCALAR)
        return short and self.stratum.values != PLAIN and self.random.chance(0.3)


class RecordedProposals(Proposals):
    """Suggests what an earlier case had, and plain values for what it lacks.

    A tensor that gets smaller keeps its first elements along each axis, or with ``from_end`` its
    last.
    """

    def __init__(
        self,
        dtype: str,
        choices: Mapping[str, Choice],
        operands: Mapping[str, Array],
        from_end: bool,
        attempt: int,
    ) -> None:
        super().__init__(Stratum(dtype, ShapeClass.SMALL, PLAIN), RandomSource("replay", attempt))
        self._choices, self._operands, self._from_end = choices, operands, from_end

    def recorded(self, key: str) -> tuple[int, ...] | None:
        return self._choices[key].values if key in self._choices else None

    def option(self, name: str, count: int) -> int:
        return 0

    def tensor(self, name: str, shape: tuple[int, ...], dtype: DType, several: bool) -> Array:
        kept = self._kept(name, shape, dtype)
        return super().tensor(name, shape, dtype, several) if kept is None else kept

    def within(
        self, name: str, shape: tuple[int, ...], low: Array, high: Array, dtype: DType
    ) -> Array:
        kept = self._kept(name, shape, dtype)
        if kept is None:
            return super().within(name, shape, low, high, dtype)
        return np.asarray(np.clip(kept, low, high))

    def keeps_seldom_values(self) -> bool:
        return True

    def _kept(self, name: str, shape: tuple[int, ...], dtype: DType) -> Array | None:
        old = self._operands.get(name)
        if old is None or old.size == 0 or old.dtype != dtype:
            return None
        if old.ndim == len(shape) and old.ndim:
            cuts = [
                slice(max(had - has, 0), None) if self._from_end else slice(has)
                for had, has in zip(old.shape, shape, strict=True)
            ]
            old = old[tuple(cuts)]
        return np.resize(old, shape)
