"""Puts a case into the form in which a worker takes it, and takes results out of that form."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.backends.recorder import Recorder, Value
from opconform.backends.worker.protocol import Call, DTypeName, Graph, Oversized, Tensor
from opconform.case import Case, Presentation, is_tensor_list, operand_name
from opconform.dtypes import DTYPES, NAMES
from opconform.errors import SpecError, describe
from opconform.spec.expression import Scope
from opconform.spec.template import Template
from opconform_reference.answer import Array
from opconform_reference.precision import BFLOAT16

_ATOMS = (int, bool, type(None), str, float, bytes, complex, slice)


def make_call(
    template: Template, case: Case, scope: Scope, types: Sequence[tuple[str, int]] = ()
) -> Call:
    """``types`` holds each output's dtype and rank, for the formats that declare them."""
    values, tensors, lists = computed_parts(template, scope), {}, []
    for name in template.arguments:
        value = case.arguments[name]
        if isinstance(value, np.ndarray):
            tensors[name] = _operand(case, name)
        elif is_tensor_list(value):
            names = tuple(operand_name(name, i) for i in range(len(value)))
            tensors.update((each, _operand(case, each)) for each in names)
            lists.append((name, names))
        else:
            values[name] = _plain(value)
    constants = {n: x for n, x in tensors.items() if x.presentation == Presentation.CONSTANT}
    inputs = {name: x for name, x in tensors.items() if name not in constants}
    source = _source(template, tuple(values), tuple(inputs), tuple(constants), tuple(lists))
    if not template.dialect.operators:
        return Call(source, values | {f"{n}_data": x for n, x in constants.items()}, inputs)
    record = _record if values else _record_once
    graph, made = record(template, source, tuple(inputs), tuple(constants), **values)
    return Call(graph._replace(types=list(types)) if types else graph, constants | made, inputs)


def _record(
    template: Template,
    source: str,
    inputs: tuple[str, ...],
    constants: tuple[str, ...],
    /,
    **values: Any,
) -> tuple[Graph, dict[str, Tensor]]:
    """The graph, and the constants that were made of the binding's numbers."""
    recorder = Recorder()
    names_in_scope = {name: recorder.operator(name) for name in template.provided}
    exec(_compiled(source), names_in_scope)
    try:
        model = names_in_scope["case"](**values, **{f"{n}_data": Value(n) for n in constants})
        return recorder.graph(model, list(inputs)), recorder.constants
    except Exception as error:
        raise SpecError(f"{template.place}: the binding raised {describe(error)}") from None


_record_once = lru_cache(maxsize=64)(_record)


def computed_parts(template: Template, scope: Scope) -> dict[str, Any]:
    values = {}
    for name, expression in template.computed.items():
        try:
            value = expression(scope)
            initializer = template.dialect.operators and isinstance(value, np.ndarray)
            values[name] = to_wire(value, Presentation.CONSTANT) if initializer else _plain(value)
        except TypeError as error:
            raise expression.error(str(error)) from None
    return values


@lru_cache(maxsize=1024)
def _source(
    template: Template,
    values: tuple[str, ...],
    inputs: tuple[str, ...],
    constants: tuple[str, ...],
    lists: tuple[tuple[str, tuple[str, ...]], ...],
) -> str:
    body = [
        *(f"{name} = {template.dialect.constant.format(f'{name}_data')}" for name in constants),
        *(f"{name} = [{', '.join(items)}]" for name, items in lists),
        f"return {template.source}",
    ]
    lines = [
        f"def case({', '.join([*values, *(f'{name}_data' for name in constants)])}):",
        f"    def model({', '.join(inputs)}):",
        *(f"        {line}" for line in body),
        "    return model",
    ]
    return "\n".join(lines)


@lru_cache(maxsize=1024)
def _compiled(source: str) -> Any:
    return compile(source, "<binding>", "exec")


def _operand(case: Case, name: str) -> Tensor:
    way = case.presentations.get(name, Presentation.FED)
    return to_wire(case.operands[name], way, case.hidden.get(name, ()))


def to_wire(
    array: Array, presentation: Presentation = Presentation.FED, hidden: tuple[int, ...] | None = ()
) -> Tensor:
    plain = array.astype(np.float32) if array.dtype == BFLOAT16 else array
    return Tensor(NAMES[array.dtype], plain, presentation.value, hidden)


def from_wire(tensor: Tensor | Oversized) -> Array:
    if isinstance(tensor, Oversized):
        return np.broadcast_to(np.zeros((), DTYPES.get(tensor.dtype, tensor.dtype)), tensor.shape)
    return tensor.array.astype(BFLOAT16) if tensor.dtype == "bfloat16" else tensor.array


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, _ATOMS):
        return value
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.dtype):
        return DTypeName(NAMES[value])
    raise TypeError(f"gives a {type(value).__name__}, which cannot be passed to a framework")
