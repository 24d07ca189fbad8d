"""Turns a task's failures into findings that hold in a fresh worker, alone or in a sequence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from opconform.model.finding import Finding
from opconform.model.outcome import alike
from opconform.model.plan import CaseKey
from opconform.model.triggers import BATCHED
from opconform.model.vocabulary import Kind
from opconform.oracle.comparison import outcome_of
from opconform.reduce.caselog import CaseLog
from opconform.reduce.failure import Failure, WorkerPredicate
from opconform.reduce.groups import FailureGroup
from opconform.reduce.repetition import TRIES, repeats
from opconform.reduce.unsteady import Unsteady, mark_unstable

_ORIGINALS = 3
# Beside an unstable defect, three failures in a row may be luck, and three cases all its victims.
_TRIES_BESIDE_UNSTABLE, _ORIGINALS_BESIDE_UNSTABLE = 30, 40


class Confirmation:
    """Confirms the failures in one task's log.

    ``known`` are the baseline's findings, and ``old`` gives the same task on the old build.
    """

    def __init__(
        self, log: CaseLog, known: Sequence[Finding], old: Callable[[], WorkerPredicate] | None
    ) -> None:
        self._log, self._check, self._known, self._old = log, log.check, known, old
        self._known_unstable = {each.kind for each in known if each.unstable}
        self._unstable: set[Kind | None] = set(self._known_unstable)

    def confirm(self, groups: Sequence[FailureGroup]) -> list[FailureGroup]:
        """The groups that become findings. The log learns what is unstable, and what is old."""
        with self._check.patient():  # a call that is only slow can meet the shortened limit
            return self._confirmed(groups)

    def _confirmed(self, groups: Sequence[FailureGroup]) -> list[FailureGroup]:
        unrepeated = [each for each in groups if BATCHED in each.failure.trigger]
        steady = [each for each in groups if BATCHED not in each.failure.trigger]
        self._unstable |= {each.failure.verdict.kind for each in unrepeated}
        self._ask_the_old_build(steady)
        if steady:  # a worker takes long to warm up, so the findings share a fresh one
            self._check.restart()
        if unrepeated or not all(repeats(self._check, each.failure) for each in steady):
            held = [self._holds_afresh(each) for each in steady]
            unrepeated += [each for each, holds in zip(steady, held, strict=True) if not holds]
            steady = [each for each, holds in zip(steady, held, strict=True) if holds]
        unrepeated += filter(None, [self._split_off(each) for each in steady])
        for each in steady:
            self._note_if_it_varies(each)
        unsteady = Unsteady(self._log, self._known, self._old).groups(unrepeated, steady)
        confirmed = self._merged([*steady, *unsteady])
        mark_unstable(self._log, confirmed)
        return confirmed

    def _id(self, group: FailureGroup) -> str:
        return group.failure.finding(self._check).id

    def _holds_afresh(self, group: FailureGroup) -> bool:
        """Whether the shrunk case, or else an original one, fails in a fresh worker.

        Shrinking in a worker that has gone wrong may end on a case that is sound.
        """
        self._check.restart()
        if self._keeps_failing(group.failure):
            return True
        original = self._first_alone(sorted(group.keys, key=self._log.sizes.__getitem__), group)
        group.failure = original or group.failure
        return original is not None

    def _keeps_failing(self, failure: Failure) -> bool:
        kind = failure.verdict.kind
        doubtful = any(alike(kind, each) for each in self._unstable)
        return repeats(self._check, failure, _TRIES_BESIDE_UNSTABLE if doubtful else TRIES)

    def _first_alone(self, keys: Sequence[CaseKey], group: FailureGroup) -> Failure | None:
        """The failure of the first case that, as it was drawn, keeps failing in a fresh worker."""
        excusable = any(alike(group.failure.verdict.kind, each) for each in self._known_unstable)
        for key in keys[: _ORIGINALS_BESIDE_UNSTABLE if excusable else _ORIGINALS]:
            self._check.restart()
            case = self._log.failing_case(key)
            failure = replace(group.failure, case=case, verdict=self._check(case), sequence=None)
            if failure.verdict.kind and self._keeps_failing(failure):
                return failure
        return None

    def _note_if_it_varies(self, group: FailureGroup) -> None:
        """Mark a failure whose size changes. Garbage is seldom the same in the next worker."""
        then = outcome_of(group.failure.verdict)
        if then.wrong and self._check.budget.quick:
            now = outcome_of(self._check(group.failure.case))
            if now.kind and now != then:
                key = group.keys[0]
                self._log.outcomes[key] = self._log.outcomes[key].as_unstable()

    def _split_off(self, group: FailureGroup) -> FailureGroup | None:
        """The group's regressed cases, if they fail only after other calls.

        Otherwise one of them stands for the group, if its shrunk case may fail on both builds.
        """
        if not (worse := self._log.worse(group.keys)):
            return None
        ours = group.failure.verdict
        manners = {key: self._log.outcomes[key] for key in worse}
        worse.sort(key=lambda k: (manners[k].kind, manners[k].symptom) != (ours.kind, ours.symptom))
        shown = self._first_alone(worse, group)
        if shown is None and len(worse) < len(group.keys):
            group.keys = [key for key in group.keys if key not in worse]
            return FailureGroup(group.failure, worse)
        if self._id(group) in {each.id for each in self._known}:
            group.regressed = shown
        elif shown and shown.verdict.fails_like(ours) and self._may_be_old(group):
            group.regressed = shown  # it will be the witness, so it has to fail as the id says
        return None

    def _may_be_old(self, group: FailureGroup) -> bool:
        """Whether shrinking may have slid into a defect that the old build has too."""
        if self._old:
            return bool(self._old()(group.failure.case).kind)
        dtype, inference = group.failure.case.dtype, self._check.target.inference
        return any(
            f.dtype == dtype and (f.symptom == inference or not inference) for f in self._known
        )

    def _ask_the_old_build(self, groups: Sequence[FailureGroup]) -> None:
        if self._old:
            for key in (key for each in groups for key in self._log.unrecorded(each.keys)):
                verdict = self._old()(self._log.failing_case(key))
                self._log.against[key] = outcome_of(verdict)

    def _merged(self, groups: Sequence[FailureGroup]) -> list[FailureGroup]:
        by_id: dict[str, FailureGroup] = {}
        for each in sorted(groups, key=lambda each: each.flaky):
            if (first := by_id.setdefault(self._id(each), each)) is not each:
                first.keys += each.keys
        for name, each in by_id.items():
            self._log.findings |= {key: name for key in each.keys if self._log.outcomes[key].kind}
        return list(by_id.values())
