"""Failures that do not repeat alone: the findings that they make, and the cases that they taint."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from opconform.model.finding import Finding
from opconform.model.outcome import alike
from opconform.model.plan import CaseKey
from opconform.model.triggers import BATCHED, INTERMITTENT, INVALID, class_of, coarse
from opconform.model.vocabulary import Outcome
from opconform.oracle.comparison import outcome_of
from opconform.reduce.caselog import CaseLog
from opconform.reduce.failure import CallSequence, Failure, WorkerPredicate, broken_rule
from opconform.reduce.groups import FailureGroup
from opconform.reduce.recurrence import LEAST_ROUNDS, Recurrence
from opconform.reduce.repetition import play
from opconform.reduce.tags import tags_of

_MOST_OTHERS = 3
_MOSTLY_UNSTABLE = 0.25


class Unsteady:
    """Makes findings of the failures that pass alone. Its arguments are those of `Confirmation`."""

    def __init__(
        self, log: CaseLog, known: Sequence[Finding], old: Callable[[], WorkerPredicate] | None
    ) -> None:
        self._log, self._check, self._known, self._old = log, log.check, known, old

    def groups(
        self, unrepeated: Sequence[FailureGroup], steady: Sequence[FailureGroup]
    ) -> list[FailureGroup]:
        """A group for each dtype, kind and symptom: with the sequence that it needs, or flaky."""
        if not unrepeated:
            return []
        log, pools = self._log, dict[tuple[object, ...], FailureGroup]()
        for each in unrepeated:
            case, verdict = each.failure.case, each.failure.verdict
            manner = (case.dtype, verdict.kind, verdict.symptom, broken_rule(case))
            pools.setdefault(manner, FailureGroup(each.failure, [])).keys += each.keys
        recurrence = Recurrence(log, {key for each in steady for key in each.keys})
        groups = [self._recurring(each, recurrence) for each in pools.values()]
        if all(each.flaky for each in groups):  # failures may have come back in other cases
            for key, (verdict, _) in list(recurrence.returned.items())[:_MOST_OTHERS]:
                if found := recurrence.find([key]):
                    log.outcomes[key] = outcome_of(verdict)
                    return [*groups, self._recurred(found, [key])]
        return groups

    def _recurring(self, pool: FailureGroup, recurrence: Recurrence) -> FailureGroup:
        if found := recurrence.find(pool.keys):
            return self._recurred(found, pool.keys)
        alone = {}
        for key in pool.keys:
            verdict = self._check(case := self._log.failing_case(key))
            if verdict.kind:
                again = CallSequence(rounds=LEAST_ROUNDS)
                return self._recurred(Failure(case, verdict, (INTERMITTENT,), again), pool.keys)
            alone[key] = outcome_of(verdict)
        self._log.outcomes |= alone
        rule = broken_rule(pool.failure.case)
        trigger = (INVALID + rule, BATCHED) if rule else (BATCHED,)
        return FailureGroup(replace(pool.failure, trigger=trigger), pool.keys, flaky=True)

    def _recurred(self, failure: Failure, keys: list[CaseKey]) -> FailureGroup:
        """The group of a failure that came back. With no triage, only sure classes are named."""
        log = self._log
        every = [tags_of(self._check.subject, log.failing_case(key)) for key in keys]
        common = [tag for tag in every[0] if all(tag in tags for tags in every)]
        classes = (class_of(each.trigger.split("+")) for each in self._known if each.unstable)
        kept = coarse(common) or next((c for c in classes if c and c <= set(common)), frozenset())
        trigger = (*(tag for tag in common if tag in kept), *failure.trigger)
        group = FailureGroup(replace(failure, trigger=trigger), keys)
        if self._old and failure.sequence and (unrecorded := log.unrecorded(keys)):
            then = outcome_of(play(self._old(), failure.case, failure.sequence)[0])
            log.against |= {key: log.outcomes[key] if then.kind else then for key in unrecorded}
        log.outcomes |= {key: log.outcomes[key].as_unstable() for key in keys}
        return group


def mark_unstable(log: CaseLog, groups: Sequence[FailureGroup]) -> None:
    """Mark every case that an unstable defect may strike, since it passes some by luck."""
    for keys in (each.keys for each in groups if not each.flaky):
        # An intermittent fault elsewhere in the op makes a few cases of a steady defect vary.
        if sum(log.outcomes[key].unstable for key in keys) >= _MOSTLY_UNSTABLE * len(keys):
            log.outcomes |= {key: log.outcomes[key].as_unstable() for key in keys}
    classes = {
        (class_of(each.failure.trigger), each.failure.verdict.kind)
        for each in groups
        if class_of(each.failure.trigger) and any(log.outcomes[k].unstable for k in each.keys)
    }
    if not classes:
        return
    for key in log.sizes:
        outcome, tags = log.outcomes[key], tags_of(log.check.subject, log.case(key))
        kinds = [kind for struck, kind in classes if struck.issubset(tags)]
        if any(outcome.outcome is Outcome.PASSED or alike(outcome.kind, k) for k in kinds):
            log.outcomes[key] = outcome.as_unstable()
