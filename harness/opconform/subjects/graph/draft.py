"""A draft: a graph whose sizes, dtype and values are still open, and how it becomes a case."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from opconform_specs.motifs import FOR_INTEGERS

from opconform.errors import SpecError
from opconform.model.case import Case, Choice
from opconform.model.dtypes import DTYPES
from opconform.model.randomness import RandomSource
from opconform.presentations.hidden import Hidden
from opconform.spec.draws import CASE_DTYPE
from opconform.spec.expression import Scope, scope_of
from opconform.subjects.graph.cases import case_of
from opconform.subjects.graph.evaluation import USUAL, Evaluation
from opconform.subjects.graph.graph import INPUT, Graph, Step
from opconform.subjects.graph.reading import Ops
from opconform.subjects.graph.signature import NotValid
from opconform.subjects.graph.values import Values, fill
from opconform_reference.answer import Array
from opconform_reference.precision import DType, is_inexact

MOST_ELEMENTS = 400_000

# A part of a draft, as a function of the sizes and of the values so far.
Open = Callable[[Scope], Any]

# Tried in turn until every result is finite and defined, so that the most elements are compared.
_IN_THE_DOMAIN = (Values.ORDINARY, Values.POSITIVE, Values.BELOW_ONE, Values.ORDINARY)
_SIZES, _BESIDE_A_LONG_ONE, _LONG = (2, 3, 4, 5, 6, 7), (3, 2), 1000


@dataclass(frozen=True)
class Leaf:
    """A tensor that a graph starts from. It is drawn in its ``shape``, or else is a ``number``.

    Attributes:
        kind: The first letter of its name.
        beside: Changes a number, given the shape of the largest other operand of its step.
    """

    kind: str
    constant: bool
    shape: Open | None = None
    number: Open | None = None
    dtype: str = ""
    positive: bool = False
    beside: Callable[[Array, tuple[int, ...]], Array] | None = None


@dataclass(frozen=True)
class Draft:
    """A graph whose options are `Open`.

    Attributes:
        sizes: The value of each named size, or None if it is drawn. Drawn ones differ.
        equal: Whether the drawn sizes are all the same instead.
        values: The class of the inputs' values, or None for one in the graph's domain.
        dynamic: Whether the framework is not told the first axis of the inputs.
        altered: The results of the steps whose options have to be held to their specs.
    """

    graph: Graph
    leaves: Mapping[str, Leaf]
    sizes: Mapping[str, int | None] = field(default_factory=dict)
    equal: bool = False
    values: Values | None = None
    dynamic: bool = False
    altered: frozenset[str] = frozenset()

    def step(self, result: str) -> Step:
        """The step that gives a value. Raises `NotValid` if an earlier change took it away."""
        for step in self.graph.steps:
            if result in step.results:
                return step
        raise NotValid(f"no step gives {result}")

    def with_steps(self, old: Step, *new: Step) -> "Draft":
        return replace(self, graph=self.graph.with_steps(old, *new))

    def with_leaf(self, name: str, leaf: Leaf) -> "Draft":
        return replace(self, leaves={**self.leaves, name: leaf})


@dataclass(frozen=True)
class Built:
    """A draft with everything settled. Its values still have the draft's names."""

    draft: Draft
    graph: Graph
    evaluation: Evaluation

    @property
    def defined(self) -> bool:
        """Whether every result is finite, and no standard leaves any of it open."""
        results = self.evaluation.expected.values()
        return all(
            x.masked is None and not x.answer.may_raise and np.isfinite(x.value).all()
            for x in results
        )

    def case(self, dtype: str, choices: Mapping[str, Choice]) -> Case:
        leaves, values = self.draft.leaves, self.evaluation.values
        kinds = {name: leaf.kind for name, leaf in leaves.items()}
        constants = {name for name, leaf in leaves.items() if leaf.constant}
        inputs = (name for name, kind in kinds.items() if kind == INPUT)
        hidden = Hidden(dict.fromkeys(inputs, (0,))) if self.draft.dynamic else None
        case = case_of(self.graph, values, kinds, constants, hidden, dtype, choices)
        case.memo[Evaluation] = self.evaluation.calls
        return case


@np.errstate(all="ignore")
def build(draft: Draft, dtype: str, random: RandomSource, ops: Ops) -> Built:
    """Settle a draft. Raises `NotValid` if its parts do not fit together."""
    long = any(size and size > _LONG for size in draft.sizes.values())
    pool = _BESIDE_A_LONG_ONE if long else _SIZES[: max(len(draft.sizes), 4)]
    drawn = [random.between(2, 4)] if draft.equal else random.shuffled(pool)
    sizes = {n: size or drawn[i % len(drawn)] for i, (n, size) in enumerate(draft.sizes.items())}
    scope = scope_of({**DTYPES, CASE_DTYPE: DTYPES[dtype], **sizes})
    for values in [draft.values] if draft.values else _IN_THE_DOMAIN:
        built = _Builder(draft, dict(scope), values, random.rng, ops).built()
        if built.defined:
            break
    return built


class _Builder:
    """Settles a draft step by step: makes its leaves, works out its options, and evaluates it."""

    def __init__(
        self, draft: Draft, scope: Scope, values: Values, rng: np.random.Generator, ops: Ops
    ) -> None:
        self._draft, self._scope, self._values, self._rng = draft, scope, values, rng
        self._ops, self._evaluation = ops, Evaluation({}, USUAL)

    def built(self) -> Built:
        graph = self._draft.graph.live()
        try:
            steps = tuple(map(self._settled, graph.steps))
        except (SpecError, LookupError, TypeError, ValueError, OverflowError) as error:
            raise NotValid(str(error)) from None
        return Built(self._draft, replace(graph, steps=steps), self._evaluation)

    def _settled(self, step: Step) -> Step:
        evaluation, values = self._evaluation, self._evaluation.values
        # Options may ask for a tensor's shape, and a number takes its dtype from either.
        self._add_leaves(replace(step, options={}), numbers=False)
        step = replace(step, options={k: _plain(x(self._scope)) for k, x in step.options.items()})
        self._add_leaves(step, numbers=True)
        if step.op.name in FOR_INTEGERS and values[step.reads[0]].dtype.kind in "iu":
            step = replace(step, op=self._ops(FOR_INTEGERS[step.op.name]))
        held = step.results[0] in self._draft.altered
        evaluation.add(step, step.op.call(step.arguments(values), drawn_so=held))
        for name in step.results:
            self._scope[name] = values[name]
            if not 0 < values[name].size <= MOST_ELEMENTS:
                raise NotValid(f"a result has {values[name].size} elements")
        return step

    def _add_leaves(self, step: Step, *, numbers: bool) -> None:
        values, leaves = self._evaluation.values, self._draft.leaves
        for parameter, names in step.operands.items():
            for name in (n for n in names if n not in values and (numbers or leaves[n].shape)):
                usual = step.op.dtype_for(
                    parameter, step.arguments(values), self._scope[CASE_DTYPE]
                )
                tensor = self._tensor(leaves[name], DTYPES.get(leaves[name].dtype, usual), step)
                values[name] = self._scope[name] = tensor

    def _tensor(self, leaf: Leaf, dtype: DType, step: Step) -> Array:
        if leaf.number:
            number = np.asarray(leaf.number(self._scope), np.float64)
            others = (
                x.shape for x in map(self._evaluation.values.get, step.reads) if x is not None
            )
            if leaf.beside:
                number = leaf.beside(number, max(others, key=len, default=()))
            return _as(number, dtype)
        assert leaf.shape is not None
        shape = tuple(leaf.shape(self._scope))
        if not 0 < math.prod(shape) <= MOST_ELEMENTS:
            raise NotValid(f"a tensor of the shape {shape} is empty or too large")
        values = self._values if leaf.kind == INPUT or not self._draft.values else Values.ORDINARY
        x = fill(self._rng, values, shape, dtype)
        return np.asarray(np.abs(x)) if leaf.positive else x


def _as(number: Array, dtype: DType) -> Array:
    """A motif's number in a dtype. As an integer, a fraction must not become a zero or a one."""
    if not is_inexact(dtype) and dtype.kind != "b":
        whole = np.sign(number) * (np.ceil(np.abs(number)) + 1)
        number = np.clip(np.where(number == np.rint(number), number, whole), -100, 100)
    return np.array(np.abs(number) if dtype.kind == "u" else number).astype(dtype)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
