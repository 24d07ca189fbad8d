"""Renders ``summary.csv``, ``defects.csv`` and ``findings.csv``."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from opconform.history.result import RunResult
from opconform.model.counts import COUNTS
from opconform.model.defect import Defect
from opconform.model.finding import Finding
from opconform.text import for_spreadsheet

_FINDING_COLUMNS = (
    *("id", "backend", "op", "dtype", "kind", "trigger", "symptom", "status", "cases", "detail"),
    *("reference_suspect", "known_as", "issue", "note", "unstable", "defect", "severity"),
)
_DEFECT_COLUMNS = (
    *("id", "title", "backend", "severity", "ops", "dtypes", "findings", "status", "issue", "note"),
)


def summary_csv(result: RunResult) -> str:
    rows = ([*cell, counts.cases, *astuple(counts)] for cell, counts in result.counts.items())
    return as_csv(("backend", "op", "dtype", "cases", *COUNTS), rows)


def defects_csv(defects: Iterable[Defect]) -> str:
    rows = ([getattr(defect, name) for name in _DEFECT_COLUMNS] for defect in defects)
    return as_csv(_DEFECT_COLUMNS, rows)


def findings_csv(result: RunResult) -> str:
    reasons = {name: text for each in result.defects for name, text in each.reasons.items()}
    rows = (
        [
            *(getattr(each, name) for name in _FINDING_COLUMNS),
            *(reasons.get(each.id, ""), each.check, each.form, each.motif, each.traits.passes),
        ]
        for each in result.findings
    )
    return as_csv((*_FINDING_COLUMNS, "reason", "check", "form", "motif", "passes"), rows)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        value = " ".join(each.id if isinstance(each, Finding) else each for each in value)
    if isinstance(value, bool):
        return str(value).lower()
    return for_spreadsheet(value) if isinstance(value, str) else value
