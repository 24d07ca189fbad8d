"""The result of a run, as the Python API returns it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from opconform.history.changes import Regression
from opconform.model.counts import Counts
from opconform.model.defect import Defect
from opconform.model.finding import Finding
from opconform.model.provenance import Provenance
from opconform.model.results import HarnessError
from opconform.model.titles import listed
from opconform.model.vocabulary import FailOn


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """The content of a run folder.

    Attributes:
        versions: The framework's version for each backend, or None if it could not start.
        counts: The outcomes for each (backend, op, dtype).
        defects: The causes of the findings, the worst first.
        findings: The new ones first, and among those the gravest.
        regressions: The cases that did better in the baseline, by finding, the most first.
        finished: Whether every case that was planned has an outcome.
        shard: As in ``2/3``, if the run is one shard of several.
        missing_shards: Those that a merged run lacks.
        fail_on: The kinds and severities of finding that fail the run, and whether discoveries do.
        doubts: Why the baseline does not vouch for all of the run. They never outrank a failure.
    """

    folder: Path
    versions: Mapping[str, str | None]
    counts: Mapping[tuple[str, str, str], Counts]
    defects: tuple[Defect, ...]
    findings: tuple[Finding, ...]
    regressions: tuple[Regression, ...]
    harness_errors: tuple[HarnessError, ...]
    finished: bool
    provenance: Provenance
    shard: str | None
    missing_shards: tuple[str, ...]
    fail_on: FailOn
    doubts: tuple[str, ...]

    def total(self, backend: str | None = None, op: str | None = None) -> Counts:
        chosen = (
            c for (b, o, _), c in self.counts.items() if backend in (None, b) and op in (None, o)
        )
        return sum(chosen, Counts())

    @property
    def incomplete(self) -> tuple[str, ...]:
        """The reasons why the run does not show what it was asked to; none if it does."""
        checked = {backend for (backend, _, _), counts in self.counts.items() if counts.checks}
        missing = [name for name, version in self.versions.items() if version is None]
        ours = any(set(error.backends) - set(missing) for error in self.harness_errors)
        idle = [name for name in self.versions if name not in (*checked, *missing)]
        where = f" on {listed(idle)}" if checked and idle else ""
        reasons = {
            "it was stopped before its end": not self.finished,
            f"it lacks the shard {', '.join(self.missing_shards)}": bool(self.missing_shards),
            f"{listed(missing)} could not start": bool(missing),
            "it had harness errors": ours,
            # A shard may by chance get nothing to check. The merged run answers for it.
            f"nothing was checked{where}": bool(idle or not checked) and self.shard is None,
        }
        doubts = () if self.failing else self.doubts
        return (*(reason for reason, holds in reasons.items() if holds), *doubts)

    @property
    def failing(self) -> tuple[Finding, ...]:
        """The new and the regressed findings that ``fail_on`` names."""
        return tuple(finding for finding in self.findings if finding.fails(self.fail_on))

    @property
    def exit_code(self) -> int:
        """3 if the run is incomplete, else 1 if it has a failing finding, else 0."""
        return 3 if self.incomplete else int(bool(self.failing))
