"""Runs one task's cases of a unit, counts their outcomes, and triages the failures."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from opconform.checks.check import Check
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.observation import Refused
from opconform.model.outcome import NOT_RUN, SPARED, is_worse
from opconform.model.plan import CaseKey
from opconform.model.results import BackendResult, widest
from opconform.model.triggers import BATCHED, coarse
from opconform.model.vocabulary import DEATHS, CheckName, Kind, Outcome, Reach
from opconform.oracle.comparison import outcome_of
from opconform.oracle.verdict import Verdict, harness_error
from opconform.presentations.invalid import Invalid
from opconform.reduce.caselog import CaseLog
from opconform.reduce.failure import Failure
from opconform.reduce.groups import FailureGroups
from opconform.reduce.measures import has_no_right_digit, measure
from opconform.reduce.tags import tags_of
from opconform.reduce.triage import lacks_kernel, triage
from opconform.runner.probing import Probing
from opconform.runner.profile import profile_of
from opconform.runner.quarantine import Quarantine
from opconform.runner.schedule import Schedule

BATCH = 64

_MOST_ERRORS = 5
_PASSED = {reach: f"passed_{reach}" for reach in Reach}  # the fields of `Counts`
_UNSUPPORTED = Verdict(Outcome.UNSUPPORTED)
_NO_KERNEL = Refused("it has refused every case of this dtype")


class TaskRun:
    """One task's work on a unit. The tasks of a backend share its result and its quarantine.

    Attributes:
        log: How each case came out.
        groups: The failures, by their triggers.
    """

    def __init__(
        self, check: Check, schedule: Schedule, result: BackendResult, quarantine: Quarantine
    ) -> None:
        self.check, self.schedule, self.result = check, schedule, result
        self.log, self.groups = CaseLog(check, schedule.recorded), FailureGroups(check.subject)
        self.infers = bool(check.task.inference)
        self._subject, self._quarantine = check.subject, quarantine
        self._probing = Probing()
        self._pending: list[tuple[CaseKey, Case]] = []

    def wanted(self) -> frozenset[CaseKey]:
        """The cases to draw. Only an op's own are cheap enough to draw if they are not taken."""
        taken, planned = self.schedule.taken, self.schedule.planned
        if self._subject.check is CheckName.VALUES:
            return taken | planned
        for _, index in planned - taken:
            self._count_unsampled(self._subject.dtypes.dtype_at(index))
        self.schedule = replace(self.schedule, planned=planned & taken)
        return taken

    def take(self, cases: Mapping[CaseKey, Case]) -> None:
        """Queue the cases that are scheduled, and run each batch that is full."""
        for key, case in cases.items():
            if self.schedule.only_invalid and not self.check.forbids(case):
                continue
            if key in self.schedule.taken:
                self._pending.append((key, case))
            elif key in self.schedule.planned and not self.infers:
                self._pass_over(key, case)
        while len(self._pending) >= BATCH:
            self._run()

    def drain(self) -> None:
        while self._pending:
            self._run()

    def count(self, key: CaseKey, dtype: str, verdict: Verdict) -> None:
        self.log.outcomes[key] = outcome_of(verdict)
        counts, passed = self.result.by_dtype[dtype], verdict.outcome is Outcome.PASSED
        if self.infers:
            counts.static_passed += passed
            counts.static_failed += verdict.outcome is Outcome.FAILED
            counts.rejected_early += passed and verdict.invalid
        else:
            vars(counts)[verdict.outcome] += 1
            counts.masked_elements += verdict.masked
            counts.starved += verdict.starved
            counts.flushed += verdict.flushed
            counts.zero_sign += verdict.zero_sign
            counts.rejected += passed and verdict.invalid
            if passed and not verdict.empty:
                vars(counts)[_PASSED[self._subject.reach(*key)]] += 1
        if verdict.fault:
            # One mistake can have a new message for every case; a few of them tell the story.
            errors = self.result.errors
            known = verdict.detail in errors or len(errors) < _MOST_ERRORS
            errors[verdict.detail if known else "further errors with other messages"] += 1

    def _pass_over(self, key: CaseKey, case: Case) -> None:
        with suppress(SpecError):
            if self._subject.refusal(case, self.check.target) is not None:
                return self.count(key, case.dtype, _UNSUPPORTED)
        return self._count_unsampled(case.dtype)

    def _count_unsampled(self, dtype: str) -> None:
        counts = self.result.by_dtype[dtype]
        counts.skipped += 1
        counts.unsampled += 1

    def _run(self) -> None:
        admitted = [each for each in self._pending[:BATCH] if self._admit(*each)]
        if self.check.task.pack:  # a dtype with no kernel then spoils fewer packs
            admitted.sort(key=lambda each: each[1].dtype)
        verdicts = self.check.run([case for _, case in admitted])
        ran = list(zip(admitted, verdicts, strict=False))
        self.log.batches.append([key for (key, _), _ in ran])
        for (key, case), verdict in ran:
            self._record(key, case, verdict)
        if self._subject.elementwise and not self.infers:
            self._measure([case for (_, case), verdict in ran if not verdict.fault])
        self._pending[:BATCH] = admitted[len(verdicts) :]

    def _measure(self, cases: Sequence[Case]) -> None:
        profiles = self.result.profiles
        for dtype in {case.dtype for case in cases}:
            if found := profile_of(self.check, [case for case in cases if case.dtype == dtype]):
                profiles[dtype] = widest(profiles.get(dtype), found)

    def _tags(self, case: Case) -> tuple[str, ...]:
        return tags_of(self._subject, self.check.presented(case))

    def _admit(self, key: CaseKey, case: Case) -> bool:
        """Whether to run a case. One that is not is counted here."""
        owed = self.schedule.recorded.get(key, NOT_RUN).outcome not in (None, Outcome.SKIPPED)
        if self._probing.spares(case) and not (owed or self.schedule.exhaustive):
            self._presume_unsupported(key, case)
            return False
        if not self._quarantine.watches(case.dtype):
            return True
        long = self._is_compiled_long(key)
        if barred := self._quarantine.bars(case.dtype, self._tags(case), owed=owed, long=long):
            self.count(key, case.dtype, Verdict(Outcome.SKIPPED))
        return not barred

    def _is_compiled_long(self, key: CaseKey) -> bool:
        """Whether it is a long case of a task that compiles its cases together."""
        compiles = self.check.task.batching == "compiled"
        return compiles and self._subject.reach(*key) is Reach.LONG

    def _presume_unsupported(self, key: CaseKey, case: Case) -> None:
        """Count a case that is spared. The record does not claim an outcome that nobody saw."""
        self.count(key, case.dtype, _UNSUPPORTED)
        self.log.outcomes[key] = SPARED
        if not self.infers:
            case.observed[self.check.backend] = _NO_KERNEL

    def _record(self, key: CaseKey, case: Case, verdict: Verdict) -> None:
        if self.schedule.only_invalid and verdict.kind and not verdict.invalid:
            return  # the valid call has failed, which is for another check to report
        self.log.sizes[key], varies = case.size, False
        if verdict.kind is not None:
            try:
                verdict, varies = self._triage(key, case, verdict)
            except SpecError as error:
                verdict = harness_error(str(error))
        self.count(key, case.dtype, verdict)
        refused = verdict.outcome is Outcome.UNSUPPORTED
        if not (refused and self._subject.refusal(case, self.check.target)):  # it was not asked
            self._probing.note(case, refused=refused)
        if Invalid.of(case) and not (self.check.makes_invalid_calls or verdict.kind):
            self.log.outcomes[key] = NOT_RUN  # a record's pass stands for both its calls
        if varies:
            self.log.outcomes[key] = self.log.outcomes[key].as_unstable()
        if not self.infers:
            self.result.by_dtype[case.dtype].accepted += _shows_support(case, verdict)
        if self._quarantine.watches(case.dtype) and (
            verdict.kind not in (*DEATHS, None) or verdict.outcome is Outcome.PASSED
        ):
            self._quarantine.survived(case.dtype, self._tags(case))

    def _triage(self, key: CaseKey, case: Case, verdict: Verdict) -> tuple[Verdict, bool]:
        """The verdict, and whether the case fails alone too, but not as among the others."""
        check, tags, quick = self.check, self._tags(case), self.check.budget.quick
        shown = check.presented(case, invalid=verdict.invalid)
        if verdict.kind is Kind.TIMEOUT:  # which is dear to repeat, once one like it has hung alone
            alone = verdict if self.groups.known(case, verdict, tags) else check(shown)
        else:
            alone = check(shown) if quick else verdict
        failure = None
        # Triage is spared where it is slow, or where the message has identified the failure.
        if alone.kind and (alone.kind in (Kind.TIMEOUT, Kind.ERROR) or not quick):
            failure = self.groups.known(case, alone, tags)
        spared = failure is not None
        if alone.kind and not failure:
            failure = triage(
                self._subject,
                shown,
                alone,
                check,
                thorough=quick,
                likely=self.groups.triggers_like(alone),
                irreducible=() if quick else self.groups.labels_like(alone),
                together=check.run if check.batches else None,
            )
        if (
            failure
            and not self.infers
            and lacks_kernel(self._subject, check.target, failure, check)
        ):
            return Verdict(Outcome.UNSUPPORTED, detail=verdict.detail), False
        if failure and (kind := failure.verdict.kind) in DEATHS:
            recorded = self.schedule.recorded.get(key, NOT_RUN)
            by_luck = recorded.unstable or (kind is Kind.CRASH and coarse(failure.trigger))
            regressed = not by_luck and is_worse(recorded, outcome_of(alone))
            self._quarantine.died(case.dtype, kind, failure.trigger, regressed=regressed)
            if kind is Kind.TIMEOUT and self._is_compiled_long(key):
                self._quarantine.unrolled(regressed=regressed)
        self.groups.add(failure or Failure(shown, verdict, (BATCHED,)), tags, key)
        measured = failure if failure and not spared else Failure(shown, verdict, ())
        self.log.measures[key] = measure(self._subject, measured.case, measured.verdict)
        if has_no_right_digit(verdict):
            self.log.without_a_digit.add(key)
        varies = alone is not verdict and outcome_of(alone) != outcome_of(verdict)
        return verdict, bool(failure) and varies


def _shows_support(case: Case, verdict: Verdict) -> bool:
    """Whether a kernel took the case on. An empty one may be dealt with before any kernel."""
    ran = verdict.outcome not in (Outcome.UNSUPPORTED, Outcome.SKIPPED) and not verdict.fault
    return ran and not verdict.empty and not case.has_empty_operand
