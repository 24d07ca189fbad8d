"""What `diff` and `baseline` print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from opconform.cli.terminal import show_error, show_rows, worse_rows
from opconform.text import counted, one_line

if TYPE_CHECKING:
    from opconform import BaselineUpdate, Finding, RunDiff

DIFF_FORMAT = 2

_CELL = ("backend", "op", "dtype")
_COLUMNS = ("id", "kind", "op", "backend", "dtype", "trigger")
_FIELDS = ("id", *_CELL, "kind", "trigger", "symptom", "severity", "status", "cases", "detail")


def diff_document(diff: RunDiff) -> dict[str, Any]:
    def fields(finding: Finding) -> dict[str, Any]:
        return _row(finding, _FIELDS)

    return {
        "format": DIFF_FORMAT,
        "regressions": list(map(asdict, diff.regressions)),
        "new": list(map(fields, diff.new)),
        "changed": [{"old": fields(old), "new": fields(new)} for old, new in diff.changed],
        "regressed": list(map(fields, diff.regressed)),
        "discovered": list(map(fields, diff.discovered)),
        "fixed": list(map(fields, diff.fixed)),
        "unseen": list(map(fields, diff.unseen)),
        "support_lost": _cells(diff.support_lost),
        "support_gained": _cells(diff.support_gained),
        "environment": _environment(diff),
        "incomplete": diff.incomplete,
    }


def show_diff(diff: RunDiff) -> None:
    columns = (*_COLUMNS, "symptom", "severity")
    changed = [
        _row(new, ("id", "op", "backend", "dtype", "trigger"))
        | {"was": _manner(old), "is": _manner(new)}
        for old, new in diff.changed
    ]
    tables = {
        "Worse": worse_rows(diff.regressions),
        "New": [_row(each, (*columns, "status")) for each in diff.new],
        "Support lost": _cells(diff.support_lost),
        "Changed": changed,
        "Regressed": [_row(each, columns) for each in diff.regressed],
        "Discovered": [_row(each, columns) for each in diff.discovered],
        "Fixed": [_row(each, columns) for each in diff.fixed],
        "Support gained": _cells(diff.support_gained),
        "Not seen again": [_row(each, columns) for each in diff.unseen],
    }
    if not any(tables.values()):
        print("Nothing is known to have changed.\n")
    for title, rows in (tables | {"Differences in the environment": _environment(diff)}).items():
        if rows:
            print(f"{title}: {len(rows):,}")
            show_rows(list(rows[0]), rows)
            print()
    for reason in diff.incomplete:
        show_error(f"the comparison is incomplete: {reason}")


def show_update(update: BaselineUpdate, file: Path) -> None:
    if update.removed:
        print("Fixed or stale, and removed:")
        columns = (*_COLUMNS, "issue", "note")
        show_rows(columns, [_row(each, columns) for each in update.removed])
        print()
    print(
        f"{file} holds {counted(update.findings, 'finding')}: {len(update.added):,} added, "
        f"{len(update.removed):,} removed. Supported cells: {len(update.support_gained):,} added, "
        f"{len(update.support_lost):,} removed."
    )
    print(f"The outcome of each case is in {update.record}. Commit the two files together.")
    if update.unrecorded:
        cells = counted(len(update.unrecorded), "cell")
        why = "the run has fewer cases of them, or had a harness error, or is of format 1"
        print(f"The record of {cells} is unchanged: {why}.")
    if update.unseen:
        kept = f"Kept {counted(len(update.unseen), 'finding')} that the run did not show."
        print(f"{kept} One is removed once its witness passes, in a run with --baseline.")
    if update.incomplete:
        print(one_line(f"The run is incomplete: {'; '.join(update.incomplete)}."))


def _row(finding: Finding, columns: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in columns}


def _manner(finding: Finding) -> str:
    manner = f"{finding.kind} {finding.symptom}".strip()
    return f"{manner} (flaky)" if finding.status == "flaky" else manner


def _cells(cells: Sequence[tuple[str, str, str]]) -> list[dict[str, str]]:
    return [dict(zip(_CELL, cell, strict=True)) for cell in cells]


def _environment(diff: RunDiff) -> list[dict[str, str]]:
    return [{"what": name, "old": old, "new": new} for name, (old, new) in diff.environment.items()]
