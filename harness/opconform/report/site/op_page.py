"""What the site's page of one op shows."""

from collections.abc import Iterator

from opconform.model.defect import Defect
from opconform.model.finding import Finding
from opconform.model.plan import check_of
from opconform.model.vocabulary import DERIVED, THEN, CheckName
from opconform.report.site import charts
from opconform.report.site.survey import OpSurvey, Survey
from opconform.report.support import Support
from opconform.spec.files import BUILT_IN
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import Catalogue


def op_page_values(found: OpSurvey, survey: Survey, catalogue: Catalogue) -> dict[str, object]:
    """The variables of the page's template."""
    spec, defects = catalogue.spec(found.op), survey.defects
    motif = catalogue.motifs.get(found.op) if check_of(found.op) is CheckName.GRAPHS else None
    sources = {cell.source for row in found.rows.values() for cell in row.cells.values()}
    digests = {source.provenance.software.specs.get(found.op) for source in sources}
    profiles = {
        dtype: {
            backend: profile
            for backend, row in found.rows.items()
            if dtype in row.cells and (profile := row.cells[dtype].profile) and max(profile) >= 0
        }
        for dtype in found.dtypes
    }
    profiles = {dtype: each for dtype, each in profiles.items() if each}
    by_id = {each.finding.id: each for each in found.shown}

    def cases(defect: Defect) -> Iterator[tuple[object, ...]]:
        for finding in (each for each in defect.findings if each.subject == found.op):
            source = found.rows[finding.backend].cells[finding.dtype].source
            yield finding, by_id[finding.id].record, by_id[finding.id].reproducer, source.provenance

    return {
        "found": found,
        "spec": spec,
        "motif": motif and motif.spec.file,
        "kindred": _kindred(op_of(found.op), survey),
        "family": family_of(found.op, spec),
        "edited": spec is not None and bool(digests - {spec.digest}),
        "defects": [(each, list(cases(each))) for each in defects if found.op in each.subjects],
        "in_graphs": [(each, shown) for each in defects if (shown := _calling(found.op, each))],
        "profiles": profiles,
        "charts": {
            dtype: charts.error_chart(each, f"The error of {found.op} in {dtype} against its input")
            for dtype, each in profiles.items()
        },
    }


def family_of(op: str, spec: Spec | None) -> str:
    """The family to show for an op: "other" for a user's own, whose folder's name is private."""
    if (check := check_of(op)) is not CheckName.VALUES:
        return check
    return spec.family if spec and spec.source.path.is_relative_to(BUILT_IN) else "other"


def op_of(subject: str) -> str:
    return subject.partition(".")[2] if check_of(subject) in DERIVED else subject


def _kindred(op: str, survey: Survey) -> dict[str, tuple[str, dict[str, Support]]]:
    """By check, the subject that is made of an op and the verdicts on it, if they were run."""
    subjects = {CheckName.VALUES: op, **{check: f"{check}.{op}" for check in DERIVED}}
    found = {check.value: (name, survey.verdicts_on(name)) for check, name in subjects.items()}
    return {check: each for check, each in found.items() if each[1]}


def _calling(op: str, defect: Defect) -> Finding | None:
    """A finding of the defect whose graph calls an op."""
    return next((f for f in defect.findings if f.motif and op in f.op.split(THEN)), None)
