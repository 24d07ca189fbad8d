"""An op's reference as a function to take differences of, and its derivative as another."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected
from opconform.spec.expression import scope_of
from opconform.spec.spec import Spec
from opconform.subjects.gradient.differences import DOUBLE, FINER, Sample, double_of, in_double
from opconform.subjects.op.reference import options_for
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import float_format, is_inexact

Point = Mapping[str, Array]
# Gives the sample at a point. It is told whether the step that led there is the finer one.
Function = Callable[[Point, bool], Sample]

# A factor with no error bound errs by the backward error, some 100 u, over a gap of a fiftieth.
_FACTOR_ERROR = 5000
_UNDERFLOW = 2.0**-1020


class Results:
    """The floating results of a case, which are all that has a derivative, laid end to end.

    Attributes:
        phases: The positions of those that are unique only up to signs or phases. The squares of
            their sizes stand for them.
        arbitrary: The elements that have many right values even so, or that only fill a gap.
    """

    def __init__(self, spec: Spec, case: Case, forward: Expectation) -> None:
        stated, scope, outputs = spec.file.gradient, scope_of(case.arguments), forward.outputs
        self.positions = [n for n, each in enumerate(outputs) if is_inexact(each.dtype)]
        self.phases = set(stated.phases(scope)) if stated.phases else set()
        self.hermitian = bool(stated.hermitian and stated.hermitian(scope))
        self.shapes = [outputs[n].value.shape for n in self.positions]
        self.dtypes = [
            outputs[n].value.real.dtype if n in self.phases else outputs[n].dtype
            for n in self.positions
        ]
        masks = stated.arbitrary(scope) if stated.arbitrary else [False] * len(outputs)
        masks = [masks[n] | _is_a_filler(outputs[n]) for n in self.positions]
        self.arbitrary = self.joined(masks).astype(bool)

    def joined(self, parts: list[Any]) -> Array:
        """One flat array of a part for each result, which is broadcast to its shape."""
        pairs = zip(parts, self.shapes, strict=True)
        return np.concatenate([np.zeros(0), *(np.broadcast_to(*pair).ravel() for pair in pairs)])

    def split(self, flat: Array) -> list[Array]:
        """The reverse of `joined`."""
        ends = np.cumsum([np.prod(shape, dtype=int) for shape in self.shapes])[:-1]
        pairs = zip(np.split(flat, ends), self.shapes, strict=True)
        return [part.reshape(shape) for part, shape in pairs]


def _is_a_filler(expected: Expected) -> Array:
    """Where an exact op gives the end of the dtype, as for the maximum of nothing."""
    lowest = expected.value.real <= -float_format(expected.dtype).largest
    return np.asarray(lowest & (not expected.rounding))


class Widened:
    """The unchanged reference of a case, on operands in double precision."""

    def __init__(
        self, spec: Spec, case: Case, target: Target, forward: Expectation, results: Results
    ) -> None:
        self._spec, self._results, self._forward = spec, results, forward
        keywords = spec.without_forms(case.arguments) | options_for(spec, case, target)
        self._call = Case(case.dtype, {name: _widened(x) for name, x in keywords.items()})
        self._first = next(iter(spec.tensors))
        nowhere = np.full(results.arbitrary.size, np.nan)
        self._outside = Sample(nowhere, nowhere, nowhere)
        self.operands, self._any_arbitrary = self._call.operands, results.arbitrary.any()

    def __call__(self, point: Point) -> Sample:
        operands = {**self.operands, **point}
        if self._results.hermitian:
            operands[self._first] = (operands[self._first] + operands[self._first].mT.conj()) / 2
        try:
            given = self._spec.reference(**self._call.arguments_with(operands))
        except Exception:  # the step has left the op's domain
            return self._outside
        answers = given if isinstance(given, tuple) else (given,)
        parts = [self._part(n, answers[n]) for n in self._results.positions if n < len(answers)]
        if [value.shape for value, _ in parts] != self._results.shapes:
            return self._outside
        value, size = (np.concatenate([part[n].ravel() for part in parts]) for n in (0, 1))
        if self._any_arbitrary:
            value, size = (np.where(self._results.arbitrary, 0, each) for each in (value, size))
        size = size.astype(np.float64)
        return Sample(value, DOUBLE * (size + 2 * abs(value).astype(np.float64)) + _UNDERFLOW, size)

    def _part(self, position: int, given: Answer | Array) -> tuple[Array, Array]:
        """One result, and the size of its terms."""
        answer = given if isinstance(given, Answer) else Answer(given)
        value = np.asarray(answer.value)
        if position in self._results.phases:
            value = abs(value) ** 2
        size = 2 * (self._forward.outputs[position].ulps or 0) * abs(value)
        if answer.error is not None:
            size = size + answer.error / DOUBLE
        elif position in self._results.phases:
            size = size + _FACTOR_ERROR * value.max(initial=0)
        if answer.undefined is not None:
            value = np.where(answer.undefined, np.nan, value)
        return value, np.asarray(size)


def _widened(value: Any) -> Any:
    """An argument in double precision. A cast between floats then changes nothing."""
    if isinstance(value, list):
        return list(map(_widened, value))
    if isinstance(value, np.ndarray) and is_inexact(value.dtype):
        return in_double(value)
    return double_of(value) if isinstance(value, np.dtype) and is_inexact(value) else value


def derivative_along(function: Function, direction: Point, step: Array, length: Array) -> Function:
    """The central difference of a function along a direction, as a function of the point.

    Its step shrinks with the outer one, so that the outer differences see its truncation too.
    """

    def derivative(point: Point, fine: bool) -> Sample:
        own = step / FINER if fine else step
        ahead, behind = (
            function({name: point[name] + way * own * x for name, x in direction.items()}, fine)
            for way in (1, -1)
        )
        value = (ahead.value - behind.value) / (2 * own)
        size = np.maximum(ahead.size, behind.size) / length + abs(value).astype(np.float64)
        return Sample(value, (ahead.noise + behind.noise) / own, size)

    return derivative
