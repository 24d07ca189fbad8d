"""Runs the ops' references through a graph, step by step."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import is_

import numpy as np

from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected
from opconform.spec.dialects import DIALECTS
from opconform.subjects.graph.graph import Graph, Step
from opconform.subjects.graph.signature import NotValid
from opconform_reference.answer import Array

# Graphs are drawn and shrunk for a dialect in which a sum of integers keeps their dtype.
USUAL = Target("onnx", DIALECTS["onnx"].facts)

_LONG_AXIS, _TRIAL_AXIS = 1000, 37

# Gives the value that a step hands on under a name, from its call and what is right for that.
Settle = Callable[[Step, str, Case, Expected], Array]


@dataclass
class Evaluation:
    """The ``values`` of a graph so far, with each step's call and what is right for it.

    If it is ``guarded``, a step whose result would have two long axes is not valid.
    """

    values: dict[str, Array]
    target: Target
    guarded: bool = True
    calls: list[Case] = field(default_factory=list)
    expectations: list[Expectation] = field(default_factory=list)
    expected: dict[str, Expected] = field(default_factory=dict)

    def expect(self, step: Step, call: Case) -> Expectation:
        """What is right for a step. Raises `NotValid` if its reference does not take the call."""
        if self.guarded and _multiplies_lengths(step, call, self.target):
            raise NotValid(f"the result of {step.op.name} is too large")
        try:
            expectation = step.op.op.expect(call, self.target)
        except SpecError as error:
            raise NotValid(str(error)) from None
        if expectation.checker:
            raise NotValid(f"{step.op.name} has many right results, so no later op has one")
        return expectation

    def add(self, step: Step, call: Case, settle: Settle | None = None) -> None:
        """Carry out a step. Raises `NotValid`."""
        expectation = self.expect(step, call)
        if (count := len(expectation.outputs)) != len(step.results):
            raise NotValid(f"{step.op.name} gives {count} results, not {len(step.results)}")
        self.calls.append(call)
        self.expectations.append(expectation)
        for name, each in zip(step.results, expectation.outputs, strict=True):
            self.expected[name] = each
            self.values[name] = settle(step, name, call, each) if settle else each.value


def evaluate(
    graph: Graph,
    leaves: Mapping[str, Array],
    target: Target,
    settle: Settle | None = None,
    earlier: Sequence[Case] = (),
    *,
    guarded: bool = True,
) -> Evaluation:
    """Evaluate a graph. Raises `NotValid`.

    The calls of an ``earlier`` evaluation, for another target, save running the references again.
    """
    evaluation = Evaluation(dict(leaves), target, guarded)
    for position, step in enumerate(graph.steps):
        operands = [evaluation.values[name] for name in step.reads]
        if not (earlier and all(map(is_, operands, (call := earlier[position]).operands.values()))):
            call = step.op.call(step.arguments(evaluation.values))
        evaluation.add(step, call, settle)
    return evaluation


def corner(x: Array, shape: Sequence[int]) -> Array:
    """The part of a tensor that has a smaller shape and the same first element."""
    return np.array(x[tuple(map(slice, shape))])


def _multiplies_lengths(step: Step, call: Case, target: Target) -> bool:
    """Whether a result would have two long axes, which is told by a trial with short ones."""
    lists = (value for value in step.options.values() if isinstance(value, list))
    if any(sum(isinstance(n, int) and n > _LONG_AXIS for n in each) > 1 for each in lists):
        return True
    if sum(x.size > _LONG_AXIS for x in call.operands.values()) < 2:
        return False
    short = {
        name: corner(x, [_TRIAL_AXIS if n > _LONG_AXIS else n for n in x.shape])
        for name, x in call.operands.items()
    }
    with suppress(SpecError):
        shapes = step.op.op.expect(call.with_operands(short), target).shapes
        return any(shape.count(_TRIAL_AXIS) > 1 for shape in shapes)
    return False
