"""An op's derivatives as a `Subject`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nlargest

import numpy as np

from opconform.generate.cases import draw_in
from opconform.generate.coincidences import meeting_the_attributes
from opconform.generate.strata import ShapeClass, Stratum
from opconform.model.case import Case
from opconform.model.cycle import DtypeCycle
from opconform.model.dtypes import DTYPES
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.model.triggers import BY
from opconform.model.vocabulary import CheckName, Form, Reach
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.presentations.derivative import (
    DENSE,
    FORWARD_INSIDE,
    FORWARD_OUTSIDE,
    ONES,
    SINGLE,
    Derivative,
)
from opconform.spec.expression import scope_of
from opconform.subjects.derived import Binding, Program, Programmed, drawn_strides
from opconform.subjects.gradient import points
from opconform.subjects.gradient.estimate import Estimate, expectation_from
from opconform.subjects.gradient.oracle import estimates
from opconform.subjects.gradient.programs import autodiff_of, framework_of, program_for
from opconform.subjects.gradient.question import Question, derivative_of
from opconform.subjects.gradient.schedule import DTYPE_WEIGHTS, Slot, slot_at
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform_reference.precision import is_inexact

_ATTEMPTS = 8  # the draws among which one that suits a slot is chosen
# Few draws have their long axis where the weights are shared along it, as they are over a batch.
_ATTEMPTS_WITH_WEIGHTS = 40
_SHARED = 256  # the terms from which a sum in bfloat16 stalls


class Gradients(Programmed):
    """The derivatives of an op: in reverse mode, in forward mode, and of the second order."""

    check = CheckName.GRADIENTS

    def __init__(self, op: Op) -> None:
        super().__init__(op)
        self.summary = f"The derivatives of {op.name}."
        floats = (name for name in op.dtypes.names if is_inexact(DTYPES[name]))
        self.dtypes = DtypeCycle({name: DTYPE_WEIGHTS.get(name, 1) for name in floats})

    @staticmethod
    @np.errstate(all="ignore")
    def why_not(op: Op) -> str:
        """Why an op has no derivative to check, or nothing if it has."""
        if stated := op.spec.file.gradient.absent:
            return str(stated)
        floats = [name for name in op.dtypes.names if is_inexact(DTYPES[name])]
        if not floats:
            return "It takes no floats."
        cases = (op.draw(0, n) for n, _ in zip(op.dtypes.indices(floats), range(8), strict=False))
        outputs = (each for case in cases for each in op.expect(case, STANDARD).outputs)
        return "" if any(is_inexact(each.dtype) for each in outputs) else "It gives no floats."

    @np.errstate(all="ignore")
    def draw(self, seed: int, index: int) -> Case:
        random = RandomSource(self.name, seed, index)
        slot, values, form = slot_at(self.dtypes, index, pointwise=self.pointwise)
        visit = self.dtypes.position_at(index)
        stratum = Stratum(self.dtypes.dtype_at(index), slot.shape, values, visit, index + seed)
        # A later attempt has other options too, since those may be what has no derivative.
        attempts = _ATTEMPTS_WITH_WEIGHTS if slot.long and len(self.spec.tensors) > 1 else _ATTEMPTS
        strata = (stratum._replace(visit=visit + 4 * n) for n in range(attempts))
        drawn: Iterable[Case] = (draw_in(self.spec, seed, each, random)[0] for each in strata)
        if attempts > _ATTEMPTS:  # the reference is dear, and is asked about the likeliest only
            drawn = nlargest(_ATTEMPTS, drawn, key=_small_operands)
        cases = (self._at_a_point(each, slot, random) for each in drawn)
        if slot.long:
            case = max(cases, key=self._sharing)
        elif slot.shape is ShapeClass.EMPTY and form is Form.VJP:
            case = max(cases, key=self._as_an_empty_batch)
        elif slot.twist is points.zero_slice and not slot.forms:
            case = max(cases, key=self._as_a_matrix)
        else:
            for case in cases:
                if self._has_a_derivative(case) and not self._lacks_an_operand(case, slot):
                    break
        strided = drawn_strides(case, random)
        derivative = self._derivative(case, form, slot, random)
        return case.with_presentations([derivative, strided if random.chance(0.2) else None])

    def _at_a_point(self, case: Case, slot: Slot, random: RandomSource) -> Case:
        """The case with the slot's twist, and with values at which differences can be taken."""
        operands = {n: x for n, x in self.free_operands(case).items() if is_inexact(x.dtype)}
        if slot.twist and operands:
            operands |= slot.twist(operands, random)
        if slot.reach is Reach.SPECIAL and not slot.extreme and random.chance(0.25):
            met = meeting_the_attributes(self.spec, case.with_operands(operands), random)
            operands |= {name: x for name, x in met.items() if name in operands}
        moved = self.with_values(case, case.operands | points.usable(operands, random))
        case = moved or self.settled(case) or case
        return self._in_the_domain(case) if self.pointwise else case

    def _in_the_domain(self, case: Case) -> Case:
        """The case with other values where its result is NaN, as at a negative one of `log`."""
        for move in points.INTO_A_DOMAIN:
            [result] = self.op.expect(case, STANDARD).outputs
            if not (outside := result.value != result.value).any():
                break
            operands = points.moved_where(outside, self.free_operands(case), move)
            case = self.with_values(case, case.operands | operands) or case
        return case

    def _variables(self, case: Case) -> list[str]:
        """The arguments by which a case can be differentiated."""
        given = {name: case.arguments[name] for name in self.spec.tensors}
        first = {n: x[0] if isinstance(x, list) and x else x for n, x in given.items()}
        floats = (n for n, x in first.items() if isinstance(x, np.ndarray) and is_inexact(x.dtype))
        return [name for name in floats if name not in self.spec.file.gradient.fixed]

    def _has_a_derivative(self, case: Case) -> bool:
        when, outputs = self.spec.file.gradient.when, self.op.expect(case, STANDARD).outputs
        floats = any(is_inexact(each.dtype) for each in outputs)
        return floats and (not when or bool(when(scope_of(case.arguments))))

    def _lacks_an_operand(self, case: Case, slot: Slot) -> bool:
        """Whether a pointwise case is to have equal operands, and has left an optional one out."""
        absent = any(case.arguments[name] is None for name in self.spec.tensors)
        return self.pointwise and slot.twist is points.equal_operands and absent

    def _as_an_empty_batch(self, case: Case) -> tuple[bool, bool, int, int]:
        """How well a case suits as an empty batch, whose gradient can be wrong only in its shape.

        That shows best where the result's shape differs. Few options suit the most frameworks.
        """
        shape = next((x.shape for x in case.operands.values()), ())
        others = self.op.expect(case, STANDARD).shapes[0]
        unlike = sum(one != other for one, other in zip(shape, others, strict=False))
        empty = shape[:1] == (0,) and all(shape[1:])
        return self._has_a_derivative(case), empty, min(unlike, 2), -len(self.op.tags(case))

    def _as_a_matrix(self, case: Case) -> tuple[bool, bool]:
        """How well a case suits for a singular matrix. One up to 3 by 3 may get a formula."""
        shape = next((x.shape for x in case.operands.values()), ())
        return self._has_a_derivative(case), len(shape) > 1 and min(shape[-2:]) > 3

    def _sharing(self, case: Case) -> tuple[bool, int, float]:
        """How many operands have few elements, and how many results each of those reaches."""
        results = sum(x.value.size for x in self.op.expect(case, STANDARD).outputs)
        shares = [results / max(x.size, 1) for x in case.operands.values() if is_inexact(x.dtype)]
        shared = sum(n > _SHARED for n in shares)
        return self._has_a_derivative(case), shared, max(shares, default=0)

    def _derivative(self, case: Case, form: Form, slot: Slot, random: RandomSource) -> Derivative:
        names = self._variables(case)
        if slot.long or slot.shape is ShapeClass.EMPTY or not names:
            return Derivative(form, tuple(names), ONES)
        together = form is not Form.SECOND and slot.tied and random.chance(0.5)
        everything = together and random.chance(0.7)
        chosen = random.one_of([names, names, [random.one_of(names)], random.some_of(names)])
        nestings = ("", "", FORWARD_INSIDE, FORWARD_INSIDE, FORWARD_OUTSIDE)
        return Derivative(
            form,
            tuple(name for name in names if name in chosen or everything),
            random.one_of((DENSE, DENSE, DENSE, DENSE, ONES, SINGLE)),
            random.one_of(nestings) if form is Form.SECOND else "",
            together,
        )

    def settled(self, case: Case) -> Case | None:
        scope, stated = scope_of(case.arguments), self.spec.file.gradient.into.items()
        given = ((name, into) for name, into in stated if name in case.operands)
        moved = {n: np.asarray(into(scope)).astype(case.operands[n].dtype) for n, into in given}
        return case.with_operands(moved) if moved else case

    def reach(self, seed: int, index: int) -> Reach:
        return slot_at(self.dtypes, index, pointwise=self.pointwise)[0].reach

    def question(self, case: Case, target: Target, binding: Binding) -> Question | str:
        """What a case asks of a target, or why it asks nothing."""
        forward, wanted = self.op.expect(case, target), derivative_of(case).operands
        names = set(wanted).difference(
            self.spec.file.gradient.no_rule.get(framework_of(target), ())
        )
        moved = {n: case.operands[n] for n, whole in binding.tensors.items() if whole in names}
        if not moved:
            return "the framework has no rule for the operand, or is given it as a number"
        if not any(is_inexact(each.dtype) for each in forward.outputs):
            return "the call gives no floats"
        return Question(self.spec, case, forward, moved, pointwise=self.pointwise)

    def program(self, case: Case, target: Target, binding: Binding) -> Program | str:
        asked = self.question(case, target, binding)
        return asked if isinstance(asked, str) else program_for(asked, binding, autodiff_of(target))

    def estimates(self, case: Case, target: Target) -> list[Estimate]:
        """The derivative by differences, which the targets that expect the same results share."""
        binding = self.binding(case, target)
        asked = binding if isinstance(binding, str) else self.question(case, target, binding)
        if isinstance(asked, str):
            raise Undecidable(asked)
        forward = self.op.expect(case, target)  # which the memo keeps, and so its id
        key = id(forward), replace(asked.derivative, nesting=""), *asked.moved
        if key not in case.memo:
            case.memo[key] = estimates(self.spec, case, target, forward, asked)
        found: list[Estimate] = case.memo[key]
        return found

    def expect_form(self, case: Case, target: Target) -> Expectation:
        found, autodiff = self.estimates(case, target), autodiff_of(target)
        return expectation_from(
            found,
            self.op.expect(case, target),
            conjugated=autodiff.conjugates and derivative_of(case).form is not Form.JVP,
            nan_at_tips=self.spec.file.gradient.cone and not autodiff.promises_subgradients,
        )

    def tags(self, case: Case) -> tuple[str, ...]:
        return (*self._by(case), *super().tags(case))

    def _by(self, case: Case) -> Iterator[str]:
        """A tag for each operand that is differentiated by, if the op has more than one."""
        several = self.spec.tensors.keys() - self.spec.file.gradient.fixed
        derivative = Derivative.of(case)
        if derivative and sum(self.spec.tensors[name].tensor != ("bool",) for name in several) > 1:
            yield from (BY + name for name in derivative.operands)

    def without(self, case: Case, tag: str) -> Case | None:
        if not tag.startswith(BY):
            return super().without(case, tag)
        derivative = derivative_of(case)
        rest = tuple(name for name in derivative.operands if BY + name != tag)
        return Derivative.set(case, replace(derivative, operands=rest)) if rest else None


def _small_operands(case: Case) -> int:
    """How many floating operands are so much smaller than the largest that they must be shared."""
    sizes = [x.size for x in case.operands.values() if is_inexact(x.dtype)]
    return sum(size * _SHARED < max(sizes) for size in sizes)
