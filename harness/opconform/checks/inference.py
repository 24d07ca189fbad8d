"""The check of an inference: holds the shapes and dtypes that it gives against real results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from opconform.backends.backend import Task
from opconform.checks.check import Check
from opconform.checks.observations import stopped
from opconform.checks.rejection import rejection
from opconform.checks.values import ValueCheck
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.dtypes import name_of
from opconform.model.observation import Deduced, Died, Hung, Observation, Raised, Returned
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.claims import misjudged, spell_inferred
from opconform.oracle.verdict import Claim, Verdict
from opconform.presentations.hidden import Hidden
from opconform.presentations.invalid import Invalid
from opconform.subjects.subject import Inferable
from opconform.worker.protocol import Inferred

_NOTHING = Inferred(None, None)


class InferenceCheck(Check):
    """Checks one of a backend's inferences. Its name is the symptom of its failures."""

    subject: Inferable

    def __init__(self, values: ValueCheck, task: Task) -> None:
        super().__init__(values.subject, values.worker, task)
        self._values, self.makes_invalid_calls = values, values.makes_invalid_calls

    def with_settings(self, **settings: Any) -> Self:
        other = super().with_settings(**settings)
        other._values = self._values.with_settings(**settings)
        return other

    def judge(self, case: Case, observation: Observation) -> Verdict:
        stated = self.subject.stated_type(case, self.target)
        if not isinstance(observation, Deduced):
            return self._judge_silence(case, observation, stated)
        outputs = self.subject.expect(case, self.target).outputs
        expected = [
            Inferred(name_of(each.dtype), list(each.answer.value.shape)) for each in outputs
        ]

        def against(truths: Sequence[Inferred]) -> list[Claim]:
            owed = (each if stated is None else each._replace(dtype=stated) for each in truths)
            return [Claim(*pair, _NOTHING) for pair in zip(observation.outputs, owed, strict=True)]

        claims = against(expected)
        # A backend that is slow, or hangs, is asked for a result only if the reference disagrees.
        cheap = self.backend in case.observed or not self.worker.has_hung
        asked = (self._values.budget.quick and cheap) or self._mistake(claims)
        real = self._real(case) if asked else None
        results = real.outputs if isinstance(real, Returned) else []
        if executed := len(results) == len(claims):
            claims = against([Inferred(name_of(x.dtype), list(x.shape)) for x in results])
        elif stated is None and any(c.inferred.dtype not in (None, c.truth.dtype) for c in claims):
            return Verdict(Outcome.UNSUPPORTED, detail="there is no real result to have a dtype")
        if any(each.inferred != each.truth for each in claims) and not self._mistake(claims):
            claims = [
                replace(claim, least=self._least(case, position, claim))
                if claim.truth.shape == expected[position].shape
                else claim
                for position, claim in enumerate(claims)
            ]
        executed &= stated is None  # a result does not show such a type
        if mistake := self._mistake(claims, "the result is" if executed else "the reference gives"):
            kind, detail = mistake
            symptom = self.task.inference
            return Verdict(Outcome.FAILED, kind, symptom, detail, claims=claims, executed=executed)
        return Verdict(Outcome.PASSED, claims=claims, executed=executed)

    def judge_invalid(self, case: Case, observation: Observation) -> Verdict | None:
        invalid = Invalid.of(case)
        assert invalid is not None
        if isinstance(observation, Deduced):
            early = self.target.dialect in self.subject.rules[invalid.rule].early
            # An inference that has no way to raise says nothing at all of a bad node.
            silent = all(each == _NOTHING for each in observation.outputs)
            if Hidden.of(self.presented(case)) or silent or not early:
                return None
        [real] = self._values.observe([case], invalid=True)
        if isinstance(real, SpecError):
            raise real
        if not isinstance(observation, Deduced):
            repeated = isinstance(real, Died | Hung)
            return None if repeated else stopped(observation, self.task.inference)
        if not (message := rejection(case, real)):
            return None
        if not isinstance(self._real(case), Returned):  # it raises on the valid call too
            return None
        given = ", ".join(map(spell_inferred, observation.outputs))
        detail = f"inferred {given}, and only the run raised {message}"
        return Verdict(Outcome.FAILED, Kind.LATE_REJECTION, self.task.inference, detail)

    def _judge_silence(self, case: Case, observation: Observation, stated: str | None) -> Verdict:
        """The verdict on an inference that gave nothing. It is not blamed if the run fails too."""
        if self.guesses(case):
            blamed = False
        elif isinstance(observation, Raised):
            if stated == "":
                return Verdict(Outcome.PASSED, detail=observation.message)
            blamed = isinstance(self._real(case), Returned)
        else:
            blamed = not isinstance(self._real(case), Died | Hung)
        if blamed:
            return stopped(observation, self.task.inference)
        return Verdict(Outcome.INCONCLUSIVE, detail="nothing was inferred")

    def _real(self, case: Case) -> Observation:
        known: Observation | None = case.observed.get(self.backend)
        observation = known or self._values.observe([case])[0]
        if isinstance(observation, SpecError):
            raise observation
        return observation

    def _least(self, case: Case, position: int, claim: Claim) -> Inferred:
        """The least that had to be inferred of an output."""
        shape = claim.inferred.shape
        if (shape is None or None in shape) and not self.task.on_request:
            shape = self.subject.determined(self.presented(case), self.target, position, shape)
        return Inferred(claim.truth.dtype or None, shape)

    def _mistake(self, claims: Sequence[Claim], source: str = "") -> tuple[Kind, str] | None:
        for position, claim in enumerate(claims):
            if kind := misjudged(claim.inferred, claim.truth, claim.least):
                prefix = f"output {position}: " if len(claims) > 1 else ""
                if kind == Kind.STATIC_IMPRECISE:
                    against = f"the known inputs determine {spell_inferred(claim.least)}"
                else:
                    against = f"{source} {spell_inferred(claim.truth)}"
                return Kind(kind), f"{prefix}inferred {spell_inferred(claim.inferred)}; {against}"
        return None


def inferences_of(values: ValueCheck) -> list[InferenceCheck]:
    """The checks of all the backend's inferences that serve the subject."""
    subject, tasks = values.subject, values.worker.backend.inferences
    if not isinstance(subject, Inferable):
        return []
    served = (task for task in tasks if not task.on_request or subject.states(task.inference))
    return [InferenceCheck(values, task) for task in served]
