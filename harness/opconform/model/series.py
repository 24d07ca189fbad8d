"""A series: the outcomes of one dtype's cases of an op, on one backend and one kind of machine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from opconform.model.finding import Cell
from opconform.model.outcome import NOT_RUN, read_outcomes, spell_outcomes


@dataclass(frozen=True, kw_only=True, slots=True)
class Series:
    """The outcomes of one dtype's cases, each addressed by its position among them.

    Attributes:
        inference: The name of the inference, or empty for the results.
        machine: The kind of machine: the device, and the instruction sets.
        digest: Of the op's cases, oracle and bindings. Outcomes under two digests do not compare.
        limits: A hash of the messages that make an exception ``unsupported``.
        build: The hash of the backend's files.
        outcomes: As `spell_outcomes` writes them.
        findings: By id, the positions of its cases. A baseline keeps the ids alone.
        against: The outcomes on the old build, of the failing cases that were put to it.
    """

    backend: str
    op: str
    dtype: str
    inference: str
    seed: int
    machine: str
    digest: str
    limits: str = ""
    build: str
    version: str
    outcomes: str
    findings: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    against: str = ""

    @property
    def cell(self) -> Cell:
        return self.backend, self.op, self.dtype


def nearest(series: Sequence[Series], machine: str, digest: str) -> list[Series]:
    """The series of one cell that a run on this kind of machine is compared with."""
    ours = machine.split()

    def distance(kind: str) -> tuple[bool, int, str]:
        theirs = kind.split()
        return theirs[0] != ours[0], len(set(theirs) ^ set(ours)), kind

    valid = [each for each in series if each.digest == digest]
    kind = min({each.machine for each in valid}, key=distance, default=None)
    return [each for each in valid if each.machine == kind]


def by_cell(series: Iterable[Series]) -> dict[Cell, list[Series]]:
    cells: dict[Cell, list[Series]] = {}
    for each in series:
        cells.setdefault(each.cell, []).append(each)
    return cells


def united(series: Iterable[Series]) -> tuple[Series, ...]:
    """Join the parts that several units have of each series."""
    whole: dict[tuple[object, ...], Series] = {}
    for part in series:
        key = (*part.cell, part.inference, part.seed, part.machine, part.digest, part.build)
        if (so_far := whole.setdefault(key, part)) is not part:
            ids = {*so_far.findings, *part.findings}
            whole[key] = replace(
                part,
                outcomes=overlay(so_far.outcomes, part.outcomes),
                against=overlay(so_far.against, part.against),
                findings={n: so_far.findings.get(n, ()) + part.findings.get(n, ()) for n in ids},
            )
    return tuple(whole.values())


def overlay(one: str, other: str) -> str:
    """One's outcomes, and the other's for the cases that it did not run."""
    pairs = zip_longest(read_outcomes(one), read_outcomes(other), fillvalue=NOT_RUN)
    return spell_outcomes(second if first == NOT_RUN else first for first, second in pairs)
