"""Writes what a run found into a baseline, and leaves the rest of the baseline alone."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from opconform.baseline.model import Baseline, Control, Entry, witness_of
from opconform.baseline.standing import result_of, standing
from opconform.baseline.text import baseline_text, read_baseline
from opconform.findings.finding import Finding
from opconform.generate.plan import Selection
from opconform.store.folder import write_whole
from opconform.store.record import Contents, read_run
from opconform.vocabulary import Kind, Status

_LONGEST_DETAIL = 200


@dataclass(frozen=True, kw_only=True)
class BaselineUpdate:
    """What `write_baseline` changed.

    Attributes:
        removed: The fixed findings, with the notes that they had.
        unseen: The findings that the run neither showed nor showed to be fixed. They are kept.
        support_gained: Each as (backend, op, dtype), as is ``support_lost``.
        findings: How many the baseline now holds.
        incomplete: Why the run does not show all that it was asked to.
    """

    added: tuple[Finding, ...]
    removed: tuple[Finding, ...]
    unseen: tuple[Finding, ...]
    support_gained: tuple[tuple[str, str, str], ...]
    support_lost: tuple[tuple[str, str, str], ...]
    findings: int
    incomplete: tuple[str, ...]


def write_baseline(run: str | PathLike[str], file: str | PathLike[str]) -> BaselineUpdate:
    """Make or update a baseline from a run. Only the cells that ran change, and notes are kept.

    A flaky finding is left out: it has no witness to go by, and it fails no run.
    """
    contents, path = read_run(Path(run)), Path(file)
    old = read_baseline(path) if path.exists() and path.stat().st_size else Baseline()
    evidence = standing(contents, old)
    entries = {entry.finding.id: entry for entry in old.entries}
    shown = {each.finding.id: each.finding.status for each in contents.evidence}
    added, removed, unseen, lost = [], [], [], set()
    for each in evidence:
        found = each.finding
        if found.kind is Kind.SUPPORT_LOST:
            lost.add(found.cell)
        elif found.status is Status.FIXED:
            removed.append(entries.pop(found.id).finding)
        elif found.id not in shown:
            unseen.append(found)
        elif shown[found.id] is Status.NEW:
            if found.id not in entries:
                added.append(found)
                found = replace(found, issue="", note="")
            elif found.id not in contents.stale:
                continue
            witness = witness_of(each.case_json)
            entries[found.id] = Entry(
                replace(found, detail=found.detail[:_LONGEST_DETAIL]), witness
            )
    gained = {cell for cell, counts in contents.counts.items() if counts.supported} - old.supported
    pairs = {entry.finding.cell[:2] for entry in entries.values()}
    controls = frozenset(filter(None, (_control(old, contents, *pair) for pair in pairs)))
    new = Baseline(tuple(entries.values()), (old.supported | gained) - lost, controls)
    write_whole(path, baseline_text(new))
    return BaselineUpdate(
        added=tuple(added),
        removed=tuple(removed),
        unseen=tuple(unseen),
        support_gained=tuple(sorted(gained)),
        support_lost=tuple(sorted(lost)),
        findings=len(entries),
        incomplete=result_of(Path(run), contents, evidence).incomplete,
    )


def _control(old: Baseline, contents: Contents, backend: str, op: str) -> Control | None:
    """The run's first unit, if it ran soundly and is no less than the old control."""
    selection, plan = old.control(backend, op), contents.header.plan
    ran = backend in plan.backends and any((u.op, u.start) == (op, 0) for u in contents.done)
    if ran and not any(backend in e.backends and op in e.ops for e in contents.harness_errors):
        latest = plan.selection(op).first_unit
        if not selection or _no_less(latest, selection):
            selection = latest
    return Control(backend, op, selection) if selection else None


def _no_less(new: Selection, old: Selection) -> bool:
    """The cases of an earlier generator cannot be drawn again, so any of a later one are more."""
    if new.generator != old.generator:
        return new.generator > old.generator
    return new.taken >= old.taken and new.cases >= old.cases
