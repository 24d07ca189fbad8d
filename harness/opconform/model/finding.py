"""A finding: one way in which a backend gets an op wrong."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from opconform.model.plan import check_of, subject_name
from opconform.model.severity import severity_of
from opconform.model.traits import Traits
from opconform.model.triggers import INVALID
from opconform.model.vocabulary import OF_INFERENCE, CheckName, FailOn, Kind, Severity, Status

Cell = tuple[str, str, str]  # backend, subject and dtype

_STOPS = (Kind.ERROR, Kind.CRASH, Kind.TIMEOUT, Kind.SUPPORT_LOST)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One (backend, op, dtype, kind, trigger, symptom), with how many cases showed it.

    Attributes:
        op: The op; or the ops of a shrunk graph in their order, as in ``permute_dims>matmul``.
        motif: The motif whose cases showed it, if it is about a graph.
        form: The derivative or the call form that it is about, if any.
        agreeing: Other frameworks that give the same wrong answer on the finding's case.
        passing: Other frameworks that give the reference's answer on it.
        unstable: Whether its cases do not always fail alike when they run alone.
        known_as: The id of the baseline's finding that it is.
        issue: The user's own words on its defect in the baseline, as is ``note``.
        defect: The id of the defect that it belongs to.
    """

    backend: str
    op: str
    motif: str = ""
    form: str = ""
    dtype: str
    kind: Kind
    trigger: str
    symptom: str
    status: Status
    cases: int
    detail: str
    agreeing: tuple[str, ...] = ()
    passing: tuple[str, ...] = ()
    unstable: bool = False
    known_as: str = ""
    issue: str = ""
    note: str = ""
    defect: str = ""
    traits: Traits = field(default_factory=Traits)

    @property
    def subject(self) -> str:
        return self.motif or subject_name(self.op, self.form)

    @property
    def cell(self) -> Cell:
        return self.backend, self.subject, self.dtype

    @property
    def of_inference(self) -> bool:
        """Whether it is about what was inferred, and not about a result."""
        return self.kind in OF_INFERENCE or (self.kind in _STOPS and bool(self.symptom))

    @property
    def check(self) -> CheckName:
        if (check := check_of(self.subject)) is not CheckName.VALUES:
            return check
        if INVALID in self.trigger:
            return CheckName.INVALID
        return CheckName.INFERENCE if self.of_inference else CheckName.VALUES

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(self.trigger.split("+"))

    @cached_property
    def severity(self) -> Severity:
        return severity_of(self)

    @cached_property
    def id(self) -> str:
        parts: tuple[str, ...] = (self.backend, self.op, self.dtype, self.kind, self.trigger)
        parts += (self.symptom, *filter(None, (self.motif, self.form)))
        # The leading letter keeps a spreadsheet from reading an id as a number.
        return "f" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:11]

    def fails(self, fail_on: FailOn) -> bool:
        """Whether it makes the exit code 1."""
        counts = self.status in (Status.NEW, Status.REGRESSED) or self.status in fail_on
        return counts and (self.kind in fail_on or self.severity in fail_on)

    @property
    def reference_suspect(self) -> bool:
        """Whether independent frameworks agree with each other against the reference."""
        return bool(self.agreeing)


def most_urgent_first(finding: Finding) -> tuple[object, ...]:
    """A sort key: by status, then by kind, then by where the finding is."""
    place = (
        finding.op,
        finding.form,
        finding.backend,
        finding.trigger,
        finding.symptom,
        finding.dtype,
    )
    return (list(Status).index(finding.status), list(Kind).index(finding.kind), *place)
