"""Tells a known defect under another id, as another seed may show it, from a new defect."""

from collections import defaultdict
from collections.abc import Iterable

from opconform.findings.finding import Finding


class Variants:
    def __init__(self, known: Iterable[Finding]) -> None:
        self._known: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for each in known:
            self._known[each.backend, each.op].append(each)

    def original_of(self, finding: Finding) -> Finding | None:
        return None
