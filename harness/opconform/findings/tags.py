"""The coarse classes that a case may belong to, and how to take each of them out of it."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from opconform.case import PRESENTATION_TAGS, UNKNOWN_DIM, UNKNOWN_RANK, Case, Role
from opconform.compare.acceptance import comparable
from opconform.compare.expected import from_comparable
from opconform.generate.cases import redraw
from opconform.generate.values import LARGEST_ORDINARY, SMALLEST_ORDINARY
from opconform.spec.spec import Spec
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

PLAIN = "plain"
# The failure needs other calls in its model, needs earlier calls, or comes by chance.
BATCHED, STATEFUL, INTERMITTENT = "batched", "stateful", "intermittent"
SEQUENCE_TAGS = frozenset((BATCHED, STATEFUL, INTERMITTENT))
INVALID = "invalid="

_Test = Callable[[Array], Array]
_FLOAT_TESTS: dict[str, _Test] = {
    "nan": np.isnan,
    "inf": np.isinf,
    "magnitude": lambda x: (
        np.isfinite(x) & (x != 0) & (_large(x) | (np.abs(x) < SMALLEST_ORDINARY))
    ),
    "zero": lambda x: x == 0,
}
_INTEGER_TESTS: dict[str, _Test] = {"zero": lambda x: x == 0, "large-int": lambda x: _large(x)}

VALUE_TAGS = tuple(_FLOAT_TESTS | _INTEGER_TESTS)


def _large(x: Array) -> Array:
    return np.abs(x.astype(np.float64)) > LARGEST_ORDINARY


def spell(tags: Collection[str]) -> str:
    """An unknown rank leaves the dimensions unknown too, which goes without saying."""
    return "+".join(t for t in tags if t != UNKNOWN_DIM or UNKNOWN_RANK not in tags) or PLAIN


def coarse(tags: Collection[str]) -> frozenset[str]:
    """The tags that send a case down a path of its own, whatever its values and options."""
    return frozenset(tag for tag in tags if tag == "empty" or tag.startswith(INVALID))


def class_of(trigger: Collection[str]) -> frozenset[str]:
    """The tags of the cases that an unstable defect may strike. None, if it may strike any.

    Triage takes a lucky pass for a cure, so beside a coarse tag the others are not believed.
    """
    return coarse(trigger) or frozenset(trigger) - {PLAIN, *SEQUENCE_TAGS}


def unrepeated_trigger(case: Case) -> tuple[str, ...]:
    """The trigger of a failure that never happened again."""
    return (INVALID + case.invalid.rule, BATCHED) if case.invalid else (BATCHED,)


def tags_of(spec: Spec, case: Case) -> tuple[str, ...]:
    """The classes that the case belongs to, in the order in which they are taken out."""
    tags = [INVALID + case.invalid.rule] if case.invalid else []
    tags += [UNKNOWN_DIM] if case.hidden else []
    tags += [UNKNOWN_RANK] if None in case.hidden.values() else []
    tags += sorted({PRESENTATION_TAGS[way] for way in case.presentations.values()})
    values = [(_tests(array), comparable(array)) for array in spec.valued_operands(case).values()]
    tags += [
        tag
        for tag in VALUE_TAGS
        if any(tag in tests and tests[tag](x).any() for tests, x in values)
    ]
    sizes = (
        choice.values for choice in case.choices.values() if choice.role in (Role.SHAPE, Role.SIZE)
    )
    if any(0 in each for each in sizes) or any(x.size == 0 for x in case.operands.values()):
        tags.append("empty")
    return (*tags, *(choice.tag for choice in case.choices.values() if choice.tag))


def without(spec: Spec, case: Case, tag: str) -> Case | None:
    """The case with one class replaced by its ordinary form, if the spec allows that."""
    if case.invalid and tag == INVALID + case.invalid.rule:
        return replace(case, invalid=None)
    if tag in (UNKNOWN_DIM, UNKNOWN_RANK):
        return replace(case, hidden={}) if tag == UNKNOWN_DIM else case.with_known_ranks()
    if tag in PRESENTATION_TAGS.values():
        kept = {n: way for n, way in case.presentations.items() if PRESENTATION_TAGS[way] != tag}
        return replace(case, presentations=kept)
    if tag in VALUE_TAGS:
        operands = case.operands | _ordinary(spec.valued_operands(case), tag)
        changed = redraw(spec, case, operands=operands)
        if changed is None or tag not in tags_of(spec, changed):
            return changed
        # An `into` has put such values back, as some option that no trigger names tells it to.
        unnamed = (
            k for k, each in case.choices.items() if each.role is Role.OPTION and not each.tag
        )
        defaults = {key: replace(case.choices[key], values=(0,)) for key in unnamed}
        return redraw(spec, case, choices={**case.choices, **defaults}, operands=operands)
    choices = dict(case.choices)
    for key, choice in case.choices.items():
        if choice.tag == tag:
            choices[key] = replace(choice, values=(0,))
        elif tag == "empty" and choice.role in (Role.SHAPE, Role.SIZE):
            choices[key] = replace(choice, values=tuple(size or 2 for size in choice.values))
    return redraw(spec, case, choices=choices)


def with_plain_values(spec: Spec, case: Case, attempt: int) -> Case | None:
    valued = spec.valued_operands(case)
    kept = {name: array for name, array in case.operands.items() if name not in valued}
    return redraw(spec, case, operands=kept, attempt=attempt)


def with_values_moved(spec: Spec, case: Case, attempt: int) -> Case | None:
    """The same values in another order. Operands of one size keep their pairs."""
    moved = {
        name: array.ravel()[np.random.RandomState(attempt).permutation(array.size)].reshape(
            array.shape
        )
        for name, array in spec.valued_operands(case).items()
    }
    return redraw(spec, case, operands=case.operands | moved)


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
