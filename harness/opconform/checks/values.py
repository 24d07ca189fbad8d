"""The check of values: runs each case, and holds its results to the subject's expectation."""

from opconform.backends.process import Worker
from opconform.checks.check import Check
from opconform.checks.observations import stopped, verdict_on
from opconform.model.case import Case
from opconform.model.observation import Observation, Returned
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.subjects.subject import Subject


class ValueCheck(Check):
    """Checks the results of a backend's own way of running."""

    def __init__(self, subject: Subject, worker: Worker) -> None:
        super().__init__(subject, worker, worker.backend.task_for(subject.check))

    def judge(self, case: Case, observation: Observation) -> Verdict:
        return verdict_on(observation, self.subject.expect(case, self.target))

    def judge_invalid(self, case: Case, observation: Observation) -> Verdict | None:
        if not isinstance(observation, Returned):
            return stopped(observation)
        outputs = observation.outputs
        detail = f"expected an error, observed {', '.join(f'{x.dtype} {x.shape}' for x in outputs)}"
        return Verdict(Outcome.FAILED, Kind.ACCEPTS_INVALID, detail=detail, outputs=outputs)
