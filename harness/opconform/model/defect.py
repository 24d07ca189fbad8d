"""A defect: one cause, with the findings in which it shows."""

from collections.abc import Mapping
from dataclasses import dataclass

from opconform.model.dtypes import DTYPES
from opconform.model.finding import Finding
from opconform.model.vocabulary import Kind, Severity, Status

# Of the statuses of its findings, a defect has the first that any has.
_STATUSES = (
    *(Status.NEW, Status.REGRESSED, Status.STALE, Status.DISCOVERED),
    *(Status.KNOWN, Status.FLAKY, Status.FIXED),
)


@dataclass(frozen=True, kw_only=True)
class Defect:
    """The findings of one framework that evidence puts down to one cause, the worst first.

    Attributes:
        reasons: By its id, why each finding after the first belongs to it.
        issue: A link or other reference, as ``note`` is a remark: the user's own from the
            baseline, or else those that come with opconform.
        already_known: Whether opconform's own notes have it, on the framework as published.
    """

    id: str
    title: str
    findings: tuple[Finding, ...]
    reasons: Mapping[str, str]
    issue: str = ""
    note: str = ""
    already_known: bool = False

    @property
    def severity(self) -> Severity:
        return self.findings[0].severity

    @property
    def status(self) -> Status:
        return min((each.status for each in self.findings), key=_STATUSES.index)

    @property
    def backend(self) -> str:
        """The backend; or the modes of the framework that have it, with spaces between them."""
        return " ".join(self.backends)

    @property
    def backends(self) -> tuple[str, ...]:
        return tuple(sorted({each.backend for each in self.findings}))

    @property
    def ops(self) -> tuple[str, ...]:
        return tuple(sorted({each.op for each in self.findings}))

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(sorted({each.subject for each in self.findings}))

    @property
    def dtypes(self) -> tuple[str, ...]:
        return tuple(sorted({each.dtype for each in self.findings}, key=list(DTYPES).index))

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(dict.fromkeys(each.kind for each in self.findings))

    @property
    def reference_suspect(self) -> bool:
        return any(each.reference_suspect for each in self.findings)
