"""Carries out one unit of work: draw, run, compare, classify and shrink."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from opconform.backends.process import Worker
from opconform.case import Case
from opconform.compare.examiner import Examiner, harness_error
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import Verdict
from opconform.errors import SpecError
from opconform.execution.quarantine import Quarantine
from opconform.findings.evidence import Evidence, gather
from opconform.findings.shrink import shrink
from opconform.findings.sightings import Sightings
from opconform.findings.tags import tags_of
from opconform.findings.tally import Counts, Tally, count
from opconform.findings.triage import Failure, triage
from opconform.generate.cases import draw_case
from opconform.generate.strata import dtype_at
from opconform.spec.spec import Spec
from opconform.vocabulary import Kind, Outcome, Status

_BATCH = 32
_MOST_ERRORS = 5
_BATCHED = ("batched",)


@np.errstate(all="ignore")
def run_unit(
    spec: Spec,
    seed: int,
    indices: Sequence[int],
    workers: Sequence[Worker],
    advance: Callable[[int], None] = lambda _: None,
) -> list[Tally]:
    examiners = [Examiner(spec, worker) for worker in workers]
    lanes = [_Lane(examiner) for examiner in examiners]
    for start in range(0, len(indices), _BATCH):
        batch, oracles = indices[start : start + _BATCH], []
        for index in batch:
            try:
                oracles.append(Oracle(spec, draw_case(spec, seed, index)))
            except SpecError as error:
                for lane in lanes:
                    lane.count(dtype_at(spec, index), harness_error(str(error)))
        for lane in lanes:
            lane.run(oracles)
        advance(len(batch))
    return [lane.finish(examiners) for lane in lanes]


class _Lane:
    """One backend's way through the unit."""

    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._quarantine = examiner, Quarantine()
        self._counts: dict[str, Counts] = defaultdict(Counts)
        self._errors: Counter[str] = Counter()
        self._sightings = Sightings()

    def count(self, dtype: str, verdict: Verdict) -> None:
        count(self._counts[dtype], verdict)
        if verdict.fault:
            # One mistake can have a new message for every case; a few of them tell the story.
            known = verdict.detail in self._errors or len(self._errors) < _MOST_ERRORS
            self._errors[verdict.detail if known else "further errors with other messages"] += 1

    def run(self, oracles: Sequence[Oracle]) -> None:
        while oracles:
            admitted = [oracle for oracle in oracles if self._admit(oracle.case)]
            verdicts = self._examiner.examine_batch(admitted)
            for oracle, verdict in zip(admitted, verdicts, strict=False):
                self._record(oracle.case, verdict)
            oracles = admitted[len(verdicts) :]

    def finish(self, everyone: Sequence[Examiner]) -> Tally:
        evidence = [
            self._confirm(self._shrink(each.smallest), len(each.classes), everyone)
            for each in self._sightings.distinct()
        ]
        return Tally(self._examiner.backend.name, dict(self._counts), evidence, self._errors)

    def _admit(self, case: Case) -> bool:
        watched = self._quarantine.watches(case.dtype)
        if watched and self._quarantine.bars(case.dtype, tags_of(self._examiner.spec, case)):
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
        survived = (
            verdict.kind not in (Kind.CRASH, Kind.TIMEOUT, None)
            or verdict.outcome is Outcome.PASSED
        )
        if survived and self._quarantine.watches(case.dtype):
            self._quarantine.survived(case.dtype, tags_of(self._examiner.spec, case))

    def _sight(self, case: Case, verdict: Verdict) -> None:
        tags = tags_of(self._examiner.spec, case)
        failure = (
            self._sightings.same_hang(case, verdict, tags)
            or triage(self._examiner, case, verdict)
            or Failure(case, verdict, _BATCHED)
        )
        kind = failure.verdict.kind
        if kind in (Kind.CRASH, Kind.TIMEOUT):
            self._quarantine.died(case.dtype, kind, failure.trigger)
        self._sightings.add(failure, tags)

    def _shrink(self, failure: Failure) -> Failure:
        try:
            return failure if failure.trigger == _BATCHED else shrink(self._examiner, failure)
        except SpecError as error:
            self._errors[str(error)] += 1
            return failure

    def _confirm(self, failure: Failure, cases: int, everyone: Sequence[Examiner]) -> Evidence:
        self._examiner.worker.restart()
        repeats = self._examiner.examine(failure.case).fails_like(failure.verdict)
        status = Status.NEW if repeats else Status.FLAKY
        return gather(self._examiner, everyone, failure, status, cases)
