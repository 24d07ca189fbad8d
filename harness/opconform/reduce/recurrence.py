"""Looks for the sequence in which a failure comes back, when its case passes alone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from opconform.model.case import Case
from opconform.model.plan import CaseKey
from opconform.model.triggers import BATCHED, INTERMITTENT, STATEFUL
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.presentations.invalid import valid_call
from opconform.reduce.caselog import CaseLog
from opconform.reduce.failure import CallSequence, Failure, failing_call
from opconform.reduce.repetition import play

# Three suspects of 200 rounds each miss a fault in one call of a hundred once in 400 times.
_SUSPECTS, LEAST_ROUNDS, _LEAST_SLOW_ROUNDS = 3, 200, 30
_MARGIN = 20  # times the rounds that were seen to be needed, for a reproducer to be sure
_REPLAYS = 2
_MOST_DEATHS = 3
_SHORTENING, _SLOW_SHORTENING = 60, 8
# A large case that has timed out may take nearly the whole limit in each round.
_LARGE, _ROUNDS_WHEN_LARGE = 10_000, 3


class Recurrence:
    """The search for sequences in one task's log. Every attempt has a fresh worker.

    ``steady`` are the cases that fail alone too.
    ``returned`` holds the cases that failed when the whole log was replayed, and those before each.
    """

    def __init__(self, log: CaseLog, steady: Collection[CaseKey]) -> None:
        self._log, self._check, self._steady = log, log.check, steady
        self._quick = log.check.budget.quick
        self._ran = [key for batch in log.batches for key in batch]
        self._replays = 0
        self.returned: dict[CaseKey, tuple[Verdict, list[CaseKey]]] = {}

    def find(self, keys: Sequence[CaseKey]) -> Failure | None:
        """A failure of one of these cases, with its sequence. The trigger says which sort it is."""
        suspects = sorted(keys, key=self._log.sizes.__getitem__)[: _SUSPECTS if self._quick else 1]
        attempts = (way(key) for way in (self._in_its_batch, self._repeated) for key in suspects)
        if found := next(filter(None, attempts), None):
            return found
        while self._replays < _REPLAYS and self.returned.keys().isdisjoint(keys):
            self._replay()
        return next((self._after_the_others(key) for key in keys if key in self.returned), None)

    def _in_its_batch(self, key: CaseKey) -> Failure | None:
        log = self._log
        if not self._check.batches or log.outcomes[key].invalid:
            return None
        batch = next(each for each in log.batches if key in each)
        mates = [each for each in batch if each != key and self._gave_a_result(each)]
        company = tuple(valid_call(log.case(each)) for each in mates)
        return self._shortest(log.failing_case(key), CallSequence(company, together=True), BATCHED)

    def _gave_a_result(self, key: CaseKey) -> bool:
        outcome = self._log.outcomes[key]
        stopped = (outcome.died or outcome.kind is Kind.ERROR) and not outcome.invalid
        refused = outcome.outcome not in (Outcome.PASSED, Outcome.FAILED)
        return not (refused or (stopped and key in self._steady))

    def _repeated(self, key: CaseKey) -> Failure | None:
        case = self._log.failing_case(key)
        rounds = max(len(self._ran), LEAST_ROUNDS if self._quick else _LEAST_SLOW_ROUNDS)
        if self._log.outcomes[key].kind is Kind.TIMEOUT and case.size > _LARGE:
            rounds = _ROUNDS_WHEN_LARGE
        verdict, needed = play(self._check, case, CallSequence(rounds=rounds))
        if not verdict.kind:
            return None
        sequence = CallSequence(rounds=max(rounds, _MARGIN * needed))
        again = [play(self._check, case, sequence) for _ in range(2)]
        if verdict.kind is Kind.TIMEOUT and not any(each.kind for each, _ in again):
            return None  # a busy machine does that once
        regular = all(each.kind and at == needed > 1 for each, at in again)
        return Failure(case, verdict, (STATEFUL if regular else INTERMITTENT,), sequence)

    def _replay(self) -> None:
        self._replays += 1
        self._check.restart()
        before: list[CaseKey] = []
        deaths = 0
        for key in self._ran:
            if key in self._steady and self._log.outcomes[key].died:
                continue
            verdict = self._check(self._log.case(key))
            if verdict.kind and key not in self._steady:
                self.returned.setdefault(key, (verdict, before.copy()))
            before.append(key)
            if verdict.kind in (Kind.CRASH, Kind.TIMEOUT):
                before, deaths = [], deaths + 1
            if deaths == _MOST_DEATHS:
                break

    def _after_the_others(self, key: CaseKey) -> Failure | None:
        verdict, before = self.returned[key]
        case = failing_call(self._log.case(key), verdict)
        sequence = CallSequence(tuple(map(self._log.case, before)))
        found = self._shortest(case, sequence, STATEFUL)
        if found or verdict.kind is Kind.TIMEOUT:
            return found
        by_luck = CallSequence(rounds=_MARGIN * max(len(self._ran), _LEAST_SLOW_ROUNDS))
        return Failure(case, verdict, (INTERMITTENT,), by_luck)

    def _shortest(self, case: Case, sequence: CallSequence, tag: str) -> Failure | None:
        """Shorten a sequence to as few cases as will do. None unless the whole fails twice."""

        def failure(before: tuple[Case, ...]) -> Failure | None:
            shorter = replace(sequence, before=before)
            first = play(self._check, case, shorter)[0]
            if first.kind and play(self._check, case, shorter)[0].kind:
                return Failure(case, first, (tag,), shorter)
            return None

        if not sequence.before or (best := failure(sequence.before)) is None:
            return None
        cheap = self._quick and best.verdict.kind is not Kind.TIMEOUT
        before, budget = sequence.before, _SHORTENING if cheap else _SLOW_SHORTENING
        candidates = _without_parts(before)
        while budget and (fewer := next(candidates, None)):
            budget -= 1
            if found := failure(fewer):
                best, candidates = found, _without_parts(fewer)
        return best


def _without_parts(cases: tuple[Case, ...]) -> Iterator[tuple[Case, ...]]:
    """The cases without each half, then each quarter, and so on; the earliest go first."""
    length = len(cases)
    while length > 1:
        length = (length + 1) // 2
        for start in range(0, len(cases), length):
            yield cases[:start] + cases[start + length :]
