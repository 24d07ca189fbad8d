"""The cases that one task takes in a unit: its share of the plan's, and the baseline's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from opconform.checks.caller import Caller
from opconform.model.case import Case
from opconform.model.cycle import DtypeCycle
from opconform.model.outcome import NOT_RUN, CaseOutcome, read_outcomes
from opconform.model.plan import CaseKey, Selection
from opconform.model.series import Series
from opconform.model.vocabulary import CheckName
from opconform.runner.sampling import sample


@dataclass(frozen=True)
class Schedule:
    """The cases of a task. All that are ``planned`` are counted, and those ``taken`` are run.

    If it is ``exhaustive``, they are run even in a dtype that the framework keeps refusing.
    With ``only_invalid``, nothing counts but their invalid calls.
    """

    planned: frozenset[CaseKey]
    taken: frozenset[CaseKey]
    recorded: Mapping[CaseKey, CaseOutcome]
    exhaustive: bool = False
    only_invalid: bool = False


def schedule(
    caller: Caller,
    selection: Selection,
    start: int,
    record: Sequence[Series],
    draw: Callable[[int], Case],
) -> Schedule:
    """A task's schedule. A recorded case that is no unit's own goes to the op's first unit."""
    cycle, seed = caller.subject.dtypes, selection.seed
    check = CheckName.INFERENCE if caller.task.inference else caller.subject.check
    if check not in selection.checks and CheckName.INVALID not in selection.checks:
        return Schedule(frozenset(), frozenset(), {})
    own = selection.indices(cycle, start)
    planned, last = frozenset((seed, index) for index in own), selection.last_index(cycle)
    recorded = {
        key: outcome
        for series in record
        if series.inference == caller.task.inference
        for key, outcome in _cases(cycle, series)
        if key in planned or (start == 0 and (key[0] != seed or key[1] > last))
    }
    taken = own if selection.share == "all" else sample(caller, seed, draw, own)
    keys = frozenset({(seed, index) for index in taken} | recorded.keys())
    return Schedule(
        planned, keys, recorded, selection.share == "all", check not in selection.checks
    )


def _cases(cycle: DtypeCycle, series: Series) -> Iterator[tuple[CaseKey, CaseOutcome]]:
    pairs = zip(cycle.indices([series.dtype]), read_outcomes(series.outcomes), strict=False)
    return (((series.seed, index), outcome) for index, outcome in pairs if outcome != NOT_RUN)
