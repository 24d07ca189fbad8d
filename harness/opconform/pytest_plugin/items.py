"""The tests: one for each op and backend."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from opconform.errors import OpconformError
from opconform.history.result import RunResult
from opconform.model.finding import Finding
from opconform.model.plan import Plan
from opconform.model.vocabulary import Outcome, Status
from opconform.report.regressions import worsenings
from opconform.text import counted, one_line

_MOST_REASONS = 5
_WARNED = (Status.STALE, Status.DISCOVERED, Status.FLAKY, Status.FIXED)


class Tests(pytest.Collector):
    """The collector that makes a test for each op and backend of the plan."""

    def __init__(self, *, plan: Plan, result: Callable[[str], RunResult], **more: Any) -> None:
        super().__init__(**more)
        self.plan, self.result = plan, result

    def collect(self) -> Iterator["OpTest"]:
        for op in self.plan.ops:
            for backend in self.plan.backends:
                yield OpTest.from_parent(self, name=f"{op}[{backend}]", op=op, backend=backend)


class OpTest(pytest.Item):
    """The test of one op on one backend. Findings that do not fail it make it an xfail."""

    parent: Tests

    def __init__(self, *, op: str, backend: str, **more: Any) -> None:
        super().__init__(**more)
        self.op, self.backend = op, backend
        self.add_marker("opconform")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.op} on {self.backend}"

    def runtest(self) -> None:
        try:
            result = self.parent.result(self.op)
        except OpconformError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        counts = result.total(self.backend)
        self.user_properties += [(outcome.value, getattr(counts, outcome)) for outcome in Outcome]
        found = [finding for finding in result.findings if finding.backend == self.backend]
        failing = [finding for finding in found if finding in result.failing]
        errors = [error for error in result.harness_errors if self.backend in error.backends]
        if failing or errors:
            lines = [
                f"{counted(row.cases, 'case')} of {row.dtypes}: {row.before}, and now {row.after}"
                for row in worsenings(r for r in result.regressions if r.backend == self.backend)
            ]
            lines += [f"{each.status}: {_spelled(each)}: {each.detail}" for each in failing]
            lines += [f"harness error: {error.message}" for error in errors]
            if failing:
                lines.append(f"Reproducers are in {result.folder / 'findings'}")
            pytest.fail("\n".join(map(one_line, lines)), pytrace=False)
        for finding in found:
            if finding.status in _WARNED:
                warnings.warn(f"{finding.status}: {_spelled(finding)}", stacklevel=1)
        if expected := [each for each in found if each.status not in (Status.FIXED, Status.FLAKY)]:
            pytest.xfail(_reason(expected))
        if not counts.checks:
            pytest.skip(
                f"nothing was checked: {counts.unsupported} of {counts.cases} cases are unsupported"
            )


def _spelled(finding: Finding) -> str:
    parts = (
        finding.id,
        finding.severity,
        finding.form,
        finding.dtype,
        finding.kind,
        finding.trigger,
        finding.symptom,
    )
    return " ".join(filter(None, (*parts, finding.issue)))


def _reason(findings: Sequence[Finding]) -> str:
    reasons = [f"{each.status}: {_spelled(each)}" for each in findings[:_MOST_REASONS]]
    if more := len(findings) - len(reasons):
        reasons.append(f"and {more} more")
    return one_line("; ".join(reasons))
