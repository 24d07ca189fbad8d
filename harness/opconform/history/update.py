"""Writes what a run found into a baseline, and leaves the rest of the baseline alone."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from opconform.formats.baseline.files import read_for_update, record_path, write_files
from opconform.formats.baseline.model import Baseline, Entry, witness_of
from opconform.formats.run.database import Contents, read_run
from opconform.history.defects import defects_of
from opconform.history.gate import Gated, apply_gate, result_of
from opconform.history.recording import (
    Record,
    by_place,
    overlaid,
    recordable,
    updated,
    with_findings,
)
from opconform.model.finding import Cell, Finding
from opconform.model.plan import check_of
from opconform.model.results import Evidence
from opconform.model.series import Series
from opconform.model.vocabulary import OF_OPS, CheckName, Kind, Status

_LONGEST_DETAIL = 200


@dataclass(frozen=True, kw_only=True)
class BaselineUpdate:
    """What `write_baseline` changed.

    Attributes:
        removed: The fixed and the stale findings, with the notes that they had.
        unseen: The findings that the run neither showed nor showed to be fixed. They are kept.
        support_gained: Each as (backend, op, dtype), as are ``support_lost`` and ``unrecorded``.
        findings: How many the baseline now holds.
        record: The file that holds the outcome of each case.
        unrecorded: The cells that ran and whose record stays as it was, since the run had fewer
            cases of them, or a harness error, or is of format 1.
        incomplete: Why the run does not show all that it was asked to.
    """

    added: tuple[Finding, ...]
    removed: tuple[Finding, ...]
    unseen: tuple[Finding, ...]
    support_gained: tuple[tuple[str, str, str], ...]
    support_lost: tuple[tuple[str, str, str], ...]
    findings: int
    record: Path
    unrecorded: tuple[tuple[str, str, str], ...]
    incomplete: tuple[str, ...]


@dataclass
class _Observed:
    """What a run says of a baseline's findings.

    Attributes:
        entries: By id, the baseline's and the ``added`` ones. The ``gone`` are still among them.
        shown: The findings that failed in the run, known or not.
        lost: The cells that are no longer supported.
    """

    entries: dict[str, Entry]
    added: list[Finding] = field(default_factory=list)
    gone: list[Finding] = field(default_factory=list)
    unseen: list[Finding] = field(default_factory=list)
    shown: list[Finding] = field(default_factory=list)
    lost: set[Cell] = field(default_factory=set)


def write_baseline(
    run: str | PathLike[str], file: str | PathLike[str], *, compact: bool | None = None
) -> BaselineUpdate:
    """Make or update a baseline from a run. Only the cells that ran change, and notes are kept.

    A flaky finding is left out: it has no witness to go by, and it fails no run. A ``compact``
    baseline has a table for each defect, and its findings in the record. None leaves that as it is.
    """
    contents, path = read_run(Path(run)), Path(file)
    old, unused_record = read_for_update(path, compact=compact)
    compact = old.compact if compact is None else compact
    observed = _observed(contents, old)
    record, recorded = _record(old, contents, observed)
    removed = _removable(observed.gone, record, by_place(contents.series))
    entries = _staying(observed.entries, removed)
    gained = {cell for cell, counts in contents.counts.items() if counts.supported} - old.supported
    by_op = defaultdict[str, tuple[Series, ...]](tuple)
    for (cell, _), series in record.items():
        by_op[cell[1]] += tuple(series)
    supported = (old.supported | gained) - observed.lost
    write_files(path, Baseline(tuple(entries.values()), supported, by_op, compact))
    if unused_record:
        unused_record.unlink(missing_ok=True)
    ran = {cell for cell, counts in contents.counts.items() if counts.checks}
    return BaselineUpdate(
        added=tuple(observed.added),
        removed=tuple(removed),
        unseen=tuple(observed.unseen),
        support_gained=tuple(sorted(gained)),
        support_lost=tuple(sorted(observed.lost & old.supported)),
        findings=len(entries),
        record=record_path(path, compact=compact),
        unrecorded=tuple(sorted(ran - recorded)),
        incomplete=result_of(Path(run), contents, Gated()).incomplete,
    )


def _observed(contents: Contents, old: Baseline) -> _Observed:
    entries = {entry.finding.id: entry for entry in old.entries}
    stored = {each.finding.id: each.finding.status for each in contents.evidence}
    observed = _Observed(entries)
    for each in apply_gate(contents, old).evidence:
        found = each.finding
        if found.kind is Kind.SUPPORT_LOST:
            if not contents.counts[found.cell].supported:
                observed.lost.add(found.cell)
        elif found.status in (Status.FIXED, Status.STALE):
            observed.gone.append(replace(entries[found.id].finding, status=found.status))
        elif stored.get(found.id, Status.FIXED) is Status.FIXED:
            observed.unseen.append(found)
        elif stored[found.id] is not Status.FLAKY:
            if found.id not in entries:
                observed.added.append(found)
            entries[found.id] = _entry(each, entries.get(found.id), found.id in contents.stale)
            observed.shown.append(entries[found.id].finding)
    return observed


def _entry(evidence: Evidence, old: Entry | None, stale: bool) -> Entry:
    """The baseline's entry for a finding. A known one keeps its witness while that shows it."""
    found = evidence.finding
    unstable = found.unstable or bool(old and old.finding.unstable)
    if old and not stale:
        return replace(old, finding=replace(old.finding, unstable=unstable, traits=found.traits))
    issue, note = (old.finding.issue, old.finding.note) if old else ("", "")
    found = replace(found, detail=found.detail[:_LONGEST_DETAIL], unstable=unstable)
    return Entry(replace(found, issue=issue, note=note), witness_of(evidence.case_json))


def _staying(entries: Mapping[str, Entry], removed: Collection[Finding]) -> dict[str, Entry]:
    """The entries that stay, each with a defect. The words on a defect stay while it does."""
    kept, gone = dict(entries), Baseline(tuple(entries[each.id] for each in removed))
    for each in removed:
        del kept[each.id]
    for defect in defects_of((entry.finding for entry in kept.values()), {}):
        for name in (each.id for each in defect.findings if not kept[each.id].finding.defect):
            kept[name] = replace(kept[name], finding=replace(kept[name].finding, defect=defect.id))
    staying = Baseline(tuple(kept.values()))
    one_per_defect = {entry.finding.defect: name for name, entry in sorted(kept.items())}
    for name in one_per_defect.values():
        # It inherits those of the removed findings' words that no other finding has.
        shared = staying.with_shared_words(kept[name])
        if gone.with_shared_words(shared) != shared:
            kept[name] = gone.with_shared_words(shared)
    return kept


def _record(old: Baseline, contents: Contents, observed: _Observed) -> tuple[Record, set[Cell]]:
    """The new record, and the cells whose outcomes it has from the run."""
    record, recorded, plan = by_place(old.series), set(), contents.header.plan
    entries, gone = observed.entries, {each.id for each in observed.gone}
    unstable = {entry.finding.cell[:2] for entry in entries.values() if entry.finding.unstable}
    steady = {name for name, entry in entries.items() if not entry.finding.unstable}
    in_cell = defaultdict(set)
    for finding in observed.shown:
        in_cell[finding.cell].add(finding.id)
    for place, run in recordable(contents).items():
        cell, before = place[0], record.get(place, [])
        if check_of(cell[1]) is CheckName.VALUES and not set(OF_OPS) <= set(plan.checks):
            run = overlaid(before, run)
        series = updated(before, run, plan.seed, unstable=cell[:2] in unstable)
        if series:
            recorded.add(cell)
        ids = in_cell[cell].union(*(each.findings for each in before)).difference(gone)
        record[place] = list(with_findings(series or before, sorted(ids & steady)))
    return record, recorded


def _removable(gone: Collection[Finding], record: Record, ran: Record) -> list[Finding]:
    """The gone findings that no other kind of machine has.

    Another kind may have any unstable one, unless that is stale.
    """
    others = [place for place in record if place not in ran]
    theirs = {name for place in others for each in record[place] for name in each.findings}
    ours = {place[0] for place in ran}
    shared = {cell for cell, _ in others} & ours
    theirs |= {each.id for each in gone if each.unstable and each.status is Status.FIXED}
    return [each for each in gone if not (each.cell in shared and each.id in theirs)]
