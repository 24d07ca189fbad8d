"""An op's large and threaded calls as a `Subject`."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from opconform_specs import limits

from opconform.backends.calls import Lowered
from opconform.errors import UsageError
from opconform.generate.cases import draw_in
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN
from opconform.model.case import Case
from opconform.model.observation import Refused
from opconform.model.presentation import formless
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.model.tensors import portable
from opconform.model.triggers import BILLIONS, MILLIONS
from opconform.model.vocabulary import CheckName, Reach
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.folded import Folded
from opconform.presentations.stretch import Stretch
from opconform.presentations.strided import Strided
from opconform.spec.code import digest
from opconform.spec.definitions import module_code
from opconform.subjects.derived import Derived, drawn_strides
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform.subjects.scale import fitting
from opconform.subjects.scale.drawing import Search, probe
from opconform.subjects.scale.growth import (
    Irregular,
    alike,
    continued,
    in_full,
    recipes_of,
    shifted,
    stretch_of,
    with_extra,
)
from opconform.subjects.scale.onset import find_onset
from opconform.subjects.scale.oracle import Twins, forget_twins, twins_of
from opconform.subjects.scale.schedule import STALL_POWER, cycle_for, slot_at
from opconform.worker.protocol import Large
from opconform_reference.answer import Array

# Far from the sizes at which defects start, so that a trigger does not hang on a few elements.
_CLASSES = {BILLIONS: 2**29, MILLIONS: 2**22}
_COSTS = {BILLIONS: 12, MILLIONS: 3}  # in evaluations, for the budget of shrinking
_LONG_CONTROL = 1100  # elements, past any vector width and any block of a kernel's inner loop
_STRIDES = 12  # a length with the same remainder by this has the same by strides of 2, 3, 4 and 6
_MOST_MADE = 2**26  # elements of operands that are made only to write the binding
_HARNESS = Path(__file__).parents[2]
_OWN_CODE = (
    "checks/scale.py",
    "checks/unfolding.py",
    "generate/lengthening.py",
    "worker/recipes.py",
)


class Scale(Derived):
    """An op's calls at real sizes, on one thread and on several.

    A case is a small call of the op and a `Stretch`, which makes it the recipe of a large one.
    """

    check = CheckName.SCALE

    def __init__(self, op: Op) -> None:
        super().__init__(op)
        self.summary = f"{op.name} at real sizes, and on several threads."
        self.dtypes = cycle_for(op.spec)

    @staticmethod
    @np.errstate(all="ignore")
    def why_not(op: Op) -> str:
        """Why an op has no large calls to check, or nothing if it has."""
        if not op.spec.passes_tensors:
            return "It passes no tensor."
        return "" if any(probe(op)) else "None of its sizes can grow by repeating its operands."

    def reach(self, seed: int, index: int) -> Reach:
        return Reach.LONG

    @np.errstate(all="ignore")
    def draw(self, seed: int, index: int) -> Case:
        random, dtype = RandomSource(self.name, seed, index), self.dtypes.dtype_at(index)
        position = self.dtypes.position_at(index)
        slot = slot_at(self.spec, seed, dtype, position, pointwise=self.pointwise)
        # The options of the first cases are the usual ones, which every framework has.
        usual = position < 3 or slot.is_huge or random.chance(0.25)
        stratum = Stratum(dtype, ShapeClass.SMALL, PLAIN, 1 if usual else 2 + index, index + seed)
        if (case := Search(self.op, slot, random, index + seed).best(seed, stratum)) is None:
            return draw_in(self.spec, seed, stratum, random)[0]
        forget_twins(case)
        if case.operands and slot.power < STALL_POWER and random.chance(0.15):
            return Strided.set(case, drawn_strides(case, random))
        return case

    def twins(self, case: Case, target: Target) -> Twins:
        return twins_of(self.op, case, target)

    def elements(self, case: Case) -> int:
        return self.twins(case, STANDARD).elements(how.extra) if (how := Stretch.of(case)) else 0

    def expect(self, case: Case, target: Target) -> Expectation:
        if Stretch.of(case) is None:
            return self.op.expect(case, target)
        twins = self.twins(case, target)
        return twins.extrapolated or twins.computed

    def controls(self, case: Case, target: Target) -> list[Case]:
        """The recipe as it is, with the large call's remainders, and with a thousand elements."""
        extras = {0, stretch_of(case).extra % _STRIDES, self._first_with(case, _LONG_CONTROL)}
        return [in_full(case, extra) for extra in sorted(extras)]

    def refusal(self, case: Case, target: Target) -> str | None:
        return self.op.refusal(formless(case), target)

    def declines(self, case: Case, target: Target, message: str) -> bool:
        """Whether an exception states a limit on sizes."""
        return bool(Stretch.of(case)) and any(re.search(x, message) for x in limits.TOO_LARGE)

    def lower(self, case: Case, target: Target) -> Lowered | Refused:
        """The op's own call, with the recipes of its operands in their place."""
        if Stretch.of(case) is None:
            return self.op.lower(case, target)
        if reason := self.refusal(case, target):
            return Refused(reason)
        if isinstance(own := self._at_its_size(case, target), Refused):
            return own
        recipes = recipes_of(case)
        inputs = {
            n: x._replace(array=portable(recipes[n].small)) for n, x in own.call.inputs.items()
        }
        outputs = self.expect(case, target).outputs
        folds = [each.fold() for each in outputs if isinstance(each, Folded)]
        large = Large({name: recipes[name].runs for name in inputs}, folds)
        return own._replace(call=own.call._replace(inputs=inputs, large=large))

    def _at_its_size(self, case: Case, target: Target) -> Lowered | Refused:
        """The call but for its inputs: from those of the twins, if it grows evenly as they do."""

        def bare(call: Case) -> Lowered | Refused:
            own = self.op.lower(call.with_presentations(formless(case).presentations), target)
            if isinstance(own, Refused):
                return own
            inputs = {n: x._replace(array=np.zeros(0)) for n, x in own.call.inputs.items()}
            return own._replace(call=own.call._replace(inputs=inputs))

        twins, extra = self.twins(case, target), stretch_of(case).extra
        first, step, steps = twins.places(1)
        if extra > first + step * steps:
            one, two, far = (bare(twins.call(first + step * n)) for n in (0, 1, steps))
            with suppress(Irregular):
                if alike(continued(one, two, steps), far):
                    own: Lowered | Refused = continued(one, two, (extra - first) // step)
                    return own
        if twins.elements(extra) > _MOST_MADE:
            raise Undecidable("its binding cannot be written without making its operands")
        return bare(in_full(case))

    def settings(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        return self.op.settings(facts)

    def tags(self, case: Case) -> tuple[str, ...]:
        sizes = (name for name, least in _CLASSES.items() if self.elements(case) >= least)
        return (*sizes, *self.op.tags(case))

    def cost(self, case: Case) -> int:
        return max((_COSTS.get(tag, 1) for tag in self.tags(case)), default=1)

    def without(self, case: Case, tag: str) -> Case | None:
        if tag in _CLASSES:
            return with_extra(case, max(self._first_with(case, _CLASSES[tag]) - 1, 0))
        return self.settled(self._drawing(case).without(case, tag))

    def simpler(self, case: Case) -> Iterator[Iterable[Case]]:
        parts = self._drawing(case).simpler(case)
        yield from (filter(None, map(self.settled, part)) for part in parts)
        for name, x in self.op.free_operands(case).items():
            yield filter(None, [self.with_values(case, case.operands | {name: np.ones_like(x)})])

    def shorten(self, case: Case, fails: Callable[[Case], bool]) -> None:
        how = stretch_of(case)
        powers = [2**n for n in range(self.elements(case).bit_length())]
        borders = {self._first_with(case, power + 1) for power in powers}
        for name, rates in zip(how.operands, how.rates, strict=True):
            for length, rate in zip(case.operands[name].shape, rates, strict=True):
                borders |= {(power - length) // rate + 1 for power in powers if rate}
        find_onset(
            how.extra,
            sorted(extra for extra in borders if 0 <= extra < how.extra),
            lambda extra: fails(with_extra(case, extra)),
            lambda extra: self.cost(with_extra(case, extra)),
        )

    def _first_with(self, case: Case, elements: int) -> int:
        """The least ``extra`` that gives a case so many elements."""
        sizes = range(stretch_of(case).extra)
        return bisect_left(sizes, elements, key=self.twins(case, STANDARD).elements)

    def longer(self, case: Case) -> Iterator[Case]:
        return iter(())

    def free_operands(self, case: Case) -> dict[str, Array]:
        """No operand: a recipe's values are ordinary ones, and are chosen for their sums."""
        return {}

    def with_values(
        self, case: Case, operands: Mapping[str, Array], attempt: int = 0
    ) -> Case | None:
        return self.settled(self._drawing(case).with_values(case, operands, attempt))

    def digest(self, dialect: str | None = None) -> str:
        code = (module_code(_HARNESS / file) for file in _OWN_CODE)
        return digest(super().digest(dialect), self.spec.file.large.model_dump_json(), *code)

    def _drawing(self, case: Case) -> Op:
        """The op with the spec that a stretched case is drawn from."""
        return Op(fitting.spec_for(self.spec, stretch_of(case)))

    def settled(self, case: Case | None) -> Case | None:
        with suppress(Irregular):
            if found := case and fitting.fitted(self.spec, case):
                shifted(found)
                return found if self.elements(found) > self.elements(with_extra(found, 0)) else None
        return None

    def fitted(self, case: Case) -> Case:
        case = super().fitted(case)
        try:
            shifted(case)
        except Irregular:
            raise UsageError("the arguments do not grow evenly with their shifts") from None
        return case
