"""The check of graphs: a graph fails only if each of its ops passes alone."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from opconform.backends.calls import Lowered
from opconform.backends.process import Worker
from opconform.checks.values import ValueCheck
from opconform.model.case import Case
from opconform.model.tensors import fingerprint
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.subjects.graph.subject import Graphs


class GraphCheck(ValueCheck):
    """Checks the results of graphs. What one op does wrong belongs to the check of that op.

    A framework that runs each op, and says of the graph that it lacks a kernel, has rewritten the
    graph into one that it cannot run. That is an error, and not a limit.
    """

    subject: Graphs

    def __init__(self, subject: Graphs, worker: Worker) -> None:
        super().__init__(subject, worker)
        self._alone: dict[Hashable, Verdict] = {}
        self._refused: set[Hashable] = set()

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = super()._verdicts(cases)
        for position, (case, verdict) in enumerate(zip(cases, verdicts, strict=False)):
            if verdict.outcome is Outcome.UNSUPPORTED and self._runs_each_op(case):
                due = self.subject.expect(case, self.target)
                error = Verdict(Outcome.FAILED, Kind.ERROR, detail=verdict.detail, expectation=due)
                verdicts[position] = error
        failed = {i: self._parts(cases[i]) for i, x in enumerate(verdicts) if x.kind or x.fault}
        self._run_alone([part for parts in failed.values() for part in parts])
        for position, parts in failed.items():
            verdicts[position] = next(filter(None, map(self._excuse, parts)), verdicts[position])
        return verdicts

    def _parts(self, case: Case) -> list[Case]:
        return self.subject.parts(self.presented(case), self.target)

    def _runs_each_op(self, case: Case) -> bool:
        """Whether a graph was refused by the framework itself, which passes each of its ops."""
        parts = self._parts(case) if isinstance(self.lower(case), Lowered) else []
        if not (parts and self._refused.isdisjoint(map(self._kernel, parts))):
            return False
        for part in parts:  # one by one, since the first refusal settles it
            self._run_alone([part])
            if self._excuse(part):
                return False
        return True

    def _excuse(self, part: Case) -> Verdict | None:
        """What becomes of a graph that has this op, unless the op has passed alone."""
        alone = self._alone[self._identity(part)]
        if alone.outcome in (Outcome.PASSED, Outcome.UNSUPPORTED):
            return alone if alone.outcome is Outcome.UNSUPPORTED else None
        detail = f"{self.subject.label(part)} does not pass alone: {alone.detail}"
        return Verdict(Outcome.INCONCLUSIVE, detail=detail)

    def _run_alone(self, parts: Sequence[Case]) -> None:
        distinct = {self._identity(part): part for part in parts}
        while waiting := [key for key in distinct if key not in self._alone]:
            verdicts = super()._verdicts([distinct[key] for key in waiting])
            for key, verdict in zip(waiting, verdicts, strict=False):
                self._alone[key] = replace(verdict, outputs=(), expectation=None)
                if verdict.outcome is Outcome.UNSUPPORTED:
                    self._refused.add(self._kernel(distinct[key]))

    def _kernel(self, part: Case) -> Hashable:
        """What a framework mostly refuses an op by."""
        dtypes = frozenset(x.dtype for x in part.operands.values())
        return self.subject.label(part), dtypes, self.target.facts.get("opset")

    def _identity(self, part: Case) -> Hashable:
        tensors, text = map(fingerprint, part.operands.values()), str(self.subject.graph(part))
        return self._kernel(part), text, *tensors, repr(part.presentations)
