"""The state of every backend, op and dtype, according to some runs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from opconform.errors import UsageError
from opconform.formats.baseline.files import read_findings
from opconform.formats.run.database import RunDatabase
from opconform.formats.run.header import Header
from opconform.history.defects import defects_of
from opconform.model.counts import Counts
from opconform.model.defect import Defect
from opconform.model.dtypes import DTYPES
from opconform.model.finding import Cell, Finding, most_urgent_first
from opconform.report.site.history import history_of
from opconform.report.site.sources import Results, Shown, Source, read_op, read_source
from opconform.report.support import Support, overall


@dataclass(frozen=True)
class Row:
    """One op on one backend. ``cells`` lacks the dtypes that no run took."""

    cells: dict[str, Results]

    @cached_property
    def verdict(self) -> Support:
        return overall(each.verdict for each in self.cells.values())

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding for each in self.cells.values() for finding in each.findings]

    @property
    def of_inference(self) -> int:
        return sum(each.of_inference for each in self.findings)


@dataclass(frozen=True)
class OpSurvey:
    """One op on every backend, with the findings that its page shows."""

    op: str
    summary: str
    dtypes: tuple[str, ...]
    rows: dict[str, Row]
    shown: list[Shown]


@dataclass
class Score:
    """One backend over all ops. ``verdicts`` counts cells, with those that it was not given."""

    verdicts: Counter[Support]
    counts: Counts
    findings: int = 0
    of_inference: int = 0

    @property
    def checked(self) -> int:
        return sum(count for verdict, count in self.verdicts.items() if verdict.checked)


class Survey:
    """The cells of some runs, each as the latest run of the newest release has it."""

    def __init__(
        self, runs: Sequence[str | PathLike[str]], baseline: str | PathLike[str] | None = None
    ) -> None:
        if not runs:
            raise UsageError("name at least one run folder")
        self._baseline = None if baseline is None else read_findings(Path(baseline))
        folders = {Path(run).resolve(): Path(run) for run in runs}.values()
        self.sources = sorted(map(read_source, folders), key=lambda s: s.provenance.started)
        self.backends = sorted({name for each in self.sources for name in each.plan.backends})
        self.histories = {name: history_of(name, self.sources) for name in self.backends}
        self.summaries = {op: s.summaries[op] for s in self.sources for op in s.plan.ops}
        self._newest: dict[str, dict[Cell, Source]] = defaultdict(dict)
        for source in self.sources:  # it has counts even of a backend that did not start
            for cell in source.verdicts:
                self._newest[cell[1]][cell] = source
        for point in (point for points in self.histories.values() for point in points):
            for cell, source in point.sources.items():
                self._newest[cell[1]][cell] = source
        self.scores = {name: Score(Counter(), Counts()) for name in self.backends}
        self.scores_in = defaultdict[tuple[str, str], Score](lambda: Score(Counter(), Counts()))
        self.has_baseline = baseline is not None or any(s.has_baseline for s in self.sources)

    def versions(self, backend: str) -> list[str]:
        """A backend's versions: several, if the newest release was not run on all cells."""
        cells = (each for of_op in self._newest.values() for each in of_op.items())
        sources = {source for cell, source in cells if cell[0] == backend}
        return sorted({source.version(backend) for source in sources} - {""})

    @property
    def defects(self) -> tuple[Defect, ...]:
        return self._overview[0]

    def verdicts_on(self, subject: str) -> dict[str, Support]:
        """By backend, the worst verdict on a subject. Empty if no run had it."""
        return self._overview[1].get(subject, {})

    @cached_property
    def _overview(self) -> tuple[tuple[Defect, ...], dict[str, dict[str, Support]]]:
        """The defects and the verdicts. One op's page shows those of others, so all are read."""
        findings, counts, verdicts = list[Finding](), dict[Cell, Counts](), {}
        for found in self._read():
            findings += (each.finding for each in found.shown)
            verdicts[found.op] = {backend: row.verdict for backend, row in found.rows.items()}
            for backend, row in found.rows.items():
                counts |= {(backend, found.op, d): each.counts for d, each in row.cells.items()}
        return defects_of(findings, counts), verdicts

    def defects_on(self, backend: str) -> list[Defect]:
        return [each for each in self.defects if backend in each.backends]

    def ops(self) -> Iterator[OpSurvey]:
        """Reads one op after another, and adds each to the ``scores``."""
        for found in self._read():
            self._score(found)
            yield found

    def _read(self) -> Iterator[OpSurvey]:
        with ExitStack() as stack:
            used = {source for cells in self._newest.values() for source in cells.values()}
            records = {
                source: stack.enter_context(RunDatabase.open(source.folder)) for source in used
            }
            opened = {source: (record, record.header()) for source, record in records.items()}
            for op in sorted(self.summaries):
                yield self._op(op, opened)

    def _op(self, op: str, opened: dict[Source, tuple[RunDatabase, Header]]) -> OpSurvey:
        newest, results, shown = self._newest[op], dict[Cell, Results](), list[Shown]()
        baseline = self._baseline and self._baseline.part(self.backends, [op])
        for source in set(newest.values()):
            cells = {cell for cell in newest if newest[cell] is source}
            its_results, its_shown = read_op(source, *opened[source], cells, baseline)
            results |= its_results
            shown += its_shown
        dtypes = tuple(name for name in DTYPES if any(cell[2] == name for cell in newest))
        rows = {
            name: Row({d: results[name, op, d] for d in dtypes if (name, op, d) in results})
            for name in self.backends
        }
        shown.sort(key=lambda each: most_urgent_first(each.finding)[1:])
        return OpSurvey(op, self.summaries[op], dtypes, rows, shown)

    def _score(self, found: OpSurvey) -> None:
        for name, row in found.rows.items():
            score = self.scores[name]
            for dtype in found.dtypes:
                verdict = row.cells[dtype].verdict if dtype in row.cells else Support.UNTESTED
                score.verdicts[verdict] += 1
                self.scores_in[name, dtype].verdicts[verdict] += 1
            score.counts = sum((each.counts for each in row.cells.values()), score.counts)
            score.findings += len(row.findings) - row.of_inference
            score.of_inference += row.of_inference
