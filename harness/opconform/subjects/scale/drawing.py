"""Draws the large case of a slot: a small call of the op, the sizes to stretch, and how far."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import combinations, islice, pairwise
from typing import NamedTuple

import numpy as np

from opconform.errors import SpecError
from opconform.generate.cases import draw_in
from opconform.generate.lengthening import Size, drawn_again, with_sizes
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN
from opconform.model.case import Case, Choice, Role
from opconform.model.randomness import RandomSource
from opconform.model.vocabulary import Form
from opconform.presentations.stretch import MARKED, Stretch
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform.subjects.scale.fitting import fitted, sizes_of, spec_for
from opconform.subjects.scale.growth import Irregular, shifted, stretch_of, with_extra
from opconform.subjects.scale.oracle import LOOSEST, Twins, twins_of
from opconform.subjects.scale.schedule import STALL_POWER, Extent, Slot, Values
from opconform.subjects.scale.values import operands_with
from opconform_reference.answer import Array

_PERIODS = {1: 7, 2: 3}  # by the number of long axes
_MIDDLE = 5  # the slices between the tiles
_ATTEMPTS, _ATTEMPTS_FOR_A_SUM = 20, 8
_CANDIDATES, _HUGE_CANDIDATES = 2, 6  # the most cases to choose among
_SHORTEST = 2**14  # a case with fewer elements is not large
_MOST_CHEAP = 2**19  # a case of any slot may have so many elements
_THREADS = (2, 3, 4, 4)


class _Candidate(NamedTuple):
    """A valid case. It is ``ideal`` if it is all that its slot asks for; ``merit`` breaks ties."""

    case: Case
    ideal: bool
    merit: float


class Search:
    """The search for one case. ``turn`` says which sizes come first, so that all get their turn."""

    def __init__(self, op: Op, slot: Slot, random: RandomSource, turn: int) -> None:
        if slot.power == STALL_POWER and slot.values is Values.ONES and not gathers(op):
            slot = slot._replace(power=18)  # it has no count that could stall
        self._op, self._spec, self._slot = op, op.spec, slot
        self._random, self._turn = random, turn
        least = 2**slot.power
        if slot.power < STALL_POWER:
            past = random.one_of((0, 1, random.between(2, 999), least // 4 + random.between(0, 99)))
        elif slot.values is Values.ONES:
            past = least // 4  # a count that stalls is then grossly wrong
        else:
            past = random.between(least // 2**12, least // 2**11)
        self._size = least + past
        wide = slot.power == STALL_POWER and slot.values is Values.PEAK and random.chance(0.4)
        columns = 2 if wide else 1
        self._most = max(self._size * columns * 33 // 32, _MOST_CHEAP)

    def best(self, seed: int, stratum: Stratum) -> Case | None:
        """The first case that is all that the slot asks for, or else the best of a few."""
        found: list[_Candidate] = []
        enough = _HUGE_CANDIDATES if self._slot.is_huge else _CANDIDATES
        sums = self._slot.values not in (Values.PLAIN, Values.PEAK) and gathers(self._op)
        for attempt, case in self.recipes(seed, stratum):
            with suppress(SpecError, Irregular):  # the reference has refused a size
                if sums and attempt < _ATTEMPTS_FOR_A_SUM and not self._twins(case).gathers:
                    continue
                if candidate := self._sized(case, sums=sums):
                    found.append(candidate)
            if len(found) == enough or (found and found[-1].ideal):
                break
        return max(found, key=lambda each: (each.ideal, each.merit)).case if found else None

    def recipes(self, seed: int, stratum: Stratum) -> Iterator[tuple[int, Case]]:
        """Valid cases that can grow, each with the number of its attempt."""
        for attempt in range(_ATTEMPTS):
            usual = stratum.with_defaults and attempt < _ATTEMPTS_FOR_A_SUM
            own = stratum if usual else stratum._replace(visit=stratum.visit + attempt)
            small, _ = draw_in(self._spec, seed, own, self._random)
            ways = self._ways(small, attempt) or [()]
            with suppress(SpecError):
                if case := self._lengthened(small, ways[(self._turn + attempt) % len(ways)]):
                    yield attempt, case

    def _sized(self, case: Case, *, sums: bool) -> _Candidate | None:
        """A recipe at the size of the slot, or as near to that as its result can be told."""
        slot, most = self._slot, self._most
        case = self._narrowed(case, most)
        twins = self._twins(case)
        carried = twins.extrapolated is not None
        if twins.gathers or not carried or slot.values is Values.PEAK:
            operands = operands_with(self._spec, case, slot.values, self._random)
            case = self._redrawn(case, case.choices, operands) or case
        case = self._cut(case, lambda twins, extra: twins.elements(extra) > most)
        if self._twins(case).extrapolated is None:
            case = self._narrowed(case, min(most, twins.most))
            if self._twins(case).quadratic:
                return None
            case = self._cut(case, Twins.too_long)
            case = self._cut(case, lambda twins, n: twins.looseness(n) > 0.9 * LOOSEST)
        shifted(case)  # which raises if an index has left its dtype
        twins, extra = self._twins(case), stretch_of(case).extra
        reached = max(twins.elements(extra), self._span(case, extra)) / 2**slot.power
        if twins.elements(extra) < max(_SHORTEST, twins.elements(0) + 1):
            return None
        if slot.is_huge:  # the least memory, so that the most machines can run it
            spent = sum(twins.bytes_at(extra))
            whole = twins.elements(extra) > 2**slot.power
            # About a byte for the operand, and one for the result.
            lean = spent < 2.2 * 2**slot.power
            return _Candidate(case, whole and lean, 1 / spent if whole else 0)
        return _Candidate(case, twins.gathers if sums else reached >= 1, min(reached, 1))

    def _ways(self, case: Case, attempt: int) -> list[tuple[Size, ...]]:
        """The sizes that may be stretched together. A plane has neighbours if it can."""
        short = self._spec.file.large.short
        sizes = [size for size in _sizes_in(case) if size[0] not in short]
        if self._slot.extent is Extent.PLANE and attempt < _ATTEMPTS // 2:
            pairs = [pair for pair in pairwise(sizes) if pair[0][0] == pair[1][0]]
            if pairs := pairs or list(combinations(sizes, 2)):
                return list(pairs)
        return [(size,) for size in sizes]

    def _lengthened(self, small: Case, sizes: tuple[Size, ...]) -> Case | None:
        """The recipe of a case with these sizes long, and its numbers spread over their ranges."""
        if not sizes:
            return None
        period = _PERIODS[len(sizes)]
        threads = self._random.one_of(_THREADS) if self._slot.form is Form.THREADS else 1
        how = Stretch(
            self._slot.form, (), period=period, sizes=tuple(map(list, sizes)), threads=threads
        )
        spec = spec_for(self._spec, how)
        choices = with_sizes(small.choices, dict.fromkeys(sizes, 2 * (MARKED + period) + _MIDDLE))
        before = drawn_again(spec, small, small.choices, small.operands)
        attempt = self._random.between(0, 2**30)
        drawn = before and drawn_again(spec, small, choices, {}, before[1], attempt)
        if drawn is None or any(
            drawn[0].choices[k].values[n] != choices[k].values[n] for k, n in sizes
        ):
            return None
        case = Stretch.set(drawn[0], how)
        if found := fitted(self._spec, case):
            return found
        # Values that must be sorted, or whose product must fit, can repeat only if they are ones.
        ones = {name: np.ones_like(x) for name, x in case.operands.items()}
        return self._redrawn(case, case.choices, ones)

    def _redrawn(
        self, case: Case, choices: Mapping[str, Choice], operands: dict[str, Array]
    ) -> Case | None:
        """The recipe with other choices or values, if it is then valid at any length."""
        spec = spec_for(self._spec, how := stretch_of(case))
        drawn = drawn_again(spec, case, choices, operands)
        return drawn and fitted(self._spec, Stretch.set(drawn[0], how))

    def _narrowed(self, case: Case, most: int) -> Case:
        """The case at the slot's size, with other sizes at 1 until it stays within ``most``."""
        how = stretch_of(case)
        others = [size for size in _sizes_in(case) if size not in sizes_of(how)]
        extra = self._extra_for(case)
        for size in self._random.shuffled(others) if self._slot.extent is not Extent.TENSOR else ():
            if (elements := self._twins(case).elements(extra)) <= most:
                break
            choices = with_sizes(case.choices, {size: 1}) if size in _sizes_in(case) else None
            if choices and choices != case.choices:
                narrower = self._redrawn(case, choices, case.operands)
                if narrower and self._twins(narrower).elements(extra) < elements:
                    case = narrower
        return with_extra(case, extra)

    def _twins(self, case: Case) -> Twins:
        return twins_of(self._op, case, STANDARD)

    def _span(self, case: Case, extra: int) -> int:
        """The length of the long axis, or the area of the plane."""
        sizes = sizes_of(stretch_of(case))
        return math.prod(case.choices[key].values[n] + extra for key, n in sizes)

    def _extra_for(self, case: Case) -> int:
        """The least ``extra`` at which the case has the size of the slot."""
        twins, whole = self._twins(case), self._slot.extent is Extent.TENSOR

        def reaches(extra: int) -> bool:
            elements = twins.elements(extra) if whole else 0
            return bool(max(self._span(case, extra), elements) >= self._size)

        return bisect_left(range(self._size), True, key=reaches)

    def _cut(self, case: Case, too_long: Callable[[Twins, int], bool]) -> Case:
        """The case at the greatest ``extra``, up to its own, that is not ``too_long``."""
        twins, extra = self._twins(case), stretch_of(case).extra
        if not too_long(twins, extra):
            return case
        # In steps that keep the twins the same.
        lesser = range(extra % (step := twins.places(1)[1]), extra, step)
        fitting = bisect_left(lesser, True, key=lambda each: too_long(twins, each))
        return with_extra(case, lesser[fitting - 1] if fitting else 0)


def probe(op: Op) -> Iterator[Case]:
    """Some recipes of an op, which show what it can do."""
    search = Search(op, Slot(Form.LARGE, 15, Extent.AXIS, Values.PLAIN), RandomSource(op.name), 0)
    stratum = Stratum(op.spec.dtypes[0], ShapeClass.SMALL, PLAIN)
    return (case for _, case in search.recipes(0, stratum))


@cache
def gathers(op: Op) -> bool:
    """Whether the op has a size along which it adds up or counts."""
    with suppress(SpecError, Irregular):
        return any(twins_of(op, case, STANDARD).gathers for case in islice(probe(op), 16))
    return False


def _sizes_in(case: Case) -> Iterator[Size]:
    for key, choice in case.choices.items():
        if choice.role in (Role.SHAPE, Role.SIZE):
            yield from ((key, position) for position in range(len(choice.values)))
