"""What a run is to do, as plain data that any process can carry out a part of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from opconform import defaults
from opconform.model.cycle import DtypeCycle
from opconform.model.vocabulary import OF_OPS, CheckName, Form

# Fixed, because what is skipped after a crash, and which case is shrunk, is decided per unit.
UNIT_SIZE = 1000

CaseKey = tuple[int, int]  # the seed and the index, from which a subject draws the case
Share = Literal["usual", "all"]


def check_of(subject: str) -> CheckName:
    """The check that a subject's name starts with. That of values stands for all of an op's."""
    start, dot, _ = subject.partition(".")
    return CheckName(start) if dot and start in defaults.OTHER_CASES else CheckName.VALUES


def subject_name(op: str, form: str) -> str:
    """The subject that has the cases of an op in a form, or in none."""
    return f"{Form(form).check}.{op}" if form else op


@dataclass(frozen=True)
class Unit:
    """Some consecutive cases of one op, on every backend. Its result depends on no other unit."""

    op: str
    start: int
    stop: int


@dataclass(frozen=True)
class Selection:
    """The cases that a run takes of an op."""

    seed: int
    cases: int
    dtypes: tuple[str, ...]
    excluded: tuple[str, ...]
    share: Share = "usual"
    checks: tuple[CheckName, ...] = OF_OPS

    @property
    def taken(self) -> set[str]:
        return set(self.dtypes) - set(self.excluded)

    def last_index(self, cycle: DtypeCycle) -> int:
        """The index of the last case, in any unit."""
        return next(cycle.indices(self.dtypes, self.cases - 1))

    def indices(self, cycle: DtypeCycle, start: int = 0) -> list[int]:
        """The indices of one unit. Dtypes pick among the op's cases; excluding only drops some."""
        chosen = islice(cycle.indices(self.dtypes, start), min(UNIT_SIZE, self.cases - start))
        return [index for index in chosen if cycle.dtype_at(index) not in self.excluded]


@dataclass(frozen=True)
class Plan:
    """The options of a run.

    Attributes:
        ops: The names of the subjects: ops, and the others under the name of their check.
        other_cases: By check, the cases of each of its subjects, as ``cases`` are those of an op.
        excluded: The dtypes that are left out of some ops.
        share: Whether slow modes take their usual share of the cases, or all.
        against: By backend, the version or the interpreter of its old build.
    """

    ops: tuple[str, ...]
    backends: tuple[str, ...]
    dtypes: tuple[str, ...]
    cases: int
    seed: int
    timeout: float
    specs: tuple[str, ...]
    python: Mapping[str, str]
    plugins: tuple[str, ...] = ()
    excluded: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    against: Mapping[str, str] = field(default_factory=dict)
    share: Share = "usual"
    checks: tuple[CheckName, ...] = OF_OPS
    other_cases: Mapping[str, int] = field(default_factory=dict)

    def includes(self, backend: str, op: str, dtype: str) -> bool:
        return backend in self.backends and op in self.ops and dtype in self.selection(op).taken

    def units(self, op: str, cycle: DtypeCycle) -> Iterator[Unit]:
        if (chosen := self.selection(op)).taken.intersection(cycle.names):
            for start in range(0, chosen.cases, UNIT_SIZE):
                yield Unit(op, start, min(start + UNIT_SIZE, chosen.cases))

    def selection(self, op: str) -> Selection:
        cases, excluded = self.other_cases.get(check_of(op), self.cases), self.excluded.get(op, ())
        return Selection(self.seed, cases, self.dtypes, excluded, self.share, self.checks)

    def indices(self, unit: Unit, cycle: DtypeCycle) -> list[int]:
        return self.selection(unit.op).indices(cycle, unit.start)

    def size(self, unit: Unit, cycle: DtypeCycle) -> int:
        return (
            len(self.indices(unit, cycle)) if unit.op in self.excluded else unit.stop - unit.start
        )
