"""The known unstable defects, whose cases do not fail a run."""

from collections import defaultdict
from collections.abc import Iterable

from opconform.model.finding import Finding
from opconform.model.outcome import alike
from opconform.model.triggers import SEQUENCE_TAGS, class_of, coarse
from opconform.model.vocabulary import Kind, Status


class UnstableDefects:
    """The known unstable defects. Luck decides their dtype and symptom, so neither is matched."""

    def __init__(self, known: Iterable[Finding]) -> None:
        self._known: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        self._crashing: dict[tuple[str, str], set[frozenset[str]]] = defaultdict(set)
        for each in known:
            if each.kind is Kind.CRASH and (tags := coarse(each.trigger.split("+"))):
                self._crashing[each.backend, each.subject].add(tags)
            if each.unstable and each.status is not Status.FLAKY:
                self._known[each.backend, each.subject].append(each)

    def like(self, backend: str, op: str, kind: Kind | None) -> list[Finding]:
        return [each for each in self._known.get((backend, op), ()) if alike(each.kind, kind)]

    def may_overrun(self, finding: Finding) -> bool:
        """Whether it is a crash on invalid or empty input of a class that is known to crash.

        Such a kernel leaves its buffers, and what lies beside them decides whether it dies. So a
        case may pass every time in one process, and crash every time in another.
        """
        classes = self._crashing.get((finding.backend, finding.subject), ())
        tags = set(finding.trigger.split("+"))
        return finding.kind is Kind.CRASH and any(each <= tags for each in classes)

    def explains(self, finding: Finding, *, varies: bool, failed_before: bool = False) -> bool:
        """Whether a known defect may be the cause of a case of the finding.

        One of a class answers for all that class. One that may strike any case answers only for a
        case that ``varies``; and if it needs other calls, not for one that has begun to fail alone.
        """
        tags = set(finding.trigger.split("+"))
        for each in self.like(finding.backend, finding.subject, finding.kind):
            theirs = set(each.trigger.split("+"))
            fits = failed_before or tags & SEQUENCE_TAGS or not theirs & SEQUENCE_TAGS
            if class_of(theirs) <= tags and (class_of(theirs) or (varies and fits)):
                return True
        return False
