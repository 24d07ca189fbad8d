"""Records the graph that an ONNX binding describes. It needs no ONNX package.

``Op(a, b, name=value)`` is a node. Positional arguments are its inputs: None leaves one out, and a
number or a list becomes an int64 or float32 initializer. Keywords are its attributes, of which
None leaves one out. ``outputs=N`` asks for N outputs.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from .adapter import BindingFault
from .wire import Tensor

# The numbers of TensorProto.DataType.
ELEMENT_TYPES = {
    "float32": 1,
    "uint8": 2,
    "int8": 3,
    "uint16": 4,
    "int16": 5,
    "int32": 6,
    "int64": 7,
    "bool": 9,
    "float16": 10,
    "float64": 11,
    "uint32": 12,
    "uint64": 13,
    "complex64": 14,
    "complex128": 15,
    "bfloat16": 16,
}


@dataclass(frozen=True)
class Value:
    name: str


@dataclass(frozen=True)
class Node:
    operator: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]


@dataclass
class Graph:
    nodes: list[Node] = field(default_factory=list)
    tensors: dict[str, Tensor] = field(default_factory=dict)

    def operators(self, binding: CodeType) -> dict[str, Any]:
        names = {name: partial(self._node, name) for name in binding.co_names if name[0].isupper()}
        for constant in binding.co_consts:
            if isinstance(constant, CodeType):  # a comprehension
                names.update(self.operators(constant))
        return names

    def operand(self, name: str, tensor: Tensor) -> Value:
        self.tensors[name] = tensor
        return Value(name)

    def _node(self, operator: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        names = [self._input(each) for each in inputs]
        while names and not names[-1]:
            names.pop()
        results = [f"{operator}_{len(self.nodes)}_{i}" for i in range(outputs)]
        given = {
            name: int(value) if isinstance(value, bool) else value
            for name, value in attributes.items()
            if value is not None
        }
        self.nodes.append(Node(operator, names, results, given))
        return Value(results[0]) if outputs == 1 else [Value(name) for name in results]

    def _input(self, given: Any) -> str:
        if given is None or isinstance(given, Value):
            return given.name if given else ""
        array = np.array(given)
        if array.dtype.kind not in "if":
            raise BindingFault(f"{given!r} cannot be an input; attributes are given by keyword")
        dtype = "float32" if array.dtype.kind == "f" and array.size else "int64"
        constant = Tensor(dtype, array.astype(dtype), "constant")
        return self.operand(f"constant_{len(self.tensors)}", constant).name
