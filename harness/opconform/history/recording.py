"""Brings a baseline's record up to date with a run, cell by cell and for its kind of machine."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from opconform.formats.run.database import Contents
from opconform.model.finding import Cell
from opconform.model.outcome import NOT_RUN, UNSTABLE, read_outcomes, spell_outcomes
from opconform.model.series import Series, overlay

Place = tuple[Cell, str]  # a cell, on a kind of machine
Record = dict[Place, list[Series]]


def by_place(series: Iterable[Series]) -> Record:
    places: Record = {}
    for each in series:
        places.setdefault((each.cell, each.machine), []).append(each)
    return places


def recordable(contents: Contents) -> Record:
    """The run's series, apart from those of ops that met a harness error or did not begin."""
    begun = {unit.op for unit in contents.done if unit.start == 0}
    spoiled = {(b, op) for e in contents.harness_errors for b in e.backends for op in e.ops}
    return by_place(s for s in contents.series if s.op in begun and s.cell[:2] not in spoiled)


def updated(
    old: Sequence[Series], run: Sequence[Series], own_seed: int, *, unstable: bool
) -> list[Series] | None:
    """The series of one seed, or None if the run has fewer cases than a record that still applies.

    The recorded seed stays unless the run's own has more cases, so that a night costs no more than
    before. While the op has an ``unstable`` defect, the cases that it has struck stay marked.
    """
    sizes = {each.seed: _size(each) for each in run if not each.inference}
    seed = max(sizes, key=lambda seed: (sizes[seed], seed != own_seed))
    valid = {each.inference: each for each in old if each.digest == run[0].digest}
    if "" in valid and _size(valid[""]) > sizes[seed]:
        return None
    marked = {name: s.outcomes for name, s in valid.items() if unstable and s.seed == seed}
    return [
        replace(each, outcomes=_settled(each.outcomes, marked.get(each.inference, "")), against="")
        for each in run
        if each.seed == seed
    ]


def overlaid(old: Sequence[Series], run: Sequence[Series]) -> list[Series]:
    """The run's series, and the recorded outcomes of what a run of only some checks left out."""
    rules = run[0].digest, run[0].limits
    valid = {(s.inference, s.seed): s for s in old if (s.digest, s.limits) == rules}
    series = valid | {(each.inference, each.seed): each for each in run}
    return [
        replace(each, outcomes=overlay(each.outcomes, valid[key].outcomes))
        if key in valid
        else each
        for key, each in series.items()
    ]


def with_findings(series: Iterable[Series], ids: Collection[str]) -> Iterator[Series]:
    """The series with the cell's findings named in that of the results, and in no inference's."""
    for each in series:
        named: Mapping[str, tuple[int, ...]] = dict.fromkeys(() if each.inference else ids, ())
        yield replace(each, findings=named)


def _size(series: Series) -> int:
    return sum(each != NOT_RUN for each in read_outcomes(series.outcomes))


def _settled(outcomes: str, earlier: str) -> str:
    """The outcomes to record. How an unstable case came out is luck, so it is only marked."""
    if "~" not in outcomes + earlier:  # the mark of an unstable case
        return outcomes
    pairs = zip_longest(read_outcomes(outcomes), read_outcomes(earlier), fillvalue=NOT_RUN)
    return spell_outcomes(UNSTABLE if now.unstable or was.unstable else now for now, was in pairs)
