"""Draws each case once, and hands it to every lane."""

from collections.abc import Callable, Mapping, Sequence

from opconform.case import Case
from opconform.compare.examiner import Examiner, harness_error
from opconform.compare.oracle import Oracle
from opconform.compare.static import inferences_of
from opconform.errors import SpecError
from opconform.execution.lane import BATCH, Lane
from opconform.execution.quarantine import Quarantine
from opconform.execution.schedule import schedule
from opconform.findings.tally import Tally
from opconform.generate.cases import draw_case
from opconform.generate.plan import CaseKey, Selection
from opconform.generate.strata import dtype_at
from opconform.history.series import Series
from opconform.spec.spec import Spec

_MOST_KEPT_ELEMENTS = 300_000


def sweep(
    spec: Spec,
    selection: Selection,
    start: int,
    tallies: Mapping[Examiner, Tally],
    records: Mapping[Examiner, Sequence[Series]],
    advance: Callable[[int], None],
) -> list[Lane]:
    """Run and classify. The recorded seeds come first, as on the night that they were recorded."""
    kept: dict[CaseKey, Case] = {}

    def draw(index: int) -> Case:
        """Sampling looks at the same cases for every slow lane, so all but huge ones are kept."""
        case = kept.get((selection.seed, index)) or draw_case(spec, selection.seed, index)
        if case.size < _MOST_KEPT_ELEMENTS:
            kept[selection.seed, index] = case
        return case

    lanes = []
    for runner, tally in tallies.items():
        quarantine = Quarantine()
        for examiner in (runner, *inferences_of(runner)):
            cases = schedule(examiner.caller, selection, start, records[runner], draw)
            lanes.append(Lane(examiner, cases, tally, quarantine))
    planned = {key for lane in lanes for key in lane.schedule.planned}
    keys = sorted(planned.union(*(lane.schedule.taken for lane in lanes)))
    for seed in sorted({key[0] for key in keys}, key=lambda seed: (seed == selection.seed, seed)):
        wanted = [key for key in keys if key[0] == seed]
        for first in range(0, len(wanted), BATCH):
            batch, oracles = wanted[first : first + BATCH], {}
            for key in batch:
                try:
                    case = kept.pop(key) if key in kept else draw_case(spec, *key)
                    oracles[key] = Oracle(spec, case)
                except SpecError as error:
                    for lane in (lane for lane in lanes if not lane.static):
                        lane.count(key, dtype_at(spec, key[1]), harness_error(str(error)))
            for lane in lanes:
                lane.take(oracles)
            advance(len(planned.intersection(batch)))
        for lane in lanes:
            lane.drain()
    return lanes
