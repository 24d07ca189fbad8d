"""Each backend's totals, as the terminal, the summary and the report show them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from opconform.history.result import RunResult
from opconform.model.counts import Counts
from opconform.model.defect import Defect
from opconform.model.plan import Plan, check_of
from opconform.model.titles import listed
from opconform.model.vocabulary import CheckName, Kind, Outcome, Severity, Status
from opconform.text import counted

Row = dict[str, str | int]

_SUBJECTS = {
    CheckName.VALUES: ("", "op"),
    CheckName.GRAPHS: ("", "motif"),
    CheckName.GRADIENTS: ("the gradients of ", "op"),
    CheckName.FORMS: ("the forms of ", "op"),
    CheckName.SCALE: ("large calls of ", "op"),
}


@dataclass(frozen=True)
class DefectCounts:
    """How many of some defects have each severity, and how many crash or hang."""

    by_severity: Counter[Severity]
    crashes: int
    hangs: int

    @classmethod
    def of(cls, defects: Iterable[Defect], backend: str = "", dtype: str = "") -> "DefectCounts":
        """The counts of those that still stand, or of what they do on one backend or dtype."""
        severities, kinds = Counter[Severity](), Counter[Kind]()
        for defect in defects:
            chosen = [
                each
                for each in defect.findings
                if backend in ("", each.backend) and dtype in ("", each.dtype)
                if each.status is not Status.FIXED
            ]
            severities.update(each.severity for each in chosen[:1])
            kinds.update({each.kind for each in chosen})
        return cls(severities, kinds[Kind.CRASH], kinds[Kind.TIMEOUT])


def headline(result: RunResult) -> str:
    """A run in one line, as in: 2 defects (1 critical) in 1 new finding, 3 regressed, 9 known.

    The defects are those with a new or a regressed finding.
    """
    worse = [each for each in result.defects if each.status in (Status.NEW, Status.REGRESSED)]
    critical = sum(each.severity is Severity.CRITICAL for each in worse)
    defects = counted(len(worse), "defect") + (f" ({critical:,} critical)" if critical else "")
    counts = Counter(finding.status for finding in result.findings)
    new = counts.pop(Status.NEW, 0)
    first = counted(new, "new finding") if new else "no new findings"
    if not new and Status.REGRESSED in counts:
        first = counted(counts.pop(Status.REGRESSED), "regressed finding")
    others = (f", {counts[status]:,} {status}" for status in Status if status in counts)
    line = (f"{defects} in {first}" if worse else first) + "".join(others)
    return f"incomplete; {line}" if result.incomplete else line


def subjects_in_words(names: Iterable[str]) -> str:
    """Some subjects, as in: 253 ops and the gradients of 204 ops."""
    return listed(list(_counted_subjects(names).values())).capitalize()


def _counted_subjects(names: Iterable[str]) -> dict[CheckName, str]:
    subjects = Counter(map(check_of, names))
    words = ((check, *each) for check, each in _SUBJECTS.items() if subjects[check])
    return {check: start + counted(subjects[check], noun) for check, start, noun in words}


def scope(plan: Plan) -> str:
    """What a run was to check, as in: 253 ops, 1,000 cases each."""
    said = (
        f"{subjects}, {counted(plan.other_cases.get(check, plan.cases), 'case')} each"
        for check, subjects in _counted_subjects(plan.ops).items()
    )
    return ", and ".join(said)


def executed(result: RunResult) -> list[Row]:
    found = Counter(f.backend for f in result.findings if f.status is not Status.FIXED)
    return [
        {"backend": name, "share": _share(total)}
        | {outcome.value: getattr(total, outcome) for outcome in Outcome}
        | {"findings": found[name]}
        for name, total in _by_backend(result).items()
    ]


def other_checks(result: RunResult) -> list[Row]:
    return [
        {
            "backend": name,
            "inferred right": total.static_passed,
            "inferred wrong": total.static_failed,
            "invalid, rejected early": total.rejected_early,
            "invalid, rejected in the run": total.rejected,
        }
        for name, total in _by_backend(result).items()
    ]


def lack_of_memory(result: RunResult) -> str:
    """A sentence on the cases that did not fit, or nothing if all did."""
    if not (starved := result.total().starved):
        return ""
    verb = "was" if starved == 1 else "were"
    return (
        f"{counted(starved, 'case')} {verb} skipped for lack of memory. "
        "Large calls may take three quarters of what is free, up to OPCONFORM_MEMORY in GiB."
    )


def _by_backend(result: RunResult) -> dict[str, Counts]:
    return {name: result.total(name) for name in result.versions}


def _share(total: Counts) -> str:
    """The part of the supported cases that the backend takes."""
    supported = total.cases - total.unsupported
    return f"{1 - total.unsampled / supported:.1%}" if total.unsampled else "all"
