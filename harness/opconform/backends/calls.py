"""Puts a case into the form in which a worker takes it, and takes results out of that form."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from opconform.backends.recorder import Recorder, Value
from opconform.errors import SpecError, describe
from opconform.model.case import Case, is_tensor_list, operand_name
from opconform.model.dtypes import DTYPES, NAMES
from opconform.model.target import Target
from opconform.model.tensors import portable
from opconform.presentations.constant import Constant
from opconform.presentations.extreme import Extreme, replaced
from opconform.presentations.invalid import last_call
from opconform.presentations.strided import EXPANDED
from opconform.spec.expression import Scope, free_names, scope_for
from opconform.spec.template import Template
from opconform.worker.protocol import Call, DTypeName, Graph, Oversized, Tensor
from opconform_reference.answer import Array
from opconform_reference.precision import BFLOAT16

_CONSTANT = Constant.tag
_ATOMS = (int, bool, type(None), str, float, bytes, complex, slice)


class Lowered(NamedTuple):
    """A call, and what a reader needs to know of the binding that it was made from.

    Attributes:
        parts: The values that the harness has computed for the ``template``.
    """

    call: Call
    template: Template | None = None
    parts: Mapping[str, Any] = {}


def make_call(
    template: Template, case: Case, target: Target, types: Sequence[tuple[str, int]] = ()
) -> Lowered:
    """Fill a template in with a case, or with its invalid call if it has one.

    ``types`` holds each output's dtype and rank, for the formats that declare them.
    """
    called, extreme = last_call(case), Extreme.of(case)
    # Our own expressions never see an extreme number, with which they might never end.
    seen = case if extreme else called
    parts = _computed_parts(template, scope_for(seen, target)) if template.computed else {}
    if extreme:
        for name, expression in template.computed.items():
            for argument in free_names(expression.tree):
                if argument in extreme.changes:
                    parts[name] = replaced(parts[name], extreme.changes[argument])
    return filled(template, called, parts, types)


def plain_arguments(template: Template, case: Case, target: Target) -> dict[str, Any]:
    """The value of each name in a template that is no tensor of the case."""
    given = ((name, case.arguments[name]) for name in template.arguments)
    plain = {n: _plain(x) for n, x in given if not (n in case.operands or is_tensor_list(x))}
    return plain | _computed_parts(template, scope_for(case, target))


def filled(
    template: Template, case: Case, parts: Mapping[str, Any], types: Sequence[tuple[str, int]]
) -> Lowered:
    """A template's call, given the ``parts`` of it that the case's arguments are not."""
    values, tensors, lists, dialect = dict(parts), {}, [], template.dialect
    for name in template.arguments:
        value = case.arguments[name]
        if isinstance(value, np.ndarray):
            tensors[name] = _operand(case, name)
        elif is_tensor_list(value):
            names = [operand_name(name, i) for i in range(len(value))]
            tensors.update((each, _operand(case, each)) for each in names)
            lists.append(f"{name} = [{', '.join(names)}]")
        else:
            values[name] = _plain(value)
    for name in template.in_place & tensors.keys():
        if tensors[name].presentation == EXPANDED:  # whose elements share their memory
            tensors[name] = tensors[name]._replace(presentation="fed")
    constants, inputs, prologue = {}, tensors, tuple(lists)
    if case.presentations:
        constants = {name: x for name, x in tensors.items() if x.presentation == _CONSTANT}
        inputs = {name: x for name, x in tensors.items() if name not in constants}
        prologue = (*_prologue(case, tensors, dialect.name), *lists)
    source = _source(template, tuple(values), tuple(inputs), tuple(constants), prologue)
    if not dialect.operators:
        for name, x in constants.items():
            values[f"{name}_data"] = x
        return Lowered(Call(source, values, inputs), template, parts)
    record = _record if values else _record_once
    graph, made = record(template, source, tuple(inputs), tuple(constants), **values)
    graph = graph._replace(types=list(types)) if types else graph
    return Lowered(Call(graph, constants | made, inputs), template, parts)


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
    code, operators = _compiled(source)
    names_in_scope = {name: recorder.operator(name) for name in operators}
    exec(code, names_in_scope)
    try:
        model = names_in_scope["case"](**values, **{f"{n}_data": Value(n) for n in constants})
        return recorder.graph(model, list(inputs)), recorder.constants
    except Exception as error:
        raise SpecError(f"{template.place}: the binding raised {describe(error)}") from None


_record_once = lru_cache(maxsize=64)(_record)


def _computed_parts(template: Template, scope: Scope) -> dict[str, Any]:
    values = {}
    for name, expression in template.computed.items():
        try:
            value = expression(scope)
            initializer = template.dialect.operators and isinstance(value, np.ndarray)
            values[name] = to_wire(value, _CONSTANT) if initializer else _plain(value)
        except TypeError as error:
            raise expression.error(str(error)) from None
    return values


@lru_cache(maxsize=1024)
def _source(
    template: Template,
    values: tuple[str, ...],
    inputs: tuple[str, ...],
    constants: tuple[str, ...],
    prologue: tuple[str, ...],
) -> str:
    *statements, result = template.source.splitlines()
    body = [
        *(f"{name} = {template.dialect.constant.format(f'{name}_data')}" for name in constants),
        *prologue,
        *statements,
        f"return {result}",
    ]
    lines = [
        f"def case({', '.join([*values, *(f'{name}_data' for name in constants)])}):",
        f"    def model({', '.join(inputs)}):",
        *(f"        {line}" for line in body),
        "    return model",
    ]
    return "\n".join(lines)


@lru_cache(maxsize=1024)
def _compiled(source: str) -> tuple[Any, set[str]]:
    """The code of a graph's binding, and the operators that it names."""
    operators = {name for name in free_names(ast.parse(source)) if name[0].isupper()}
    return compile(source, "<binding>", "exec"), operators


def _prologue(case: Case, operands: Iterable[str], dialect: str) -> Iterator[str]:
    for each, name in product(case.presentations, operands):
        if statement := each.prologue(name, dialect):
            try:
                ast.parse(statement)
            except SyntaxError as error:
                raise SpecError(f"{type(each).__name__}.prologue: {error}: {statement}") from None
            yield statement


def _operand(case: Case, name: str) -> Tensor:
    tensor = to_wire(case.operands[name])
    for each in case.presentations:
        tensor = each.mark(name, tensor)
    return tensor


def to_wire(array: Array, presentation: str = "fed") -> Tensor:
    return Tensor(NAMES[array.dtype], portable(array), presentation)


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
