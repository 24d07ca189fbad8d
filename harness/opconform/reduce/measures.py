"""Measures one failure: how far off it is, on what values, and in what pattern."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from opconform.model.case import Case
from opconform.model.traits import GROSS, MOST_ERROR, Magnitude
from opconform.model.vocabulary import OF_VALUES, Kind
from opconform.model.wording import gist
from opconform.oracle.acceptance import comparable
from opconform.oracle.expected import Expected, from_comparable
from opconform.oracle.verdict import Verdict
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array
from opconform_reference.precision import (
    DType,
    float_format,
    is_float,
    is_half,
    is_inexact,
)

# Activations and weights lie within these sizes; sums and counts of them within the last.
_EVERYDAY, _EVERYDAY_RESULT = (2.0**-7, 2.0**6), 2.0**24
# Half precision has so few digits that a gross error in it is this many times as large.
_COARSER = 5
_MOST_LOOKED_AT = 256


@dataclass(frozen=True, slots=True)
class Measure:
    """What is kept of each failing case.

    Attributes:
        error: As in `Traits`, like ``magnitude`` and ``degenerate``. None, unless values are wrong.
        signatures: What it may share with other cases of its cause: the gist of a message, or
            the patterns that fit its wrong values.
        right: One of the values that were due. Cases with the same one share patterns by chance.
    """

    error: float | None
    magnitude: Magnitude
    degenerate: bool
    signatures: frozenset[str] = frozenset()
    right: float = 0.0

    @property
    def gross(self) -> bool:
        return self.error is None or self.error >= GROSS


@np.errstate(all="ignore")
def measure(subject: Subject, case: Case, verdict: Verdict) -> Measure:
    magnitude, expectation = _magnitude(subject, case), verdict.expectation
    results = expectation.outputs if expectation else ()
    degenerate = bool(results) and not any(each.answer.value.size for each in results)
    degenerate |= any(isinstance(x, list | tuple) and not x for x in case.arguments.values())
    if verdict.kind is Kind.ERROR:
        return Measure(None, magnitude, degenerate, frozenset([gist(verdict.detail)]))
    if verdict.kind not in OF_VALUES or not expectation or expectation.checker:
        return Measure(None, magnitude, degenerate)
    pairs = zip(verdict.outputs, expectation.outputs, strict=True)
    error, got, due, dtype = max((_worst(*pair) for pair in pairs), key=lambda each: each[0])
    sizes = np.abs(due[np.isfinite(due)], dtype=np.float64)
    if sizes.size and sizes.min() > _range_of(dtype)[1]:
        magnitude = Magnitude.LARGEST
    elif sizes.size and sizes.min() > _EVERYDAY_RESULT and magnitude is Magnitude.ORDINARY:
        magnitude = Magnitude.LARGE
    patterns = frozenset(_patterns(got, due, dtype) if sizes.size == due.size > 0 else ())
    right = float(sizes[0]) if sizes.size else 0.0
    return Measure(error, magnitude, degenerate, patterns, right)


@np.errstate(all="ignore")
def has_no_right_digit(verdict: Verdict) -> bool:
    """Whether a loss of accuracy is half of a value that was due, however small that is."""
    if verdict.kind is not Kind.ACCURACY or not verdict.expectation or verdict.expectation.checker:
        return False
    wrong = map(_worst, verdict.outputs, verdict.expectation.outputs)
    return any(
        (np.abs(got - due) >= np.fmax(np.abs(due) / 2, float_format(dtype).smallest_normal)).any()
        for _, got, due, dtype in wrong
        if is_float(dtype)
    )


def _worst(observed: Array, expected: Expected) -> tuple[float, Array, Array, DType]:
    """The largest error of an output, and its wrong values with those that were due."""
    wrong, dtype = expected.wrong_in(observed), expected.dtype
    got, due = comparable(observed[wrong]), comparable(expected.value[wrong])
    if not (is_inexact(dtype) and got.size):  # a count or an index has no small errors
        return MOST_ERROR if got.size else 0.0, got, due, dtype
    low, high = (end[wrong] for end in expected.ranges[0])
    size = np.abs(due).max(-1, keepdims=True) if dtype.kind == "c" else np.abs(due)
    least = expected.least_scale if expected.rounding else float_format(dtype).smallest_normal
    # Where terms cancel, the bound is large beside the result. A gross error is twice the bound.
    scale = np.fmax(
        np.fmax(size, least) * (_COARSER if is_half(dtype) else 1), (high - low) / 2 / GROSS
    )
    errors = np.fmax(low - got, got - high) / scale
    errors[(got == due) | (np.isnan(got) & np.isnan(due))] = 0  # one part of a complex number
    error = np.nan_to_num(errors, nan=MOST_ERROR).max()
    return float(np.clip(error, 0, MOST_ERROR)), got, due, dtype


def _patterns(got: Array, due: Array, dtype: DType) -> Iterator[str]:
    """The constant, the offset and the factor that give every wrong value, of those that do."""
    if dtype.kind == "b":
        return
    got, due = (x[:_MOST_LOOKED_AT].astype(np.float64) for x in (got, due))
    if dtype.kind == "c":
        got, due = got[:, 0], due[:, 0]
    noise = 2 * float_format(dtype).eps * np.fmax(abs(got), abs(due)) if is_inexact(dtype) else 0.5
    guesses = {"always": got, "plus": got - due, "times": got / due}
    for way, each in guesses.items():
        for number in (float(f"{np.median(each):.{digits}g}") + 0.0 for digits in (1, 2, 3, 4)):
            made = due + number if way == "plus" else due * number if way == "times" else number
            trivial = (way, number) in (("plus", 0), ("times", 0), ("times", 1))
            if np.isfinite(number) and not trivial and (abs(made - got) <= noise).all():
                yield f"{way} {number:g}"
                break


@np.errstate(all="ignore")
def is_narrowed(case: Case, verdict: Verdict) -> bool:
    """Whether the wrong results fit float32 or int32, and the operands or the right ones do not."""

    def fits(x: Array) -> bool:
        if x.dtype.itemsize < 8 or x.dtype.kind == "c":
            return True
        narrow = np.int32 if x.dtype.kind in "iu" else np.float32
        return np.array_equal(x.astype(narrow).astype(x.dtype), x, equal_nan=True)

    if verdict.kind not in OF_VALUES or not (verdict.outputs and verdict.expectation):
        return False
    due = (each.value for each in verdict.expectation.outputs)
    return all(map(fits, verdict.outputs)) and not all(map(fits, (*case.operands.values(), *due)))


def _range_of(dtype: DType) -> tuple[float, float]:
    """The sizes that keep clear of the ends of a format."""
    if not is_inexact(dtype):
        return 0.0, np.inf if dtype.kind == "b" else float(np.iinfo(dtype).max // 2)
    return float_format(dtype).smallest_normal ** 0.95, float_format(dtype).largest ** 0.95


def _magnitude(subject: Subject, case: Case) -> Magnitude:
    found = []
    for x in subject.free_operands(case).values():
        parts = comparable(x).astype(np.float64)
        if (np.signbit(parts) & (parts == 0)).any():
            found.append(Magnitude.SMALLEST)
        sizes = np.abs(parts)
        if (sizes := sizes[np.isfinite(sizes) & (sizes > 0)]).size:
            least, most = _range_of(x.dtype)
            if sizes.max() > _EVERYDAY[1]:
                found.append(Magnitude.LARGEST if sizes.max() > most else Magnitude.LARGE)
            if sizes.min() < _EVERYDAY[0]:
                found.append(Magnitude.SMALLEST if sizes.min() < least else Magnitude.TINY)
    return max(found, key=list(Magnitude).index, default=Magnitude.ORDINARY)


@np.errstate(all="ignore")
def milder(subject: Subject, case: Case) -> Iterator[Case]:
    """The case with its values moved to everyday sizes, and then just off the format's ends."""
    for everyday in (True, False):
        moved = {}
        for name, x in subject.free_operands(case).items():
            least, most = _EVERYDAY if everyday else _range_of(x.dtype)
            parts = comparable(x)
            parts = np.where(parts == 0, np.zeros_like(parts), parts)
            sizes = np.abs(parts.astype(np.float64))
            kept = ~np.isfinite(sizes) | (sizes == 0) | ((least <= sizes) & (sizes <= most))
            # Not the limit itself, which is a power of two and so an easy case.
            edge = np.sign(parts) * np.where(sizes > most, 0.93 * most, 1.07 * least)
            moved[name] = from_comparable(np.where(kept, parts, edge.astype(parts.dtype)), x.dtype)
        if candidate := subject.with_values(case, case.operands | moved):
            yield candidate
