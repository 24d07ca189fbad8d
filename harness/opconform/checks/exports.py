"""The check of an exporter: a call fails only if torch passes it, and the runtime its model."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from opconform.backends.backend import Task
from opconform.backends.calls import Lowered, from_wire
from opconform.backends.table import BACKENDS
from opconform.checks.graphs import GraphCheck
from opconform.checks.gravity import graver, slighter
from opconform.checks.model import check_model, target_of
from opconform.checks.values import ValueCheck
from opconform.errors import UsageError
from opconform.model.case import Case
from opconform.model.observation import Deduced
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.oracle.comparison import compare
from opconform.oracle.verdict import Verdict
from opconform.subjects.catalogue import built_in
from opconform.subjects.onnx_model.subject import opened

_EXPORT = Task("export", inference="export")
_INLINED = "(_inlfunc_"  # begins ONNX Runtime's name for a value in the body of an operator


class ExportCheck(ValueCheck):
    """Checks an op through an exporter. What torch or the runtime does wrong is theirs."""

    def _verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = super()._verdicts(cases)
        for position, (case, verdict) in enumerate(zip(cases, verdicts, strict=False)):
            if verdict.kind and (
                excuse := self._of_torch(case, verdict) or self._of_the_runtime(case, verdict)
            ):
                verdicts[position] = Verdict(Outcome.INCONCLUSIVE, detail=excuse)
        return verdicts

    def _of_torch(self, case: Case, verdict: Verdict) -> str:
        """Why a failure is torch's own, or nothing if it is not."""
        [own] = ValueCheck._verdicts(self.with_settings(unexported=True), [case])
        return "" if graver(verdict, own) else f"torch itself fails: {own.detail}"

    def _of_the_runtime(self, case: Case, verdict: Verdict) -> str:
        """Why a failure is that of the runtime of the export, or nothing if it is not."""
        if verdict.kind is Kind.ERROR and _INLINED in verdict.detail:
            return f"the runtime fails within its own expansion of a node: {verdict.detail}"
        lowered = self.lower(case)
        assert isinstance(lowered, Lowered)
        [answer] = self.worker.run([lowered.call], _EXPORT)
        if not isinstance(answer, Deduced):
            return ""
        content, names = cast(tuple[bytes, list[str]], answer.outputs)
        runtime = replace(BACKENDS[self.worker.backend.exports_to], patience=self.worker.timeout)
        feeds = dict(zip(names, map(from_wire, lowered.call.inputs.values()), strict=False))
        due = verdict.expectation if verdict.kind in OF_VALUES else None
        with tempfile.TemporaryDirectory(prefix="opconform-") as folder:
            (file := Path(folder, "model.onnx")).write_bytes(content)
            try:
                with opened(file, feeds, self.worker.companion(runtime), []) as model:
                    found = check_model(model, built_in(), minor=verdict.kind is Kind.ACCURACY)
                    if found.stage:
                        return f"{runtime.name} fails on the export: {found.verdict.detail}"
                    if not due:
                        return ""
                    ideal = model.ideally(built_in(), target_of(model))
            except UsageError:  # the exporter has written what is no model
                return ""
        own = compare(ideal, due)
        if own.outcome is Outcome.PASSED or slighter(own, verdict):
            return f"the export is right but for the roundings of {runtime.name}: {verdict.detail}"
        return ""


class ExportedGraphCheck(GraphCheck, ExportCheck):
    """Checks graphs through an exporter."""
