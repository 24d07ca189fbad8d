"""Carries out one unit of work."""

from collections.abc import Callable, Sequence

import numpy as np

from opconform.backends.process import Worker
from opconform.baseline.model import Baseline
from opconform.baseline.witnesses import examine_baseline
from opconform.compare.examiner import Examiner
from opconform.execution.control import mark_variants
from opconform.execution.sweep import sweep
from opconform.findings.tally import Tally
from opconform.generate.plan import Selection
from opconform.spec.spec import Spec


@np.errstate(all="ignore")
def run_unit(
    spec: Spec,
    selection: Selection,
    start: int,
    workers: Sequence[Worker],
    baseline: Baseline | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> list[Tally]:
    """An op's first unit also replays its witnesses."""
    tallies = {Examiner(spec, worker): Tally(worker.backend.name) for worker in workers}
    runners = list(tallies)
    for lane in sweep(spec, selection.seed, selection.indices(spec, start), tallies, advance):
        lane.finish(runners)
    for runner, tally in tallies.items():
        if baseline:
            own = baseline.part([tally.backend], [spec.op])
            if start == 0:
                examine_baseline(own, selection.taken, runner, runners, tally)
            mark_variants(own, selection if start == 0 else None, runner, tally)
        runner.worker.rest()
    return list(tallies.values())
