"""Runs a model's nodes one by one, alone and unoptimised, on what the earlier ones gave.

Control flow and sequences are followed here, so that the nodes of a body are reached too.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from opconform_specs.onnx_nodes import flow, rounding
from opconform_specs.onnx_nodes.contrib_attention import unused_cache
from opconform_specs.onnx_nodes.disturbance import Disturbance

from opconform.backends.calls import to_wire
from opconform.backends.process import Worker
from opconform.model.observation import Observation, Refused, Returned
from opconform.oracle.expectation import Expectation
from opconform.subjects.onnx_model.nodes import keywords_of
from opconform.subjects.onnx_model.spread import expectation_from
from opconform.subjects.onnx_model.weights import array_of
from opconform.worker.protocol import Body, Call, Step, Stored, Tensor
from opconform_reference.answer import Array

Values = dict[str, Any]  # tensors, lists of them, and weights that have yet to be read

# A loop is followed for so many runs of its nodes, and for some turns however large its body is.
_MOST_RUNS, _LEAST_TURNS = 4000, 8


class Stopped(Exception):
    """A node has given no result, so the later ones cannot run."""


@dataclass(frozen=True)
class NodeRun:
    """What one node did alone.

    Attributes:
        inputs: Those that are known, with None for one that is left out.
        expectation: What is right, for a node that the walk has followed itself.
        why_not: The reason, for one that nothing can be said of.
    """

    step: Step
    inputs: Mapping[str, Any]
    observation: Observation
    expectation: Expectation | None = None
    why_not: str = ""


@dataclass
class Notes:
    """What the first walk has seen, for the later ones.

    Attributes:
        terms: Of each step, how many numbers it adds up for one element.
        drawn: The results of the random nodes.
        draws: How many times such a node has run.
        overflowed: Whether a node has given a float16 result that is not finite.
        unspecified: By result, true for the elements that a kernel need not write.
    """

    terms: dict[int, float] = field(default_factory=dict)
    drawn: dict[str, Array] = field(default_factory=dict)
    draws: int = 0
    overflowed: bool = False
    unspecified: dict[str, Array] = field(default_factory=dict)


@dataclass
class Walk:
    """One run through a model. The first is neither disturbed nor ``wide``, and has a ``visit``.

    Attributes:
        wide: Whether float16 is computed and kept in float32.
        ideal: Gives the results to hand on in place of the runtime's, if it knows them.
    """

    worker: Worker
    opset: int
    notes: Notes
    visit: Callable[[NodeRun], None] | None = None
    disturbance: Disturbance | None = None
    wide: bool = False
    ideal: Callable[[NodeRun], list[Array] | None] | None = None
    _position: int = 0

    def through(self, body: Body, given: Values) -> list[Any]:
        """The outputs of a graph, given its inputs and the values around it. Raises `Stopped`."""
        values: Values = given | {n: x for n, x in body.constants.items() if n not in body.inputs}
        reads = list(map(_reads_of, body.steps))
        left = Counter(name for names in reads for name in names)
        for step, names in zip(body.steps, reads, strict=True):
            values.update(self._results(step, values))
            left.subtract(names)
            for name in (*names, *step.outputs):  # let go of what no later step reads
                if not left[name] and name not in body.outputs:
                    values.pop(name, None)
        return [self._read(values.get(name)) for name in body.outputs]

    def _read(self, value: Any) -> Any:
        """A value as this walk computes with it."""
        x = array_of(value) if isinstance(value, Tensor | Stored) else value
        widened = self.wide and isinstance(x, np.ndarray) and x.dtype == "float16"
        return x.astype(np.float32) if widened else x

    def _results(self, step: Step, values: Values) -> Values:
        self._position += 1
        inputs = {n: self._read(values.get(n)) for n in step.inputs if n in values or not n}
        complete = all(name in inputs for name in step.inputs)
        if len(step.inputs) >= flow.RANDOM.get(step.operator, np.inf):
            return self._drawn(step, inputs, values)
        if complete and step.operator in flow.CONTROL:
            return self._followed(step, inputs, values)
        listed = step.carried != step.outputs or any(isinstance(x, list) for x in inputs.values())
        if complete and listed and step.operator in flow.SEQUENCES:
            return self._of_sequences(step, inputs, values)
        if not step.carried:
            why = "its result is not a tensor of the fourteen dtypes"
            self._tell(NodeRun(step, inputs, Refused(why), why_not=why))
            return {}
        return self._computed(step, inputs, values)

    def _tell(self, ran: NodeRun) -> None:
        if self.visit:
            self.visit(ran)

    def _alone(self, step: Step, values: Values) -> Observation:
        """What the runtime does with a model of just this node."""
        if not step.model or not values.keys() >= set(step.fed):
            return Refused("an input is not a tensor of the fourteen dtypes")
        fed = {name: self._read(values[name]) for name in step.fed}
        if self.disturbance:
            terms = self.notes.terms.get(id(step), 1)
            fed = self.disturbance.of_inputs(self._position, step, fed, terms)
        call = Call(step.model, {"wide": self.wide}, {n: to_wire(x) for n, x in fed.items()})
        return self.worker.run([call], None, {"optimized": False})[0]

    def _given(self, step: Step, observation: Observation) -> Values:
        """The results that a node has given, by name. Raises `Stopped` if it has not."""
        if not isinstance(observation, Returned) or len(observation.outputs) != len(step.carried):
            raise Stopped
        return dict(zip(step.carried, observation.outputs, strict=True))

    def _computed(self, step: Step, inputs: Values, values: Values) -> Values:
        self._tell(ran := NodeRun(step, inputs, self._alone(step, values)))
        results = list(self._given(step, ran.observation).values())
        results = (self.ideal and self.ideal(ran)) or results
        tensors = [x for name in step.inputs if isinstance(x := inputs.get(name), np.ndarray)]
        if self.disturbance:
            results = self.disturbance.of_results(self._position, step, tensors, results)
        elif not self.wide:
            self.notes.terms[id(step)] = rounding.terms(step.operator, tensors, results[0])
            halves = (y for y in results if y.dtype == "float16")
            self.notes.overflowed |= any(not np.isfinite(y).all() for y in halves)
            self.notes.unspecified |= unused_cache(step, inputs, self._given(step, ran.observation))
        return dict(zip(step.carried, results, strict=True))

    def _drawn(self, step: Step, inputs: Values, values: Values) -> Values:
        """Seeded numbers in place of a random node's. Later walks get those of the first."""
        observation, drawn = self._alone(step, values), self.notes.drawn
        self._tell(NodeRun(step, inputs, observation, why_not="it draws random numbers"))
        results, attributes = self._given(step, observation), step.defaults | step.attributes
        for name, y in results.items():
            if self.visit or name not in drawn or drawn[name].shape != y.shape:
                seed = zlib.crc32(name.encode())
                results[name] = flow.redrawn(step.operator, attributes, y, seed)
            else:
                results[name] = self._read(drawn[name])
        if self.visit:
            drawn.update(results)
            self.notes.draws += 1
        return results

    def _of_sequences(self, step: Step, inputs: Values, values: Values) -> Values:
        function = flow.SEQUENCES[step.operator]
        try:
            result = function(
                *map(inputs.get, step.inputs), **keywords_of(function, step, self.opset)
            )
        except (IndexError, TypeError, ValueError):  # which the runtime then has to refuse
            return self._computed(step, inputs, values)
        if self.visit and step.carried and step.model:
            expectation = expectation_from({step.outputs[0]: result}, lambda _: {})
            self.visit(NodeRun(step, inputs, self._alone(step, values), expectation))
        else:
            why = "it handles a sequence, and computes nothing"
            self._tell(NodeRun(step, inputs, Refused(why), why_not=why))
        return {step.outputs[0]: result}

    def _followed(self, step: Step, inputs: Values, values: Values) -> Values:
        """The results of control flow. The node itself has to give what its bodies do."""
        draws = self.notes.draws
        try:
            results = self._in_its_bodies(step, inputs, values)
        except NotImplementedError as reason:
            seen = self._alone(step, values)
            self._tell(NodeRun(step, inputs, seen, why_not=str(reason)))
            return self._given(step, seen) if step.carried else {}
        if self.visit and step.model and draws == self.notes.draws:

            def disturbed(disturbance: Disturbance) -> Values:
                try:
                    again = replace(self, visit=None, disturbance=disturbance)
                    return again._in_its_bodies(step, inputs, values)
                except (NotImplementedError, Stopped):
                    return {}

            expectation = expectation_from({n: results[n] for n in step.carried}, disturbed)
            self.visit(NodeRun(step, inputs, self._alone(step, values), expectation))
        else:
            why = "only its body can be checked, for that draws numbers or handles a sequence"
            self._tell(NodeRun(step, inputs, Refused(why), why_not=why))
        return results

    def _in_its_bodies(self, step: Step, inputs: Values, values: Values) -> Values:
        function, turns = flow.CONTROL[step.operator], Counter[str]()
        outer = {name: values[name] for name in _reads_of(step) if name in values}
        run = partial(self._turn, step, outer, turns)
        results = function(
            run, *map(inputs.get, step.inputs), **keywords_of(function, step, self.opset)
        )
        return dict(zip(step.outputs, results, strict=False))

    def _turn(
        self, step: Step, outer: Values, turns: Counter[str], name: str, given: list[Any]
    ) -> list[Any]:
        """The outputs of one run of the body ``name``, which sees the ``outer`` values too."""
        body = step.bodies[name]
        turns[name] += 1
        if turns[name] > (most := max(_MOST_RUNS // max(len(body.steps), 1), _LEAST_TURNS)):
            raise NotImplementedError(f"its body was checked in the first {most} turns only")
        results = self.through(body, outer | dict(zip(body.inputs, given, strict=False)))
        if any(each is None for each in results):
            raise NotImplementedError("its body gives what is not a tensor of the fourteen dtypes")
        return results


def _reads_of(step: Step) -> set[str]:
    """The names that a step and its bodies use."""
    inner = (_reads_of(each) for body in step.bodies.values() for each in body.steps)
    given = (body.outputs for body in step.bodies.values())
    return {*step.inputs, *step.fed}.union(*inner, *given)
