"""Runs a batch of calls as one model, and halves it until a failure is that of a single call."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from opconform.backends.backend import Task
from opconform.backends.joining import Joiner, joined, parts_of
from opconform.backends.process import Settings, Worker
from opconform.model.observation import Died, Hung, Observation, Raised, Refused, Returned
from opconform.worker.protocol import Call, Tensor

# Calls are packed while there is less than one refusal for so many others.
_COST_OF_A_REFUSAL = 6

# For each call its own observation, or None if it was in a model that gave no result; and then the
# observation of that model. The list ends early after a crash or a hang of one call.
Attempt = Callable[[Sequence[Call]], tuple[list[Observation | None], Observation | None]]


class Batcher:
    """Sends one task's calls to its worker, in one model where the task has a way to."""

    def __init__(self, worker: Worker, task: Task, settings: Settings) -> None:
        self._worker, self._task, self._settings = worker, task, settings
        self._joiner, self._credit = Joiner(self._alone), Counter[frozenset[str]]()

    def run(self, calls: Sequence[Call], *, valid: bool = True) -> list[Observation]:
        """Observe the calls. The list ends early after a crash or a hang."""
        if not self._task.pack:
            return self._as_one(calls, valid=valid)
        observed: list[Observation] = []
        while rest := calls[len(observed) :]:
            pack = list(takewhile(self._is_likely_taken, rest[: self._task.pack])) or rest[:1]
            observed += (answers := self._as_one(pack, valid=valid))
            for call, each in zip(pack, answers, strict=False):
                refused = isinstance(each, Refused)
                self._credit[_dtypes_of(call)] += -_COST_OF_A_REFUSAL if refused else 1
            if len(answers) < len(pack) or isinstance(answers[-1], Died | Hung):
                break
        return observed

    def _is_likely_taken(self, call: Call) -> bool:
        """Whether most calls in these dtypes were taken on. One refusal spoils a whole pack."""
        return self._credit[_dtypes_of(call)] > 0

    def _as_one(self, calls: Sequence[Call], *, valid: bool) -> list[Observation]:
        if self._task.batching == "compiled" and calls:
            return run_halving(calls, self._compiled, valid=valid)
        if self._task.batching == "joined" and valid and len(calls) > 1:
            return run_halving(calls, self._joiner.attempt)
        return self._alone(calls, valid=valid)

    def last_of(self, calls: Sequence[Call]) -> Observation:
        """What becomes of the last call when all are in one model, which is not halved."""
        if self._task.batching == "joined":
            [whole] = self._alone([joined(calls)])
            return parts_of(whole, calls)[-1] if isinstance(whole, Returned) else whole
        own, shared = self._compiled(calls)
        observation = own[-1] or shared
        assert observation is not None
        return observation

    def _alone(self, calls: Sequence[Call], *, valid: bool = True) -> list[Observation]:
        settings = {**self._settings, "valid": valid}
        return self._worker.run(calls, self._task, settings) if calls else []

    def _compiled(
        self, calls: Sequence[Call]
    ) -> tuple[list[Observation | None], Observation | None]:
        own, shared = self._worker.run_together(calls, self._task, self._settings)
        if not any(map(self._may_be_left_over, (*own, shared))):
            return own, shared
        self._worker.restart()
        if len(calls) > 1:  # of which one may spoil the others again
            return [None] * len(calls), Refused("a failure has spoilt the worker")
        return self._worker.run_together(calls, self._task, self._settings)

    def _may_be_left_over(self, observation: Observation | None) -> bool:
        message = observation.message if isinstance(observation, Raised) else ""
        return any(words in message for words in self._worker.backend.leftovers)


def _dtypes_of(call: Call) -> frozenset[str]:
    given = (*call.inputs.values(), *call.values.values())
    return frozenset(each.dtype for each in given if isinstance(each, Tensor))


def run_halving(
    calls: Sequence[Call], attempt: Attempt, *, valid: bool = True
) -> list[Observation]:
    """Observe the calls. The list ends early after a crash or a hang of one of them.

    A failure of ``valid`` calls that no part has is put on the first of them. That call then
    passes alone, and confirmation looks for the company that it needs.
    """
    observed, whole = attempt(calls)
    spoiled = [position for position, each in enumerate(observed) if each is None]
    halves = [spoiled[: len(spoiled) // 2], spoiled[len(spoiled) // 2 :]]
    # Each half that hangs takes the whole time limit, which is dearer than all calls alone.
    singles = [[each] for each in spoiled] if isinstance(whole, Hung) and spoiled[2:] else []
    for part in filter(None, singles + halves):
        again = run_halving([calls[i] for i in part], attempt, valid=valid)
        for position, each in zip(part, again, strict=False):
            observed[position] = each
        if len(again) < len(part) or isinstance(again[-1], Died | Hung):
            return list(filter(None, observed[: part[len(again) - 1] + 1]))
    returned = all(isinstance(observed[i], Returned) for i in spoiled)
    if valid and returned and isinstance(whole, Raised | Died | Hung):
        observed[spoiled[0]] = whole
    return list(filter(None, observed))
