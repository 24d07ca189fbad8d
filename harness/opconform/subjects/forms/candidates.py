"""Draws the forms in which a case of an op might be written."""

from collections.abc import Iterator

from opconform_specs.promotion import UNPROMOTED

from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.model.randomness import RandomSource
from opconform.model.triggers import TRANSPOSED_VIEW, VIEW
from opconform.model.vocabulary import Form
from opconform.presentations import call_form
from opconform.presentations.call_form import CallForm
from opconform.subjects.forms import retyping
from opconform.subjects.op.pointwise import STANDARD
from opconform.subjects.op.subject import Op
from opconform_reference.precision import float_format, is_float, is_half, is_inexact

OTHER_ROWS = 2  # of the batch that a mapped case is put in
# By a dtype's kind, the dtype of the Python number that stands for it; or else float64.
_NUMBERS = {"b": "bool", "i": "int64", "u": "int64", "c": "complex128"}
_KINDS = ("b", "i", "i", "f", "f", "f", "c")  # of a number whose kind is drawn
_WIDER = ("float32", "float32", "float64")
_LIKELY_OTHERS = (*_WIDER, "int64", "int32")


def candidates(op: Op, case: Case, random: RandomSource) -> Iterator[CallForm]:
    """A draw of each form that may suit a case. Those with more to vary come more often."""
    outputs = op.expect(case, STANDARD).outputs
    results, names = [(x.dtype, x.value.shape) for x in outputs], list(case.operands)
    for _ in range(2):
        yield CallForm(Form.OUT, (), random.one_of(("", call_form.STEPPED, call_form.TRANSPOSED)))
        if names:
            chosen = names if random.chance(0.4) else random.some_of(names)
            layout = call_form.LAST_AXIS if random.chance(0.25) else ""
            mapped = tuple(name for name in names if name in chosen)
            yield CallForm(Form.VMAP, mapped, layout, row=random.between(0, OTHER_ROWS))
    if fitting := [n for n, x in case.operands.items() if [(x.dtype, x.shape)] == results]:
        yield CallForm(Form.IN_PLACE, ())
        yield CallForm(Form.ALIASED, (random.one_of(fitting),))
        if others := [name for name in retyping.peers(case) if name != fitting[0]]:
            layout = random.one_of((VIEW, VIEW, TRANSPOSED_VIEW))
            yield CallForm(Form.ALIASED, (fitting[0], random.one_of(others)), layout)
    # An operand whose dtype is fixed, as a condition's is, has the case's dtype only by chance.
    by_chance = len(op.spec.dtypes) > 1 and any(
        each.tensor == (case.dtype,) for each in op.spec.tensors.values()
    )
    promotes = op.name not in UNPROMOTED and not by_chance
    if promotes and len(peers := retyping.peers(case)) > 1 and op.pointwise:
        for form in (Form.SCALAR, Form.SCALAR, Form.MIXED, Form.MIXED, Form.MIXED, Form.VMAP):
            yield _retyped(case.dtype, form, random.one_of(peers), random)


def _retyped(own: str, form: Form, name: str, random: RandomSource) -> CallForm:
    """A form in which an operand has another dtype, and now and then values that need it."""
    if form is Form.SCALAR:
        kind = DTYPES[own].kind if random.chance(0.7) else random.one_of(_KINDS)
        dtype = _NUMBERS.get(kind, "float64")
    else:
        likely = _WIDER if is_half(DTYPES[own]) else _LIKELY_OTHERS
        dtype = random.one_of([x for x in (likely if random.chance(0.7) else DTYPES) if x != own])
    values = ""
    if is_inexact(DTYPES[dtype]) and random.chance(0.75):
        beyond = reaches_further(dtype, own) and random.chance(0.6)
        values = call_form.BEYOND_RANGE if beyond else call_form.INEXACT
    return CallForm(form, (name,), dtype=dtype, values=values)


def reaches_further(dtype: str, other: str) -> bool:
    """Whether both are floats, and the first has the larger range."""
    wide, narrow = DTYPES[dtype], DTYPES[other]
    both = is_float(wide) and is_float(narrow)
    return both and float_format(wide).max_exponent > float_format(narrow).max_exponent
