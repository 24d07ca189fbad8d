"""Graphs as a `Subject`: all that needs no motif, which is enough to replay a stored case."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from opconform.backends.calls import Lowered
from opconform.errors import SpecError, UsageError
from opconform.model.case import Case
from opconform.model.cycle import DtypeCycle
from opconform.model.finding import Finding
from opconform.model.observation import Refused
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.model.vocabulary import CheckName
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.presentations.hidden import Hidden
from opconform.presentations.strided import Strided
from opconform.subjects.graph import lowering, shrinking
from opconform.subjects.graph.cases import STEPS, case_of, constants_in, stepwise
from opconform.subjects.graph.graph import INPUT, NUMBER, Graph
from opconform.subjects.graph.hull import expectation_from
from opconform.subjects.graph.reading import Ops, read_stored
from opconform.subjects.graph.signature import NotValid
from opconform.subjects.graph.values import Values, fill
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array

# Optimisers list the versions of the operators that each pattern takes, and are slow to add the
# newest. So a runtime that would choose its newest opset gets this one, as exporters write it.
_OPSET = 21
_ON_XLA = ("jax:jit", "tensorflow:xla")
_SIMPLIFIED = (
    "XLA simplifies as algebra allows, so a NaN that a step would make may never arise. JAX's FAQ "
    'says so, under "jit changes the exact numerics of outputs".'
)


class Graphs(Subject):
    """Any graph of the catalogue's ops. A subclass draws them."""

    check = CheckName.GRAPHS
    dtypes = DtypeCycle({"float32": 1})

    def __init__(self, name: str, ops: Ops) -> None:
        self.name, self.ops = name, ops

    def graph(self, case: Case) -> Graph:
        """The graph of a case. Raises `NotValid` if its text is none."""
        if Graph not in case.memo:
            case.memo[Graph] = read_stored(case.arguments[STEPS], self.ops, case.operands)
        graph: Graph = case.memo[Graph]
        return graph

    def draw(self, seed: int, index: int) -> Case:
        raise SpecError(f"{self.name} is no motif, and has only stored cases")

    def expect(self, case: Case, target: Target) -> Expectation:
        memo: dict[object, Expectation] = case.memo
        try:
            evaluation = stepwise(self.graph(case), case, target)
        except NotValid as error:
            raise Undecidable(str(error)) from None
        # Targets that expect the same of each step share the runs. The memo keeps the ids taken.
        if (key := tuple(map(id, evaluation.expectations))) not in memo:
            memo[key] = expectation_from(self.graph(case), evaluation)
        return memo[key]

    def lower(self, case: Case, target: Target) -> Lowered | Refused:
        graph = self.graph(case)
        try:
            return lowering.lower(graph, case, stepwise(graph, case, target))
        except NotValid as error:  # the framework documents another dtype for some result
            return Refused(str(error))

    def refusal(self, case: Case, target: Target) -> str | None:
        graph = self.graph(case)
        try:
            calls = zip(graph.steps, stepwise(graph, case, target).calls, strict=True)
            return next(filter(None, (s.op.op.refusal(call, target) for s, call in calls)), None)
        except (NotValid, SpecError) as error:
            return str(error)

    def settings(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        return {"opset": min(facts["opset"], _OPSET)} if "lagging" in facts else {}

    def label(self, case: Case) -> str:
        return self.graph(case).label

    def parts(self, case: Case, target: Target) -> list[Case]:
        """Each step as a case of its own, on the values that the references give it.

        What an optimiser could know stays constant. If the graph hides sizes, each step is there
        a second time, with all sizes hidden. Where a result can be a view, so is each step that
        reads one, on transposed operands. A graph of one step has no parts.
        """
        graph, found = self.graph(case), []
        values, constants = stepwise(graph, case, target).values, constants_in(graph, case)
        for step in graph.steps if graph.steps[1:] else ():
            alone, kinds = Graph((step,), step.results), dict.fromkeys(step.reads, INPUT)
            unknown = Hidden({name: tuple(range(values[name].ndim)) for name in step.reads})
            for hidden in (None, unknown) if Hidden.of(case) else (None,):
                found.append(case_of(alone, values, kinds, constants, hidden, case.dtype, {}))
            if Strided.tag in target.takes and not set(step.reads).isdisjoint(graph.results):
                found.append(Strided.set(found[-1], Strided.on(found[-1].fed, "transposed")))
        return found

    def tags(self, case: Case) -> tuple[str, ...]:
        return tuple(choice.tag for choice in case.choices.values() if choice.tag)

    def pruned(self, case: Case) -> Iterator[Case]:
        return shrinking.pruned(self.graph(case), case)

    def simpler(self, case: Case) -> Iterator[Iterable[Case]]:
        return shrinking.simpler(self.graph(case), case)

    def free_operands(self, case: Case) -> dict[str, Array]:
        operands = super().free_operands(case).items()
        return {name: x for name, x in operands if not name.startswith(NUMBER)}

    def with_values(
        self, case: Case, operands: Mapping[str, Array], attempt: int = 0
    ) -> Case | None:
        rng = RandomSource("values", attempt).rng
        lacking = {name: x for name, x in case.operands.items() if name not in operands}
        plain = {name: fill(rng, Values.ORDINARY, x.shape, x.dtype) for name, x in lacking.items()}
        new = case.with_operands({**plain, **operands})
        try:
            graph = new.memo[Graph] = self.graph(case)
            stepwise(graph, new)
        except NotValid:
            return None
        return new

    def convention(self, finding: Finding) -> str:
        on_xla = finding.backend.partition("@")[0] in _ON_XLA
        made_inside = finding.symptom.startswith("nan->") and "nan" not in finding.tags
        return _SIMPLIFIED if on_xla and made_inside else ""

    def fitted(self, case: Case) -> Case:
        try:
            if not isinstance(case.arguments.get(STEPS), str):
                raise NotValid(f"the argument {STEPS!r} must hold its text")
            stepwise(self.graph(case), case)
        except NotValid as error:
            raise UsageError(f"the graph is not valid: {error}") from None
        return case
