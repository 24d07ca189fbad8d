"""Turns a task's failures into findings that hold in a fresh worker, alone or in a sequence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from opconform.compare.examiner import Examiner
from opconform.findings.caselog import CaseLog
from opconform.findings.evidence import finding_of
from opconform.findings.finding import Finding
from opconform.findings.recurrence import LEAST_ROUNDS, Recurrence
from opconform.findings.repetition import repeats
from opconform.findings.sequence import CallSequence, play
from opconform.findings.tags import (
    BATCHED,
    INTERMITTENT,
    class_of,
    coarse,
    tags_of,
    unrepeated_trigger,
)
from opconform.findings.triage import Failure
from opconform.generate.plan import CaseKey
from opconform.history.outcome import NOT_RUN, alike, outcome_of
from opconform.vocabulary import Outcome, Status

_ORIGINALS = 3
_MOSTLY_UNSTABLE = 0.25


@dataclass
class Group:
    """The failing cases that make one finding. ``failure`` gives it its id.

    Attributes:
        regressed: One of them that did better before, where ``failure`` may not have.
        flaky: Whether the failure never came back.
    """

    failure: Failure
    keys: list[CaseKey]
    regressed: Failure | None = None
    flaky: bool = False


class Confirmation:
    """``known`` are the baseline's findings. ``old`` gives the same task on the old build."""

    def __init__(
        self, log: CaseLog, known: Sequence[Finding], old: Callable[[], Examiner] | None
    ) -> None:
        self._log, self._examiner, self._known, self._old = log, log.examiner, known, old

    def confirm(self, groups: Sequence[Group]) -> list[Group]:
        """It brings the log up to date: what is unstable, and what the old build did."""
        unrepeated = [each for each in groups if BATCHED in each.failure.trigger]
        steady = [each for each in groups if BATCHED not in each.failure.trigger]
        self._ask_the_old_build(steady)
        if steady:  # a worker takes long to warm up, so the findings share a fresh one
            self._examiner.worker.restart()
        if unrepeated or not all(repeats(self._examiner, each.failure) for each in steady):
            held = [self._holds_afresh(each) for each in steady]
            unrepeated += [each for each, holds in zip(steady, held, strict=True) if not holds]
            steady = [each for each, holds in zip(steady, held, strict=True) if holds]
        unrepeated += filter(None, [self._split_off(each) for each in steady])
        for each in steady:
            self._note_if_it_varies(each)
        confirmed = self._merged([*steady, *self._in_sequence(unrepeated, steady)])
        self._mark_classes(confirmed)
        return confirmed

    def _id(self, group: Group) -> str:
        return finding_of(self._examiner, group.failure, Status.NEW, 0).id

    def _holds_afresh(self, group: Group) -> bool:
        """Shrinking in a worker that has gone wrong may end on a case that is sound."""
        self._examiner.worker.restart()
        if repeats(self._examiner, group.failure):
            return True
        for key in sorted(group.keys, key=self._log.sizes.__getitem__)[:_ORIGINALS]:
            if original := self._alone(key, group.failure.trigger):
                group.failure = original
                return True
        return False

    def _alone(self, key: CaseKey, trigger: tuple[str, ...]) -> Failure | None:
        """The failure of a case as it was drawn, if it keeps failing in a fresh worker."""
        self._examiner.worker.restart()
        case = self._log.failing_case(key)
        failure = Failure(case, self._examiner.examine(case), trigger)
        return failure if failure.verdict.kind and repeats(self._examiner, failure) else None

    def _note_if_it_varies(self, group: Group) -> None:
        """Garbage may be the same twice in one worker, but hardly in the next."""
        then = outcome_of(group.failure.verdict)
        if then.wrong and self._examiner.caller.pace.quick:
            now = outcome_of(self._examiner.examine(group.failure.case))
            if now.kind and now != then:
                key = group.keys[0]
                self._log.outcomes[key] = self._log.outcomes[key].as_unstable()

    def _split_off(self, group: Group) -> Group | None:
        """The group's regressed cases, if they fail only after other calls.

        Otherwise one of them stands for the group, if its shrunk case may fail on both builds.
        """
        if not (worse := self._log.worse(group.keys)):
            return None
        ours = group.failure.verdict
        manners = {key: self._log.outcomes[key] for key in worse}
        worse.sort(key=lambda k: (manners[k].kind, manners[k].symptom) != (ours.kind, ours.symptom))
        shown = next(filter(None, (self._alone(key, ()) for key in worse[:_ORIGINALS])), None)
        if shown is None and len(worse) < len(group.keys):
            group.keys = [key for key in group.keys if key not in worse]
            return Group(group.failure, worse)
        if self._id(group) in {each.id for each in self._known}:
            group.regressed = shown
        elif shown and shown.verdict.fails_like(ours) and self._may_be_old(group):
            group.regressed = shown  # it will be the witness, so it has to fail as the id says
        return None

    def _may_be_old(self, group: Group) -> bool:
        """Whether shrinking may have slid into a defect that the old build has too."""
        if self._old:
            return bool(self._old().examine(group.failure.case).kind)
        dtype, inference = group.failure.case.dtype, self._examiner.caller.task.inference
        return any(
            f.dtype == dtype and (f.symptom == inference or not inference) for f in self._known
        )

    def _unrecorded(self, group: Group) -> list[CaseKey]:
        """Its cases of which the baseline does not know how the failing call came out."""

        def settled(key: CaseKey) -> bool:
            recorded = self._log.recorded.get(key, NOT_RUN)
            unreached = recorded.kind and self._log.outcomes[key].invalid > recorded.invalid
            return not unreached and recorded.outcome not in (None, Outcome.SKIPPED)

        return [key for key in group.keys if not settled(key)]

    def _ask_the_old_build(self, groups: Sequence[Group]) -> None:
        if self._old:
            for key in (key for each in groups for key in self._unrecorded(each)):
                verdict = self._old().examine(self._log.failing_case(key))
                self._log.against[key] = outcome_of(verdict)

    def _in_sequence(self, unrepeated: Sequence[Group], steady: Sequence[Group]) -> list[Group]:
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
            for key, (verdict, _) in list(recurrence.returned.items())[:_ORIGINALS]:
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
        if self._old and failure.sequence and (unrecorded := self._unrecorded(group)):
            then = outcome_of(play(self._old(), failure.case, failure.sequence)[0])
            log.against |= {key: log.outcomes[key] if then.kind else then for key in unrecorded}
        log.outcomes |= {key: log.outcomes[key].as_unstable() for key in keys}
        return group

    def _merged(self, groups: Sequence[Group]) -> list[Group]:
        by_id: dict[str, Group] = {}
        for each in sorted(groups, key=lambda each: each.flaky):
            if (first := by_id.setdefault(self._id(each), each)) is not each:
                first.keys += each.keys
        for name, each in by_id.items():
            self._log.findings |= {key: name for key in each.keys if self._log.outcomes[key].kind}
        return list(by_id.values())

    def _mark_classes(self, groups: Sequence[Group]) -> None:
        """Memory that was never written is right by luck in some cases, and in others next time."""
        log = self._log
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
            outcome, tags = log.outcomes[key], tags_of(self._examiner.spec, log.case(key))
            kinds = [kind for struck, kind in classes if struck.issubset(tags)]
            if any(outcome.outcome is Outcome.PASSED or alike(outcome.kind, k) for k in kinds):
                log.outcomes[key] = outcome.as_unstable()
