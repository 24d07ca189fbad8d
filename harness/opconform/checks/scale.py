"""The check of large and threaded calls: one at a time, within the memory that there is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property

from opconform.backends.allowance import NoRoom, shared_allowance
from opconform.backends.memory import SHARE_OF_FREE, free_memory
from opconform.checks.derived import DerivedCheck
from opconform.checks.observations import verdict_on
from opconform.checks.unfolding import Summary, unfolded
from opconform.checks.values import ValueCheck
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.observation import Observation, Refused, Returned, Starved
from opconform.model.vocabulary import DEATHS, Form, Kind, Outcome
from opconform.oracle.comparison import outcome_of
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict, harness_error
from opconform.presentations.stretch import Stretch
from opconform.subjects.scale.growth import Irregular, stretch_of, with_extra
from opconform.subjects.scale.oracle import forget_twins
from opconform.subjects.scale.subject import Scale

# A race is often right, so a threaded call is made this often; and more, to measure a failure.
_CALLS, _CALLS_OF_A_FAILURE = 3, 12
_MIB = 2**20
# What the test of a property may hold for each element, in wide copies; and a kernel at any size.
_PER_ELEMENT, _SPARE = 48, 128 * _MIB
# From this many elements on, a call is made only if the op's small one passes.
_DEAR = 2**22
_QUICK = 1 / 32  # the share of its time limit within which a call is done at once
_STRIKES = 2  # the calls that may be too slow, before others like them are first tried out
_TOO_SLOW = Verdict(Outcome.INCONCLUSIVE, detail="it is too slow at this size")
_ELEMENTS_PER_TIMEOUT = 2**28  # for each so many, a call gets the worker's time limit once more


class ScaleCheck(DerivedCheck):
    """Checks calls that are made of recipes. Running out of memory is never a failure."""

    subject: Scale
    _rationed = False  # whether memory has been reserved for the call that is being made

    @cached_property
    def _too_slow(self) -> list[Stretch]:
        """The calls that have run out of time, and had not hung."""
        return []

    def judge(self, case: Case, observation: Observation) -> Verdict:
        expectation = self.subject.expect(case, self.target)
        verdict = verdict_on(observation, expectation)
        if isinstance(observation, Summary) and verdict.expectation:
            verdict = replace(verdict, detail=unfolded(verdict, verdict.expectation, observation))
        return verdict

    def observe(
        self, cases: Sequence[Case], *, invalid: bool = False
    ) -> list[Observation | SpecError]:
        if not any(map(Stretch.of, cases)):
            return super().observe(cases, invalid=invalid)
        if not self._rationed:  # asked by another than this check, as for a hash of the results
            pairs = [(case, self._verdict(case)) for case in cases]
            return [case.observed.get(self.backend, Refused(each.detail)) for case, each in pairs]
        observed = super().observe(cases, invalid=invalid)
        return [Summary.of(each) if isinstance(each, Returned) else each for each in observed]

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        def threads(position: int) -> int:
            return how.threads if (how := Stretch.of(cases[position])) else 1

        # Another number of threads takes another process.
        verdicts = {n: self._verdict(cases[n]) for n in sorted(range(len(cases)), key=threads)}
        return [verdicts[position] for position in range(len(cases))]

    def _verdict(self, case: Case) -> Verdict:
        if Stretch.of(case) is None:
            return Verdict(Outcome.INCONCLUSIVE, detail="no case of this sort can be made large")
        if stretch_of(case).form is Form.THREADS and "threads" not in self.worker.backend.options:
            return verdict_on(Refused("its threads cannot be set"), None)
        try:
            if reason := self.subject.refusal(case, self.target):
                return verdict_on(Refused(reason), None)
            dear = self.subject.elements(case) >= _DEAR
            if dear and (excuse := self.excuse(case, Verdict(Outcome.FAILED, Kind.VALUE))):
                return excuse
            if self._is_likely_too_slow(case):
                return _TOO_SLOW
            verdict = self._within_memory(case)
            wrong = verdict.kind not in (None, *DEATHS)  # a crash or a hang needs no reference
            if wrong and self.subject.twins(case, self.target).refuted():
                verdict = self._within_memory(case)
            if verdict.kind is Kind.TIMEOUT and not self._has_hung(case):
                self._too_slow.append(stretch_of(case))
                return _TOO_SLOW
        except SpecError as error:
            return harness_error(str(error))
        except (Undecidable, Irregular) as reason:
            return Verdict(Outcome.INCONCLUSIVE, detail=str(reason))
        except (NoRoom, MemoryError):
            return verdict_on(Starved("it needs more memory than it may have"), None)
        finally:
            forget_twins(case)
        if verdict.kind or verdict.fault:
            return self.excuse(case, verdict) or verdict
        return verdict

    def _plain(self, cases: Sequence[Case]) -> list[Verdict]:
        self.worker.use_threads(None)
        return ValueCheck._verdicts(self, cases)

    def _within_memory(self, case: Case, share_of_time: float = 1) -> Verdict:
        """The verdict with the memory that most kernels need, or else with all that there is."""
        allowance, twins = shared_allowance(), self.subject.twins(case, self.target)
        operands, results = twins.bytes_at(stretch_of(case).extra)
        least = operands + max(operands, results)  # a framework copies its inputs
        if least > allowance.total:
            raise NoRoom
        if twins.needs_computing:
            with _reserved(twins.memory) as granted:
                if granted < twins.memory:
                    raise NoRoom
                self.subject.expect(case, self.target)
        # A property is tested on the whole operands.
        tested = self.subject.expect(case, self.target).checker
        testing = _PER_ELEMENT * self.subject.elements(case) if tested else 0
        likely = min(4 * least, least + 2 * _SPARE) + _SPARE
        most = allowance.total - testing
        for memory in sorted({min(likely, most), most}):
            with _reserved(memory + testing) as granted:
                if granted - testing < least:
                    raise NoRoom
                verdict = self._repeated(case, granted - testing, share_of_time)
            if not verdict.starved or least > most / 2:
                break
        return verdict

    def _repeated(self, case: Case, memory: int, share_of_time: float) -> Verdict:
        """The verdict on a call, which is made several times if it has several threads."""
        how = stretch_of(case)
        threaded = how.form is Form.THREADS
        preset = self.worker.backend.settings.get("threads", 1)  # by the user, for all calls
        self.worker.use_threads(how.threads if threaded and preset <= 1 else None)
        verdicts: list[Verdict] = []
        limit = self.worker.timeout * (2 + self.subject.elements(case) / _ELEMENTS_PER_TIMEOUT)
        with self.worker.allowing(memory=memory, seconds=share_of_time * limit):
            self._rationed = True
            try:
                while len(verdicts) < _calls(verdicts, threaded=threaded or preset > 1):
                    verdicts += ValueCheck._verdicts(self, [case])
            finally:
                self._rationed = False
        if not (failed := [each for each in verdicts if each.kind]):
            return verdicts[-1]
        worst = min(failed, key=lambda each: list(Kind).index(each.kind or Kind.CRASH))
        if len(verdicts) == 1:
            return worst
        unsteady = len(set(map(outcome_of, verdicts))) > 1 or len({x.detail for x in failed}) > 1
        share = f"in {len(failed)} of {len(verdicts)} calls"
        threads = preset if preset > 1 else how.threads
        return replace(
            worst, detail=f"{worst.detail}, {share} on {threads} threads", unsteady=unsteady
        )

    def _has_hung(self, case: Case) -> bool:
        """Whether a call ran out of time for more than its length: at some size the time leaps.

        The size is halved until the call is quick. The last one before that must run out of time.
        """
        last = case
        while stretch_of(last).extra:
            verdict = self._within_memory(_halved(last), _QUICK)
            if verdict.outcome is Outcome.PASSED:
                break
            if verdict.kind is not Kind.TIMEOUT:
                return False
            last = _halved(last)
        return last is case or self._within_memory(last).kind is Kind.TIMEOUT

    def _is_likely_too_slow(self, case: Case) -> bool:
        """Whether calls of its sort and size were too slow, and it is not quick, nor at half that.

        A quick call may be an error or a crash, and one that is quick only at half may be a hang.
        """
        own = stretch_of(case)
        strikes = sum(x.sizes == own.sizes and x.extra < 2 * own.extra for x in self._too_slow)
        tried = (self._within_memory(each, _QUICK) for each in (case, _halved(case)))
        return strikes >= _STRIKES and all(each.kind is Kind.TIMEOUT for each in tried)


def _halved(case: Case) -> Case:
    return with_extra(case, stretch_of(case).extra // 2)


def _calls(verdicts: Sequence[Verdict], *, threaded: bool) -> int:
    """How often to make a call, given how it has come out so far."""
    taken = all(each.outcome in (Outcome.PASSED, Outcome.FAILED) for each in verdicts)
    if not (threaded and taken) or any(each.kind is Kind.TIMEOUT for each in verdicts):
        return 1
    return _CALLS_OF_A_FAILURE if any(each.kind for each in verdicts) else _CALLS


@contextmanager
def _reserved(memory: int) -> Iterator[int]:
    """Wait for memory that no other job uses, and give as much of it as is free even now.

    Small calls go ahead, as those of other checks do.
    """
    allowance = shared_allowance()
    with nullcontext() if memory <= min(2 * _SPARE, allowance.total) else allowance.reserve(memory):
        yield min(memory, int(SHARE_OF_FREE * free_memory()))
