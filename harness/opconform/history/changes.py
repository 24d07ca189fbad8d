"""What changed between two runs of the same cases. Every verdict on a change comes from here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from opconform.history.unstable import UnstableDefects
from opconform.model.finding import Cell, Finding
from opconform.model.outcome import NOT_RUN, CaseOutcome, alike, grew, is_worse, read_outcomes
from opconform.model.series import Series, by_cell, nearest
from opconform.model.triggers import PLAIN
from opconform.model.vocabulary import Kind, Outcome, Status

_CHECKED = (Outcome.PASSED, Outcome.FAILED)
_REFUSED = CaseOutcome(Outcome.UNSUPPORTED)


@dataclass(frozen=True, kw_only=True)
class Regression:
    """The cases of one finding that did better before.

    Attributes:
        finding: Its id.
        before: How they came out then, as in ``passed`` or ``accuracy (number->number)``.
        after: How they come out now.
        versions: The backend's, then and now. The first is empty if it was not recorded.
    """

    finding: str
    backend: str
    op: str
    dtype: str
    before: str
    after: str
    cases: int
    versions: tuple[str, str]

    @property
    def cell(self) -> Cell:
        return self.backend, self.op, self.dtype


@dataclass
class Changes:
    """The result of `changes`.

    Attributes:
        regressions: Those with the most cases first.
        support_lost: By id, the findings that stand for cases which have become unsupported.
        old: The ids of the findings that have a case which failed no less before.
        mended: The ids of the earlier findings whose cases all pass now.
        improved: By cell, the cases that failed and now pass.
        taken_on: The cells with cases that were unsupported and are now checked.
        unchecked: By cell, the cases that passed and now have no verdict.
        compared: The cells to which an earlier record applies.
        same_build: Those of them whose backend is the very build that was recorded.
    """

    regressions: list[Regression] = field(default_factory=list)
    support_lost: dict[str, Finding] = field(default_factory=dict)
    old: set[str] = field(default_factory=set)
    mended: set[str] = field(default_factory=set)
    improved: Counter[Cell] = field(default_factory=Counter)
    taken_on: set[Cell] = field(default_factory=set)
    unchecked: Counter[Cell] = field(default_factory=Counter)
    compared: set[Cell] = field(default_factory=set)
    same_build: set[Cell] = field(default_factory=set)


def changes(
    before: Iterable[Series],
    after: Iterable[Series],
    known: Iterable[Finding],
    found: Iterable[Finding],
) -> Changes:
    """Hold each case to its earlier outcome, or else to its outcome on the old build.

    ``known`` are the earlier findings, and ``found`` those of the series ``after``.
    """
    comparison = _Comparison(UnstableDefects(known), {each.id: each for each in found})
    earlier = by_cell(before)
    for series in after:
        comparison.add(series, nearest(earlier.get(series.cell, ()), series.machine, series.digest))
    return comparison.result()


def support_lost(cell: Cell, inference: str, cases: int, detail: str) -> Finding:
    backend, op, dtype = cell
    return Finding(
        backend=backend,
        op=op,
        dtype=dtype,
        kind=Kind.SUPPORT_LOST,
        trigger=PLAIN,
        symptom=inference,
        status=Status.NEW,
        cases=cases,
        detail=detail,
    )


class _Comparison:
    """Collects the `Changes` of a run, one series after another."""

    def __init__(self, unstable: UnstableDefects, found: Mapping[str, Finding]) -> None:
        self._unstable, self._found = unstable, found
        self._changes = Changes()
        self._worse: Counter[tuple[str, Cell, str, str, tuple[str, str]]] = Counter()
        self._refused: Counter[tuple[Cell, str]] = Counter()
        self._passing: dict[str, list[bool]] = defaultdict(list)

    def add(self, series: Series, recorded: Sequence[Series]) -> None:
        """Compare a series with its earlier self among ``recorded``, the cell's that apply."""
        same = (r for r in recorded if (r.inference, r.seed) == (series.inference, series.seed))
        twin = next(same, None)
        # A dtype that none of the few recorded cases had is on record all the same.
        if twin or (recorded and not any(each.outcomes for each in recorded)):
            self._changes.compared.add(series.cell)
            if recorded[0].build == series.build:
                self._changes.same_build.add(series.cell)
        if series.findings or (twin and twin.outcomes != series.outcomes):
            self._add_cases(series, twin)

    def _add_cases(self, series: Series, twin: Series | None) -> None:
        texts = (twin.outcomes if twin else "", series.against, series.outcomes)
        cases = list(zip_longest(*map(read_outcomes, texts), fillvalue=NOT_RUN))
        owners = {at: name for name, positions in series.findings.items() for at in positions}
        versions = (twin.version if twin else "", series.version)
        # A case that was spared shows nothing, but it is lost with the rest once support is.
        lost = any(now == _REFUSED and is_worse(recorded, now) for recorded, _, now in cases)
        other_limits = twin is not None and twin.limits != series.limits
        for position, (recorded, replayed, outcome) in enumerate(cases):
            was = recorded if replayed == NOT_RUN else replayed
            now = _REFUSED if lost and outcome.spared else outcome
            if other_limits and replayed == NOT_RUN and _may_be_relabelled(was, now):
                self._changes.unchecked[series.cell] += now == _REFUSED
                continue
            finding = self._found.get(owners.get(position, ""))
            if was.outcome is Outcome.UNSUPPORTED and now.outcome in _CHECKED:
                self._changes.taken_on.add(series.cell)
            if now.kind and finding is None:
                continue  # a harness error ended its triage, and the run says so
            if finding and self._is_known_unstable(was, now, finding):
                self._changes.old.add(finding.id)
            elif is_worse(was, now):
                if not (finding and now.kind):
                    finding = support_lost(series.cell, series.inference, 0, "")
                    self._refused[series.cell, series.inference] += 1
                words = was.words, _in_words(was, now)
                self._worse[finding.id, series.cell, *words, versions] += 1
            elif finding and was.kind and was.invalid == now.invalid:
                self._changes.old.add(finding.id)
            elif was.kind and now.outcome is Outcome.PASSED and not (was.unstable or now.unstable):
                self._changes.improved[series.cell] += 1
            elif was.outcome is Outcome.PASSED and not was.unstable:
                undecided = now.outcome in (Outcome.SKIPPED, Outcome.INCONCLUSIVE)
                self._changes.unchecked[series.cell] += undecided
        for name, positions in twin.findings.items() if twin else ():
            self._passing[name] += (cases[at][2].outcome is Outcome.PASSED for at in positions)

    def _is_known_unstable(self, was: CaseOutcome, now: CaseOutcome, finding: Finding) -> bool:
        if finding.cell in self._changes.same_build and self._unstable.may_overrun(finding):
            return True
        # A kernel that overruns its buffers on invalid input dies or returns, as luck has it.
        kinds = (now.kind, Kind.CRASH) if now.kind is Kind.ACCEPTS_INVALID else (now.kind,)
        if was.unstable and any(
            self._unstable.like(finding.backend, finding.subject, kind) for kind in kinds
        ):
            return True
        return self._unstable.explains(finding, varies=now.unstable, failed_before=bool(was.kind))

    def result(self) -> Changes:
        result = self._changes
        for (name, cell, was, now, versions), cases in self._worse.items():
            backend, op, dtype = cell
            place = {"backend": backend, "op": op, "dtype": dtype}
            result.regressions.append(
                Regression(
                    finding=name, **place, before=was, after=now, cases=cases, versions=versions
                )
            )
        result.regressions.sort(key=lambda r: (-r.cases, r.cell, r.finding, r.before, r.after))
        for (cell, inference), cases in self._refused.items():
            lost = support_lost(cell, inference, cases, "cases that it took are now unsupported")
            result.support_lost[lost.id] = lost
        result.mended = {name for name, passes in self._passing.items() if passes and all(passes)}
        result.unchecked = +result.unchecked  # without the cells that count 0
        return result


def _may_be_relabelled(was: CaseOutcome, now: CaseOutcome) -> bool:
    """Whether a change for the worse could be one exception, held to other ``limits``."""
    refused_no_more = was == _REFUSED and now.kind is Kind.ERROR
    return refused_no_more or (now == _REFUSED and is_worse(was, now))


def _in_words(was: CaseOutcome, now: CaseOutcome) -> str:
    larger = alike(was.kind, now.kind) and grew(was, now)
    return f"{now.words}, much further off" if larger else now.words
