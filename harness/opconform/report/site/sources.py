"""Reads the runs of a site, one at a time, for there may be many."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opconform.formats.baseline.model import Baseline
from opconform.formats.casefile import CaseFile
from opconform.formats.run.database import RunDatabase
from opconform.formats.run.header import Header
from opconform.history.gate import Gated, apply_gate
from opconform.model.counts import Counts
from opconform.model.finding import Cell, Finding
from opconform.model.plan import Plan
from opconform.model.provenance import Provenance
from opconform.model.results import Evidence, Profile
from opconform.model.vocabulary import Status
from opconform.report.public import given_paths, public_evidence, public_header, public_result
from opconform.report.support import Support, support_of
from opconform.scrubbing.scrubber import Scrubber


@dataclass(frozen=True, eq=False)
class Source:
    """A run of the site, as far as it is kept in memory. Provenance and summaries are scrubbed.

    ``mended`` are the cells in which a witness of the run's baseline passed.
    """

    folder: Path
    header: Header  # without its baseline, which is large
    has_baseline: bool
    provenance: Provenance
    summaries: dict[str, str]
    incomplete: tuple[str, ...]
    verdicts: dict[Cell, Support]
    mended: frozenset[Cell]
    findings: tuple[Finding, ...]
    scrub: Scrubber

    @property
    def plan(self) -> Plan:
        return self.header.plan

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

    def files(self) -> Iterator[tuple[str, str]]:
        """The path and the text of each."""
        if self.record:
            yield f"findings/{self.finding.id}.json", self.record.text()
            if self.reproducer:
                yield f"findings/{self.finding.id}.py", self.reproducer


@dataclass(frozen=True)
class Results:
    """One cell, as its newest run has it."""

    source: Source
    counts: Counts
    findings: tuple[Finding, ...]
    profile: Profile | None
    verdict: Support


def read_source(folder: Path) -> Source:
    with RunDatabase.open(folder) as record:
        contents, folder = record.contents(), record.folder
    scrub = Scrubber(given_paths(contents.header))
    result = public_result(folder, contents, Gated(), scrub)
    found = _by_cell(each.finding for each in contents.evidence)
    shard = (f"it is only the shard {result.shard}",) if result.shard else ()
    return Source(
        folder=folder,
        header=replace(contents.header, baseline=None),
        has_baseline=contents.header.baseline is not None,
        provenance=result.provenance,
        summaries=dict(public_header(contents.header, scrub).summaries),
        incomplete=(*result.incomplete, *shard),
        verdicts={cell: support_of(n, found[cell]) for cell, n in contents.counts.items()},
        mended=frozenset(
            e.finding.cell for e in contents.evidence if e.finding.status is Status.FIXED
        ),
        findings=tuple(replace(e.finding, detail="") for e in contents.evidence),
        scrub=scrub,
    )


def read_op(
    source: Source,
    record: RunDatabase,
    header: Header,
    cells: Collection[Cell],
    baseline: Baseline | None,
) -> tuple[dict[Cell, Results], list[Shown]]:
    """Read some cells of one op, with the notes of ``baseline``, or else of the run's own."""
    [op] = {cell[1] for cell in cells}
    own = header.baseline and header.baseline.part(header.plan.backends, [op])
    contents = record.contents(op, replace(header, baseline=own))
    seen = {each.finding.id for each in contents.evidence}
    shown = [
        _shown(public_evidence(each, source.scrub))
        for each in apply_gate(contents, baseline).evidence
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


def _shown(evidence: Evidence) -> Shown:
    record = CaseFile.model_validate_json(evidence.case_json) if evidence.case_json else None
    return Shown(evidence.finding, record, evidence.reproducer)
