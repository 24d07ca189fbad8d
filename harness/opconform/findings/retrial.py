"""Puts a stored case to a backend again, and tells whether its failure has gone."""

import inspect
from dataclasses import dataclass, replace

from opconform.backends.backend import Backend, Task
from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.compare.static import StaticExaminer
from opconform.compare.verdict import Verdict
from opconform.errors import UsageError, unknown
from opconform.findings.casefile import CaseFile, StoredCall
from opconform.findings.sequence import CallSequence, play
from opconform.generate.drawing import options_of
from opconform.spec.spec import Spec
from opconform.vocabulary import Kind, Outcome


@dataclass(frozen=True)
class Retrial:
    examiner: Examiner
    case: Case
    recorded: Kind | None
    sequence: CallSequence | None = None

    @classmethod
    def of(cls, record: CaseFile, runner: Examiner) -> "Retrial":
        """Raises `UsageError` if the case does not fit today's spec, or this backend."""
        case, task = fitted(runner.spec, record), inference_for(runner.backend, record.inference)
        sequence = None
        if stored := record.sequence:
            before = tuple(fitted(runner.spec, each) for each in stored.before)
            sequence = CallSequence(before, stored.together, stored.rounds)
        return cls(StaticExaminer(runner, task) if task else runner, case, record.kind, sequence)

    def verdict(self) -> Verdict:
        if self.sequence:
            return play(self.examiner, self.case, self.sequence)[0]
        verdict = self.examiner.examine(self.case)
        lost = self.recorded is Kind.SUPPORT_LOST and verdict.outcome is Outcome.UNSUPPORTED
        return replace(verdict, kind=Kind.SUPPORT_LOST) if lost else verdict

    def mended(self, verdict: Verdict) -> bool:
        caller = self.examiner.caller
        if self.case.invalid and not caller.forbids(self.case):
            return False  # the invalid call was not made, so nothing has been shown
        # An input with no defined result can still show that a crash or an error has gone.
        survived = verdict.outcome is Outcome.INCONCLUSIVE and not verdict.fault
        enough = self.recorded in (Kind.CRASH, Kind.TIMEOUT, Kind.ERROR, Kind.SUPPORT_LOST)
        # Elements are masked only in a result whose shape and dtype are right.
        enough |= bool(verdict.masked) and self.recorded in (Kind.SHAPE, Kind.DTYPE)
        if survived and enough and not (caller.task.inference or self.case.invalid):
            return True
        return verdict.outcome is Outcome.PASSED


def fitted(spec: Spec, record: StoredCall) -> Case:
    case = with_defaults(spec, record.case())
    if case.invalid and case.invalid.rule not in spec.file.invalid:
        raise UsageError(unknown("invalid input", case.invalid.rule, spec.file.invalid))
    return case


def inference_for(backend: Backend, name: str) -> Task | None:
    """The inference of that name; or else, on another backend, the one that it has."""
    tasks = [task for task in backend.inferences if task.inference == name] or backend.inferences
    if name and not tasks:
        raise UsageError(f"the case is about inference, and {backend.name} has none")
    return tasks[0] if name else None


def with_defaults(spec: Spec, case: Case) -> Case:
    """An argument that the op gained after the case was stored takes its default."""
    try:
        bound = inspect.signature(spec.reference).bind(**spec.without_forms(case.arguments))
    except TypeError as error:
        raise UsageError(f"the arguments do not fit {spec.op}: {error}") from None
    bound.apply_defaults()
    forms = {name: next(iter(options_of(spec.file.draw[name])), None) for name in spec.forms}
    arguments = {**forms, **case.arguments, **bound.arguments}
    return replace(case, arguments={name: arguments[name] for name in spec.arguments})
