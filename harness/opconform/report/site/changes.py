"""The pages of what changed in one release, each change with its smallest case."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from opconform.formats.run.database import RunDatabase
from opconform.history.defects import defects_of
from opconform.model.defect import Defect
from opconform.report.site.history import Shift
from opconform.report.site.sources import Shown, Source, read_op
from opconform.report.site.survey import Survey
from opconform.report.support import Support, behind_the_verdict


@dataclass(frozen=True)
class _Change:
    """A change, with cases from the ``source`` that fails. Their files are under ``folder``."""

    shift: Shift
    source: Source
    folder: str
    cases: list[tuple[Defect, Shown]]


def change_files(survey: Survey, page: Callable[..., str]) -> Iterator[tuple[str, str]]:
    """The pages, and the case files and reproducers that they link to, by path."""
    for backend, points in survey.histories.items():
        for number, point in enumerate(points, 1):
            if not point.shifts:
                continue
            name = point.name(backend, number)
            changes = [_change(shift, f"{name}/") for shift in point.shown]
            for _, each in (case for change in changes for case in change.cases):
                yield from ((f"changes/{name}/{path}", text) for path, text in each.files())
            values = {"backend": backend, "point": point, "changes": changes}
            yield f"changes/{name}.html", page("change.html.jinja", root="../", **values)


def _change(shift: Shift, folder: str) -> _Change:
    order = list(Support)
    worse = bool(shift.regressions) or order.index(shift.after) < order.index(shift.before)
    source = shift.new if worse else shift.old
    with RunDatabase.open(source.folder) as record:
        _, shown = read_op(source, record, source.header, [shift.cell], None)
    wrong = [each.finding for each in shown if not each.finding.of_inference]
    names = {each.finding for each in shift.regressions}
    if wrong and not names:
        names = {behind_the_verdict(wrong).id}
    chosen = (each for each in shown if each.finding.id in names and each.record)
    return _Change(shift, source, folder, [(defects_of([x.finding], {})[0], x) for x in chosen])
