"""A call in which one operand has another dtype, or is a number: what it amounts to, and gives."""

from dataclasses import replace

import numpy as np
from opconform_specs.promotion import KEEP_NUMBERS_WIDE, RULES, Role

from opconform.model.case import Case
from opconform.model.dtypes import DTYPES, NAMES
from opconform.model.presentation import formless
from opconform.model.target import Target
from opconform.model.vocabulary import Form
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected, flush
from opconform.presentations.call_form import BEYOND_RANGE, INEXACT, CallForm
from opconform.subjects.op.subject import Op
from opconform_reference.answer import Array
from opconform_reference.precision import DType, float_format, is_half, is_inexact


def peers(case: Case) -> list[str]:
    """The operands that have the dtype of the case, and so are promoted with each other."""
    return [name for name, x in case.operands.items() if NAMES[x.dtype] == case.dtype]


def retyped(x: Array, form: CallForm) -> Array:
    """An operand in the dtype in which a form gives it."""
    dtype = DTYPES[form.dtype]
    if dtype.kind in "iu" and x.dtype.kind in "iu":
        old, new = np.iinfo(x.dtype), np.iinfo(dtype)
        least, most = max(old.min, new.min), min(old.max, new.max)
        return np.asarray(np.clip(x, least, most)).astype(dtype)
    wide = x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)
    if form.values == INEXACT:
        wide = wide * (1.1 + 0.3j if dtype.kind == "c" else 1.1)
        if is_half(x.dtype):  # so that a cast by way of float32 rounds once, too
            wide = wide.astype(np.complex64 if dtype.kind == "c" else np.float32)
    elif form.values == BEYOND_RANGE:
        wide = np.sign(wide) * (1.1 + np.abs(wide) / 8) * float_format(x.dtype).largest
    if dtype.kind in "iu":  # small enough for any dtype that it meets
        wide = np.clip(np.nan_to_num(wide.real), 0 if dtype.kind == "u" else -100, 100)
    return cast(wide, dtype)


def cast(x: Array, dtype: DType) -> Array:
    """An array in another dtype. A real one takes the real parts."""
    real = x if dtype.kind == "c" or x.dtype.kind != "c" else x.real
    through = np.float64 if is_half(x.dtype) else real.dtype  # NumPy has no cast between halves
    return np.asarray(real).astype(through).astype(dtype)


def promoted(case: Case, form: CallForm, dialect: str) -> str | None:
    """The dtype in which a dialect computes the call."""
    roles = {n: Role.TENSOR if x.ndim else Role.ZERO_DIMENSIONAL for n, x in case.operands.items()}
    operands = {name: (case.dtype, roles[name]) for name in peers(case)}
    own = form.operands[0]
    operands[own] = form.dtype, Role.NUMBER if form.form is Form.SCALAR else roles[own]
    return RULES[dialect](list(operands.values())) if dialect in RULES else None


def in_dtype(case: Case, form: CallForm, dtype: str) -> Case:
    """The op's own call on the given values, once they are all cast to one dtype."""
    if (key := (form.operands[0], form.dtype, form.values, dtype)) not in case.memo:
        operands = {name: cast(x, DTYPES[dtype]) for name, x in _given(case, form).items()}
        case.memo[key] = replace(case.with_operands(operands), dtype=dtype)
    own: Case = case.memo[key]
    return own.with_presentations(formless(case).presentations)


def _given(case: Case, form: CallForm) -> dict[str, Array]:
    """The `peers` as the framework is given them."""
    own, given = form.operands[0], {name: case.operands[name] for name in peers(case)}
    return given | {own: retyped(case.operands[own], form)}


def has_subnormals(case: Case, form: CallForm) -> bool:
    return any(flush(x) is not x for x in _given(case, form).values())


def expectation_of(op: Op, case: Case, form: CallForm, target: Target, dtype: str) -> Expectation:
    """What a call gives that is computed in ``dtype``.

    Where that does not hold an operand, a kernel may cast it first or keep its further digits.
    """
    own = in_dtype(case, form, dtype)
    expectation = op.expect(own, target)
    double = "complex128" if "complex" in dtype else "float64"
    given = _given(case, form).items()
    pairs = ((cast(x, DTYPES[double]), cast(own.operands[n], DTYPES[double])) for n, x in given)
    exact = all(np.array_equal(*pair, equal_nan=True) for pair in pairs)
    if exact or not is_inexact(DTYPES[dtype]):
        return expectation
    [first] = expectation.outputs
    wider = (double, "float32") if is_half(DTYPES[dtype]) else (double,)
    others = [op.expect(in_dtype(case, form, each), target).outputs[0] for each in wider]
    x = own.operands[form.operands[0]]
    kept_wide = form.operands[0] in KEEP_NUMBERS_WIDE.get(target.dialect, {}).get(op.name, ())
    lost = not x.ndim and np.isinf(x) and not np.isinf(_given(case, form)[form.operands[0]])
    if kept_wide and lost and dtype == "float16":
        first = replace(first, answer=others[-1].answer)
    return replace(expectation, outputs=(_any_of(first, others),))


def _any_of(first: Expected, others: list[Expected]) -> Expected:
    """An output that may have the others' values too, with one more rounding for the cast."""
    answers = [each.answer for each in (first, *others)]
    masks = [each.masked for each in (first, *others) if each.masked is not None]
    error = first.answer.error
    if error is not None:  # which says nothing of the others where the first has overflowed
        masks.append(~np.isfinite(first.value))
    answer = replace(
        first.answer,
        undefined=np.any(masks, 0) if masks else None,
        also=tuple(value for each in answers for value in (each.value, *each.also))[1:],
    )
    ulps = (first.ulps or 0) + 1 if is_inexact(first.dtype) else None
    return replace(first, answer=answer, ulps=ulps)
