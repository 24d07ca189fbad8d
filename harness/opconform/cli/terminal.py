"""What the commands print."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table

from opconform.model.vocabulary import Status
from opconform.text import counted, one_line

if TYPE_CHECKING:
    from opconform import Defect, Regression, RunResult, Site

MOST_ROWS = 10
_LONGEST_STEP = 200
_STARTING = "Starting the backends"
_CONFIRMING = "Confirming any failures"  # which takes minutes where a call hangs


def _console() -> Console:
    width = None if sys.stdout.isatty() else 200
    return Console(markup=False, emoji=False, highlight=False, width=width)


def show_error(message: str) -> None:
    for line in message.splitlines():
        print(f"error: {one_line(line)}", file=sys.stderr)


def show_step(line: str) -> None:
    print(one_line(line)[:_LONGEST_STEP], file=sys.stderr)


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """Show progress: a bar on a terminal, and elsewhere a line for every tenth of the work."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    # Drawn from this thread only: the jobs are forked meanwhile, which a thread makes unsafe.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(_STARTING, total=None)
    with bar:
        yield lambda done, total: bar.update(
            task,
            description=_CONFIRMING if done == total else "Cases" if done else _STARTING,
            completed=done,
            total=total,
            refresh=True,
        )


def _progress_lines() -> Callable[[int, int], None]:
    start, shown = time.monotonic(), -1

    def report(done: int, total: int) -> None:
        nonlocal shown
        if total and 10 * done // total > shown:
            shown = 10 * done // total
            line = f"{done:,} of {total:,} cases, {time.monotonic() - start:.0f} s"
            print(f"{line}. {_CONFIRMING}." if done == total else line, file=sys.stderr)

    return report


def show_rows(columns: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in columns:
        numeric = all(isinstance(row[name], int) for row in rows)
        table.add_column(name, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_cell(row[name]) for name in columns))
    console = _console()
    for line in console.render_lines(table, pad=False):
        print("".join(segment.text for segment in line).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_cell(item)}" for key, item in value.items())
    if isinstance(value, float):
        return f"{100 * value:g}%"
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else one_line(str(value or ""))


def show_run(result: RunResult) -> None:
    from opconform.report import regressions, totals  # noqa: PLC0415 (slow to import)

    executed, others = totals.executed(result), totals.other_checks(result)
    print()
    show_rows(list(executed[0]), executed)
    if any(count for row in others for name, count in row.items() if name != "backend"):
        print()
        show_rows(list(others[0]), others)
    if starved := totals.lack_of_memory(result):
        print(f"\n{starved}")
    if worse := worse_rows(result.regressions):
        print(f"\n{counted(sum(row['cases'] for row in worse), 'case')} got worse:")
        show_rows(list(worse[0]), worse[:MOST_ROWS])
    if bisect := regressions.bisect_command(result, result.folder):
        print(f"\nTo find the release that did it: {bisect}")
    _show_gravest(result)
    for error in result.harness_errors[:MOST_ROWS]:
        show_error(one_line(error.message))
    if result.incomplete:
        show_error(f"the run is incomplete: {'; '.join(result.incomplete)}")
    for doubt in result.doubts:
        if doubt not in result.incomplete:
            print(f"\nBesides, {one_line(doubt)}")
    print(f"\n{totals.headline(result).capitalize()}. Open {result.folder / 'report.html'}")
    worst_first = (f for each in result.defects for f in each.findings if f.fails(result.fail_on))
    scripts = (result.folder / "findings" / f"{finding.id}.py" for finding in worst_first)
    if script := next(filter(Path.exists, scripts), None):
        print(f"Each finding has a script that shows it, such as {script}")


def worse_rows(regressions: Sequence[Regression]) -> list[dict[str, Any]]:
    from opconform.report.regressions import worsenings  # noqa: PLC0415 (slow to import)

    return list(map(asdict, worsenings(regressions)))


def show_site(site: Site) -> None:
    if site.incomplete:
        print(f"Every page says that a run is incomplete: {one_line('; '.join(site.incomplete))}.")
    sizes = counted(site.ops, "op"), counted(len(site.backends), "backend")
    print(f"{' on '.join(sizes)}, {counted(site.findings, 'finding')}. Open {site.index}")


def _show_gravest(result: RunResult) -> None:
    """Print the worst defects, leaving out those that the baseline knows."""
    news = [finding for finding in result.findings if finding.status is not Status.KNOWN]
    defects = [each for each in result.defects if each.status is not Status.KNOWN]
    if defects:
        print()
        rows = list(map(_defect_row, defects[:MOST_ROWS]))
        show_rows([name for name in rows[0] if any(row[name] for row in rows)], rows)
    if known := sum(each.already_known for each in defects):
        print(f"\nopconform has seen {known:,} of {counted(len(defects), 'defect')} before.")
    if suspect := sorted({finding.op for finding in news if finding.reference_suspect}):
        print(f"\nThe reference is suspect where frameworks agree against it: {', '.join(suspect)}")


def _defect_row(defect: Defect) -> dict[str, Any]:
    shown = next(each for each in defect.findings if each.status is defect.status)
    return {
        "severity": defect.severity,
        "status": defect.status,
        "backend": defect.backends,
        "defect": defect.title,
        "finding": shown.id,
        "issue": defect.issue,
    }
