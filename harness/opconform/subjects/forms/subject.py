"""An op's call forms as a `Subject`."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from opconform_specs import limits

from opconform.errors import UsageError
from opconform.generate.cases import draw_in, redraw
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN, classes_for
from opconform.model.case import Case
from opconform.model.cycle import DtypeCycle
from opconform.model.dtypes import DTYPES
from opconform.model.finding import Finding
from opconform.model.observation import Refused
from opconform.model.presentation import formless
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.model.vocabulary import CheckName, Form, Reach
from opconform.oracle.expectation import Expectation
from opconform.presentations import call_form
from opconform.presentations.call_form import CallForm
from opconform.presentations.strided import Strided
from opconform.spec.expression import scope_for
from opconform.spec.template import Template
from opconform.subjects.derived import Binding, Program, Programmed, drawn_strides
from opconform.subjects.forms import retyping
from opconform.subjects.forms.candidates import OTHER_ROWS, candidates, reaches_further
from opconform.subjects.forms.programs import batches_of, eval_view, program_for, view_of
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform_reference.answer import Array

_S = ShapeClass
# The shapes of a dtype's cases in turn, and whether they have special values.
_SLOTS = (
    *((_S.SMALL, False), (_S.VECTOR, True), (_S.HIGH_RANK, False), (_S.SMALL, True)),
    *((_S.THREADED, False), (_S.UNIT, False), (_S.VECTOR, False), (_S.SMALL, False)),
    *((_S.EMPTY, False), (_S.SCALAR, False), (_S.SMALL, False)),
)
# Mixed precision is where dtypes meet most.
_WEIGHTS = {"float32": 4, "float16": 3, "bfloat16": 2, "int32": 2, "int64": 2}
# A framework may refuse these, since its docs promise them for some ops only, or for none.
_REFUSABLE = (Form.ALIASED, Form.SCALAR, Form.MIXED)
_OVERLAP = (
    "torch promises nothing for an output that overlaps an input, and does not always detect it: "
    "see https://github.com/pytorch/pytorch/issues/5260, and TooHard in ATen/MemoryOverlap.h."
)


class Forms(Programmed):
    """The other ways to write an op's call, each held to the reference as the plain one is."""

    check = CheckName.FORMS

    def __init__(self, op: Op) -> None:
        super().__init__(op)
        self.summary = f"The call forms of {op.name}."
        self.dtypes = DtypeCycle({name: _WEIGHTS.get(name, 1) for name in op.dtypes.names})

    @staticmethod
    def why_not(op: Op) -> str:
        """Why an op has no forms to check, or nothing if it has."""
        return "" if op.spec.passes_tensors else "It passes no tensor."

    def _slot(self, index: int) -> tuple[ShapeClass, bool]:
        return _SLOTS[self.dtypes.position_at(index) % len(_SLOTS)]

    def reach(self, seed: int, index: int) -> Reach:
        shape, special = self._slot(index)
        return Reach.LONG if shape.is_long else Reach.SPECIAL if special else Reach.ORDINARY

    @np.errstate(all="ignore")
    def draw(self, seed: int, index: int) -> Case:
        random, dtype = RandomSource(self.name, seed, index), self.dtypes.dtype_at(index)
        shape, special = self._slot(index)
        values = random.one_of(classes_for(DTYPES[dtype])) if special else PLAIN
        stratum = Stratum(dtype, shape, values, self.dtypes.position_at(index), index + seed)
        case, _ = draw_in(self.spec, seed, stratum, random)
        if case.operands and random.chance(0.25):
            case = Strided.set(case, drawn_strides(case, random))
        for form in random.shuffled(list(candidates(self.op, case, random))):
            made = self._with_a_number(case, form, random) if form.dtype else case
            if settled := made and self.settled(CallForm.set(made, form)):
                return settled
        return CallForm.set(case, CallForm(Form.OUT, ()))

    def _with_a_number(self, case: Case, form: CallForm, random: RandomSource) -> Case | None:
        """The case with no axes left in the retyped operand, where the form or chance wants it."""
        name = form.operands[0]
        may_keep_axes = form.form is Form.MIXED and not form.values
        if not case.operands[name].ndim or (may_keep_axes and random.chance(0.5)):
            return case
        if name not in case.choices:
            return None
        choices = {**case.choices, name: case.choices[name]._replace(values=())}
        return redraw(self.spec, case, choices=choices)

    def settled(self, case: Case) -> Case | None:
        form = _form_of(case)
        if form.dtype and form.operands[0] not in retyping.peers(case):
            return None
        if form.form is Form.SCALAR and case.operands[form.operands[0]].ndim:
            return None
        if form.values == call_form.BEYOND_RANGE and not reaches_further(form.dtype, case.dtype):
            return None
        if form.form is Form.VMAP:
            rows = [self._other_row(case, form, n) for n in range(1, OTHER_ROWS + 1)]
            stacks = (np.stack([row[name] for row in rows]) for name in form.operands)
            return CallForm.set(case, replace(form, rows=tuple(stacks)))
        return self._viewing(case, form) if form.form is Form.ALIASED and form.layout else case

    def _other_row(self, case: Case, form: CallForm, attempt: int) -> dict[str, Array]:
        """Other values for the mapped operands, if they make a like call; or else their own."""
        kept = {name: x for name, x in case.operands.items() if name not in form.operands}
        other = self.op.with_values(case, kept, attempt)

        def frame(call: Case) -> str:
            """All of a call but the values of its mapped operands."""
            parts = {n: x.tobytes() if n in kept else x.shape for n, x in call.operands.items()}
            due = self.op.expect(call, STANDARD)
            return repr((call.arguments_with(parts), due.shapes, due.may_raise))

        return other.operands if other and frame(other) == frame(case) else case.operands

    def _viewing(self, case: Case, form: CallForm) -> Case | None:
        """The case in which the second operand has the values of its view of the first."""
        whole, other = (case.operands[name] for name in form.operands)
        if (view := view_of(whole.shape, other.shape, form.layout)) is None:
            return None
        if (values := eval_view(whole, view)).tobytes() == other.tobytes():
            return case
        operands = case.operands | {form.operands[1]: values}
        new = self.op.with_values(case, operands)
        same = new and all(x.tobytes() == new.operands[n].tobytes() for n, x in operands.items())
        return new if same else None

    def fitted(self, case: Case) -> Case:
        case, form = super().fitted(case), _form_of(case)
        shapes = [np.shape(rows)[1:] for rows in form.rows]
        if form.form is Form.VMAP and shapes != [case.operands[n].shape for n in form.operands]:
            raise UsageError("each mapped operand needs other rows of its own shape")
        if self.settled(case) is None:
            raise UsageError(f"the arguments do not fit: {', '.join(form.in_words())}")
        return case

    def _promoted(self, case: Case, target: Target) -> str | None:
        """The dtype in which the target computes a case, if it is one of the op's."""
        form = _form_of(case)
        dtype = retyping.promoted(case, form, target.dialect) if form.dtype else case.dtype
        return dtype if dtype in self.spec.dtypes else None

    def own_call(self, case: Case, target: Target) -> Case:
        form, dtype = _form_of(case), self._promoted(case, target)
        return retyping.in_dtype(case, form, dtype) if form.dtype and dtype else formless(case)

    def controls(self, case: Case, target: Target) -> list[Case]:
        """The plain call, and for ``vmap`` the other rows, unless an operand has another dtype.

        A pointwise op gets all rows at once, since its kernel may err only on a longer tensor.
        """
        form, own = _form_of(case), self.own_call(case, target)
        if not (form.form is Form.VMAP and self.pointwise) or form.dtype:
            return [own, *map(formless, _other_rows(case, form))]
        rank = max(x.ndim for x in case.operands.values())
        batches = {
            name: np.expand_dims(batch, tuple(range(1, rank + 2 - batch.ndim)))
            for name, batch in batches_of(form, case.operands).items()
        }
        return [own, own.with_operands(batches)]

    def program(self, case: Case, target: Target, binding: Binding) -> Program | str:
        form = _form_of(case)
        if self._promoted(case, target) is None:
            return f"it has no rule for {case.dtype} with {form.dtype}"
        if form.dtype and retyping.has_subnormals(case, form):
            return "a cast may take subnormal numbers for zero"
        if form.dtype and not binding.tensors.keys() >= set(retyping.peers(case)):
            return "the binding does not pass each operand as a tensor"
        if form.form not in (Form.VMAP, Form.SCALAR, Form.MIXED) and target.dialect != "torch":
            return "its tensors cannot be written to"
        rows = list(_other_rows(case, form))
        if rows and not self._share_a_call(binding, [case, *rows], target):
            return "the rows of the batch need different calls"
        due = self.op.expect(self.own_call(case, target), target)
        return program_for(case, form, binding, due, eager=target.facts["eager"])

    def _share_a_call(self, binding: Binding, rows: list[Case], target: Target) -> bool:
        """Whether all rows have the first's binding, and the same whole numbers written into it."""
        return all(_is_alike(binding, self.op.binding(row, target)) for row in rows[1:]) and (
            len({_whole_numbers(binding, row, target) for row in rows}) == 1
        )

    def expect_form(self, case: Case, target: Target) -> Expectation:
        form, dtype = _form_of(case), self._promoted(case, target)
        if form.dtype and dtype:
            return retyping.expectation_of(self.op, case, form, target, dtype)
        return self.op.expect(case, target)

    def declines(self, case: Case, target: Target, message: str) -> bool:
        if (form := CallForm.of(case)) is None:
            return False
        natives = self.spec.native_names.get(target.dialect, ())
        excuses = [limits.SELDOM_MAPPED[each] for each in natives if each in limits.SELDOM_MAPPED]
        seldom = any(re.search(each, message) for each in excuses)
        if form.form in _REFUSABLE or form.dtype or seldom:
            return not re.search(limits.OWN_SLIP, message)
        lacking = any(re.search(each, message) for each in limits.NO_SUCH_FORM)
        return lacking or super().declines(case, target, message)

    def convention(self, finding: Finding) -> str:
        return _OVERLAP if finding.form == Form.ALIASED else ""

    def tags(self, case: Case) -> tuple[str, ...]:
        form, tags = CallForm.of(case), super().tags(case)
        if form is None or form.form is Form.SCALAR or not form.dtype:
            return tags
        return tags if case.operands[form.operands[0]].ndim else ("0-d", *tags)

    def without(self, case: Case, tag: str) -> Case | None:
        return None if tag == "0-d" else super().without(case, tag)


def _other_rows(case: Case, form: CallForm) -> Iterator[Case]:
    """The op's own calls on the other rows of a batch, unless an operand has another dtype."""
    if form.dtype:
        return
    for rows in zip(*form.rows, strict=True):
        yield case.with_operands(dict(zip(form.operands, map(np.asarray, rows), strict=True)))


def _is_alike(binding: Binding, other: tuple[Template, object] | Refused) -> bool:
    return not isinstance(other, Refused) and other[0] is binding.template


def _whole_numbers(binding: Binding, case: Case, target: Target) -> tuple[int, ...]:
    """Those that the binding works out and writes into the call, such as the end of a slice."""
    scope = scope_for(case, target)
    values = (each(scope) for each in binding.template.computed.values())
    return tuple(each for each in values if isinstance(each, int))


def _form_of(case: Case) -> CallForm:
    form = CallForm.of(case)
    assert form is not None
    return form
