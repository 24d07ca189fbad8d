"""What a case asks of a framework's automatic differentiation."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from opconform.model.case import Case
from opconform.model.vocabulary import Form
from opconform.oracle.expectation import Expectation
from opconform.presentations.derivative import Derivative
from opconform.spec.spec import Spec
from opconform.subjects.gradient.function import Results
from opconform.subjects.gradient.weights import probed, weights
from opconform_reference.answer import Array


class Question:
    """What a case asks of a framework: which operands move, and with which weights.

    Attributes:
        moved: The tensors by which it is differentiated.
        together: Whether one number that is added to them all stands for them.
    """

    def __init__(
        self,
        spec: Spec,
        case: Case,
        forward: Expectation,
        moved: Mapping[str, Array],
        *,
        pointwise: bool,
    ) -> None:
        derivative = derivative_of(case)
        self.derivative, self.moved, self.pointwise = derivative, moved, pointwise
        self.results = Results(spec, case, forward)
        self.places = probed(moved, case.size + self.results.arbitrary.size)
        whole = pointwise or all(self.places[name].size == x.size for name, x in moved.items())
        alike = len({x.dtype for x in moved.values()}) == 1
        self.together = derivative.together and whole and alike and "float" in case.dtype

    @cached_property
    def cotangents(self) -> list[Array]:
        results, pattern = self.results, self.derivative.weights
        parts = zip(results.split(results.arbitrary), results.dtypes, strict=True)
        return [
            np.where(mask, np.zeros((), dtype), weights(pattern, mask.shape, dtype, turn))
            for turn, (mask, dtype) in enumerate(parts)
        ]

    @cached_property
    def tangents(self) -> dict[str, Array]:
        """The direction. In forward mode, it moves only elements that get differences."""
        found = {}
        for turn, (name, x) in enumerate(self.moved.items(), 1):
            found[name] = weights(self.derivative.weights, x.shape, x.dtype, turn)
            if self.derivative.form is Form.JVP and not self.pointwise:
                found[name].flat[np.setdiff1d(np.arange(x.size), self.places[name])] = 0
        return found


def derivative_of(case: Case) -> Derivative:
    """The derivative of a case that is known to ask for one."""
    derivative = Derivative.of(case)
    assert derivative is not None
    return derivative
