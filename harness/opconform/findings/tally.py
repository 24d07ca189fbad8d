"""What one unit of work found."""

from collections import Counter
from dataclasses import dataclass, fields

from opconform.compare.verdict import Verdict
from opconform.findings.evidence import Evidence


@dataclass(kw_only=True)
class Counts:
    """The outcomes of some cases, and what was let pass in them.

    Attributes:
        masked_elements: Elements that were not compared, because no standard defines them.
        flushed: Cases that passed only with subnormal numbers taken for zero.
        zero_sign: Cases that passed with a zero of the other sign.
    """

    passed: int = 0
    failed: int = 0
    unsupported: int = 0
    skipped: int = 0
    inconclusive: int = 0
    masked_elements: int = 0
    flushed: int = 0
    zero_sign: int = 0

    @property
    def cases(self) -> int:
        return self.passed + self.failed + self.unsupported + self.skipped + self.inconclusive

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(**{name: getattr(self, name) + getattr(other, name) for name in COUNTS})


COUNTS = tuple(field.name for field in fields(Counts))


def count(counts: Counts, verdict: Verdict) -> None:
    setattr(counts, verdict.outcome, getattr(counts, verdict.outcome) + 1)
    counts.masked_elements += verdict.masked
    counts.flushed += verdict.flushed
    counts.zero_sign += verdict.zero_sign


@dataclass(frozen=True)
class Tally:
    """One backend's part of a unit. ``errors`` counts the cases of each harness error."""

    backend: str
    by_dtype: dict[str, Counts]
    evidence: list[Evidence]
    errors: Counter[str]
