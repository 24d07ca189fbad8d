"""Makes a case of arguments that the generator did not draw."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import numpy as np

from opconform.arguments.arrays import plain
from opconform.arguments.contract import held_to_spec
from opconform.errors import UsageError, unknown
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES, GROUPS, NAMES, expand
from opconform.spec import draws
from opconform.spec.spec import Spec
from opconform_reference.answer import Array
from opconform_reference.precision import DType, is_inexact


def with_defaults(spec: Spec, case: Case) -> Case:
    """The case with every argument of the op. One that it lacks takes its default."""
    try:
        bound = inspect.signature(spec.reference).bind(**spec.without_forms(case.arguments))
    except TypeError as error:
        raise UsageError(f"the arguments do not fit {spec.op}: {error}") from None
    bound.apply_defaults()
    forms = {name: next(iter(spec.file.draw[name].options), None) for name in spec.forms}
    arguments = {**forms, **case.arguments, **bound.arguments}
    return replace(case, arguments={name: arguments[name] for name in spec.arguments})


def case_of(spec: Spec, given: Mapping[str, Any], dtype: DType | None = None) -> Case:
    """Make a case for the op's bindings. ``dtype`` is what the first tensor is turned into.

    Raises `UsageError` if the arguments contradict the spec, since no binding is made for that.
    """
    case = _typed(spec, given, dtype)
    return replace(case, arguments=held_to_spec(spec, case.arguments, DTYPES[case.dtype]))


def call_of(spec: Spec, given: Mapping[str, Any]) -> Case:
    """A case for the reference alone, which takes more than the bindings do."""
    return with_defaults(spec, _typed(spec, given, None))


def _typed(spec: Spec, given: Mapping[str, Any], dtype: DType | None) -> Case:
    """A case of the arguments that are given, each in the type that the reference takes."""
    for name in given:
        if name not in spec.arguments:
            raise UsageError(f"{spec.op}: {unknown('argument', name, spec.arguments)}")
    first, arguments = next(iter(spec.tensors)), dict[str, Any]()
    for name in (name for name in spec.arguments if name in given):
        entry, value = spec.file.draw[name], given[name]
        if isinstance(entry, draws.TensorDraw) and value is not None:
            follows = name == first or entry.tensor == (first,)
            allowed = _allowed(entry, arguments)
            arguments[name] = _tensors(name, entry, value, allowed, dtype if follows else None)
        else:
            arguments[name] = attribute_of(spec, name, value)
    leading = Case("", {first: arguments.get(first)}).operands or Case("", arguments).operands
    return Case(NAMES[next(iter(leading.values())).dtype] if leading else spec.dtypes[0], arguments)


def _allowed(entry: draws.TensorDraw, earlier: Mapping[str, Any]) -> list[DType]:
    """The dtypes that a tensor may have, the usual one first."""
    names = [name.lower() for name in entry.tensor]
    if all(name in DTYPES or name in GROUPS for name in names):
        return [DTYPES[name] for name in expand(entry.tensor)]
    source = earlier.get(entry.tensor[0])
    source = source[0] if isinstance(source, list) else source
    if isinstance(source, np.ndarray | np.dtype):
        return [source.dtype if isinstance(source, np.ndarray) else source]
    return list(DTYPES.values())  # the spec draws it apart from the arguments


def _tensors(
    name: str, entry: draws.TensorDraw, value: Any, allowed: list[DType], forced: DType | None
) -> Array | list[Array]:
    if entry.count is None:
        return _tensor(name, value, allowed, forced)
    items = [value] if isinstance(value, np.ndarray) else value
    if not (isinstance(items, list | tuple) and items):
        raise UsageError(f"{name} takes a list of tensors")
    leading = _tensor(name, items[0], allowed, forced)
    return [leading, *(_tensor(name, item, [leading.dtype], forced) for item in items[1:])]


def _tensor(name: str, value: Any, allowed: list[DType], forced: DType | None) -> Array:
    if isinstance(value, np.ndarray | np.generic) and forced is None:
        array = plain(np.asarray(value), name)
    else:
        array = _converted(name, value, forced, allowed)
    if array.dtype not in allowed:
        raise UsageError(f"{name} is {array.dtype}, and must be {' or '.join(map(str, allowed))}")
    return array


def _converted(name: str, value: Any, forced: DType | None, allowed: list[DType]) -> Array:
    """Convert a value to an array. Floats are rounded; other numbers must fit the dtype."""
    try:
        numbers = np.asarray(value)
        if numbers.dtype.kind not in "biufcV":  # V is the kind of bfloat16
            raise ValueError("not all of it is numbers")
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{name} is not a tensor: {error}") from None
    dtype = _usual_dtype(numbers, allowed) if forced is None else forced
    if dtype.kind in "iu" and numbers.dtype.kind == "f" and isinstance(value, list | tuple):
        # NumPy reads [2**63 + 1, 1] and [2**53 + 1, 1.0] as float64, which rounds the integers.
        numbers = np.array(value, object)
    if (array := _cast(numbers, dtype)) is None:
        raise UsageError(f"{name} has values that {dtype} cannot hold; give --dtype")
    return array


def _usual_dtype(numbers: Array, allowed: list[DType]) -> DType:
    """The first allowed dtype; or if all are allowed, the first for that sort of number."""
    if len(allowed) < len(DTYPES):
        return allowed[0]
    kinds = {"c": "c", "f": "f"}.get(numbers.dtype.kind, "iu")
    return next(each for each in allowed if each.kind in kinds)


def _cast(numbers: Array, dtype: DType) -> Array | None:
    """The numbers in a dtype, or None if that loses more than a float's rounding."""
    if numbers.dtype.kind == "c" and dtype.kind != "c":
        return None
    try:
        with np.errstate(all="ignore"):
            array = numbers.astype(dtype)
    except (ValueError, OverflowError):
        return None
    return array if is_inexact(dtype) or np.array_equal(array, numbers) else None


def attribute_of(spec: Spec, name: str, value: Any) -> Any:
    """An argument that is no tensor, in the type that the op's reference takes."""
    value = _attribute(name, spec.file.draw[name], value)
    return [value] if isinstance(value, int | float) and _takes_only_lists(spec, name) else value


def _attribute(name: str, entry: draws.Entry, value: Any) -> Any:
    """A user's value as its entry would draw it: a list, a dtype, or a word as the spec has it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    words = [each for each in getattr(entry, "choice", ()) if isinstance(each, str)]
    if isinstance(value, str) and words:
        spelled = {word.lower(): word for word in words}
        if value.lower() not in spelled:
            raise UsageError(unknown(name, value, spelled.values()))
        return spelled[value.lower()]
    if isinstance(value, str) and (isinstance(entry, draws.DTypeDraw) or value.lower() in DTYPES):
        if value.lower() not in DTYPES:
            raise UsageError(f"{name}: {unknown('dtype', value, DTYPES)}")
        return DTYPES[value.lower()]
    if isinstance(entry, draws.IntsDraw | draws.SizesDraw | draws.AxesDraw):
        value = [value] if isinstance(value, int) and not entry.otherwise else value
    return list(value) if isinstance(value, tuple) else value


def _takes_only_lists(spec: Spec, name: str) -> bool:
    """Whether an argument must be a list, by the annotation of the reference's parameter."""
    stated = spec.reference.__annotations__.get(name)
    options = get_args(stated) if isinstance(stated, UnionType) else [stated]
    return {get_origin(each) for each in options if each is not NoneType} in ({list}, {Sequence})
