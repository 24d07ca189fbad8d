"""A finding: one way in which a backend gets an op wrong."""

import hashlib
from dataclasses import dataclass

from opconform.vocabulary import Kind, Status


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One (backend, op, dtype, kind, trigger, symptom), with how many cases showed it.

    Attributes:
        agreeing: Other frameworks that give the same wrong answer on the finding's case.
        passing: Other frameworks that give the reference's answer on it.
    """

    backend: str
    op: str
    dtype: str
    kind: Kind
    trigger: str
    symptom: str
    status: Status
    cases: int
    detail: str
    agreeing: tuple[str, ...] = ()
    passing: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        parts = (self.backend, self.op, self.dtype, self.kind, self.trigger, self.symptom)
        # The leading letter keeps a spreadsheet from reading an id as a number.
        return "f" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:11]

    @property
    def reference_suspect(self) -> bool:
        """Whether independent frameworks agree with each other against the reference."""
        return bool(self.agreeing)
