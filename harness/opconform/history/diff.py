"""Compares two runs, the older of which serves as the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from opconform.formats.baseline.model import Baseline, Entry
from opconform.formats.run.database import Contents, read_run
from opconform.history.changes import Regression
from opconform.history.gate import Gated, apply_gate, result_of, spell_ops
from opconform.model.finding import Finding
from opconform.model.provenance import Facts, differences, machine_facts
from opconform.model.series import Series
from opconform.model.vocabulary import Kind, Status, fail_on_named


@dataclass(frozen=True, kw_only=True)
class RunDiff:
    """What changed from one run to another.

    Attributes:
        regressions: The cases that did better in the old run, by finding.
        new: The findings that the old run lacks, apart from those under ``changed``.
        changed: Pairs of old and new, for a trigger that now fails in another way.
        regressed: The old run's findings that have cases among the ``regressions``.
        discovered: The findings that the old run lacks, and that are old all the same.
        fixed: All its cases pass now, or its witness does.
        unseen: Gone, but nothing shows it to be fixed.
        support_gained: Each as (backend, op, dtype), as is ``support_lost``.
        environment: The old and the new value of each option, version and the like that differs.
        incomplete: Why the comparison does not show everything.
        exit_code: 3 if it is incomplete, else 1 if something got worse, else 0.
    """

    regressions: tuple[Regression, ...]
    new: tuple[Finding, ...]
    changed: tuple[tuple[Finding, Finding], ...]
    regressed: tuple[Finding, ...]
    discovered: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    unseen: tuple[Finding, ...]
    support_gained: tuple[tuple[str, str, str], ...]
    support_lost: tuple[tuple[str, str, str], ...]
    environment: Mapping[str, tuple[str, str]]
    incomplete: tuple[str, ...]
    exit_code: int


def diff(
    old: str | PathLike[str], new: str | PathLike[str], *, fail_on: Sequence[str] = ()
) -> RunDiff:
    """Compare two run folders, whatever baselines they were run against."""
    failing_kinds = fail_on_named(fail_on)
    before, after = read_run(Path(old)), read_run(Path(new))
    judged = apply_gate(_comparable(after, before), _as_baseline(before))
    found = [each.finding for each in judged.evidence]
    lost = [each for each in found if each.kind is Kind.SUPPORT_LOST]
    fixed, unseen = _gone(before, after, judged)
    arrived, changed = [], []
    for now in found:
        if now.status not in (Status.NEW, Status.FLAKY) or now.kind is Kind.SUPPORT_LOST:
            continue
        if was := next((f for f in unseen if (f.cell, f.trigger) == (now.cell, now.trigger)), None):
            unseen.remove(was)
            changed.append((was, now))
        else:
            arrived.append(now)
    failing = any(each.fails(failing_kinds) for each in found)
    incomplete = [
        f"{folder}: {reason}"
        for folder, contents in ((old, before), (new, after))
        for reason in result_of(Path(folder), contents, Gated()).incomplete
    ]
    tried = {cell for cell, counts in before.counts.items() if counts.checks or counts.unsupported}
    if not any(n.checks or n.unsupported for cell, n in after.counts.items() if cell in tried):
        incomplete.append("the runs checked nothing in common")
    if not failing:
        incomplete += judged.doubts()
        if apart := judged.unrecorded & tried:
            advice = f"run again with: {before.header.provenance.command}"
            incomplete.append(f"the runs have no case in common of {spell_ops(apart)}; {advice}")
    gained = (cell for cell in judged.changes.taken_on if not before.counts[cell].accepted)
    return RunDiff(
        regressions=tuple(judged.changes.regressions),
        new=tuple(arrived),
        changed=tuple(changed),
        regressed=tuple(each for each in found if each.status is Status.REGRESSED),
        discovered=tuple(each for each in found if each.status is Status.DISCOVERED),
        fixed=tuple(fixed),
        unseen=tuple(unseen),
        support_gained=tuple(sorted(cell for cell in gained if after.counts[cell].accepted)),
        support_lost=tuple(sorted({each.cell for each in lost})),
        environment=differences(_facts(before), _facts(after)),
        incomplete=tuple(incomplete),
        exit_code=3 if incomplete else int(failing),
    )


def _findings(contents: Contents, *statuses: Status) -> list[Finding]:
    found = (each.finding for each in contents.evidence)
    return [f for f in found if f.status in statuses and f.kind is not Kind.SUPPORT_LOST]


def _as_baseline(contents: Contents) -> Baseline:
    """What a run shows, as a baseline. It has no witnesses, since nothing is replayed."""
    record: dict[str, list[Series]] = {}
    for each in contents.series:
        record.setdefault(each.op, []).append(each)
    return Baseline(
        tuple(Entry(each, "") for each in _findings(contents, Status.NEW, Status.REGRESSED)),
        frozenset(cell for cell, counts in contents.counts.items() if counts.supported),
        {op: tuple(series) for op, series in record.items()},
    )


def _comparable(after: Contents, before: Contents) -> Contents:
    """The new run, without the findings that only a witness shows.

    Those may have been there before, unless that witness passed then.
    """
    passed = {each.id for each in _findings(before, Status.FIXED)}
    kept = (
        replace(each, finding=replace(each.finding, known_as=""))
        for each in after.evidence
        if each.finding.cases
        or (each.finding.id in passed and each.finding.status is not Status.FIXED)
    )
    return replace(after, evidence=tuple(kept), stale={})


def _gone(before: Contents, after: Contents, judged: Gated) -> tuple[list[Finding], list[Finding]]:
    """The old findings that the new run lacks: the fixed ones, and the others."""
    passing = judged.changes.mended | {each.id for each in _findings(after, Status.FIXED)}
    shown = {f.id for f in _findings(after, Status.NEW, Status.REGRESSED, Status.FLAKY)}
    checked = {cell for cell, counts in after.counts.items() if counts.checks}
    old = _findings(before, Status.NEW, Status.REGRESSED)
    gone = [replace(f, status=Status.KNOWN) for f in old if f.id not in shown and f.cell in checked]
    gone = [each for each in gone if each.check in after.header.plan.checks]
    fixed = [replace(f, status=Status.FIXED) for f in gone if f.id in passing and not f.unstable]
    fixed_ids = {each.id for each in fixed}
    return fixed, [each for each in gone if each.id not in fixed_ids]


def _facts(contents: Contents) -> Facts:
    return {**contents.header.facts(), **machine_facts(contents.machines)}
