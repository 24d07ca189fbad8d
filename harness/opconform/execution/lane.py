"""One task's way through a unit: run, compare, classify, shrink and confirm."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from opconform.case import Case
from opconform.compare.examiner import Examiner, harness_error
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import Verdict
from opconform.errors import SpecError
from opconform.execution.quarantine import Quarantine
from opconform.findings.evidence import finding_of, gather
from opconform.findings.profile import is_elementwise, profile_of, widest
from opconform.findings.repetition import repeats
from opconform.findings.shrink import shrink
from opconform.findings.sightings import Sightings
from opconform.findings.tags import BATCHED, tags_of, unrepeated
from opconform.findings.tally import Tally, count, count_static, shows_support
from opconform.findings.triage import Failure, triage
from opconform.vocabulary import Kind, Outcome, Status

BATCH = 64

_MOST_ERRORS = 5
_DEATHS = (Kind.CRASH, Kind.TIMEOUT)


class Lane:
    """The lanes of a backend share its tally, and the classes of cases that kill its worker."""

    def __init__(
        self, examiner: Examiner, sample: Collection[int], tally: Tally, quarantine: Quarantine
    ) -> None:
        self._examiner, self._caller = examiner, examiner.caller
        self._sample, self._tally, self._quarantine = sample, tally, quarantine
        self._pending: list[Oracle] = []
        self._sightings = Sightings()
        self.static = bool(self._caller.task.inference)

    def count(self, dtype: str, verdict: Verdict) -> None:
        (count_static if self.static else count)(self._tally.by_dtype[dtype], verdict)
        if verdict.fault:
            # One mistake can have a new message for every case; a few of them tell the story.
            errors = self._tally.errors
            known = verdict.detail in errors or len(errors) < _MOST_ERRORS
            errors[verdict.detail if known else "further errors with other messages"] += 1

    def take(self, oracles: Mapping[int, Oracle]) -> None:
        for index, oracle in oracles.items():
            if index in self._sample:
                self._pending.append(oracle)
            elif not self.static:
                self._pass_over(oracle.case)
        while len(self._pending) >= BATCH:
            self._run()

    def drain(self) -> None:
        while self._pending:
            self._run()

    def finish(self, runners: Sequence[Examiner]) -> None:
        sightings = self._sightings.distinct()
        failures: list[Failure] = []
        for sighting in sightings:
            failures.append(self._shrink(sighting.smallest, failures))
        if failures:  # a worker takes long to warm up, so the findings share a fresh one
            self._examiner.worker.restart()
        for sighting, failure in zip(sightings, failures, strict=True):
            status = Status.NEW if repeats(self._examiner, failure) else Status.FLAKY
            cases = len(sighting.classes)
            self._tally.evidence.append(gather(self._examiner, runners, failure, status, cases))

    def dtypes_failing_outside(self, known: Collection[str]) -> Iterator[str]:
        """In place of `finish`: the dtype of each steady finding whose id is not known."""
        for failure in (sighting.smallest for sighting in self._sightings.distinct()):
            if finding_of(self._examiner, failure, Status.NEW, 0).id not in known:
                self._examiner.worker.restart()
                if repeats(self._examiner, failure):
                    yield failure.case.dtype

    def _pass_over(self, case: Case) -> None:
        counts = self._tally.by_dtype[case.dtype]
        with suppress(SpecError):
            if isinstance(self._caller.template(case), str):
                counts.unsupported += 1
                return
        counts.skipped += 1
        counts.unsampled += 1

    def _run(self) -> None:
        admitted = [oracle for oracle in self._pending[:BATCH] if self._admit(oracle.case)]
        verdicts = self._examiner.examine_batch(admitted)
        for oracle, verdict in zip(admitted, verdicts, strict=False):
            self._record(oracle.case, verdict)
        if not self.static and is_elementwise(self._examiner.spec):
            self._measure([o for o, v in zip(admitted, verdicts, strict=False) if not v.fault])
        self._pending[:BATCH] = admitted[len(verdicts) :]

    def _measure(self, oracles: Sequence[Oracle]) -> None:
        profiles = self._tally.profiles
        for dtype in {oracle.case.dtype for oracle in oracles}:
            if found := profile_of(self._caller, [o for o in oracles if o.case.dtype == dtype]):
                profiles[dtype] = widest(profiles.get(dtype), found)

    def _tags(self, case: Case) -> tuple[str, ...]:
        return tags_of(self._examiner.spec, self._caller.presented(case))

    def _admit(self, case: Case) -> bool:
        watched = self._quarantine.watches(case.dtype)
        if watched and self._quarantine.bars(case.dtype, self._tags(case)):
            self.count(case.dtype, Verdict(Outcome.SKIPPED))
            return False
        return True

    def _record(self, case: Case, verdict: Verdict) -> None:
        if verdict.kind is not None:
            try:
                self._sight(case, verdict)
            except SpecError as error:
                verdict = harness_error(str(error))
        self.count(case.dtype, verdict)
        if not self.static:
            self._tally.by_dtype[case.dtype].accepted += shows_support(case, verdict)
        survived = verdict.kind not in (*_DEATHS, None) or verdict.outcome is Outcome.PASSED
        if survived and self._quarantine.watches(case.dtype):
            self._quarantine.survived(case.dtype, self._tags(case))

    def _sight(self, case: Case, verdict: Verdict) -> None:
        tags = self._tags(case)
        # Triage is spared where it is slow, or where the message has identified the failure.
        spared = verdict.kind in (Kind.TIMEOUT, Kind.ERROR) or not self._caller.pace.quick
        shown = self._caller.presented(case if verdict.invalid else replace(case, invalid=None))
        failure = (
            (spared and self._sightings.known(case, verdict, tags))
            or triage(self._examiner, case, verdict, self._sightings.triggers_like(verdict))
            or Failure(shown, verdict, unrepeated(shown))
        )
        if (kind := failure.verdict.kind) in _DEATHS:
            self._quarantine.died(case.dtype, kind, failure.trigger)
        self._sightings.add(failure, tags)

    def _shrink(self, failure: Failure, shrunk: Sequence[Failure]) -> Failure:
        if BATCHED in failure.trigger:
            return failure
        try:
            return shrink(self._examiner, failure, shrunk)
        except SpecError as error:
            self._tally.errors[str(error)] += 1
            return failure
