"""A kernel as a `Subject`: an op whose one binding is the user's function, and its derivatives."""

from collections.abc import Iterator
from functools import cached_property

from opconform.errors import SpecError, UsageError
from opconform.generate.strata import ShapeClass
from opconform.generate.values import PLAIN
from opconform.kernels.domain import Domain
from opconform.kernels.fusion import Fusion
from opconform.kernels.schedule import SLOTS, Schedule, Slot, is_past_a_block
from opconform.model.case import Case
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.model.vocabulary import Form
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.presentations.derivative import DENSE, Derivative
from opconform.spec.dialects import DIALECTS, Dialect
from opconform.spec.template import Template
from opconform.subjects.gradient import points, schedule
from opconform.subjects.gradient.subject import Gradients
from opconform.subjects.op.pointwise import is_pointwise
from opconform.subjects.op.subject import Op

# Differences need finite values, and a fusion states no period that would excuse large ones.
_SMOOTH = (PLAIN, "positive", "zeros", "heavy ends")
_HARD = ("moderate", "near-overflow", "halves", "faint", "large mean")
_TWISTS = (points.zero_slice, points.equal_operands, points.ordinary_mixture)
_SHORT = 5  # the longest axis of a case that may get any derivative, and not only a dense one


class KernelOp(Op):
    """An op, or a ``fusion``, within a kernel's domain."""

    def __init__(self, domain: Domain, dialect: str, fusion: Fusion | None) -> None:
        super().__init__(domain.spec)
        self.domain, self.fusion = domain, fusion
        interface, nothing = domain.interface, frozenset[str]()
        language = DIALECTS.get(dialect, Dialect(dialect))
        self._call = Template(language, "", interface.source, nothing, interface.names, {}, nothing)

    def _template(self, case: Case, target: Target) -> Template:
        return self._call

    def expect(self, case: Case, target: Target) -> Expectation:
        if self.fusion is None:
            try:
                return super().expect(case, target)
            except SpecError as error:  # the drawn shapes do not suit what is fixed
                raise Undecidable(str(error)) from None
        if Fusion not in case.memo:
            case.memo[Fusion] = self.fusion.expectation(case.arguments)
        found: Expectation = case.memo[Fusion]
        return found

    def tags(self, case: Case) -> tuple[str, ...]:
        """The op's tags, without the options that its spec draws for a fixed argument."""
        return tuple(tag for tag in super().tags(case) if not self._is_idle(case, tag))

    def _is_idle(self, case: Case, tag: str) -> bool:
        """Whether taking a tag away leaves the shapes and the other arguments as they are."""
        other = super().without(case, tag)
        return other is not None and _outline(other) == _outline(case)


def _outline(case: Case) -> str:
    return repr(case.arguments_with({name: x.shape for name, x in case.operands.items()}))


class KernelGradients(Gradients):
    """One form of a kernel's derivatives, on the cases of a schedule."""

    op: KernelOp

    def __init__(self, op: KernelOp, form: Form, cases: Schedule) -> None:
        specs = [op.domain.whole]
        if op.fusion:
            graph, _ = op.fusion.traced(cases.outlines[0].arguments)
            specs = [step.op.op.spec for step in graph.steps]
            for spec in specs:
                stated = spec.file.gradient
                if stated.absent or stated.when or stated.hermitian or stated.into:
                    raise UsageError(f"the gradients of a fusion with {spec.op} cannot be checked")
        elif reason := self.why_not(Op(op.domain.whole)):
            raise UsageError(f"{op.name} has no gradients to check: {reason}")
        super().__init__(op)
        self._form, self._cases, self._specs = form, cases, specs

    @cached_property
    def pointwise(self) -> bool:
        return all(map(is_pointwise, self._specs))

    def slots(self) -> Iterator[Slot]:
        """The plain cases, the hard values, and a length just past each block size."""
        for slot in SLOTS:
            if slot.longest <= _SHORT:
                if slot.values in _SMOOTH or (slot.values in _HARD and not self.op.fusion):
                    yield from [slot] * (1 if slot.values == PLAIN else 2)
            elif slot.layout or (is_past_a_block(slot.longest) and slot.values in _SMOOTH):
                yield slot

    def case(self, dtype: str, index: int, slot: Slot) -> Case | None:
        if (case := self._cases.case(dtype, index, slot)) is None:
            return None
        random, presented = RandomSource(self.name, dtype, index), case.presentations
        special = slot.values not in (PLAIN, "heavy ends") and not self.op.fusion
        own = schedule.Slot(ShapeClass.SMALL)
        if special and index % 2:
            own = own._replace(twist=random.one_of(_TWISTS))
        try:
            case = self._at_a_point(case, own, random)
        except SpecError:
            return None
        derivative = self._derivative(case, self._form, own, random)
        if slot.longest > _SHORT:
            derivative = Derivative(self._form, tuple(self._variables(case)), DENSE)
        return case.with_presentations([*presented, derivative])
