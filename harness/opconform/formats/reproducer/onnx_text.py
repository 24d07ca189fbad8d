"""Writes a graph in ONNX's text syntax (https://onnx.ai/onnx/repo-docs/Syntax.html)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from opconform.formats.reproducer.literals import number
from opconform.formats.reproducer.program import NoPlainForm
from opconform.worker.protocol import DTypeName, Graph, Tensor

# The element types of onnx.proto, by their number there.
_ELEMENTS = (
    *("undefined", "float", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool"),
    *("float16", "double", "uint32", "uint64", "complex64", "complex128", "bfloat16"),
)
_KEYWORDS = {*_ELEMENTS, "seq", "map", "optional", "sparse_tensor", "inf", "nan"}
# From `onnx.helper.VERSION_TABLE`, the first opset of each IR version from 5 on.
_FIRST_OPSETS = (10, 11, 12, 15, 19, 21, 23, 24, 25, 28)
# The text stands in a Python string, so nothing may be in it that could end one.
_SAFE = re.compile(r"[\w ,.>-]*", re.ASCII)
_MOST_SPELLED = 32


def ir_version(opset: int) -> int:
    """The oldest IR version that has an opset. Before 4, an initializer is no constant."""
    return 4 + sum(opset >= first for first in _FIRST_OPSETS)


def element_name(dtype: str) -> str:
    return {"float32": "float", "float64": "double"}.get(dtype, dtype)


def value_name(name: str) -> str:
    """A value's name in the text. The recorder's own are made easier to read."""
    if not (name.isascii() and name.isidentifier()) or name in _KEYWORDS:
        raise NoPlainForm
    return name.replace("__", "_") if name[0].isupper() or name.startswith("constant") else name


def can_spell(x: Tensor) -> bool:
    """Whether every release of the parser reads these values back as the driver stores them.

    OpenVINO tells an empty constant that has ``raw_data`` from one that has none.
    """
    if not 0 < x.array.size <= _MOST_SPELLED:
        return False
    if x.dtype not in ("float32", "float64"):
        return x.array.dtype.kind in "biu"
    sizes = np.abs(x.array)
    return bool(((sizes == 0) | (np.isfinite(sizes) & (sizes >= np.finfo(x.dtype).tiny))).all())


def model_text(graph: Graph, tensors: Mapping[str, Tensor], opset: int, typed: bool) -> list[str]:
    """The lines of a model. It lacks the constants that the syntax cannot spell."""
    inputs = [_declared(tensors[n].dtype, tensors[n].declared, n) for n in graph.inputs]
    outputs = list(map(value_name, graph.outputs))
    for position, (dtype, rank) in enumerate(graph.types if typed else ()):
        outputs[position] = _declared(dtype, [None] * rank, graph.outputs[position])
    constants = [
        f"{_declared(x.dtype, x.array.shape, name)} = {{{_values(x)}}}"
        for name, x in tensors.items()
        if name not in graph.inputs and can_spell(x)
    ]
    signature = f"case ({', '.join(inputs)}) => ({', '.join(outputs)})"
    domains = sorted({node.operator.rpartition(".")[0] for node in graph.nodes} - {""})
    imports = ", ".join([f'"" : {opset}', *(f'"{each}" : 1' for each in domains)])
    return [
        f"<ir_version: {ir_version(opset)}, opset_import: [{imports}]>",
        *([signature, f"<{', '.join(constants)}> {{"] if constants else [f"{signature} {{"]),
        *(f"    {line}" for line in node_lines(graph)),
        "}",
    ]


def node_lines(graph: Graph) -> Iterator[str]:
    for operator, inputs, outputs, attributes in graph.nodes:
        given = ", ".join(
            f"{key} = {_attribute(value, loop=operator == 'Loop')}"
            for key, value in attributes.items()
        )
        names = [value_name(name) if name else "" for name in inputs]
        if names[:1] == [""]:  # an omitted input is left blank, unless it is the first
            names[0] = '""'
        call = f"{operator}{f' <{given}> ' if given else ''}({', '.join(names)})"
        yield from f"{', '.join(map(value_name, outputs))} = {call}".splitlines()


def _declared(dtype: str, shape: Sequence[int | None] | None, name: str) -> str:
    sizes = ", ".join("?" if size is None else str(size) for size in shape or ())
    return (
        f"{element_name(dtype)}{f'[{sizes}]' if sizes or shape is None else ''} {value_name(name)}"
    )


def _values(x: Tensor) -> str:
    return ", ".join(
        map(number, x.array.astype(np.uint8).flat if x.dtype == "bool" else x.array.flat)
    )


def _attribute(value: Any, *, loop: bool = False) -> str:
    match value:
        case Graph():
            inputs = list(map(value_name, value.inputs))
            if loop:  # the format fixes the first two, and runtimes want them declared
                inputs[:2] = f"int64 {inputs[0]}", f"bool {inputs[1]}"
            head = f"body ({', '.join(inputs)}) => ({', '.join(map(value_name, value.outputs))}) {{"
            return "\n".join([head, *(f"    {line}" for line in node_lines(value)), "}"])
        case DTypeName(name):
            return str(_ELEMENTS.index(element_name(name)))
        case int():
            return str(int(value))
        case float() if can_spell(Tensor("float32", np.array(value, np.float32))):
            return number(np.float32(value))
        case str() if _SAFE.fullmatch(value):
            return f'"{value}"'
        case list() | tuple() if value and type(value) in (list, tuple):
            floats = any(isinstance(item, float) for item in value)
            return f"[{', '.join(_attribute(float(x) if floats else x) for x in value)}]"
    raise NoPlainForm
