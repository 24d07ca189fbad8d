"""Turns a run's findings into its list of defects: named, annotated, and the worst first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from opconform.history.grouping import Group, groups_of
from opconform.history.notes import note_on
from opconform.model.counts import Counts
from opconform.model.defect import Defect
from opconform.model.dtypes import DTYPES
from opconform.model.finding import Cell, Finding
from opconform.model.severity import COMMON_DTYPES, HALVES
from opconform.model.titles import listed, title_of
from opconform.model.traits import GROSS
from opconform.model.vocabulary import DEATHS, OF_VALUES, Kind, Severity, Status

_DTYPES = tuple(dict.fromkeys((*COMMON_DTYPES, *DTYPES)))
_FAMILIES = {
    "half precision": HALVES,
    "complex numbers": ("complex64", "complex128"),
    "integers": tuple(name for name in DTYPES if "int" in name),
}


def defects_of(findings: Iterable[Finding], counts: Mapping[Cell, Counts]) -> tuple[Defect, ...]:
    """The defects of some findings. Each of those gets its defect's id."""
    taken: set[str] = set()
    groups = sorted(groups_of(findings), key=lambda each: -len(each.findings))
    defects = _told_apart([_defect(each, taken) for each in groups])
    return tuple(sorted(defects, key=lambda each: _rank(each, counts)))


def _gravest_first(finding: Finding) -> tuple[object, ...]:
    gravity = list(Severity).index(finding.severity), finding.status in (Status.FIXED, Status.FLAKY)
    return *gravity, list(Kind).index(finding.kind), *_plainest_first(finding)


def _plainest_first(finding: Finding) -> tuple[object, ...]:
    return len(finding.tags), _DTYPES.index(finding.dtype), finding.op, finding.backend, finding.id


def _rank(defect: Defect, counts: Mapping[Cell, Counts]) -> tuple[object, ...]:
    """Within a severity: crashes, and then by the share of cases that fail and by how far."""

    def harm(finding: Finding) -> float:
        error = min(finding.traits.error or 1, 1) if finding.traits.gross else GROSS
        return error * finding.cases / max(counts.get(finding.cell, Counts()).checks, 1)

    gravest = [each for each in defect.findings if each.severity is defect.severity]
    return (
        list(Severity).index(defect.severity),
        defect.status in (Status.FIXED, Status.FLAKY),
        gravest[0].kind not in DEATHS,
        -max(map(harm, gravest)),
        defect.id,
    )


def _defect(group: Group, taken: set[str]) -> Defect:
    findings = sorted(group.findings, key=_gravest_first)
    # The baseline's name for it stays, however its findings change.
    names = sorted({each.defect for each in findings} - {""} - taken)
    names += (f"d{each.id[1:]}" for each in sorted(findings, key=_plainest_first))
    name = next((each for each in names if each not in taken), f"d{findings[0].id}")
    taken.add(name)
    issue, note = (
        next(filter(None, (getattr(f, key) for f in findings)), "") for key in ("issue", "note")
    )
    ours = list(filter(None, map(note_on, findings)))
    return Defect(
        id=name,
        title=title_of(findings, dtypes=_family_of_dtypes(findings)),
        findings=tuple(replace(each, defect=name) for each in findings),
        reasons=_reasons(group, findings[0]),
        issue=issue or next((each.issue for each in ours if each.issue), ""),
        note=note or next((each.note for each in ours), ""),
        already_known=bool(ours),
    )


def _family_of_dtypes(findings: Sequence[Finding]) -> str:
    """The end of the title of a defect that spares the usual floats, where that is no chance."""
    if findings[0].kind not in (*OF_VALUES, Kind.DTYPE):
        return ""
    dtypes = {each.dtype for each in findings}
    return next((f", in {name}" for name, each in _FAMILIES.items() if dtypes <= set(each)), "")


def _reasons(group: Group, first: Finding) -> dict[str, str]:
    """For each finding, its link towards the first."""
    neighbours = defaultdict(list)
    for left, right, reason in group.links:
        neighbours[left.id].append((right.id, reason))
        neighbours[right.id].append((left.id, reason))
    reasons, reached = dict[str, str](), [first.id]
    for name in reached:
        for other, reason in neighbours[name]:
            if other != first.id and other not in reasons:
                reasons[other] = f"It {reason} {name}."
                reached.append(other)
    return reasons


def _told_apart(defects: Sequence[Defect]) -> Sequence[Defect]:
    """Add to the titles that several defects of one backend have, until they differ."""
    for step in range(3):
        titles = Counter((each.backend, each.title) for each in defects)
        defects = [
            replace(each, title=each.title + _particulars(each)[step])
            if titles[each.backend, each.title] > 1
            else each
            for each in defects
        ]
    return defects


def _particulars(defect: Defect) -> tuple[str, str, str]:
    dtypes = listed(defect.dtypes) if len(defect.dtypes) < 4 else "many dtypes"
    return f" ({dtypes})", f" ({defect.ops[0]}: {defect.findings[0].trigger})", f" ({defect.id})"
