"""Carries out one unit of work."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from opconform.backends.process import Worker
from opconform.baseline.model import Baseline
from opconform.baseline.witnesses import replay_witnesses
from opconform.compare.examiner import Examiner
from opconform.compare.static import StaticExaminer
from opconform.execution.conclusion import conclude, series_of
from opconform.execution.sweep import sweep
from opconform.findings.tally import Tally
from opconform.generate.plan import Selection
from opconform.history.digest import op_digest
from opconform.history.series import Series, by_cell, nearest
from opconform.spec.spec import Spec
from opconform.store.provenance import machine_kind


@np.errstate(all="ignore")
def run_unit(
    spec: Spec,
    selection: Selection,
    start: int,
    workers: Sequence[Worker],
    baseline: Baseline | None = None,
    advance: Callable[[int], None] = lambda _: None,
    old_builds: Mapping[str, Callable[[], Worker]] | None = None,
) -> list[Tally]:
    """An op's first unit also replays its witnesses. ``old_builds`` are by backend."""
    baseline = baseline or Baseline()
    tallies = {Examiner(spec, worker): Tally(worker.backend.name) for worker in workers}
    runners = list(tallies)
    blanks = {runner.worker: _blank_series(spec, runner.worker) for runner in runners}
    known = {worker: baseline.part([worker.backend.name], [spec.op]) for worker in workers}
    records = {
        runner: _held_to(known[runner.worker], blanks[runner.worker], selection)
        for runner in runners
    }
    for lane in sweep(spec, selection, start, tallies, records, advance):
        examiner, worker = lane.log.examiner, lane.log.examiner.worker
        runner = next(each for each in runners if each.worker is worker)
        unchanged = {each.build for each in records[runner]} == {worker.build}
        old = None if unchanged else (old_builds or {}).get(worker.backend.name)
        conclude(lane, runners, known[worker].findings, old and _same_task(examiner, old))
        lane.tally.series.extend(series_of(lane.log, selection, blanks[worker]))
    for runner, tally in tallies.items():
        if start == 0:
            replay_witnesses(known[runner.worker], selection.taken, runner, runners, tally)
    for worker in workers:
        worker.rest()
    return list(tallies.values())


def _blank_series(spec: Spec, worker: Worker) -> Series:
    return Series(
        backend=worker.backend.name,
        op=spec.op,
        dtype="",
        inference="",
        seed=0,
        digest=op_digest(spec, worker.backend),
        build=worker.build,
        version=worker.version,
        machine=machine_kind({**worker.backend.settings, **worker.facts}),
        outcomes="",
    )


def _held_to(baseline: Baseline, like: Series, selection: Selection) -> list[Series]:
    cells = by_cell(baseline.record.get(like.op, ()))
    chosen = (series for cell, series in cells.items() if cell[2] in selection.taken)
    return [each for series in chosen for each in nearest(series, like.machine, like.digest)]


def _same_task(examiner: Examiner, old_build: Callable[[], Worker]) -> Callable[[], Examiner]:
    @cache
    def on_the_old_build() -> Examiner:
        runner, task = Examiner(examiner.spec, old_build()), examiner.caller.task
        return StaticExaminer(runner, task) if task.inference else runner

    return on_the_old_build
