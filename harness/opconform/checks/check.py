"""A check: runs a subject's cases on one task of a backend, and reaches a verdict on each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from opconform.backends.calls import Lowered
from opconform.backends.messages import NOT_IN_THE_SCHEMA
from opconform.checks.caller import Caller
from opconform.checks.extremes import crashes
from opconform.checks.observations import verdict_on
from opconform.checks.rejection import rejection
from opconform.errors import BackendError, SpecError, describe
from opconform.model.case import Case
from opconform.model.dtypes import name_of
from opconform.model.observation import Deduced, Misused, Observation, Refused, Returned
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict, harness_error
from opconform.presentations.extreme import Extreme
from opconform.presentations.invalid import Invalid, last_call
from opconform.worker.wire import identical


class Check(Caller, ABC):
    """The base of all checks. Once a valid call has passed, it makes the case's invalid one too.

    Calling it with a case gives the verdict, so it is the predicate that `opconform.reduce` takes.
    """

    def __call__(self, case: Case) -> Verdict:
        # A copy has forgotten what the backends did with the case before.
        return self.run([case.with_presentations(case.presentations)])[0]

    @np.errstate(all="ignore")
    def run(self, cases: Sequence[Case]) -> list[Verdict]:
        """The verdicts on a batch, in order. The list ends early after a crash or a hang."""
        tainted, verdicts = self.worker.tainted, self._verdicts(cases)
        accepted = Kind.ACCEPTS_INVALID in [verdict.kind for verdict in verdicts]
        for position, verdict in enumerate(verdicts):
            # An earlier invalid call that was let through may be the cause of any other failure.
            doubtful = tainted or (accepted and verdict.invalid)
            if doubtful and verdict.kind not in (None, Kind.ACCEPTS_INVALID):
                if self.worker.tainted:
                    self.restart()
                [verdicts[position]] = self._verdicts([cases[position]])
        return verdicts

    @np.errstate(all="ignore")
    def in_company(self, case: Case, others: Sequence[Case]) -> Verdict:
        """The verdict on a case's valid call, when that is in one model with the others."""
        return self._safely(self._on_valid, case, self.observe_in_company(case, others))

    def restart(self) -> None:
        self.worker.restart()

    def patient(self) -> AbstractContextManager[None]:
        return self.worker.patient()

    @abstractmethod
    def judge(self, case: Case, observation: Observation) -> Verdict:
        """The verdict on a valid call that the framework has taken on."""

    @abstractmethod
    def judge_invalid(self, case: Case, observation: Observation) -> Verdict | None:
        """The failure of an invalid call that raised nothing, or None if there is none."""

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        """Make the valid calls, and then the invalid ones of the cases that have passed."""
        observed = zip(cases, self.observe(cases), strict=False)
        verdicts = [self._safely(self._on_valid, *pair) for pair in observed]
        passed = (i for i, verdict in enumerate(verdicts) if verdict.outcome is Outcome.PASSED)
        second = [position for position in passed if Invalid.of(cases[position])]
        due = [position for position in second if not Extreme.of(cases[position])]
        extreme = [i for i in second if i not in due and self.forbids(cases[i])]
        while due:  # a crash ends a batch early
            for observation in self.observe([cases[i] for i in due], invalid=True):
                position = due.pop(0)
                judge = partial(self._on_invalid, verdicts[position])
                verdicts[position] = self._safely(judge, cases[position], observation)
        crashed = crashes(self, [cases[i] for i in extreme])
        for position, crash in zip(extreme, crashed, strict=True):
            verdicts[position] = crash or verdicts[position]
        return verdicts

    def _safely(
        self,
        judge: Callable[[Case, Observation], Verdict],
        case: Case,
        observation: Observation | SpecError,
    ) -> Verdict:
        """What ``judge`` says, or a harness error if our own code raises."""
        if isinstance(observation, SpecError):
            return harness_error(str(observation))
        try:
            return judge(case, observation)
        except Undecidable as reason:
            return Verdict(Outcome.INCONCLUSIVE, detail=str(reason))
        except SpecError as error:
            return harness_error(str(error))
        except BackendError:
            raise
        except Exception as error:  # a checker, or an answer whose parts do not fit together
            return harness_error(f"{self.subject.place()}: comparing raised {describe(error)}")

    def _on_valid(self, case: Case, observation: Observation) -> Verdict:
        if isinstance(observation, (Refused, Misused)):
            return self._not_taken(case, observation)
        # Computed even after a crash: a case on which the reference fails may not be valid.
        wanted = len(self.subject.expect(case, self.target).outputs)
        given = len(observation.outputs) if isinstance(observation, Returned | Deduced) else wanted
        if given != wanted:
            if not self.subject.variadic:
                return self._broken_binding(
                    case, f"it gave {given} outputs, and the reference {wanted}"
                )
            if isinstance(observation, Deduced):
                return Verdict(Outcome.INCONCLUSIVE, detail="the outputs cannot be paired")
        return self.judge(case, observation)

    def _on_invalid(self, valid: Verdict, case: Case, observation: Observation) -> Verdict:
        """The verdict on a case after its invalid call, given that on its ``valid`` one."""
        if not self.forbids(case):
            return valid
        if message := rejection(case, observation):
            return replace(valid, invalid=True, detail=message)
        if isinstance(observation, (Refused, Misused)):
            return self._not_taken(last_call(case), observation)
        lowered = (self.lower(case, invalid=invalid) for invalid in (False, True))
        calls = [each.call for each in lowered if isinstance(each, Lowered)]
        if calls and identical(calls[0], calls[-1]):
            place, dialect = self.subject.place("invalid"), self.target.dialect
            return harness_error(f"{place}: the {dialect} binding drops an invalid change")
        second = self.judge_invalid(case, observation)
        return valid if second is None else replace(second, invalid=True)

    def _not_taken(self, case: Case, observation: Refused | Misused) -> Verdict:
        """The verdict on a call not taken. A non-ONNX dtype is our fault if a binding chose it."""
        unoffered = NOT_IN_THE_SCHEMA.match(observation.message)
        if isinstance(observation, Misused) or (unoffered and unoffered[1] not in _dtypes(case)):
            return self._broken_binding(case, observation.message)
        return verdict_on(observation, None)

    def _broken_binding(self, case: Case, problem: str) -> Verdict:
        dialect = self.target.dialect
        place = self.subject.place("bindings", dialect)
        # A presentation that adds code may be the one at fault.
        pairs = product(self.presented(case).presentations, case.operands)
        added = {type(each).__name__ for each, name in pairs if each.prologue(name, dialect)}
        blamed = "".join(f", or the presentation {name}," for name in sorted(added))
        return harness_error(f"{place}: the {dialect} binding{blamed} is broken: {problem}")


def _dtypes(case: Case) -> set[str]:
    named = (each for each in case.arguments.values() if isinstance(each, np.dtype))
    return {case.dtype, *map(name_of, (*named, *(x.dtype for x in case.operands.values())))}
