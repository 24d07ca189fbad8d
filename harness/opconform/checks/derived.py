"""The check of calls that are made of an op's own: one fails only if the op's own call passes."""

from collections.abc import Sequence

from opconform.checks.gravity import slighter
from opconform.checks.values import ValueCheck
from opconform.model.case import Case
from opconform.model.observation import Misused, Observation, Raised, Refused
from opconform.model.presentation import form_of
from opconform.model.vocabulary import Outcome
from opconform.oracle.verdict import Verdict
from opconform.subjects.derived import Derived


class DerivedCheck(ValueCheck):
    """Checks a call that is made of an op's own. What that does wrong belongs to the op."""

    subject: Derived

    def _on_valid(self, case: Case, observation: Observation) -> Verdict:
        raised = observation.message if isinstance(observation, Raised | Misused) else ""
        if raised and self.subject.declines(case, self.target, raised):
            observation = Refused(raised)
        return super()._on_valid(case, observation)

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = super()._verdicts(cases)
        for position, (case, verdict) in enumerate(zip(cases, verdicts, strict=False)):
            if (verdict.kind or verdict.fault) and form_of(case):
                verdicts[position] = self.excuse(case, verdict) or verdict
        return verdicts

    def excuse(self, case: Case, verdict: Verdict) -> Verdict | None:
        """What becomes of a failure, unless the op's own calls show that it is the form's."""
        controls = self._plain(self.subject.controls(case, self.target))
        return next(filter(None, (_excuse(verdict, own) for own in controls)), None)

    def _plain(self, cases: Sequence[Case]) -> list[Verdict]:
        """The verdicts on some of the op's own calls."""
        return super()._verdicts(cases)


def _excuse(verdict: Verdict, own: Verdict) -> Verdict | None:
    if own.outcome is Outcome.PASSED or slighter(own, verdict):
        return None
    if own.outcome is Outcome.UNSUPPORTED or own.fault:
        return own
    return Verdict(Outcome.INCONCLUSIVE, detail=f"the op's own call does not pass: {own.detail}")
