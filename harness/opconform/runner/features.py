"""What tells cases apart, so that a slow mode's few can be chosen to differ the most."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np

from opconform.checks.caller import Caller
from opconform.generate.strata import NEUTRAL
from opconform.model.case import Case
from opconform.model.presentation import form_of
from opconform.model.triggers import BY, EMPTY
from opconform.oracle.acceptance import comparable
from opconform.presentations.hidden import Hidden
from opconform.presentations.invalid import valid_call
from opconform.reduce.tags import tags_of
from opconform_reference.answer import Array

Features = set[Hashable]

_FEW, _LONG_AXIS = 4, 4096
_MOST_LOOKED_AT = 2048  # elements
# The sizes at which an element changes its class. Zero, infinity and NaN each have their own.
_SIZES = np.array([0, 2.0**-24, 2.0**-4, 1, 8, 64, 2.0**24, np.finfo(np.float64).max, np.inf])
_CLASSES = 4 * (len(_SIZES) + 1)


def adding_the_most(
    features: Callable[[int], Features], taken: Iterable[int], others: Iterable[int]
) -> Iterator[int]:
    """The cases that add the most features which the taken ones lack, best first."""
    seen = set[Hashable]().union(*map(features, taken))
    rest = {index: new for index in others if (new := features(index) - seen)}
    while rest:
        yield (best := max(rest, key=lambda index: len(rest[index])))
        added = rest[best]
        rest = {index: new for index, each in rest.items() if (new := each - added)}


def pairs_of_options(caller: Caller, case: Case) -> Features:
    """The pairs of a case's options, each with its form.

    The rule of a derivative or a form repeats the op's handling of each option, and may slip.
    """
    if case.has_empty_operand:
        return set()
    options = [tag for tag in caller.subject.tags(case) if not tag.startswith(BY)]
    return {(form_of(case), *pair) for pair in combinations(["", *options], 2)}


def pairs_of_classes(caller: Caller, case: Case) -> Features:
    """The pairs among a case's dtype, its tags and a long axis.

    Many defects need two at once, as a NaN in a long row or a constant in half precision.
    """
    case = valid_call(caller.presented(case))
    long = any(max(x.shape, default=0) >= _LONG_AXIS for x in case.operands.values())
    classes = [case.dtype, *tags_of(caller.subject, case), *(["long"] if long else [])]
    return set(combinations(classes, 2))


def options_apart(caller: Caller, case: Case) -> Features:
    """Each option of a case, with each count that its other options stay within.

    Among many options, one that is refused or wrong hides what becomes of the rest.
    """
    options = caller.subject.tags(case)
    if EMPTY in options or case.size <= len(case.operands):
        return set()
    return {(option, most) for option in options for most in range(len(options), 5)}


def neutral_constants(caller: Caller, case: Case) -> Features:
    """The constants for which an optimiser has a rule, as x / 1 = x, beside a fed operand.

    A wrong rule may hold for a few elements by luck, and may apply only to shapes that it knows.
    """
    case = valid_call(caller.presented(case))
    fed = 0 if Hidden.of(case) else max((case.operands[n].size for n in case.fed), default=0)
    return {
        (name, number, fed >= max(x.size, _FEW))
        for name, x in case.operands.items()
        if name not in case.fed and x.size and fed
        for number in NEUTRAL
        if x.flat[0] == number and (x == number).all()
    }


def regions(caller: Caller, case: Case) -> Features:
    """The classes of elements that meet in an elementwise op: by sign, size and wholeness.

    A special function has another formula, and so other defects, in each region of its domain.
    """
    operands = np.broadcast_arrays(*caller.subject.free_operands(case).values())
    codes = np.zeros((), np.int64)
    for x in operands[:2]:
        parts = comparable(x.flat[:_MOST_LOOKED_AT]).astype(np.float64)
        for part in parts.T if x.dtype.kind == "c" else [parts]:
            codes = codes * _CLASSES + _classes_of(part)
    return {(case.dtype, code) for code in np.unique(codes).tolist()}


def _classes_of(x: Array) -> Array:
    return np.asarray(4 * np.searchsorted(_SIZES, np.abs(x)) + 2 * (x < 0) + (x == np.floor(x)))
