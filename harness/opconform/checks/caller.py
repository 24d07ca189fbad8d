"""Turns a subject's cases into calls of one task of a backend, and observes what they do."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

from opconform.backends.backend import CRAWLING, Task
from opconform.backends.batching import Batcher
from opconform.backends.calls import Lowered
from opconform.backends.joining import is_small
from opconform.backends.process import Worker
from opconform.errors import SpecError
from opconform.model.case import Case
from opconform.model.observation import Observation, Refused, Returned
from opconform.model.target import Budget, Target
from opconform.presentations.hidden import Hidden
from opconform.presentations.invalid import Invalid, valid_call
from opconform.subjects.subject import Subject
from opconform.worker.protocol import Call


class Caller:
    """Makes one subject's calls on one task of a backend. It judges nothing."""

    def __init__(self, subject: Subject, worker: Worker, task: Task) -> None:
        self.subject, self.worker, self.task = subject, worker, task
        self.backend, self.batches = worker.backend.name, task.batching is not None
        self.makes_invalid_calls = True
        self._overrides: dict[str, Any] = {}

    def with_settings(self, **settings: Any) -> Self:
        """The same caller, with some of the driver's settings changed."""
        other = copy(self)
        for cached in ("target", "_batcher"):
            vars(other).pop(cached, None)
        other._overrides = settings
        return other

    @cached_property
    def target(self) -> Target:
        task, backend = self.task, self.worker.backend
        about = {"backend": backend.mode, "device": "cpu", "eager": task.eager}
        about |= {"inference": task.inference, "optimiser": backend.optimiser}
        about["derives"] = backend.derived is not None
        facts = {**about, **backend.settings, **self._started}
        facts |= self._settings
        return Target(backend.dialect, facts, task.inference, task.takes, backend.most_embedded)

    @cached_property
    def budget(self) -> Budget:
        budget = CRAWLING if self.target.facts.get("slow") else self.task.budget
        return budget.for_a_slow_op() if self.target.dialect in self.subject.slow else budget

    @cached_property
    def _started(self) -> dict[str, Any]:
        """The facts that the driver has started with."""
        self.worker.wait()
        return self.worker.facts

    @property
    def _settings(self) -> dict[str, Any]:
        wanted, chosen = self.subject.settings(self._started), self.worker.backend.settings
        return {key: value for key, value in wanted.items() if key not in chosen} | self._overrides

    @cached_property
    def _batcher(self) -> Batcher:
        return Batcher(self.worker, self.task, self._settings)

    def presented(self, case: Case, *, invalid: bool = True) -> Case:
        """The case as the task takes it. It keeps an ``invalid`` call that the backend forbids."""
        if not case.presentations:
            return case
        own = [each for each in case.presentations if invalid or not isinstance(each, Invalid)]
        case = case.with_presentations([each.taken_by(case, self.target) for each in own])
        return case if not invalid or self.forbids(case) else valid_call(case)

    def guesses(self, case: Case) -> bool:
        """Whether the task stands a guess in for something that the case hides."""
        return self.task.guesses and Hidden.of(case) is not None

    def forbids(self, case: Case) -> bool:
        """Whether the backend's contract forbids the invalid call of the case."""
        invalid = Invalid.of(case)
        if invalid is None or self.guesses(case) or not self.makes_invalid_calls:
            return False
        return invalid.is_forbidden(self.subject.rules, case, self.target)

    def lower(self, case: Case, *, invalid: bool = False) -> Lowered | Refused:
        """The valid call of a case, or its ``invalid`` one."""
        if invalid and not self.forbids(case):
            return Refused("its contract allows the call")
        return self.subject.lower(self.presented(case, invalid=invalid), self.target)

    def observe(
        self, cases: Sequence[Case], *, invalid: bool = False
    ) -> list[Observation | SpecError]:
        """What becomes of each call. The list ends early after a crash or a hang."""
        prepared = [self._prepare(case, invalid) for case in cases]
        calls = [each.call for each in prepared if isinstance(each, Lowered)]
        answers = iter(self._batcher.run(calls, valid=not invalid))
        found: list[Observation | SpecError] = []
        for case, each in zip(cases, prepared, strict=True):
            observation = (
                _without_own_writes(next(answers, None), each)
                if isinstance(each, Lowered)
                else each
            )
            if observation is None:
                break
            found.append(observation)
            if invalid:
                self.worker.tainted |= isinstance(observation, Returned)
            elif not (self.task.inference or isinstance(observation, SpecError)):
                case.observed[self.backend] = observation
        return found

    def company(self, others: Sequence[Case]) -> list[Call]:
        """The valid calls of those cases that can share a model with another."""
        calls = [each.call for each in map(self.lower, others) if isinstance(each, Lowered)]
        return list(filter(is_small, calls)) if self.task.batching == "joined" else calls

    def observe_in_company(self, case: Case, others: Sequence[Case]) -> Observation:
        """What becomes of a valid call in one model with the others."""
        own = self.lower(case)
        if isinstance(own, Refused):
            return own
        observation = self._batcher.last_of([*self.company(others), own.call])
        return _without_own_writes(observation, own) or observation

    def _prepare(self, case: Case, invalid: bool) -> Lowered | Refused | SpecError:
        try:
            return self.lower(case, invalid=invalid)
        except SpecError as error:
            return error


def _without_own_writes(observation: Observation | None, lowered: Lowered) -> Observation | None:
    """The observation, without the overwritten inputs that the binding itself works on in place."""
    if isinstance(observation, Returned) and observation.overwritten and lowered.template:
        names = (name for name in observation.overwritten if name not in lowered.template.in_place)
        return Returned(observation.outputs, tuple(names))
    return observation
