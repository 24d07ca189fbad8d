"""Failures that do not repeat alone: the findings that they make, and the cases that they taint."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from opconform.compare.examiner import Examiner
from opconform.findings.caselog import CaseLog
from opconform.findings.finding import Finding
from opconform.findings.group import Group
from opconform.findings.recurrence import LEAST_ROUNDS, Recurrence
from opconform.findings.sequence import CallSequence, play
from opconform.findings.tags import INTERMITTENT, class_of, coarse, tags_of, unrepeated_trigger
from opconform.findings.triage import Failure
from opconform.generate.plan import CaseKey
from opconform.history.outcome import alike, outcome_of
from opconform.vocabulary import Outcome

_MOST_OTHERS = 3
_MOSTLY_UNSTABLE = 0.25


class Unsteady:
    """``known`` are the baseline's findings. ``old`` gives the same task on the old build."""

    def __init__(
        self, log: CaseLog, known: Sequence[Finding], old: Callable[[], Examiner] | None
    ) -> None:
        self._log, self._examiner, self._known, self._old = log, log.examiner, known, old

    def groups(self, unrepeated: Sequence[Group], steady: Sequence[Group]) -> list[Group]:
        """One for each dtype, kind and symptom: with the sequence that it needs, or flaky."""
        if not unrepeated:
            return []
        log, pools = self._log, dict[tuple[object, ...], Group]()
        for each in unrepeated:
            case, verdict = each.failure.case, each.failure.verdict
            manner = (case.dtype, verdict.kind, verdict.symptom, case.invalid and case.invalid.rule)
            pools.setdefault(manner, Group(each.failure, [])).keys += each.keys
        recurrence = Recurrence(log, {key for each in steady for key in each.keys})
        groups = [self._recurring(each, recurrence) for each in pools.values()]
        if all(each.flaky for each in groups):  # failures may have come back in other cases
            for key, (verdict, _) in list(recurrence.returned.items())[:_MOST_OTHERS]:
                if found := recurrence.find([key]):
                    log.outcomes[key] = outcome_of(verdict)
                    return [*groups, self._recurred(found, [key])]
        return groups

    def _recurring(self, pool: Group, recurrence: Recurrence) -> Group:
        if found := recurrence.find(pool.keys):
            return self._recurred(found, pool.keys)
        alone = {}
        for key in pool.keys:
            verdict = self._examiner.examine(case := self._log.failing_case(key))
            if verdict.kind:
                again = CallSequence(rounds=LEAST_ROUNDS)
                return self._recurred(Failure(case, verdict, (INTERMITTENT,), again), pool.keys)
            alone[key] = outcome_of(verdict)
        self._log.outcomes |= alone
        trigger = unrepeated_trigger(pool.failure.case)
        return Group(replace(pool.failure, trigger=trigger), pool.keys, flaky=True)

    def _recurred(self, failure: Failure, keys: list[CaseKey]) -> Group:
        """Triage needs a steady failure, so the trigger has only the classes that are sure."""
        log = self._log
        every = [tags_of(self._examiner.spec, log.failing_case(key)) for key in keys]
        common = [tag for tag in every[0] if all(tag in tags for tags in every)]
        classes = (class_of(each.trigger.split("+")) for each in self._known if each.unstable)
        kept = coarse(common) or next((c for c in classes if c and c <= set(common)), frozenset())
        trigger = (*(tag for tag in common if tag in kept), *failure.trigger)
        group = Group(replace(failure, trigger=trigger), keys)
        if self._old and failure.sequence and (unrecorded := log.unrecorded(keys)):
            then = outcome_of(play(self._old(), failure.case, failure.sequence)[0])
            log.against |= {key: log.outcomes[key] if then.kind else then for key in unrecorded}
        log.outcomes |= {key: log.outcomes[key].as_unstable() for key in keys}
        return group


def mark_unstable(log: CaseLog, groups: Sequence[Group]) -> None:
    """Memory that was never written is right by luck in some cases, and in others next time."""
    for keys in (each.keys for each in groups if not each.flaky):
        # An intermittent fault elsewhere in the op makes a few cases of a steady defect vary.
        if sum(log.outcomes[key].unstable for key in keys) >= _MOSTLY_UNSTABLE * len(keys):
            log.outcomes |= {key: log.outcomes[key].as_unstable() for key in keys}
    classes = {
        (class_of(each.failure.trigger), each.failure.verdict.kind)
        for each in groups
        if class_of(each.failure.trigger) and any(log.outcomes[k].unstable for k in each.keys)
    }
    for key in log.sizes if classes else ():
        outcome, tags = log.outcomes[key], tags_of(log.examiner.spec, log.case(key))
        kinds = [kind for struck, kind in classes if struck.issubset(tags)]
        if any(outcome.outcome is Outcome.PASSED or alike(outcome.kind, k) for k in kinds):
            log.outcomes[key] = outcome.as_unstable()
