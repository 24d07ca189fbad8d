"""Writes the site."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from os import PathLike
from pathlib import Path

from opconform.backends.table import BACKENDS
from opconform.model.dtypes import DTYPES
from opconform.report import templates
from opconform.report.rendering import render, slug
from opconform.report.site import charts
from opconform.report.site.changes import change_files
from opconform.report.site.folder import require_replaceable, write_files
from opconform.report.site.op_page import family_of, op_of, op_page_values
from opconform.report.site.survey import OpSurvey, Row, Survey
from opconform.report.site.table import SupportCell, cells_of, machine_files
from opconform.report.support import Support
from opconform.report.tables import defects_csv
from opconform.report.totals import subjects_in_words
from opconform.scrubbing.scrubber import Scrubber
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import Catalogue


@dataclass(frozen=True, kw_only=True)
class Site:
    """What `write_site` wrote. ``incomplete`` has the reasons why any of its runs is incomplete."""

    index: Path
    ops: int
    backends: tuple[str, ...]
    findings: int
    incomplete: tuple[str, ...]


@dataclass(frozen=True)
class _Line:
    """An op in the matrix. Each backend has its row, and a digit for each dtype's verdict."""

    op: str
    family: str
    summary: str
    names: str
    dtypes: tuple[str, ...]
    cells: dict[str, tuple[Row, str]]


def write_site(
    runs: Sequence[str | PathLike[str]],
    *,
    out: str | PathLike[str],
    baseline: str | PathLike[str] | None = None,
    specs: Sequence[str | PathLike[str]] = (),
) -> Site:
    """Make a static site of some runs, in a new or empty folder, or in place of an earlier site.

    Notes and issue links come from ``baseline``, or else from the baselines that the runs had.
    ``specs`` gives the definitions of a user's own ops.
    """
    folder = Path(out)
    require_replaceable(folder)
    catalogue, survey = Catalogue(specs), Survey(runs, baseline)
    write_files(folder, _files(survey, catalogue))
    return Site(
        index=folder / "index.html",
        ops=len(survey.summaries),
        backends=tuple(survey.backends),
        findings=sum(score.findings + score.of_inference for score in survey.scores.values()),
        incomplete=tuple(dict.fromkeys(why for each in survey.sources for why in each.incomplete)),
    )


def _files(survey: Survey, catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    versions = {name: survey.versions(name) for name in survey.backends}
    scrub = Scrubber()
    page = partial(render, survey=survey, versions=versions, root="", scrub=scrub)
    lines, cells = [], list[SupportCell]()
    for found in survey.ops():
        lines.append(_line(found, catalogue.spec(op_of(found.op)), scrub))
        cells += cells_of(found)
        values = op_page_values(found, survey, catalogue)
        yield f"ops/{slug(found.op)}.html", page("op.html.jinja", root="../", **values)
        yield from (file for each in found.shown for file in each.files())
    trends = {
        name: charts.trend_chart(points, f"The cells of {name} that do not conform, run by run")
        for name, points in survey.histories.items()
        if len(points) > 1
    }
    dtypes = [name for name in DTYPES if any(name in line.dtypes for line in lines)]
    modes = {name: BACKENDS.get(name.partition("@")[0]) for name in survey.backends}
    dialects = {name: each.dialect if each else "onnx" for name, each in modes.items()}
    matrix = {"lines": lines, "dtypes": dtypes, "dialects": dialects}
    yield (
        "index.html",
        page("index.html.jinja", subjects=subjects_in_words(survey.summaries), **matrix),
    )
    yield from change_files(survey, page)
    yield "changes.html", page("changes.html.jinja", trends=trends)
    yield "method.html", page("method.html.jinja")
    for name, score in survey.scores.items():
        yield f"badges/{slug(name)}.svg", page("badge.svg.jinja", backend=name, score=score)
        own = {"backend": name, "defects": survey.defects_on(name)}
        yield f"backends/{slug(name)}.html", page("backend.html.jinja", root="../", **own)
    yield "defects.csv", defects_csv(survey.defects)
    for name in ("report.css", "report.js", "search.js"):
        yield name, files(templates).joinpath(name).read_text(encoding="utf-8")
    yield from machine_files(survey, cells).items()


def _line(found: OpSurvey, spec: Spec | None, scrub: Scrubber) -> _Line:
    order, cells = list(Support), {}
    for backend, row in found.rows.items():
        each = (row.cells[d].verdict if d in row.cells else Support.UNTESTED for d in found.dtypes)
        cells[backend] = row, "".join(str(order.index(verdict)) for verdict in each)
    native = spec.native_names.items() if spec else ()
    names = " ".join(f"{dialect}:{name}" for dialect, own in native for name in own)
    return _Line(
        found.op, family_of(found.op, spec), found.summary, scrub(names), found.dtypes, cells
    )
