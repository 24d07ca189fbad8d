"""The coarse classes that a case may belong to, and how to take each of them out of it.

They are those of its presentations, those of its values, and the subject's own.
"""

from collections.abc import Callable

import numpy as np

from opconform.generate.values import LARGEST_ORDINARY, SMALLEST_ORDINARY
from opconform.model.case import Case
from opconform.oracle.acceptance import comparable
from opconform.oracle.expected import from_comparable
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

_Test = Callable[[Array], Array]


def _large(x: Array) -> Array:
    return np.abs(x.astype(np.float64)) > LARGEST_ORDINARY


_FLOAT_TESTS: dict[str, _Test] = {
    "nan": np.isnan,
    "inf": np.isinf,
    "magnitude": lambda x: (
        np.isfinite(x) & (x != 0) & (_large(x) | (np.abs(x) < SMALLEST_ORDINARY))
    ),
    "zero": lambda x: x == 0,
}
_INTEGER_TESTS: dict[str, _Test] = {"zero": lambda x: x == 0, "large-int": _large}

VALUE_TAGS = tuple(_FLOAT_TESTS | _INTEGER_TESTS)


def tags_of(subject: Subject, case: Case) -> tuple[str, ...]:
    """The classes that the case belongs to, in the order in which they are taken out."""
    presented = (tag for each in case.presentations for tag in each.tags())
    values = [(_tests(x), comparable(x)) for x in subject.free_operands(case).values()]
    special = (
        t for t in VALUE_TAGS if any(t in tests and tests[t](x).any() for tests, x in values)
    )
    return (*presented, *special, *subject.tags(case))


def without(subject: Subject, case: Case, tag: str) -> Case | None:
    """The case with one class replaced by its ordinary form, if the subject allows that."""
    for each in case.presentations:
        if tag in each.tags():
            left = each.without(tag, case)
            return None if left is each else each.set(case, left)
    if tag in VALUE_TAGS:
        ordinary = _ordinary(subject.free_operands(case), tag)
        changed = subject.with_values(case, case.operands | ordinary)
        if changed is None or tag not in tags_of(subject, changed):
            return changed
        case = case.with_operands(ordinary)  # the subject has put such values back
    return subject.without(case, tag)


def with_plain_values(subject: Subject, case: Case, attempt: int) -> Case | None:
    free = subject.free_operands(case)
    kept = {name: array for name, array in case.operands.items() if name not in free}
    return subject.with_values(case, kept, attempt)


def with_values_moved(subject: Subject, case: Case, attempt: int) -> Case | None:
    """The same values in another order. Operands of one size keep their pairs."""
    moved = {
        name: x.ravel()[np.random.RandomState(attempt).permutation(x.size)].reshape(x.shape)
        for name, x in subject.free_operands(case).items()
    }
    return subject.with_values(case, case.operands | moved)


def _tests(array: Array) -> dict[str, _Test]:
    return _FLOAT_TESTS if is_inexact(array.dtype) else _INTEGER_TESTS


def _ordinary(operands: dict[str, Array], tag: str) -> dict[str, Array]:
    """Move the values of a class to the edge of the ordinary range, keeping signs and order."""
    parts = {name: comparable(array) for name, array in operands.items() if tag in _tests(array)}
    marked = {name: _tests(operands[name])[tag](x) for name, x in parts.items()}
    sizes = np.unique(
        np.concatenate([np.abs(x[marked[name]].astype(np.float64)) for name, x in parts.items()])
    )
    replaced = {}
    for name, x in parts.items():
        size = np.abs(x.astype(np.float64))
        place = np.searchsorted(sizes, size) / len(sizes)  # from 0 up to, but short of, 1
        if tag == "nan":
            new = np.asarray(1.5)
        elif tag == "inf":
            new = np.copysign(LARGEST_ORDINARY, x)
        elif tag == "zero":
            new = np.asarray(SMALLEST_ORDINARY if x.dtype.kind == "f" else 1)
        else:
            edge = np.where(size > 1, LARGEST_ORDINARY * 5 / 8, SMALLEST_ORDINARY * 9 / 8)
            new = np.where(x < 0, -1, 1) * edge * (1 + place / 2)
        changed = np.where(marked[name], np.asarray(new).astype(x.dtype), x)
        replaced[name] = from_comparable(changed, operands[name].dtype)
    return replaced
