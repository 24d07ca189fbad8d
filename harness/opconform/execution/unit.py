"""Carries out one unit of work: draws each case once, and hands it to every lane."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from opconform.backends.process import Worker
from opconform.baseline.model import Baseline
from opconform.baseline.witnesses import examine_baseline
from opconform.case import Case
from opconform.compare.examiner import Examiner, harness_error
from opconform.compare.oracle import Oracle
from opconform.compare.static import inferences_of
from opconform.errors import SpecError
from opconform.execution.lane import BATCH, Lane
from opconform.execution.quarantine import Quarantine
from opconform.execution.sampling import sample
from opconform.findings.tally import Counts, Tally
from opconform.generate.cases import draw_case
from opconform.generate.strata import dtype_at
from opconform.spec.spec import Spec

_MOST_KEPT_ELEMENTS = 10_000


@np.errstate(all="ignore")
def run_unit(
    spec: Spec,
    seed: int,
    indices: Sequence[int],
    workers: Sequence[Worker],
    advance: Callable[[int], None] = lambda _: None,
    baseline: Baseline | None = None,
) -> list[Tally]:
    runners = [Examiner(spec, worker) for worker in workers]
    tallies = [Tally(each.backend.name, defaultdict(Counts), [], Counter()) for each in workers]
    kept: dict[int, Case] = {}

    def draw(index: int) -> Case:
        """Sampling looks at the same cases for every slow lane, so the small ones are kept."""
        case = kept.get(index) or draw_case(spec, seed, index)
        if case.size < _MOST_KEPT_ELEMENTS:
            kept[index] = case
        return case

    lanes = []
    for runner, tally in zip(runners, tallies, strict=True):
        quarantine = Quarantine()
        for examiner in (runner, *inferences_of(runner)):
            lanes.append(Lane(examiner, sample(examiner.caller, draw, indices), tally, quarantine))
    for start in range(0, len(indices), BATCH):
        batch, oracles = indices[start : start + BATCH], {}
        for index in batch:
            try:
                oracles[index] = Oracle(spec, draw(index))
            except SpecError as error:
                for lane in (lane for lane in lanes if not lane.static):
                    lane.count(dtype_at(spec, index), harness_error(str(error)))
        for lane in lanes:
            lane.take(oracles)
        advance(len(batch))
    for lane in lanes:
        lane.drain()
    for lane in lanes:
        lane.finish(runners)
    for runner, tally in zip(runners, tallies, strict=True):
        if baseline:
            examine_baseline(baseline, runner, runners, tally)
    for worker in workers:
        worker.rest()
    return tallies
