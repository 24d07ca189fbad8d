"""The failures of a kernel that only warn, since nearly every honest one has them."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.vocabulary import OF_VALUES, Kind
from opconform.oracle.acceptance import comparable, far_outside
from opconform.oracle.expected import Expected, Range, from_comparable
from opconform.oracle.verdict import Verdict
from opconform.subjects.op.subject import Op
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array
from opconform_reference.precision import DType, accumulator, float_format, is_inexact

OVERFLOW = "an intermediate overflows or underflows near the limits of the format"
ROUNDINGS = "it rounds a few times more than the op's bound allows for"
COMPENSATED = "a sum with an infinite term is NaN, as a compensated one is"
LIMIT = "an infinite operand gives NaN, where the result has a limit of its own"
DEGENERATE = "it raises for an empty tensor, or for one with no axes"

_HEADROOM = 16  # a value within this factor of the largest number is near the limits


def allowance(
    subject: Subject,
    case: Case,
    target: Target,
    verdict: Verdict,
    strictly: Callable[[Case], Verdict],
) -> str:
    """Why a failure only warns, or nothing if it counts. ``strictly`` judges with no allowance."""
    if verdict.kind is Kind.ERROR:
        first = next(iter(case.operands.values()), np.zeros(1))
        return DEGENERATE if case.has_empty_operand or not first.ndim else ""
    if reason := without_another_call(subject, case, target, verdict):
        return reason
    if verdict.kind in OF_VALUES and (tame := _within_the_limits(subject, case)):
        again = strictly(tame)
        if not again.kind or without_another_call(subject, tame, target, again):
            return OVERFLOW
    return ""


def without_another_call(
    subject: Subject | None, case: Case, target: Target, verdict: Verdict
) -> str:
    """Why a result alone shows that its failure only warns, or nothing if it does not."""
    if verdict.kind not in OF_VALUES or not verdict.expectation or verdict.expectation.checker:
        return ""
    reasons = set[str]()
    for n, (got, due) in enumerate(zip(verdict.outputs, verdict.expectation.outputs, strict=True)):
        if not (wrong := np.array(due.wrong_in(got))).any():
            continue
        if not is_inexact(due.dtype):
            return ""
        for reason, excused in _excuses(subject, case, target, n, got, due):
            if (wrong & excused).any():
                reasons.add(reason)
                wrong &= ~excused
            if not wrong.any():
                break
        else:
            return ""
    return min(reasons, default="")


def _excuses(
    subject: Subject | None, case: Case, target: Target, output: int, got: Array, due: Expected
) -> Iterator[tuple[str, Array]]:
    """Each allowance, with the elements of a result that it covers."""
    form, size = float_format(due.dtype), abs(due.value.astype(complex))
    if due.rounding:
        yield ROUNDINGS, ~far_outside(got, due.ranges, due.rounding, 0)
    yield OVERFLOW, (size > form.largest / _HEADROOM) & np.isfinite(size) & ~np.isfinite(got)
    if not (isinstance(subject, Op) and subject.spec.file.terms):
        # As x * sigmoid(x) does. A NaN that spreads along a row is another matter.
        alike = (np.isinf(x) for x in case.operands.values() if x.shape == got.shape)
        yield LIMIT, np.any([*alike], 0) & np.isnan(got) & np.isfinite(size)
    if not isinstance(subject, Op):
        return
    if due.rounding and due.dtype == "float32":
        # A GPU's exp(x) is exp2(x log2(e)), and so is right for a neighbour of x.
        ranges = _beside(subject, case, target, output)
        yield ROUNDINGS, ~far_outside(got, ranges, due.rounding, 0)
    if subject.spec.file.terms and (lost := np.isinf(size) & np.isnan(got)).any():
        # Of the ops with many terms, it is the sums that are odd functions.
        name, x = next(iter(case.operands.items()))
        mirrored = subject.expect(case.with_operands({name: np.asarray(-x)}), target)
        if np.array_equal(-mirrored.outputs[output].value, due.value, equal_nan=True):
            yield COMPENSATED, lost


def _beside(op: Op, case: Case, target: Target, output: int) -> list[Range]:
    """The range of the results for each operand in turn, scaled by two roundings."""
    ends = [op.expect(case, target).outputs[output].value]
    for (name, x), sign in product(op.free_operands(case).items(), (1, -1)):
        if x.dtype == "float32":
            moved = np.asarray(x * np.float32(1 + sign * 2 * float_format(x.dtype).eps))
            ends.append(op.expect(case.with_operands({name: moved}), target).outputs[output].value)
    return [(comparable(np.fmin.reduce(ends)), comparable(np.fmax.reduce(ends)))]


def _limits(dtype: DType) -> tuple[float, float]:
    """The sizes between which a cube fits the usual accumulator, and a few terms fit the dtype."""
    cube = 2.0 ** (float_format(accumulator(dtype)).max_exponent // 3 - 2)
    return 1 / cube, min(cube, float_format(dtype).largest / _HEADROOM)


def _within_the_limits(subject: Subject, case: Case) -> Case | None:
    """The case with its extreme values moved to the limits. None if it has none."""
    moved = {}
    for name, x in subject.free_operands(case).items():
        if is_inexact(x.dtype):
            parts = comparable(x)
            tame = np.copysign(np.clip(abs(parts), *_limits(x.dtype)), parts)
            tame = np.where(np.isfinite(parts) & (parts != 0), tame, parts)
            if not np.array_equal(tame, parts, equal_nan=True):
                moved[name] = from_comparable(tame, x.dtype)
    return subject.with_values(case, case.operands | moved) if moved else None
