"""Draws each case of a unit once, and hands it to every task of every backend."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from opconform.checks.inference import inferences_of
from opconform.checks.values import ValueCheck
from opconform.errors import SpecError
from opconform.model.plan import CaseKey, Selection
from opconform.model.results import BackendResult
from opconform.model.series import Series
from opconform.oracle.verdict import harness_error
from opconform.runner.quarantine import Quarantine
from opconform.runner.schedule import schedule
from opconform.runner.stock import Stock
from opconform.runner.task_run import BATCH, TaskRun
from opconform.subjects.subject import Subject


def sweep(
    subject: Subject,
    stock: Stock,
    selection: Selection,
    start: int,
    results: Mapping[ValueCheck, BackendResult],
    records: Mapping[ValueCheck, Sequence[Series]],
    advance: Callable[[int], None],
) -> list[TaskRun]:
    """Run and triage a unit's cases. The recorded seeds come first, as when they were recorded."""
    draw = partial(stock.look_at, selection.seed)
    tasks = []
    for values, result in results.items():
        quarantine = Quarantine()
        for check in (values, *inferences_of(values)):
            cases = schedule(check, selection, start, records[values], draw)
            tasks.append(TaskRun(check, cases, result, quarantine))
    planned = {key for task in tasks for key in task.schedule.planned}
    keys = sorted(set[CaseKey]().union(*(task.wanted() for task in tasks)))
    advance(len(planned.difference(keys)))
    for seed in sorted({key[0] for key in keys}, key=lambda seed: (seed == selection.seed, seed)):
        wanted = [key for key in keys if key[0] == seed]
        for first in range(0, len(wanted), BATCH):
            batch, drawn = wanted[first : first + BATCH], {}
            for key in batch:
                try:
                    drawn[key] = stock.take(*key)
                except SpecError as error:
                    for task in (task for task in tasks if not task.infers):
                        task.count(key, subject.dtypes.dtype_at(key[1]), harness_error(str(error)))
            for task in tasks:
                task.take(drawn)
            advance(len(planned.intersection(batch)))
        for task in tasks:
            task.drain()
    return tasks
