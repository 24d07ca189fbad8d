"""The check of graphs: a graph fails only if each of its ops passes alone."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from opconform.backends.process import Worker
from opconform.checks.values import ValueCheck
from opconform.model.case import Case
from opconform.model.tensors import fingerprint
from opconform.model.vocabulary import Outcome
from opconform.oracle.verdict import Verdict
from opconform.subjects.graph.subject import Graphs
from opconform.subjects.subject import Subject


class GraphCheck(ValueCheck):
    """Checks the results of graphs. What one op does wrong belongs to the check of that op."""

    subject: Graphs

    def __init__(self, subject: Graphs, worker: Worker) -> None:
        super().__init__(subject, worker, worker.backend.for_graphs)
        self._alone: dict[Hashable, Verdict] = {}

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = super()._verdicts(cases)
        parts = {
            position: self._parts(cases[position])
            for position, verdict in enumerate(verdicts)
            if verdict.kind or verdict.fault
        }
        self._run_alone({key: case for each in parts.values() for key, case in each.items()})
        for position, own in parts.items():
            for key, part in own.items():
                if (alone := self._alone[key]).outcome is not Outcome.PASSED:
                    verdicts[position] = _explained_by(self.subject.label(part), alone)
                    break
        return verdicts

    def _parts(self, case: Case) -> dict[Hashable, Case]:
        parts = self.subject.parts(self.presented(case), self.target)
        return {self._key(part): part for part in parts}

    def _key(self, part: Case) -> Hashable:
        tensors = map(fingerprint, part.operands.values())
        opset = self.target.facts.get("opset")
        return str(self.subject.graph(part)), *tensors, repr(part.presentations), opset

    def _run_alone(self, parts: dict[Hashable, Case]) -> None:
        while waiting := [key for key in parts if key not in self._alone]:
            verdicts = super()._verdicts([parts[key] for key in waiting])
            for key, verdict in zip(waiting, verdicts, strict=False):
                self._alone[key] = replace(verdict, outputs=(), expectation=None)


def _explained_by(op: str, alone: Verdict) -> Verdict:
    if alone.outcome is Outcome.UNSUPPORTED:
        return alone
    return Verdict(Outcome.INCONCLUSIVE, detail=f"{op} does not pass alone: {alone.detail}")


def check_of(subject: Subject, worker: Worker) -> ValueCheck:
    """The check of a subject's results on a backend."""
    return (
        GraphCheck(subject, worker) if isinstance(subject, Graphs) else ValueCheck(subject, worker)
    )
