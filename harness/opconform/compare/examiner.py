"""Puts the cases of one op to one backend, and reaches a verdict on each."""

from collections.abc import Sequence

import numpy as np

from opconform.backends import process
from opconform.backends.calls import Call, make_call
from opconform.case import Case
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import Verdict, compare
from opconform.errors import SpecError, describe
from opconform.spec.spec import Spec
from opconform.vocabulary import Kind, Outcome


class Examiner:
    def __init__(self, spec: Spec, worker: process.Worker) -> None:
        self.spec, self.worker, self.backend = spec, worker, worker.backend

    def examine(self, case: Case) -> Verdict:
        return self.examine_batch([Oracle(self.spec, case)])[0]

    @np.errstate(all="ignore")
    def examine_batch(self, oracles: Sequence[Oracle]) -> list[Verdict]:
        """The verdicts in order. The list ends early after a crash or a hang."""
        self.worker.wait()
        prepared = [self._prepare(oracle) for oracle in oracles]
        calls = [each for each in prepared if not isinstance(each, Verdict)]
        observations = iter(self.worker.run(calls) if calls else ())
        verdicts = []
        for oracle, each in zip(oracles, prepared, strict=True):
            if isinstance(each, Verdict):
                verdicts.append(each)
            elif observation := next(observations, None):
                verdicts.append(self._judge_safely(oracle, observation))
            else:
                break
        return verdicts

    def _prepare(self, oracle: Oracle) -> Call | Verdict:
        scope = oracle.scope(self.worker.facts)
        try:
            template = self.spec.template(self.backend.dialect, scope)
            if isinstance(template, str):
                return Verdict(Outcome.UNSUPPORTED, detail=template)
            return make_call(template, oracle.case, scope, self.backend.presentations)
        except SpecError as error:
            return harness_error(str(error))

    def _judge_safely(self, oracle: Oracle, observation: process.Observation) -> Verdict:
        try:
            return self._judge(oracle, observation)
        except SpecError as error:
            return harness_error(str(error))
        except Exception as error:  # a checker, or an answer whose parts do not fit together
            return harness_error(f"{self.spec.source.path}: comparing raised {describe(error)}")

    def _judge(self, oracle: Oracle, observation: process.Observation) -> Verdict:
        if isinstance(observation, process.Refused):
            return Verdict(Outcome.UNSUPPORTED, detail=observation.message)
        if isinstance(observation, process.Misused):
            return self._broken_binding(observation.message)
        # Computed even after a crash: a case on which the reference fails may not be valid.
        facts = self.worker.facts
        strict = oracle.expectation(self.backend.dialect, facts)
        if isinstance(observation, process.Returned):
            outputs = observation.outputs
            if len(outputs) != len(strict.outputs):
                counts = f"{len(outputs)} outputs, and the reference {len(strict.outputs)}"
                return self._broken_binding(f"it gave {counts}")
            return compare(
                oracle.case, outputs, strict, lambda: oracle.allowing_flushes(strict, facts)
            )
        if isinstance(observation, process.Raised) and strict.may_raise:
            return Verdict(Outcome.INCONCLUSIVE, detail="refused an input with no defined result")
        kind = {process.Raised: Kind.ERROR, process.Died: Kind.CRASH, process.Hung: Kind.TIMEOUT}
        return Verdict(
            Outcome.FAILED,
            kind[type(observation)],
            detail=observation.message,
            expectation=oracle.allowing_flushes(strict, facts),
        )

    def _broken_binding(self, problem: str) -> Verdict:
        place = self.spec.source.place(("bindings", self.backend.dialect))
        return harness_error(f"{place}: the {self.backend.dialect} binding is broken: {problem}")


def harness_error(message: str) -> Verdict:
    return Verdict(Outcome.INCONCLUSIVE, detail=message, fault=True)
