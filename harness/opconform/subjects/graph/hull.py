"""The oracle for chains: what a graph may give, however an optimiser regroups its roundings.

The references run step by step, and then again in several ways: in wider formats, with subnormal
numbers flushed, and with each inexact result moved up or down by its op's bound. An element may
differ by a multiple of as much as those runs move it. It is masked where they disagree on
finiteness, on an integer or on a boolean. This samples and does not prove, so eager backends,
which regroup nothing, are its control.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from opconform.model.case import Case
from opconform.model.lazy import lazy
from opconform.oracle.acceptance import comparable
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.expected import Expected, flush, from_comparable
from opconform.spec.expression import scope_of
from opconform.subjects.graph.evaluation import Evaluation, Settle, evaluate
from opconform.subjects.graph.graph import Graph, Step
from opconform.subjects.graph.signature import NotValid
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    is_inexact,
    roundoff,
    widen,
)

# Results move by twice their bounds, so that a step of `floor` or of a comparison is crossed with
# room to spare. With the margin, that is the hull of the runs widened by its width on each side.
_AMPLITUDE, _MARGIN = 2, 1.5
# Mirrored pairs of runs in which each element moves its own way. They are made only before a
# difference is reported, and are so many that an element's moves do not all cancel by chance.
_PAIRS = 12


def expectation_from(graph: Graph, stepwise: Evaluation) -> Expectation:
    """What is right for a graph: its last ops' own bounds, and the hull for what misses those."""
    outputs = tuple(stepwise.expected[name] for name in graph.outputs)
    if len(graph.steps) == 1 and graph.outputs == graph.steps[0].results:
        return stepwise.expectations[0]
    documented = tuple({d: None for each in stepwise.expectations for d in each.differences})
    read = {name for step in graph.steps for name in step.reads}
    may_raise = any(each.may_raise for each in stepwise.expectations)
    undefined = any(x.masked is not None for n, x in stepwise.expected.items() if n in read)
    if may_raise or undefined or any(_ranks_a_nan(step, stepwise) for step in graph.steps):
        # No standard says what the later ops are given, so only shapes and dtypes are known.
        blank = (Answer(x.value, undefined=np.asarray(True), may_raise=may_raise) for x in outputs)
        return Expectation(tuple(Expected(x, x.value.dtype) for x in blank), None, documented)
    return Expectation(outputs, None, documented, _Hull(graph, stepwise).looser)


def _ranks_a_nan(step: Step, stepwise: Evaluation) -> bool:
    """Whether a step gives the positions of an earlier result's elements, and NaN is among them.

    No order is specified for NaN, so an optimiser may rank the earlier step's operand instead:
    https://data-apis.org/array-api/2024.12/API_specification/sorting_functions.html.
    """
    earlier = (stepwise.values[name] for name in step.reads if name in stepwise.expected)
    counts = any(stepwise.values[name].dtype.kind in "iu" for name in step.results)
    return counts and any((x != x).any() for x in earlier)


class _Hull:
    """How far the runs so far have moved each element of each result."""

    def __init__(self, graph: Graph, stepwise: Evaluation) -> None:
        self._graph, self._stepwise = graph, stepwise
        self._moves: dict[str, Array] = {}

    def looser(self, strict: Expectation, results: Sequence[Array]) -> Iterator[Expectation]:
        if [each.shape for each in results] == strict.shapes:
            yield replace(strict, outputs=self._after_few_runs, looser=None)
            yield replace(strict, outputs=self._after_all_runs, looser=None)

    @lazy
    def _after_few_runs(self) -> tuple[Expected, ...]:
        self._moves = {name: np.zeros(x.value.shape) for name, x in self._stepwise.expected.items()}
        self._run_wider()
        for sign in (1, -1):
            self._run(partial(self._moved, None, sign))
        return tuple(map(self._expected, self._graph.outputs))

    @lazy
    def _after_all_runs(self) -> tuple[Expected, ...]:
        flushed = {name: flush(x) for name, x in self._leaves.items()}
        self._run(lambda *called: flush(called[-1].value), flushed)
        for seed in range(_PAIRS):
            for sign in (1, -1):
                self._run(partial(self._moved, np.random.default_rng(seed), sign))
        for outcome in (True, False):
            self._run(partial(self._at_the_edge, dict(self._moves), outcome))
        return tuple(map(self._expected, self._graph.outputs))

    @lazy
    def _leaves(self) -> dict[str, Array]:
        return {name: self._stepwise.values[name] for name in self._graph.leaves}

    def _expected(self, name: str) -> Expected:
        own, error = self._stepwise.expected[name], _MARGIN * self._moves[name]
        masked = False if own.masked is None else own.masked
        if not is_inexact(own.dtype):
            return Expected(Answer(own.value, undefined=masked | (error > 0)), own.dtype)
        value = widen(own.value)
        # Runs that leave an element no digit say little of where it may lie.
        lost = error > np.maximum(finite_size(value), 1)
        answer = Answer(value, np.where(lost, 0, error), masked | lost)
        return Expected(answer, own.dtype, scale=own.scale if own.rounding else "largest")

    def _run(self, settle: Settle, leaves: Mapping[str, Array] | None = None) -> None:
        try:
            self._add(self._graph, leaves or self._leaves, settle)
        except NotValid as error:
            raise Undecidable(f"rounding can change whether the graph is valid: {error}") from None

    def _run_wider(self) -> None:
        """Run with more digits and more range, as a fused kernel may.

        That holds for signed integers too, whose overflow the compilers leave to the
        implementation: https://openxla.org/stablehlo/spec#errors.
        """
        steps = (
            replace(step, options={key: _wider_float(x) for key, x in step.options.items()})
            for step in self._graph.steps
        )
        graph = replace(self._graph, steps=tuple(steps))
        leaves = {name: _wider(x) for name, x in self._leaves.items()}
        with suppress(NotValid):  # an op that is defined for its narrow dtypes alone
            self._add(graph, leaves, lambda *called: _wider(called[-1].value))

    def _add(self, graph: Graph, leaves: Mapping[str, Array], settle: Settle) -> None:
        first = self._stepwise
        run = evaluate(graph, leaves, first.target, settle, guarded=first.guarded)
        pairs = {name: (x.value, run.values[name]) for name, x in self._stepwise.expected.items()}
        if any(value.shape != other.shape for value, other in pairs.values()):
            raise NotValid("a shape depends on it")
        for name, (value, other) in pairs.items():
            if is_inexact(value.dtype):
                move = np.abs(widen(other) - widen(value)).astype(np.float64)
                alike = (other == value) | ((other != other) & (value != value))
                move = np.where(alike, 0, np.where(move == move, move, np.inf))
            else:
                move = np.where(other.astype(value.dtype) == value, 0, np.inf)
            self._moves[name] = np.maximum(self._moves[name], move)

    def _moved(
        self,
        rng: np.random.Generator | None,
        sign: int,
        step: Step,
        name: str,
        call: Case,
        expected: Expected,
    ) -> Array:
        """A result at one end of what is accepted for it, the upper one for a positive sign."""
        value = comparable(expected.value)
        up = (rng.random(value.shape) < 0.5 if rng else np.ones(value.shape, bool)) == (sign > 0)
        low, high = value, value
        for ends in expected.ranges:
            low, high = np.fmin(low, ends[0]), np.fmax(high, ends[1])
        if not is_inexact(expected.dtype):
            return from_comparable(np.where(up, high, low), expected.dtype)
        form, parts = float_format(expected.dtype), (..., *[None] * (expected.dtype.kind == "c"))
        regrouped = form.eps * self._rounding(step, name, call, expected)[parts]
        reach = np.fmax(np.where(up, high - value, value - low), regrouped)
        moved = value + _AMPLITUDE * np.where(up, reach, -reach)
        if any(is_inexact(x.dtype) for x in call.operands.values()):  # an integer's zero is +0
            moved = np.where(moved == 0, np.where(up, 0.0, -0.0), moved)
        if name in self._inexact and all(np.isfinite(x).all() for x in call.operands.values()):
            # An overflow need not happen in a fused kernel.
            moved = np.where(np.isinf(value) & up, np.sign(value) * form.largest, moved)
        for other in expected.answer.also if sign > 0 else ():
            other = comparable(np.asarray(other))
            moved = np.where((other != other) != (value != value), other, moved)
        return from_comparable(moved, expected.dtype)

    def _rounding(self, step: Step, name: str, call: Case, expected: Expected) -> Array:
        """The size to which a step's rounding is in proportion, once it has been regrouped.

        A term that is added to a long sum may become its first one, as a bias does in XNNPACK's
        kernels, and is then rounded with each of the others. `sum_of_products` has that bound.
        """
        if stated := step.op.op.spec.file.rounding:
            operands = {key: widen(x) for key, x in call.operands.items()}
            size = finite_size(np.asarray(stated(scope_of(call.arguments_with(operands)))))
            each = roundoff(accumulator(expected.dtype)) / float_format(expected.dtype).eps
            return np.asarray(size * (1 + self._terms[name] * each / (_AMPLITUDE * _MARGIN)))
        return np.asarray(finite_size(widen(expected.value)) * (name in self._inexact))

    @lazy
    def _terms(self) -> dict[str, int]:
        """For each result, at least the number of terms in the longest sum on the way to it."""
        terms: dict[str, int] = {}
        for step, call in zip(self._graph.steps, self._stepwise.calls, strict=True):
            factors = [x.size for x in call.operands.values()][:2]
            own = min(factors) if step.op.op.spec.file.terms else 0
            longest = max(own, *(terms.get(name, 0) for name in step.reads))
            terms |= dict.fromkeys(step.results, longest)
        return terms

    @lazy
    def _inexact(self) -> set[str]:
        """The results that are computed, and not whole numbers or elements of their operands."""
        found = set()
        for step, call in zip(self._graph.steps, self._stepwise.calls, strict=True):
            given = [np.abs(comparable(x)).ravel() for x in call.operands.values()]
            for name in step.results:
                expected = self._stepwise.expected[name]
                sizes = np.abs(comparable(expected.value).astype(np.float64)).ravel()
                new = sizes[(sizes != np.rint(sizes)) & (sizes == sizes) | np.isinf(sizes)]
                if expected.rounding or not np.isin(new, np.concatenate(given)).all():
                    found.add(name)
        return found

    def _at_the_edge(
        self,
        moves: Mapping[str, Array],
        outcome: bool,
        step: Step,
        name: str,
        call: Case,
        expected: Expected,
    ) -> Array:
        """A result where sampling would hardly put it: at zero, or compared with its equal."""
        value, values = expected.value, self._stepwise.values
        if is_inexact(expected.dtype):
            reach = np.where(np.isfinite(moves[name]), _MARGIN * moves[name], 0)
            return np.where(np.abs(widen(value)) < reach, np.zeros_like(value), value)
        operands = [values[each] for each in step.reads]
        if expected.dtype.kind != "b" or [is_inexact(x.dtype) for x in operands] != [True, True]:
            return value
        with suppress(ValueError):  # it does not compare element by element
            both = sum(moves.get(each, np.zeros(())) for each in step.reads)
            near = np.abs(widen(operands[0]) - widen(operands[1])) < _MARGIN * both
            return np.where(np.broadcast_to(near, value.shape), outcome, value)
        return value


def _wider(x: Array) -> Array:
    return x.astype(np.int64 if x.dtype.kind == "i" else _wider_float(x.dtype))


def _wider_float(value: DType) -> DType:
    if not (isinstance(value, np.dtype) and is_inexact(value)):
        return value
    return np.dtype(np.complex128 if value.kind == "c" else np.float64)
