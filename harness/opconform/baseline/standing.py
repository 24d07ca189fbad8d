"""Gives each finding of a run its status against a baseline."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from opconform.baseline.model import Baseline, Entry
from opconform.baseline.variants import Variants, rare
from opconform.findings.evidence import Evidence
from opconform.findings.finding import Finding, most_urgent_first
from opconform.findings.tags import PLAIN
from opconform.findings.tally import Counts
from opconform.store.record import Contents, read_run
from opconform.store.result import RunResult
from opconform.vocabulary import Kind, Status

# Where no further cases could be tried, fewer refusals than this may be chance.
_TELLING_REFUSALS = 5


def open_run(folder: str | PathLike[str]) -> RunResult:
    """Read a run folder, finished or not. Raises `UsageError` if it is none, or is damaged."""
    contents = read_run(Path(folder))
    return result_of(Path(folder), contents, standing(contents))


def result_of(folder: Path, contents: Contents, evidence: list[Evidence]) -> RunResult:
    header, shards = contents.header, contents.header.shards
    started = header.provenance.software.backends
    return RunResult(
        folder=folder,
        versions={n: started[n].version if n in started else None for n in header.plan.backends},
        counts=contents.counts,
        findings=tuple(each.finding for each in evidence),
        harness_errors=contents.harness_errors,
        finished=contents.finished,
        provenance=replace(header.provenance, machines=contents.machines),
        shard=None if shards.merged or shards.count == 1 else str(shards),
        missing_shards=shards.missing,
        fail_on=header.fail_on,
    )


def standing(contents: Contents, baseline: Baseline | None = None) -> list[Evidence]:
    """Against the run's own baseline, unless another is given. The most urgent come first.

    In the record, a finding is fixed if its witness passed, and otherwise new or flaky.
    """
    header = contents.header
    baseline = (baseline or header.baseline or Baseline()).part(
        header.plan.backends, header.plan.ops
    )
    examined = baseline.digest == header.examined
    known = {entry.finding.id: entry.finding for entry in baseline.entries}
    fixed = {e.finding.id for e in contents.evidence if e.finding.status is Status.FIXED}
    variants = Variants(known.values(), fixed)

    def original_of(found: Finding) -> Finding | None:
        if found.id in known:
            return known[found.id]
        if examined:
            return None if found.known_as in fixed else known.get(found.known_as)
        same = baseline.control(*found.cell[:2]) == header.plan.selection(found.op)
        by_chance = found.cases and not same and rare(found, contents.counts[found.cell])
        return variants.original_of(found) if by_chance else None

    judged = []
    for each in contents.evidence:
        found = each.finding
        if found.kind is Kind.SUPPORT_LOST:
            judged += [each] if found.cell in baseline.supported else []
        elif found.id in fixed:
            judged += [_as(each, Status.FIXED, known[found.id])] if found.id in known else []
        elif original := original_of(found):
            judged.append(_as(each, Status.KNOWN, original))
        else:
            judged.append(replace(each, finding=replace(found, known_as="")))
    seen = {each.finding.id for each in judged}
    rest = (*_unseen(contents, baseline), *(() if examined else _lost(contents, baseline)))
    judged += [each for each in rest if each.finding.id not in seen]
    return sorted(judged, key=lambda each: most_urgent_first(each.finding))


def _as(evidence: Evidence, status: Status, original: Finding) -> Evidence:
    noted = replace(evidence.finding, issue=original.issue, note=original.note)
    return replace(evidence, finding=replace(noted, status=status, known_as=original.id))


def _unseen(contents: Contents, baseline: Baseline) -> Iterator[Evidence]:
    """Only a passing witness means fixed, so these stay known."""
    ops = {unit.op for unit in contents.done if unit.start == 0}
    plan, started = contents.header.plan, contents.header.provenance.software.backends
    for entry in baseline.entries:
        known = entry.finding
        if known.op in ops and known.backend in started and plan.includes(*known.cell):
            reason = contents.stale.get(known.id, "its witness was not replayed")
            yield _as(_stored(entry, f"not seen; {reason}"), Status.KNOWN, known)


def _stored(entry: Entry, detail: str) -> Evidence:
    return Evidence(replace(entry.finding, detail=detail), entry.case_file().text(), "", 0)


def _lost(contents: Contents, baseline: Baseline) -> Iterator[Evidence]:
    """Told from the counts alone, where the units did not have this baseline."""
    for cell in baseline.supported:
        counts = contents.counts.get(cell, Counts())
        if counts.unsupported >= _TELLING_REFUSALS and not (counts.accepted or counts.skipped):
            backend, op, dtype = cell
            finding = Finding(
                backend=backend,
                op=op,
                dtype=dtype,
                kind=Kind.SUPPORT_LOST,
                trigger=PLAIN,
                symptom="",
                status=Status.NEW,
                cases=counts.unsupported,
                detail="every case with a result to compute was unsupported",
            )
            yield Evidence(finding, "", "", 0)
