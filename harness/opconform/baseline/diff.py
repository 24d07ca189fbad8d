"""Compares two runs, the older of which serves as the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import comb
from os import PathLike
from pathlib import Path

from opconform.baseline.standing import result_of, standing
from opconform.baseline.variants import Variants, rare
from opconform.findings.finding import Cell, Finding, most_urgent_first
from opconform.findings.tally import Counts
from opconform.store.provenance import differences, machine_facts
from opconform.store.record import Contents, read_run
from opconform.vocabulary import Kind, Status, kinds_named

_CHANCE = 0.001


@dataclass(frozen=True, kw_only=True)
class RunDiff:
    """What changed from one run to another.

    Attributes:
        fixed: Gone from the same cases, or gone with a witness that passes.
        variants: Rare, like an old finding, and among other cases than the old run's.
        unseen: Gone, but the new run drew other cases and replayed no witness.
        changed: Pairs of old and new, for a trigger that now fails in another way, or for a finding
            that has become flaky or steady.
        support_gained: Each as (backend, op, dtype), as is ``support_lost``.
        environment: The old and the new value of each option, version and the like that differs.
        incomplete: Why the comparison does not show everything.
        exit_code: 3 if it is incomplete, else 1 if something got worse, else 0.
    """

    new: tuple[Finding, ...]
    changed: tuple[tuple[Finding, Finding], ...]
    fixed: tuple[Finding, ...]
    variants: tuple[Finding, ...]
    unseen: tuple[Finding, ...]
    support_gained: tuple[tuple[str, str, str], ...]
    support_lost: tuple[tuple[str, str, str], ...]
    environment: Mapping[str, tuple[str, str]]
    incomplete: tuple[str, ...]
    exit_code: int


class _Side:
    def __init__(self, folder: str | PathLike[str]) -> None:
        self.contents = contents = read_run(Path(folder))
        self.incomplete = result_of(Path(folder), contents, standing(contents)).incomplete
        self.facts = {**contents.header.facts(), **machine_facts(contents.machines)}
        stored = sorted((each.finding for each in contents.evidence), key=most_urgent_first)
        self.fixed = {each.id for each in stored if each.status is Status.FIXED}
        self.lost = {each.cell for each in stored if each.kind is Kind.SUPPORT_LOST}
        self.found = {
            each.id: each
            for each in stored
            if each.id not in self.fixed and each.kind is not Kind.SUPPORT_LOST
        }
        self.tried = {cell for cell, c in contents.counts.items() if c.checks or c.unsupported}
        self.checked = {cell for cell, counts in contents.counts.items() if counts.checks}


def diff(
    old: str | PathLike[str], new: str | PathLike[str], *, fail_on: Sequence[str] = ()
) -> RunDiff:
    """Compare two run folders, whatever baselines they were run against."""
    kinds = kinds_named(fail_on) or tuple(Kind)
    before, after = _Side(old), _Side(new)
    same = {op for op in after.contents.header.plan.ops if _same_cases(before, after, op)}
    gone = [f for f in before.found.values() if f.id not in after.found and f.cell in after.checked]
    changed = [
        (was, now)
        for now in after.found.values()
        if (was := before.found.get(now.id)) and was.status is not now.status
    ]
    known = Variants(before.found.values(), after.fixed)
    arrived, variants = [], []
    for now in after.found.values():
        # What only a witness shows may have been there before, unless that witness passed then.
        if now.id in before.found or not (now.cases or now.id in before.fixed):
            continue
        by_chance = now.op not in same and now.id not in before.fixed
        if by_chance and rare(now, after.contents.counts[now.cell]) and known.original_of(now):
            variants.append(now)
        elif was := next((f for f in gone if (f.cell, f.trigger) == (now.cell, now.trigger)), None):
            gone.remove(was)
            changed.append((was, now))
        else:
            arrived.append(now)
    fixed = [f for f in gone if f.id in after.fixed or (f.op in same and _covered(f, after))]
    gained, lost = _support(after, before, same), _support(before, after, same)
    worse = {f.kind for f in (*arrived, *(now for _, now in changed)) if f.status is Status.NEW}
    incomplete = (
        *(f"{old}: {reason}" for reason in before.incomplete),
        *(f"{new}: {reason}" for reason in after.incomplete),
        *["the runs checked nothing in common"] * before.tried.isdisjoint(after.tried),
    )
    failing = (worse | ({Kind.SUPPORT_LOST} if lost else set())).intersection(kinds)
    return RunDiff(
        new=tuple(arrived),
        changed=tuple(changed),
        fixed=tuple(replace(each, status=Status.FIXED) for each in fixed),
        variants=tuple(variants),
        unseen=tuple(each for each in gone if each not in fixed),
        support_gained=gained,
        support_lost=lost,
        environment=differences(before.facts, after.facts),
        incomplete=incomplete,
        exit_code=3 if incomplete else int(bool(failing)),
    )


def _same_cases(before: _Side, after: _Side, op: str) -> bool:
    def drawn(contents: Contents) -> object:
        plan, specs = contents.header.plan, contents.header.provenance.software.specs
        units = {unit for unit in contents.done if unit.op == op}
        return plan.generator, plan.seed, plan.dtypes, specs.get(op), units

    return drawn(before.contents) == drawn(after.contents)


def _covered(finding: Finding, after: _Side) -> bool:
    """Whether the cases that showed it came to a verdict again, and it was no luck."""
    counts = after.contents.counts[finding.cell]
    steady = finding.cases > 0 and finding.status is not Status.FLAKY
    return steady and counts.skipped == counts.unsampled


def _support(had: _Side, lacks: _Side, same: set[str]) -> tuple[Cell, ...]:
    """The cells that one run shows to be supported, and the other not."""
    return tuple(
        cell
        for cell, counts in had.contents.counts.items()
        if counts.accepted and (other := lacks.contents.counts.get(cell))
        if other.unsupported and not other.accepted
        if cell[1] in same or cell in lacks.lost or _chance(counts, other) < _CHANCE
    )


def _chance(had: Counts, lacks: Counts) -> float:
    """That the accepted cases all fell into one run, had nothing changed: Fisher's exact test."""
    ours, theirs = (counts.cases - counts.skipped for counts in (had, lacks))
    return comb(ours, had.accepted) / comb(ours + theirs, had.accepted)
