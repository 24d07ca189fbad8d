"""The derivative that a case asks for, and its accepted range, from the Jacobian's entries."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.vocabulary import Form
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.expected import Expected, flush
from opconform.spec.expression import scope_of
from opconform.spec.spec import Spec
from opconform.subjects.gradient.differences import Sample, in_double
from opconform.subjects.gradient.estimate import Estimate
from opconform.subjects.gradient.function import Point, Widened, derivative_along
from opconform.subjects.gradient.jacobian import Entries, Jacobian
from opconform.subjects.gradient.question import Question
from opconform_reference.answer import Array
from opconform_reference.precision import (
    accumulator,
    float_format,
    is_inexact,
    roundoff,
    underflow,
)

# So many terms may be added up in half precision, as the gradient of a broadcast is.
_MOST_HALF_ADDITIONS = 16
# An exponential that underflows is then multiplied by its argument, as in silu's derivative.
_AMPLIFIED = 1024
# Two results that differ by less than this part have the same derivative, for all we can tell.
_ALIKE = 0.02


def estimates(
    spec: Spec, case: Case, target: Target, forward: Expectation, asked: Question
) -> list[Estimate]:
    """The outputs of a derivative. Raises `Undecidable` if the case has none to speak of."""
    stated, scope = spec.file.gradient, scope_of(case.arguments)
    floats = [x for x in case.operands.values() if is_inexact(x.dtype)]
    if not all(np.isfinite(x).all() and flush(x) is x for x in floats):
        raise Undecidable("a derivative is checked only at finite, normal numbers")
    if stated.when and not stated.when(scope):
        raise Undecidable(f"the derivative needs `{stated.when}`")
    return _Estimator(spec, case, target, forward, asked).outputs()


class _Estimator:
    """Works out the derivative that one case asks for, from the Jacobians of its reference."""

    def __init__(
        self, spec: Spec, case: Case, target: Target, forward: Expectation, asked: Question
    ) -> None:
        stated, results = spec.file.gradient, asked.results
        self._asked, self._results = asked, results
        self._shape = results.shapes[0] if asked.pointwise else None
        self._widened = Widened(spec, case, target, forward, results)
        dtypes = [x.dtype for x in case.operands.values() if is_inexact(x.dtype)] + results.dtypes
        self._coarsest = max(dtypes, key=roundoff)
        self._formats = list(map(float_format, dtypes))
        point = self._laid_out({name: self._widened.operands[name] for name in asked.moved})
        scope = scope_of(case.arguments_with(self._widened.operands))
        period = stated.period(scope) if stated.period else np.inf
        of_each = period if isinstance(period, list) else [period] * len(spec.tensors)
        by_name = dict(zip(spec.tensors, of_each, strict=True))
        centre = self._function(point, False)
        floats = {name: x for name, x in self._widened.operands.items() if is_inexact(x.dtype)}
        # A far step is for sums. A special function may take for ever on one, and the terms of a
        # factor's derivative cancel even where it does not move.
        far = not (asked.pointwise or results.phases)
        reach = max(abs(x).max(initial=1) for x in floats.values()) if far else None
        periods = {name: np.asarray(by_name.get(name, np.inf), float) for name in point}
        self._first = Jacobian(
            function=self._function,
            reference=self._function,
            point=point,
            centres=(centre, centre),
            order=1,
            roundoff=roundoff(self._coarsest),
            pointwise=asked.pointwise,
            periods=self._laid_out(periods),
            reach=reach,
            floats=self._laid_out(floats) if asked.pointwise else floats,
            picks=stated.picks,
            relative=spec.file.scale == "own",
            gain=float(stated.gain(scope)) if stated.gain else 0.0,
        )
        self._unsure = results.joined([_unsure(forward.outputs[n]) for n in results.positions]) > 0
        self._unsure &= ~results.arbitrary
        self._unsure |= self._strays(centre, forward)
        self._tips = stated.cone & (centre.value == 0)

    def outputs(self) -> list[Estimate]:
        asked, form = self._asked, self._asked.derivative.form
        ones = {name: np.ones(x.shape) for name, x in self._first.point.items()}
        alone = (
            asked.pointwise and len(ones) == 1 and form is not Form.SECOND and not asked.together
        )
        joint = None if alone else self._first.along(ones)
        # A result with a jump or a pole in any operand may spoil all its derivatives.
        unsure = self._unsure if joint is None else self._unsure | np.isnan(joint.error)
        if joint is not None and form is Form.SECOND:
            second, rough = self._second()
            return list(self._pulled(second, unsure | self._tips | joint.kink | rough))
        if joint is not None and asked.together:
            return self._moved_together(joint, unsure)
        if form is Form.VJP:
            return list(self._pulled(self._first, unsure))
        return self._as_results(self._pushed(), unsure)

    def _laid_out(self, arrays: Point) -> dict[str, Array]:
        """The arrays in the shapes of their operands, or flat for a pointwise op."""
        if self._shape is not None:
            return {name: np.broadcast_to(x, self._shape).ravel() for name, x in arrays.items()}
        return {
            name: np.broadcast_to(x, self._asked.moved[name].shape) for name, x in arrays.items()
        }

    def _tangents(self) -> dict[str, Array]:
        return self._laid_out({name: in_double(x) for name, x in self._asked.tangents.items()})

    def _cotangent(self) -> Array:
        return self._results.joined(list(map(in_double, self._asked.cotangents)))

    def _function(self, point: Point, fine: bool) -> Sample:
        if self._shape is not None:
            point = {name: x.reshape(self._shape) for name, x in point.items()}
        return self._widened(point)

    def _strays(self, wide: Sample, forward: Expectation) -> Array:
        """The results that are something else in double precision, or may be lost to the range."""
        results = self._results
        own = [forward.outputs[n] for n in results.positions]
        value = results.joined([each.answer.value for each in own])
        error = results.joined([0 if x.answer.error is None else x.answer.error for x in own])
        phases = results.joined([n in results.phases for n in results.positions]) > 0
        near = abs(wide.value - value) <= error + _ALIKE * abs(value) + self._tiny
        rounded = 16 * self._first.roundoff * wide.size + _ALIKE * abs(value)
        near &= (error <= rounded) | (abs(value) < self._tiny)
        fits = abs(wide.value) < self._largest  # with phases, it is a square of our own making
        return np.asarray(~np.where(phases, fits, near) & ~results.arbitrary)

    @property
    def _tiny(self) -> float:
        return max(each.smallest_normal for each in self._formats)

    def _second(self) -> tuple[Jacobian, Array]:
        """The Jacobian of the derivative along the tangents, and the results that have none."""
        first = self._first
        direction = self._tangents()
        slope = first.along(direction)
        rough = slope.kink | np.isnan(slope.error) | (abs(slope.value) > self._largest)
        if not all(each.all() for each in direction.values()):
            # A tangent of zero times a derivative that has overflowed is NaN.
            ones = {name: np.ones(x.shape) for name, x in direction.items()}
            for steep in (first, self._differentiated(ones)):
                rough |= abs(steep.along(ones).value) > self._largest
        return self._differentiated(direction), rough

    def _differentiated(self, direction: Point) -> Jacobian:
        """The Jacobian of the derivative along a direction."""
        first = self._first
        function = derivative_along(self._function, direction, first.inner_step(), first.least())
        centres = function(first.point, False), function(first.point, True)
        return replace(first, function=function, centres=centres, order=2)

    @property
    def _largest(self) -> float:
        """The size past which a sum of a few terms may overflow."""
        return min(each.largest for each in self._formats) / 4

    def _columns(self, jacobian: Jacobian, name: str) -> Iterator[tuple[int | None, list[Entries]]]:
        for place in [None] if jacobian.pointwise else self._asked.places[name].tolist():
            yield place, jacobian.columns(name, place)

    def _pulled(self, jacobian: Jacobian, unsure: Array) -> Iterator[Estimate]:
        """The cotangents times a Jacobian, for each operand."""
        cotangent = self._cotangent()
        for name, x in self._asked.moved.items():
            # The sums of the value, its error, the terms' sizes, their number and the kinks.
            sums, tried = np.zeros((5, x.size), complex), np.zeros(x.size, bool)
            for place, parts in self._columns(jacobian, name):
                value = sum(
                    unit * (cotangent.conj() * each.value).real
                    for unit, each in zip((1, 1j), parts, strict=False)
                )
                size, error, kink = _worst(parts, unsure, smooth=jacobian.order > 1)
                error = np.where(size < self._largest, abs(cotangent) * error, np.nan)
                size = size * abs(cotangent)
                terms = np.array([value, error, size, size > 0, kink])
                if place is None:
                    sums[:], tried[:] = [_unbroadcast(t, self._shape, x.shape) for t in terms], True
                else:
                    sums[:, place], tried[place] = terms.sum(1), True
            total = self._summed(sums[0], *np.where(tried, sums[1:].real, np.nan))
            shaped = (each.reshape(x.shape) for each in (*total, tried))
            yield Estimate(f"{name}'s gradient", x.dtype, *shaped)

    def _pushed(self, *, with_ones: bool = False) -> Entries:
        """The Jacobian times the tangents."""
        sums = np.zeros((5, self._unsure.size), complex)
        for name, tangent in self._tangents().items():
            for place, parts in self._columns(self._first, name):
                weight = 1.0 if with_ones else tangent if place is None else tangent.flat[place]
                pairs = zip((np.real(weight), np.imag(weight)), parts, strict=False)
                value = sum(part * each.value for part, each in pairs)
                size, error, kink = _worst(parts, self._unsure, smooth=False)
                # The span of a kink is what the joint derivative is there to narrow.
                error = np.where(kink & with_ones, 0 * error, error)  # a NaN stays
                weight = np.abs(np.real(weight)) + np.abs(np.imag(weight))
                error = np.where(size < self._largest, weight * error, np.nan)
                sums += np.array([value, error, size * weight, size * weight > 0, kink])
        return self._summed(sums[0], *sums[1:].real)

    def _moved_together(self, joint: Entries, unsure: Array) -> list[Estimate]:
        """The derivative by one number that is added to all the operands."""
        # An equal element that does not move may get any share of the derivative.
        shared = self._first.shared()
        value, error = (np.where(shared, 0.5, each) for each in (joint.value, joint.error))
        joint = Entries(value, error + self._pushed(with_ones=True).error, joint.kink | shared)
        if self._asked.derivative.form is Form.JVP:
            return self._as_results(joint, unsure)
        cotangent = self._cotangent()
        terms, error = (cotangent.conj() * joint.value).real, np.where(unsure, np.nan, joint.error)
        count = sum(x.size for x in self._first.point.values())
        sums = (terms, abs(cotangent) * error, abs(terms), count, joint.kink)
        total = self._summed(*(np.asarray(np.sum(each)) for each in sums))
        dtype = next(iter(self._asked.moved.values())).dtype
        return [Estimate("the sum of the gradients", dtype, *total, np.asarray(True))]

    def _summed(
        self, value: Array, error: Array, size: Array, terms: Array, kinks: Array
    ) -> Entries:
        """A sum, with the error of adding up its terms, and of taking tiny ones for zero."""
        own, wide = roundoff(self._coarsest), roundoff(accumulator(self._coarsest))
        adding = np.maximum(np.minimum(terms, _MOST_HALF_ADDITIONS) * own, terms * wide) * size
        flushing = (4 * self._tiny + _AMPLIFIED * underflow(self._coarsest)) * np.maximum(terms, 1)
        error = error + adding + flushing
        return Entries(value, np.where(size < self._largest, error, np.nan), kinks > 0)

    def _as_results(self, entries: Entries, unsure: Array) -> list[Estimate]:
        """The flat tangents of forward mode, as one output for each result."""
        results = self._results
        error = np.where(unsure | results.arbitrary, np.nan, entries.error)
        flat = (entries.value, error, entries.kink, ~results.arbitrary)
        rows = zip(results.positions, results.dtypes, *map(results.split, flat), strict=True)
        return [Estimate(f"{position}'s tangent", *rest) for position, *rest in rows]


def _unsure(expected: Expected) -> Array:
    """The elements of a result that are undefined, overflow, or may be something else."""
    value = expected.answer.value
    unsure = ~np.isfinite(expected.value) | (expected.masked is not None and expected.masked)
    for other in expected.answer.also:
        unsure = unsure | ~(abs(other - value) <= _ALIKE * abs(value))
    return np.asarray(unsure)


def _worst(parts: list[Entries], unsure: Array, *, smooth: bool) -> tuple[Array, Array, Array]:
    """The size, the error and the kinks of the derivatives by both parts of a number."""
    size, error, kink = (np.max([abs(x) for x in each], 0) for each in zip(*parts, strict=True))
    return size, np.where(unsure | (kink & smooth), np.nan, error), kink


def _unbroadcast(flat: Array, whole: tuple[int, ...] | None, shape: tuple[int, ...]) -> Array:
    """The sums over the axes along which a shape was broadcast."""
    assert whole is not None
    own = (1,) * (len(whole) - len(shape)) + shape
    axes = tuple(n for n, size in enumerate(own) if size != whole[n])
    return np.asarray(flat.reshape(whole).sum(axes)).ravel()
