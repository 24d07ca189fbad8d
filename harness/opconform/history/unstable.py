"""The unstable defects that are known, whose cases turn no night red."""

from collections import defaultdict
from collections.abc import Iterable

from opconform.findings.finding import Finding
from opconform.findings.tags import class_of
from opconform.history.outcome import alike
from opconform.vocabulary import Kind, Status


class UnstableDefects:
    """Luck decides the dtype and the symptom that such a defect shows in, so neither counts."""

    def __init__(self, known: Iterable[Finding]) -> None:
        self._known: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for each in known:
            if each.unstable and each.status is not Status.FLAKY:
                self._known[each.backend, each.op].append(each)

    def like(self, backend: str, op: str, kind: Kind | None) -> list[Finding]:
        return [each for each in self._known.get((backend, op), ()) if alike(each.kind, kind)]

    def original_of(self, finding: Finding, *, unstable: bool) -> Finding | None:
        """The known defect whose class the finding is in.

        One that may strike any case answers only for failures that are ``unstable`` themselves.
        """
        tags = set(finding.trigger.split("+"))
        for each in self.like(finding.backend, finding.op, finding.kind):
            struck = class_of(each.trigger.split("+"))
            if struck <= tags and (struck or unstable):
                return each
        return None
