"""Puts a case into the form in which a worker takes it, and takes results out of that form."""

from typing import Any

import numpy as np

from opconform.backends.worker.wire import DTypeName, Tensor
from opconform.case import Case, Presentation
from opconform.dtypes import NAMES
from opconform.spec.expression import Scope
from opconform.spec.template import Template
from opconform_reference.answer import Array
from opconform_reference.precision import BFLOAT16

Call = tuple[str, dict[str, Any]]


def make_call(template: Template, case: Case, scope: Scope, ways: tuple[Presentation, ...]) -> Call:
    """``ways`` are the presentations that the backend has."""
    tensors = {}
    for name, array in case.operands.items():
        way = case.presentations.get(name)
        tensors[name] = to_wire(array, way if way in ways else Presentation.FED)
    arguments = case.arguments_with(tensors)
    values = {name: _plain(arguments[name]) for name in template.arguments}
    for name, expression in template.computed.items():
        try:
            values[name] = _plain(expression(scope))
        except TypeError as error:
            raise expression.error(str(error)) from None
    return template.source, values


def to_wire(array: Array, presentation: Presentation = Presentation.FED) -> Tensor:
    bits = array.view(np.uint16) if array.dtype == BFLOAT16 else array
    return Tensor(NAMES[array.dtype], bits, presentation.value)


def from_wire(tensor: Tensor) -> Array:
    return tensor.array.view(BFLOAT16) if tensor.dtype == "bfloat16" else tensor.array


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float | complex | slice | Tensor):
        return value
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, np.dtype):
        return DTypeName(NAMES[value])
    raise TypeError(f"gives a {type(value).__name__}, which cannot be passed to a framework")
