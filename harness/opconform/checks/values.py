"""The check of values: runs each case, and holds its results to the subject's expectation."""

from functools import reduce

import numpy as np

from opconform.backends.process import Worker
from opconform.checks.check import Check
from opconform.checks.observations import stopped, verdict_on
from opconform.model.case import Case
from opconform.model.observation import Observation, Returned
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.comparison import on_signs_of_zeros
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import flush
from opconform.oracle.verdict import Verdict
from opconform.subjects.subject import Inferable, Subject
from opconform_reference.answer import Array


class ValueCheck(Check):
    """Checks the results of a backend's own way of running."""

    def __init__(self, subject: Subject, worker: Worker) -> None:
        super().__init__(subject, worker, worker.backend.task_for(subject.check))

    def judge(self, case: Case, observation: Observation) -> Verdict:
        return self.held_to(self.subject.expect(case, self.target), case, observation)

    def held_to(self, expectation: Expectation, case: Case, observation: Observation) -> Verdict:
        """The verdict on a valid call, with the signs of its zeros if the subject fixes those."""
        verdict = verdict_on(observation, expectation)
        if verdict.zero_sign and self.subject.signed_zeros and isinstance(observation, Returned):
            excused = self._from_subnormals(case)
            return on_signs_of_zeros(observation.outputs, expectation, excused) or verdict
        return verdict

    def _from_subnormals(self, case: Case) -> Array:
        """True for the results that a subnormal operand reaches. It may be flushed to any zero."""
        subnormal = [(flush(x) != x) & (x == x) for x in case.operands.values()]
        if isinstance(self.subject, Inferable) and self.subject.pointwise:
            return np.asarray(reduce(np.logical_or, subnormal, np.False_))
        return np.asarray(any(each.any() for each in subnormal))

    def judge_invalid(self, case: Case, observation: Observation) -> Verdict | None:
        if not isinstance(observation, Returned):
            return stopped(observation)
        outputs = observation.outputs
        detail = f"expected an error, observed {', '.join(f'{x.dtype} {x.shape}' for x in outputs)}"
        return Verdict(Outcome.FAILED, Kind.ACCEPTS_INVALID, detail=detail, outputs=outputs)
