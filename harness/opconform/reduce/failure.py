"""A failure, and the predicates by which this package finds out more about one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from opconform.model.case import Case
from opconform.model.finding import Finding
from opconform.model.presentation import form_of
from opconform.model.target import Budget, Target
from opconform.model.triggers import CAUSE, spell
from opconform.model.vocabulary import Form, Status
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import Invalid, valid_call
from opconform.subjects.subject import Subject

# Tells whether a case fails, and how.
Predicate = Callable[[Case], Verdict]


class WorkerPredicate(Protocol):
    """A predicate that runs in a worker, and so may depend on what the worker did before."""

    subject: Subject
    backend: str
    batches: bool  # whether the valid calls of a batch become one model

    @property
    def target(self) -> Target: ...

    @property
    def budget(self) -> Budget: ...

    def __call__(self, case: Case) -> Verdict: ...

    def presented(self, case: Case) -> Case:
        """The case without the presentations that the worker has no way to do."""

    def in_company(self, case: Case, others: Sequence[Case]) -> Verdict:
        """The verdict on a case that is in one model with the others."""

    def restart(self) -> None:
        """Have the next case run in a fresh worker."""

    def patient(self) -> AbstractContextManager[None]:
        """A context in which each case has the whole time limit, even after a time-out."""


@dataclass(frozen=True)
class CallSequence:
    """What happens in a fresh worker, up to the failure of a case.

    Attributes:
        before: The cases that come first. Their results are not judged.
        together: Whether they are in one model with the case, and not called before it.
        rounds: The case is called until it fails, at most this many times.
    """

    before: tuple[Case, ...] = ()
    together: bool = False
    rounds: int = 1


@dataclass(frozen=True)
class Failure:
    """A failing case, the classes that it needs in order to fail, and any other calls.

    ``cause`` names it, where failures with the same classes and symptom have another cause.
    """

    case: Case
    verdict: Verdict
    trigger: tuple[str, ...]
    sequence: CallSequence | None = None
    cause: str = ""

    def finding(
        self, check: WorkerPredicate, status: Status = Status.NEW, cases: int = 0
    ) -> Finding:
        assert self.verdict.kind is not None
        label, name, form = check.subject.label(self.case), check.subject.name, form_of(self.case)
        tags = [tag for tag in self.trigger if tag not in (form, Form.LARGE)]
        return Finding(
            backend=check.backend,
            op=label,
            motif="" if form or label == name else name,
            form=form,
            dtype=self.case.dtype,
            kind=self.verdict.kind,
            trigger=spell(tags) + (f"+{CAUSE}{self.cause}" if self.cause else ""),
            symptom=self.verdict.symptom,
            status=status,
            cases=cases,
            detail=self.verdict.detail,
        )


def failing_call(case: Case, verdict: Verdict) -> Case:
    """The case with its invalid call only if that is the one that failed."""
    return case if verdict.invalid else valid_call(case)


def broken_rule(case: Case) -> str | None:
    return invalid.rule if (invalid := Invalid.of(case)) else None
