"""The trials of one backend over a sequence of releases, and what they prove."""

from collections.abc import Iterable
from dataclasses import replace

from opconform.backends.backend import Backend
from opconform.backends.registry import Registry
from opconform.bisection.failures import FailureSignature, sought
from opconform.bisection.trials import Attempt, Bench, State, Trial


class Trials:
    """The trials of a backend, one for each release. After `seek`, one way of failing is bad."""

    def __init__(self, bench: Bench, backend: Backend) -> None:
        self.bench, self.backend = bench, backend
        self.attempts: dict[int, Attempt] = {}
        self._sought: set[FailureSignature | None] = set()

    def mark(self, position: int) -> str | None:
        if position not in self.attempts:
            self.attempts[position] = self._announced(self.bench.attempt(self.backend, position))
        return self.trial(position).mark

    def trial(self, position: int) -> Trial:
        return self._judged(self.attempts[position])

    def seek(self, positions: Iterable[int]) -> None:
        """Settle on the failure of the bad one among these, if that is still open."""
        seen = [failure for each in positions if (failure := self.attempts[each].failure)]
        if seen and not self._sought:
            case = self.bench.case
            kind = case.recorded
            recorded = FailureSignature.of(kind, case.symptom, case.detail) if kind else None
            # A message may be reworded while the defect stays, so the recorded one counts too.
            self._sought = {sought(seen, recorded), recorded}

    def at_opset(self, registry: Registry, opset: int) -> "Trials":
        """The trials at a fixed opset. Those made at it, or that no opset helps, are kept."""
        if "opset" in self.backend.name:
            return self
        self.bench.say(f"Building the case at opset {opset}, which both ends load")
        pinned = Trials(self.bench, registry.at_opset(self.backend, opset))
        for position, attempt in self.attempts.items():
            if attempt.trial.mark is None or attempt.opset == opset:
                pinned.attempts[position] = attempt
        return pinned

    def repeats(self, position: int) -> bool:
        """Whether a release gives its result again. The symptom may vary, as garbage does."""
        first, again = self.attempts[position], self.bench.attempt(self.backend, position)
        kinds = {each.failure and each.failure.kind for each in (first, self._announced(again))}
        return again.trial.mark == first.trial.mark and len(kinds) == 1

    def others_changed(self, low: int, high: int) -> tuple[str, ...]:
        old, new = (self.bench.environments[end].contents for end in (low, high))
        were, are = ({"python": each.python, **each.installed} for each in (old, new))
        others = (name for name in were if name != old.package and name in are)
        return tuple(f"{n} {were[n]} to {are[n]}" for n in others if were[n] != are[n])

    def doubt(self, low: int, high: int) -> str:
        """Why two releases that differ may not be the cause of that; or nothing, if they are.

        They are if one of them keeps its result among the packages of the other.
        """
        if not (others := "; ".join(self.others_changed(low, high))):
            return ""
        differing = untested = ""
        for own, other in ((high, low), (low, high)):
            ours, theirs = self.trial(own), self.trial(other)
            title = f"{ours.version} with the packages of {theirs.version}"
            attempt = self.bench.crossed(self.backend, own, other)
            if attempt is None:
                return ""
            trial = self._judged(self._announced(attempt, title))
            if trial.mark == ours.mark:
                return ""
            if trial.mark is None:
                untested = f"{title}: {trial.detail}"
            else:
                result = "gives another output" if trial.output else f"is {trial.state}"
                differing = f"{title} {result}"
        if differing:
            return f"{differing}, so the cause is among the other changes: {others}"
        return f"the cause may be among the other changes ({others}); {untested}"

    def _judged(self, attempt: Attempt) -> Trial:
        if attempt.failure is None or not self._sought or attempt.failure in self._sought:
            return attempt.trial
        detail = f"fails in another way: {attempt.failure.kind}: {attempt.trial.detail}"
        return replace(attempt.trial, state=State.UNTESTED, detail=detail)

    def _announced(self, attempt: Attempt, title: str = "") -> Attempt:
        trial, package = self._judged(attempt), self.bench.releases[0].package
        detail = f" ({trial.detail})" if trial.detail else ""
        self.bench.say(f"{package} {title or trial.version}: {trial.state}{detail}")
        return attempt
