"""Folds the findings that differ only in dtype, since they are mostly one defect."""

from collections.abc import Iterable
from dataclasses import dataclass

from opconform.dtypes import DTYPES
from opconform.findings.finding import Finding


@dataclass(frozen=True)
class Fold:
    """``findings`` start with the most ordinary dtype."""

    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def dtypes(self) -> str:
        return ", ".join(finding.dtype for finding in self.findings)

    @property
    def cases(self) -> int:
        return sum(finding.cases for finding in self.findings)

    @property
    def reference_suspect(self) -> bool:
        return any(finding.reference_suspect for finding in self.findings)


def fold(findings: Iterable[Finding]) -> list[Fold]:
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for each in findings:
        key = (each.backend, each.op, each.kind, each.trigger, each.symptom, each.status)
        groups.setdefault(key, []).append(each)
    order = list(DTYPES)
    return [
        Fold(tuple(sorted(group, key=lambda f: order.index(f.dtype)))) for group in groups.values()
    ]
