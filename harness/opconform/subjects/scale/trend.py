"""How one result of an op grows from one twin of a large call to the next."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from opconform.oracle.expected import Expected
from opconform.oracle.folded import Folded
from opconform.subjects.scale import folding
from opconform.subjects.scale.growth import Irregular, continued
from opconform.worker.protocol import Runs
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact


class _Sample(NamedTuple):
    """One result of a twin: its shape, its runs, and the `parts_of` what they leave."""

    shape: tuple[int, ...]
    runs: Runs
    parts: list[Array]


@dataclass(frozen=True)
class Trend:
    """A result in two twins. Its runs grow evenly, and whole numbers do; all else stays the same.

    Attributes:
        like: The result in the first twin.
    """

    like: Expected
    one: _Sample
    two: _Sample

    @classmethod
    def of(cls, one: Expected, two: Expected) -> Self:
        """The trend of a result. Raises `Irregular` if it does not repeat itself."""
        return cls(one, *_sampled(one, two))

    def _after(self, steps: int) -> _Sample:
        """The result that the trend foretells after some steps."""
        shape, runs = continued(self.one[:2], self.two[:2], steps)
        if is_inexact(self.like.dtype):
            return _Sample(shape, runs, self.one.parts)
        first, second = ([x.astype(np.int64) for x in each.parts] for each in (self.one, self.two))
        return _Sample(shape, runs, continued(first, second, steps))

    def _matches(self, twin: _Sample, steps: int) -> bool:
        told = self._after(steps)
        same_form = twin[:2] == told[:2] and len(twin.parts) == len(told.parts)
        return same_form and bool(folding.agree(self.like, twin.parts, told.parts).all())

    def foretells(self, output: Expected, steps: int) -> bool:
        """Whether the result after some steps is as the trend has it."""
        if output.shape != self._after(steps).shape:
            return False
        if output.answer.may_raise != self.like.answer.may_raise:
            return False
        return self._matches(_sample(output, _periods(self.one.runs)), steps)

    def folded(self, steps: int) -> Folded:
        """The result after some steps. Raises `Irregular` if the two twins do not tell it."""
        if not self._matches(self.two, 1):
            raise Irregular
        shape, runs, parts = self._after(steps)
        if not is_inexact(self.like.dtype):
            if any((x.astype(self.like.dtype) != x).any() for x in (parts[0], *parts[3:])):
                raise Irregular  # the dtype of the result cannot count that far
            parts = [x.astype(own.dtype) for x, own in zip(parts, self.one.parts, strict=True)]
        return folding.folded(self.like, parts, shape, runs)


def _periods(runs: Runs) -> dict[int, int]:
    return {axis: period for axis, _, period, _ in runs}


def _sample(output: Expected, periods: dict[int, int]) -> _Sample:
    runs = tuple(run for each in periods.items() for run in folding.runs_along(output, *each))
    parts = [folding.first_repeats(x, runs) for x in folding.parts_of(output)]
    return _Sample(output.shape, runs, parts)


def _sampled(one: Expected, two: Expected) -> tuple[_Sample, _Sample]:
    """A result of two twins, folded by the shortest periods that leave the same of both."""

    def fits(axis: int, period: int) -> bool:
        runs = [folding.runs_along(each, axis, period) for each in (one, two)]
        if [run[:3] for run in runs[0]] != [run[:3] for run in runs[1]]:
            return False
        grown = [later[3] - earlier[3] for earlier, later in zip(*runs, strict=True)]
        even = all(more >= 0 and more % period == 0 for more in grown)
        return even and sum(grown) == two.shape[axis] - one.shape[axis]

    periods = {}
    for axis, (shorter, longer) in enumerate(zip(one.shape, two.shape, strict=True)):
        if longer != shorter:
            growth = longer - shorter
            fitting = (n for n in range(1, growth + 1) if growth % n == 0 and fits(axis, n))
            if (period := next(fitting, None)) is None:
                raise Irregular
            periods[axis] = period
    return _sample(one, periods), _sample(two, periods)
