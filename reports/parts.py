"""A part of our own report: what one check found on one backend, kept in a small file.

The whole report takes many hours, so each part is committed as it ends, and the pages are made from
these files alone. Beside each lie the bug reports of its worst defects.
"""

import json
from collections import Counter
from itertools import product
from pathlib import Path

from opconform import open_run
from opconform.backends.table import BACKENDS
from opconform.model.counts import Counts
from opconform.model.plan import check_of
from opconform.model.vocabulary import DEATHS, OF_OPS, CheckName, Severity, Status
from opconform.report.bug_report import bug_report
from opconform.report.rendering import slug
from opconform.report.site.survey import Survey
from opconform.subjects.catalogue import Catalogue

FOLDER = Path(__file__).parent / "backends"
# By the name of a part, what `--check` it stands for.
CHECKS = {"values": OF_OPS} | {each.value: (each,) for each in CheckName if each not in OF_OPS}
GRAVE = (Severity.CRITICAL, Severity.MAJOR)
_WORST, _MOST_DEATHS = 10, 4


def all_parts():
    """Each backend with each check that it can take."""
    return [
        (name, check)
        for check in CHECKS
        for name, backend in BACKENDS.items()
        if name != "caffe2" and (backend.derived or check not in ("gradients", "forms"))
    ]


def file_of(backend, check):
    return FOLDER / slug(backend) / f"{check}.json"


def read_part(backend, check):
    file = file_of(backend, check)
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else None


def due_parts():
    """The parts that have no file, or one that lacks some of the catalogue's subjects."""
    subjects = {check: set(Catalogue().select([], names)) for check, names in CHECKS.items()}
    return [
        (backend, check)
        for backend, check in all_parts()
        if subjects[check] != set((read_part(backend, check) or {}).get("subjects", ()))
    ]


def write_parts(runs):
    """Write the parts of a run. Later runs of some of its ops take the place of those."""
    survey = Survey(runs)
    source, found = survey.sources[0], list(survey.ops())
    _refuse_gaps(survey.sources)
    shown = {each.finding.id: each for op in found for each in op.shown}
    for backend in source.plan.backends:  # a later run may have other backends and checks too
        for check in set(map(check_of, source.plan.ops)):
            rows = {op.op: op.rows[backend] for op in found if check_of(op.op) is check}
            cells = [cell for row in rows.values() for cell in row.cells.values()]
            counts = sum((cell.counts for cell in cells), Counts())
            defects = {
                defect.id: (defect, own)
                for defect in survey.defects_on(backend)
                if (
                    own := [
                        f for f in defect.findings if f.backend == backend and f.subject in rows
                    ]
                )
            }
            file = file_of(backend, check)
            file.parent.mkdir(parents=True, exist_ok=True)
            for old in file.parent.glob(f"{check}-*.md"):
                old.unlink()
            part = {
                "version": source.version(backend),
                "date": source.date,
                "cpu": source.provenance.machines[0].cpu,
                "passed": counts.passed,
                "failed": counts.failed,
                "cells": Counter(cell.verdict for cell in cells),
                "defects": Counter(own[0].severity for _, own in defects.values()),
                "worst": [
                    _entry(defect, shown[finding.id], source.provenance, file)
                    for defect, finding in _worst(defects.values())
                ],
                "subjects": {op: row.verdict for op, row in rows.items()},
            }
            file.write_text(json.dumps(part, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _refuse_gaps(sources):
    """Stop at an incomplete run, unless later ones have repeated all that had a harness error."""
    for position, each in enumerate(sources):
        if not (reasons := set(each.incomplete)):
            continue
        repeated = {cell[:2] for later in sources[position + 1 :] for cell in later.verdicts}
        errors = open_run(each.folder).harness_errors
        if repeated.issuperset(pair for e in errors for pair in product(e.backends, e.ops)):
            reasons.discard("it had harness errors")
        if reasons:
            raise SystemExit(f"{each.folder} is incomplete: {'; '.join(sorted(reasons))}")


def _worst(defects):
    """The first of each op and of each note. Crashes rank first, and must leave room for others."""
    chosen = {}
    for defect, [finding, *_] in defects:
        if any(defect.note and defect.note == each.note for each, _ in chosen.values()):
            continue
        deaths = sum(each.kind in DEATHS for _, each in chosen.values())
        room = finding.kind not in DEATHS or deaths < _MOST_DEATHS
        certain = finding.status is not Status.FLAKY and not finding.traits.convention
        if room and certain and finding.severity in GRAVE:
            chosen.setdefault(finding.op, (defect, finding))
    return list(chosen.values())[:_WORST]


def _entry(defect, shown, provenance, file):
    """A defect's row. One with no link upstream gets a bug report beside the part's file."""
    finding, report = shown.finding, file.with_name(f"{file.stem}-{defect.id}.md")
    if not defect.issue:
        text = bug_report(defect, finding, shown.record, shown.reproducer, provenance)
        report.write_text(text, encoding="utf-8")
    return {
        "severity": finding.severity,
        "title": defect.title,
        "note": defect.note,
        "link": defect.issue or report.name,
    }
