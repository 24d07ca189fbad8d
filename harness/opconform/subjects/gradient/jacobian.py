"""The Jacobian of a case by differences, with the error that an honest framework may have in it.

An entry J may be off by its doubt, which covers the differences, a kink, and an argument that is
off by the dtype's rounding. To that comes u times the size of the terms of a formula for J:

- J itself, for the formula's own roundings;
- the result's error bound, over the length in which the result changes and in proportion to J,
  since most formulas reuse the result or repeat its steps;
- 1, to which terms such as those of 1 - tanh(x)^2 cancel, unless the spec has `scale: own`;
- the largest entry of the column, of which a dense solve leaves a trace where there are zeros.

Terms also cancel where J is exactly 0. A result that no element moves, such as the softmax of one
element, is 1 - u once rounded, and its formula leaves u. The terms of a second derivative are as
large as the first one over the length in which that could change.

An op that normalises inside states a `gain`. There a result at rest leaves u times itself and the
gain, even if others move, and a first derivative of 0 hands its terms on to the second.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opconform.subjects.gradient.differences import Sample, Slope, Steps, power_of_two, slope_of
from opconform.subjects.gradient.function import Function, Point
from opconform_reference.answer import Array

# Steps, relative to the coordinate, that balance truncation and noise for each order.
_STEPS = {1: 2.0**-17, 2: 2.0**-11}
_BELOW_ANY_EPSILON = 2.0**-34  # times the usual step, at an exact zero
_APART = 16  # steps that are nearer each other than this are not both tried
_OF_A_PERIOD = 2.0**-7  # the longest step, as a share of the function's period
_NEAR_ZERO = 32  # a step may pass over a pole at zero from within so many of its lengths
_LEAST_STEP = 2.0**-44  # the shortest that double precision can use, as a share of the coordinate
_HALF, _SINGLE = 2.0**-11, 2.0**-24  # the unit roundoffs of float16 and float32
_FINEST = 2.0**-34  # the differences are in float64 themselves, and cannot judge its last digits


class _Roundings(NamedTuple):
    """How many roundings an honest formula for a derivative may make.

    Attributes:
        own: Of its value.
        terms: Of the terms that may cancel in it.
        saturated: Of a result near 1, such as that of tanh.
        inherited: The most that it takes over from the op's result.
    """

    own: int
    terms: int
    saturated: int
    inherited: int


_ROUNDINGS = _Roundings(own=32, terms=8, saturated=32, inherited=1024)
# Half precision is computed in float32, and rounded between the steps only.
_HALF_ROUNDINGS = _Roundings(own=6, terms=1, saturated=4, inherited=16)


class Entries(NamedTuple):
    """Derivatives of each result. The error is NaN where there is none; see `Slope`."""

    value: Array
    error: Array
    kink: Array


@dataclass(frozen=True)
class Jacobian:
    """The derivatives of a function at a point.

    Attributes:
        reference: The op itself. At the second order, ``function`` is its derivative.
        point: The operands that move. If the op is ``pointwise``, they are flat and broadcast,
            and all elements move at once, each by a step of its own.
        roundoff: That of the coarsest dtype in the case.
        periods: For each operand, the widths that a step has to stay far below.
        reach: A length over which to test for a straight line, if at all.
        floats: All the floating operands, laid out as ``point`` is.
        picks: Whether a result may be any of several equal elements.
        relative: Whether the spec holds a small result to its own size, and not to that of 1.
        gain: The largest slope of what the op normalises, or 0 if it does not.
    """

    function: Function
    reference: Function
    point: Point
    centres: tuple[Sample, Sample]
    order: int
    roundoff: float
    pointwise: bool
    periods: Mapping[str, Array]
    reach: float | None
    floats: Point
    picks: bool
    relative: bool
    gain: float

    def columns(self, name: str, place: int | None) -> list[Entries]:
        """The derivatives by an element's real part, and by any imaginary one.

        For a pointwise op there is no ``place``: each result has its own element.
        """
        x, at = self.point[name], np.s_[:] if place is None else place
        unit = np.zeros(x.shape)
        unit.flat[at] = 1
        period = self.periods[name].ravel()[at]
        steps = self._steps(abs(x.ravel()[at]), abs(x), period)
        parts = (1, 1j) if x.dtype.kind == "c" else (1,)
        slopes = [self._slope({name: part * unit}, steps) for part in parts]
        if place is not None and 0 < steps.position < _NEAR_ZERO * steps.ladder[-1]:
            zeroed = {**self.point, name: np.where(unit, 0, x)}
            slopes = [self._with_poles(each, zeroed, steps) for each in slopes]
        return [self._entries(self._with_ties(each, x.ravel()[at]), steps) for each in slopes]

    def along(self, direction: Point) -> Entries:
        """The derivatives along a direction in which many elements move."""
        sizes, periods = self._stacked(self.point), self._stacked(self.periods)
        steps = self._steps(self.least(), sizes.ravel(), periods.min(0, initial=np.inf))
        return self._entries(self._slope(direction, steps), steps)

    def shared(self) -> Array:
        """True for the results that may be picked from an operand that moves, or from another."""
        results = self.centres[0].value
        moving, resting = np.zeros((2, results.size), bool)
        for name, x in self.floats.items() if self.picks else ():
            holding = moving if name in self.point else resting
            holding |= x == results if self.pointwise else np.isin(results, x)
        return np.asarray(moving & resting)

    def least(self) -> Array:
        """The size of the smallest coordinate that is not zero, and 1 at most."""
        sizes = self._stacked(self.point)
        return np.asarray(sizes.min(0, initial=1, where=sizes > 0))

    def inner_step(self) -> Array:
        """The step of the inner difference of a second derivative."""
        periods = self._stacked(self.periods).min(0, initial=np.inf)
        return power_of_two(np.minimum(self.least(), periods) * _STEPS[2] / 4)

    def _stacked(self, arrays: Point) -> Array:
        """The sizes of all that moves a result, along the first axis."""
        sizes = [abs(x).ravel() for x in arrays.values()]
        return np.stack(sizes) if self.pointwise else np.concatenate(sizes)

    def _steps(self, position: Array, operand: Array, period: Array) -> Steps:
        """The steps for a coordinate of the size ``position``, given the sizes in its operand."""
        largest = position if self.pointwise else operand.max(initial=0)
        rounding = 4 * self.roundoff * position
        own = np.where(position > 0, position, self.least())
        if self.pointwise and self.order == 1:
            length = np.maximum(own, 1)
        else:
            length = own if self.order == 1 else np.minimum(own, 1)
        below = np.where(position > 0, own, own * (_BELOW_ANY_EPSILON if self.order == 1 else 1))
        scales = (below, own, np.maximum(own, largest), np.maximum(largest, 1))
        usual = (np.minimum(each * _STEPS[self.order], _OF_A_PERIOD * period) for each in scales)
        if self.pointwise and len(self.floats) > 1:
            # Another operand may put a whole slope within |x| of zero, as in x ** 1e-20.
            usual = (np.minimum(each, own / 32) for each in usual)
        ladder = _distinct(np.maximum(each, np.minimum(rounding, period / 8)) for each in usual)
        # Double precision has no step left within the period, or the dtype's rounding fills it.
        lost = (_OF_A_PERIOD * period < _LEAST_STEP * position) | ~(rounding <= period / 8)
        return Steps(list(ladder), position, np.where(lost, np.nan, rounding), length, self.reach)

    def _slope(self, direction: Point, steps: Steps) -> Slope:
        def line(step: Array, fine: bool) -> Sample:
            moved = {name: self.point[name] + step * x for name, x in direction.items()}
            return self.function({**self.point, **moved}, fine)

        return slope_of(line, self.centres, steps)

    def _with_poles(self, slope: Slope, zeroed: Point, steps: Steps) -> Slope:
        """The slope, where a result that seems not to move has a pole at the element's zero.

        Rounding may hide the term c / x in a larger result, though its slope c / x^2 is large.
        A step past zero sees no change either. At zero itself, in ``zeroed``, the term shows.
        """
        if slope.moves.all():
            return slope
        hidden = ~slope.moves & ~np.isfinite(self.reference(zeroed, False).value)
        size = np.where(hidden, self.centres[0].size / steps.length, slope.size)
        return slope._replace(size=size, moves=slope.moves | hidden)

    def _with_ties(self, slope: Slope, element: Array) -> Slope:
        """The slope, where one of several equal elements is picked.

        No step of one element moves the middle one of three, and yet it may get the derivative.
        """
        if not (self.picks and self.order == 1):
            return slope
        equal = self._stacked({name: x == element for name, x in self.floats.items()}).sum(0)
        tied = (self.centres[0].value == element) & (equal > 1)
        value, doubt = (np.where(tied, 0.5, each) for each in (slope.value, slope.doubt))
        return slope._replace(value=value, doubt=doubt, kink=slope.kink | tied)

    def _entries(self, slope: Slope, steps: Steps) -> Entries:
        """The slope with the error that the module's docstring derives."""
        own, terms, saturated, most = _HALF_ROUNDINGS if self.roundoff >= _HALF else _ROUNDINGS
        centre = self.centres[0]
        result = abs(centre.value).astype(np.float64)
        inherited = np.fmin(centre.size / result, most) * (centre.size > 0) * abs(slope.value)
        unit = (np.minimum(result, 1) if self.relative else 1) * (centre.size > 0) * slope.moves
        cancelled = self.gain > 0 and not slope.moves.any()
        first = np.where((result == 0) & cancelled, centre.size, result)
        at_rest = first / steps.length if self.order == 2 else 0
        cancelling = np.where(slope.moves, slope.size, at_rest)
        size = own * abs(slope.value) + terms * (cancelling + inherited) + saturated * unit
        error = slope.doubt + max(self.roundoff, _FINEST) * self.order * size
        if not self.pointwise and centre.size.any():  # an exact op leaves no trace
            constant = not (self.relative or slope.moves.any())
            largest = abs(slope.value).max(initial=float(constant), where=np.isfinite(error))
            resting = np.where(slope.moves | self.relative | (centre.size == 0), 0, result)
            error += terms * min(self.roundoff, _SINGLE) * np.fmax(largest, self.gain * resting)
        error = np.where(np.isnan(steps.rounding), np.nan, error)
        return Entries(slope.value, error, slope.kink)


def _distinct(steps: Iterator[Array]) -> Iterator[Array]:
    """The steps as powers of two, without those that are near the one before."""
    last = power_of_two(next(steps))
    yield last
    for step in map(power_of_two, steps):
        if (step > _APART * last).any():
            yield (last := step)
