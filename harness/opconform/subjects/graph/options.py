"""The other values that a variation gives to an option of a step, by the kind of the option."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any, get_args

import numpy as np

from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.subjects.graph.graph import Step
from opconform_reference.precision import DType

Change = Callable[[Any], Any]

_DTYPES = ("float32", "float16", "float64", "int32", "int8", "uint8", "bool")
_MOST_WORDS = 3


def other_options(step: Step, call: Case) -> Iterator[tuple[str, list[Change], bool]]:
    """Each option with its changes, and whether the spec has to agree to the changed call."""
    spec, first = step.op.op.spec, next(iter(call.operands.values()))
    for name in (name for name in step.op.parameters if name not in step.op.tensors):
        value, stated = call.arguments[name], name in step.options
        annotation = spec.reference.__annotations__.get(name)
        if listed := [x for x in dict.fromkeys(spec.file.draw[name].options) if x != value]:
            yield name, _to(listed[:_MOST_WORDS]), True
        elif name == "axis":
            yield name, _to(_other_axes(value, first.ndim)), False
        elif isinstance(value, np.dtype) or DType in get_args(annotation):
            dtypes = [DTYPES[each] for each in _DTYPES] if stated else [first.dtype]
            yield name, _to(dtypes), False
        elif isinstance(value, list) and sorted(value) == list(range(max(len(value), 2))):
            yield name, _to(_other_orders(value)), False
        elif isinstance(value, list) and value and all(type(each) is int for each in value):
            yield name, [partial(_plus_one, 0), partial(_plus_one, -1), *[_rest] * stated], False
        elif stated and type(value) in (int, float):
            yield name, [lambda old: old + 1, lambda old: type(old)(old / 2)], False


def _to(values: list[Any]) -> list[Change]:
    return [partial(lambda new, _: new, each) for each in values]


def _other_axes(old: Any, rank: int) -> list[Any]:
    """Each single axis, counted from the other end too if it is the old one; all; the last two."""
    single = [axis - rank if axis == old else axis for axis in range(rank)]
    return [each for each in (*single, None, list(range(rank)), [-2, -1]) if each != old]


def _other_orders(old: list[int]) -> list[list[int]]:
    """The orders that one exchange or one rotation of the last axes gives, and the identity."""
    found = [sorted(old)]
    for i, j in combinations(range(len(old)), 2):
        found.append([old[j] if at == i else old[i] if at == j else x for at, x in enumerate(old)])
    for start in range(len(old) - 2):
        found.append([*old[:start], *old[start + 1 :], old[start]])
        found.append([*old[:start], old[-1], *old[start:-1]])
    return [list(each) for each in dict.fromkeys(map(tuple, found)) if list(each) != old]


def _plus_one(position: int, old: Any) -> list[int]:
    new = list(old)
    new[position] += 1
    return new


def _rest(old: Any) -> Any:
    return old[1:]
