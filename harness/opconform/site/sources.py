"""Reads the runs of a site, one at a time, for there may be many."""

import os
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from opconform.baseline.model import Baseline
from opconform.baseline.standing import Standing, result_of, standing
from opconform.findings.casefile import CaseFile
from opconform.findings.evidence import Evidence
from opconform.findings.finding import Cell, Finding
from opconform.findings.profile import Profile
from opconform.findings.tally import Counts
from opconform.generate.plan import Plan
from opconform.report.support import Support, stands, support_of
from opconform.site.privacy import Scrubber
from opconform.store.header import Header
from opconform.store.provenance import Provenance
from opconform.store.record import Record
from opconform.vocabulary import Status

_TAKE_PATHS = ("--specs", "--plugin", "--python", "--baseline")


@dataclass(frozen=True, eq=False)
class Source:
    """What is kept of every run. Its texts hold no local path."""

    folder: Path
    plan: Plan
    provenance: Provenance
    summaries: dict[str, str]
    incomplete: tuple[str, ...]
    verdicts: dict[Cell, Support]
    mended: frozenset[Cell]
    findings: tuple[Finding, ...]
    scrub: Scrubber

    @property
    def date(self) -> str:
        return self.provenance.started[:10]

    def version(self, backend: str) -> str:
        build = self.provenance.software.backends.get(backend)
        return build.version if build else ""


@dataclass(frozen=True)
class Shown:
    """A finding, with its case and its reproducer if it has them."""

    finding: Finding
    record: CaseFile | None
    reproducer: str


@dataclass(frozen=True)
class Results:
    """One cell, as its newest run has it."""

    source: Source
    counts: Counts
    findings: tuple[Finding, ...]
    profile: Profile | None
    verdict: Support


def read_source(folder: Path) -> Source:
    with Record.open(folder) as record:
        contents, folder = record.contents(), record.folder
    result = result_of(folder, contents, Standing())
    plan, provenance = contents.header.plan, result.provenance
    words = shlex.split(provenance.command)
    named = (path for flag, path in pairwise(words) if _is_path(flag, path))
    given = [path.rpartition("=")[2] for path in named]
    old = filter(os.path.isabs, plan.against.values())
    scrub = Scrubber([*plan.specs, *plan.plugins, *plan.python.values(), *old, *given])
    builds = {
        name: replace(build, version=scrub(build.version))
        for name, build in provenance.software.backends.items()
    }
    software = replace(provenance.software, backends=builds)
    found = _by_cell(each.finding for each in contents.evidence)
    shard = (f"it is only the shard {result.shard}",) if result.shard else ()
    return Source(
        folder=folder,
        plan=plan,
        provenance=replace(provenance, command=shlex.join(map(scrub, words)), software=software),
        summaries=dict(contents.header.summaries),
        incomplete=(*result.incomplete, *shard),
        verdicts={cell: support_of(n, found[cell]) for cell, n in contents.counts.items()},
        mended=frozenset(e.finding.cell for e in contents.evidence if not stands(e.finding)),
        findings=tuple(replace(e.finding, detail="") for e in contents.evidence),
        scrub=scrub,
    )


def _is_path(flag: str, value: str) -> bool:
    return flag in _TAKE_PATHS or (flag == "--against" and os.sep in value)


def read_op(
    source: Source,
    record: Record,
    header: Header,
    cells: Collection[Cell],
    baseline: Baseline | None,
) -> tuple[dict[Cell, Results], list[Shown]]:
    """Some cells of one op, with the notes of ``baseline``, or else of the run's own."""
    [op] = {cell[1] for cell in cells}
    own = header.baseline and header.baseline.part(header.plan.backends, [op])
    contents = record.contents(op, replace(header, baseline=own))
    seen = {each.finding.id for each in contents.evidence}
    shown = [
        _scrubbed(each, source.scrub)
        for each in standing(contents, baseline).evidence
        if each.finding.cell in cells and each.finding.id in seen
        if each.finding.status is not Status.FIXED
    ]
    found = _by_cell(each.finding for each in shown)
    results = {
        cell: Results(
            source,
            contents.counts[cell],
            tuple(found[cell]),
            contents.profiles.get(cell),
            source.verdicts[cell],
        )
        for cell in cells
    }
    return results, shown


def _by_cell(findings: Iterator[Finding]) -> defaultdict[Cell, list[Finding]]:
    found = defaultdict(list)
    for each in findings:
        found[each.cell].append(each)
    return found


def _scrubbed(evidence: Evidence, scrub: Scrubber) -> Shown:
    found = evidence.finding
    texts = {name: scrub(getattr(found, name)) for name in ("detail", "note", "issue")}
    record = CaseFile.model_validate_json(evidence.case_json) if evidence.case_json else None
    if record:
        own = {name: scrub(getattr(record, name)) for name in ("detail", "call", "version")}
        record = record.model_copy(update=own)
    finding = replace(found, detail=texts["detail"], note=texts["note"], issue=texts["issue"])
    return Shown(finding, record, scrub.script(evidence.reproducer))
