"""Carries out one unit of work: draws, checks, triages, shrinks and confirms."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from opconform.backends.process import Worker
from opconform.checks.check import Check
from opconform.checks.choice import check_for
from opconform.checks.inference import InferenceCheck
from opconform.formats.baseline.model import Baseline
from opconform.model.plan import Selection
from opconform.model.provenance import machine_kind
from opconform.model.results import BackendResult
from opconform.model.series import Series, by_cell, nearest
from opconform.model.vocabulary import CheckName
from opconform.runner.conclusion import conclude
from opconform.runner.digest import digest_of_limits, digest_on
from opconform.runner.series import series_of
from opconform.runner.stock import Stock
from opconform.runner.sweep import sweep
from opconform.runner.witnesses import replay_witnesses
from opconform.subjects.subject import Subject


@np.errstate(all="ignore")
def run_unit(
    subject: Subject,
    selection: Selection,
    start: int,
    workers: Sequence[Worker],
    baseline: Baseline | None = None,
    advance: Callable[[int], None] = lambda _: None,
    old_builds: Mapping[str, Callable[[], Worker]] | None = None,
) -> list[BackendResult]:
    """Check the cases of a selection from ``start`` on, and give each backend's result.

    A subject's first unit also replays its witnesses. ``old_builds`` are by backend.
    """
    baseline = baseline or Baseline()
    results = {check_for(subject, each): BackendResult(each.backend.name) for each in workers}
    for check in results:
        check.makes_invalid_calls = CheckName.INVALID in selection.checks
    checks = {check.worker: check for check in results}
    stock = Stock(subject)
    blanks = {worker: _blank_series(subject, worker, stock) for worker in workers}
    known = {worker: baseline.part([worker.backend.name], [subject.name]) for worker in workers}
    records = {checks[each]: _held_to(known[each], blanks[each], selection) for each in workers}
    for task in sweep(subject, stock, selection, start, results, records, advance):
        worker = task.check.worker
        unchanged = {each.build for each in records[checks[worker]]} == {worker.build}
        old = None if unchanged else (old_builds or {}).get(worker.backend.name)
        conclude(task, list(results), known[worker].findings, old and _same_task(task.check, old))
        task.result.series.extend(series_of(task.log, selection, blanks[worker]))
    if start == 0:
        for check, result in results.items():
            replay_witnesses(known[check.worker], selection.taken, check, list(results), result)
    for worker in workers:
        worker.rest()
    return list(results.values())


def _blank_series(subject: Subject, worker: Worker, stock: Stock) -> Series:
    return Series(
        backend=worker.backend.name,
        op=subject.name,
        dtype="",
        inference="",
        seed=0,
        digest=digest_on(subject, worker.backend, stock),
        limits=digest_of_limits(subject.check, worker.backend),
        build=worker.build,
        version=worker.version,
        machine=machine_kind({**worker.backend.settings, **worker.facts}),
        outcomes="",
    )


def _held_to(baseline: Baseline, like: Series, selection: Selection) -> list[Series]:
    """The baseline's series that this run's outcomes will be compared with."""
    cells = by_cell(baseline.record.get(like.op, ()))
    chosen = (series for cell, series in cells.items() if cell[2] in selection.taken)
    return [each for series in chosen for each in nearest(series, like.machine, like.digest)]


def _same_task(check: Check, old_build: Callable[[], Worker]) -> Callable[[], Check]:
    @cache
    def on_the_old_build() -> Check:
        values = check_for(check.subject, old_build())
        return InferenceCheck(values, check.task) if check.task.inference else values

    return on_the_old_build
