"""The gate: gives each finding of a run its status, from what changed since the baseline."""

import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from opconform.formats.baseline.model import Baseline, Entry
from opconform.formats.run.database import Contents, read_run
from opconform.history.changes import Changes, changes, support_lost
from opconform.history.defects import defects_of
from opconform.history.result import RunResult
from opconform.history.unstable import UnstableDefects
from opconform.model.counts import Counts
from opconform.model.finding import Cell, Finding, most_urgent_first
from opconform.model.results import UNUSABLE, Evidence
from opconform.model.series import by_cell
from opconform.model.vocabulary import Kind, Status
from opconform.text import counted

# Where no record applies, fewer refusals than this may be chance.
_TELLING_REFUSALS = 20
_MOST_NAMED = 5
_RUN_AGAIN = "run them again, since a run of format 1 lacks the outcome of each case"


@dataclass(frozen=True)
class Gated:
    """A run's findings and changes, as judged against a baseline.

    Attributes:
        evidence: With its statuses, the most urgent first.
        unrecorded: The cells that were checked, and to which no record applies.
    """

    evidence: list[Evidence] = field(default_factory=list)
    changes: Changes = field(default_factory=Changes)
    unrecorded: frozenset[Cell] = frozenset()

    def doubts(self) -> Iterator[str]:
        """What keeps a run from being green, although nothing is known to be worse."""
        explained = {each.cell[:2] for each in self.changes.regressions}
        unchecked = {c: n for c, n in self.changes.unchecked.items() if c[:2] not in explained}
        if unchecked:
            cases = counted(sum(unchecked.values()), "case")
            yield f"{cases} of {spell_ops(unchecked)} passed before, and came to no verdict now"


def open_run(folder: str | PathLike[str]) -> RunResult:
    """Read a run folder, finished or not. Raises `UsageError` if it is none, or is damaged."""
    contents = read_run(Path(folder))
    return result_of(Path(folder), contents, apply_gate(contents))


def result_of(folder: Path, contents: Contents, judged: Gated) -> RunResult:
    header, shards = contents.header, contents.header.shards
    started = header.provenance.software.backends
    defects = defects_of((each.finding for each in judged.evidence), contents.counts)
    grouped = {each.id: each for defect in defects for each in defect.findings}
    findings = tuple(grouped[each.finding.id] for each in judged.evidence)
    accept = shlex.join(["opconform", "baseline", str(folder), "--write", header.baseline_file])
    doubts = list(judged.doubts())
    if judged.unrecorded and header.baseline_file:
        ops = spell_ops(judged.unrecorded)
        advice = f"record them with: {accept}" if contents.series else _RUN_AGAIN
        doubts.append(f"no record of the baseline applies to {ops}; {advice}")
    if stale := [each.cell for each in findings if each.status is Status.STALE]:
        doubts.append(
            f"the baseline has stale witnesses of {spell_ops(stale)}; drop them with: {accept}"
        )
    return RunResult(
        folder=folder,
        versions={n: started[n].version if n in started else None for n in header.plan.backends},
        counts=contents.counts,
        defects=defects,
        findings=findings,
        regressions=tuple(judged.changes.regressions),
        harness_errors=contents.harness_errors,
        finished=contents.finished,
        provenance=replace(header.provenance, machines=contents.machines),
        shard=None if shards.merged or shards.count == 1 else str(shards),
        missing_shards=shards.missing,
        fail_on=header.fail_on,
        doubts=tuple(doubts),
    )


def spell_ops(cells: Collection[Cell]) -> str:
    """Name the ops of some cells, as in: sum on torch, tile on torch and 3 more."""
    names = sorted({f"{op} on {backend}" for backend, op, _ in cells})
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def apply_gate(contents: Contents, baseline: Baseline | None = None) -> Gated:
    """Give each finding its status, against the run's own baseline unless another is given."""
    plan = contents.header.plan
    baseline = baseline or contents.header.baseline or Baseline()
    gate = _Gate(contents, baseline.part(plan.backends, plan.ops, plan.checks))
    judged = [each for each in map(gate.judge, contents.evidence) if each]
    seen = {each.finding.id for each in judged}
    judged += [each for each in (*gate.unseen(), *gate.lost()) if each.finding.id not in seen]
    judged.sort(key=lambda each: most_urgent_first(each.finding))
    return Gated(judged, gate.changes, gate.unrecorded)


class _Gate:
    """Assigns statuses. A run stores fixed if a witness passed, and flaky if it never recurred."""

    def __init__(self, contents: Contents, baseline: Baseline) -> None:
        self._contents, self._baseline = contents, baseline
        self._known = {each.id: each for each in baseline.findings}
        self._unstable = UnstableDefects(baseline.findings)
        found = (each.finding for each in contents.evidence)
        self.changes = changes(baseline.series, contents.series, baseline.findings, found)
        self._worse = {each.finding for each in self.changes.regressions}
        self._begun = {unit.op for unit in contents.done if unit.start == 0}
        self._ran = by_cell(contents.series)
        self.unrecorded = frozenset(
            cell
            for cell, counts in contents.counts.items()
            if counts.checks or (counts.unsupported and cell in baseline.supported)
            if cell[1] in self._begun and cell not in self.changes.compared
        )

    def judge(self, evidence: Evidence) -> Evidence | None:
        found = evidence.finding
        # A run of format 1 may have a finding down as known under another id.
        known = self._known.get(found.id) or self._known.get(found.known_as)
        if found.kind is Kind.SUPPORT_LOST:
            return evidence if found.id in self._worse or self._had_support(found.cell) else None
        if known is None:
            judged = replace(found, status=self._unknown(found), known_as="", defect="")
            return None if found.status is Status.FIXED else replace(evidence, finding=judged)
        if found.status is not Status.FIXED:
            return _as(
                evidence, Status.REGRESSED if found.id in self._worse else Status.KNOWN, known
            )
        by_luck = known.unstable or self._unstable.may_overrun(known)
        if by_luck and known.cell in self.changes.same_build:
            return None  # it stays among those that were not seen
        return None if self._of_other_machines(known) else _as(evidence, Status.FIXED, known)

    def _unknown(self, found: Finding) -> Status:
        if found.status is Status.FLAKY:
            return Status.FLAKY
        deleted = found.id in self._baseline.machines  # by hand, so that it fails again
        old = (
            found.id in self.changes.old
            or found.cell in self.changes.same_build
            or self._unstable.explains(found, varies=found.unstable)
        )
        return (
            Status.DISCOVERED if old and not deleted and found.id not in self._worse else Status.NEW
        )

    def _of_other_machines(self, known: Finding) -> bool:
        ours = {each.machine for each in self._ran.get(known.cell, ())}
        return bool(ours) and ours.isdisjoint(self._baseline.machines.get(known.id, ours))

    def _had_support(self, cell: Cell) -> bool:
        """Whether a cell with no record is listed as supported, and has accepted no case."""
        gone = not self._contents.counts.get(cell, Counts()).accepted
        return gone and cell in self._baseline.supported and cell not in self.changes.compared

    def unseen(self) -> Iterator[Evidence]:
        """The baseline's findings in the cells that ran. Only a passing witness means fixed."""
        header = self._contents.header
        started = header.provenance.software.backends
        for entry in self._baseline.entries:
            known = entry.finding
            ran = known.subject in self._begun and known.backend in started
            if ran and header.plan.includes(*known.cell) and not self._of_other_machines(known):
                reason = self._contents.stale.get(known.id, "its witness was not replayed")
                status = Status.STALE if reason.startswith(UNUSABLE) else Status.KNOWN
                yield _as(_stored(entry, f"not seen; {reason}"), status, known)

    def lost(self) -> Iterator[Evidence]:
        """Lost support as the outcomes or counts show it, for units that had another baseline."""
        lost = list(self.changes.support_lost.values())
        for cell in filter(self._had_support, self._baseline.supported):
            refused = self._contents.counts.get(cell, Counts()).unsupported
            if refused >= _TELLING_REFUSALS:
                detail = "every case with a result to compute was unsupported"
                lost.append(support_lost(cell, "", refused, detail))
        return (Evidence(each, "", "", 0) for each in lost)


def _as(evidence: Evidence, status: Status, original: Finding) -> Evidence:
    """The evidence with a status, and the issue, note and defect of the baseline's finding."""
    noted = replace(
        evidence.finding, issue=original.issue, note=original.note, defect=original.defect
    )
    return replace(evidence, finding=replace(noted, status=status, known_as=original.id))


def _stored(entry: Entry, detail: str) -> Evidence:
    case_json = entry.case_file().text() if entry.witness else ""
    return Evidence(replace(entry.finding, detail=detail), case_json, "", 0)
