"""Keeps the large weights of a user's ONNX model in files, and puts them in where they are needed.

Within opconform a model names such a file by its absolute path.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import numpy_helper

from ..protocol import Stored, Tensor, Unsupported
from .onnx_model import declare, element_type
from .onnx_schema import dtype_of_element

_SMALL = 2**14  # bytes
_MOST_IN_A_MESSAGE = 2**31 - 2**20
_HALF, _SINGLE = onnx.TensorProto.FLOAT16, onnx.TensorProto.FLOAT


def subgraphs(node: Any) -> Iterator[tuple[str, Any]]:
    for each in node.attribute:
        yield from ((each.name, g) for g in ([each.g] if each.type == each.GRAPH else each.graphs))


def tensors_in(graph: Any) -> Iterator[Any]:
    """Every tensor of a model, a graph or a function."""
    if isinstance(graph, onnx.ModelProto):
        yield from (x for root in (graph.graph, *graph.functions) for x in tensors_in(root))
        return
    sparse = list(getattr(graph, "sparse_initializer", ()))
    yield from getattr(graph, "initializer", ())
    for node in graph.node:
        for each in node.attribute:
            yield from ([each.t] if each.HasField("t") else each.tensors)
            sparse += (
                [each.sparse_tensor] if each.HasField("sparse_tensor") else each.sparse_tensors
            )
        for _, inner in subgraphs(node):
            yield from tensors_in(inner)
    yield from (part for each in sparse for part in (each.values, each.indices))


def place_of(tensor: Any) -> tuple[str, int, int] | None:
    """The file, the offset and the length of a tensor's data, if that is outside the model."""
    if tensor.data_location != tensor.EXTERNAL:
        return None
    entries = {each.key: each.value for each in tensor.external_data}
    return entries.get("location", ""), int(entries.get("offset", 0)), int(entries.get("length", 0))


def _move(tensor: Any, file: str, offset: int, length: int) -> None:
    tensor.ClearField("external_data")
    tensor.data_location = tensor.EXTERNAL
    for key, value in (("location", file), ("offset", offset), ("length", length)):
        tensor.external_data.add(key=key, value=str(value))


def _put_in(tensor: Any) -> None:
    if place := place_of(tensor):
        with open(place[0], "rb") as file:
            file.seek(place[1])
            tensor.raw_data = file.read(place[2])
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")


def skeleton(path: str, spill: BinaryIO, allowed: list[str] | None) -> tuple[Any, list[str], int]:
    """A model with only its small tensors inside, the files that it names, and its weights' bytes.

    Large weights that were inside go to ``spill``. It may name only ``allowed`` files, if not None.
    """
    with open(path, "rb") as file:
        model = onnx.load_from_string(file.read())
    names, size = {}, 0
    for tensor in tensors_in(model):
        if place := place_of(tensor):
            name, offset, length = place
            if allowed is not None and name not in allowed:
                raise ValueError("a stored model may not name other files")
            if os.path.isabs(name) or os.pardir in name.split("/"):
                raise ValueError(f"its weights in {name!r} lie outside its folder")
            names[name] = whole = os.path.join(os.path.dirname(path), name)
            if (left := os.path.getsize(whole) - offset) < length or min(offset, length) < 0:
                raise ValueError(f"{name} is too short for the weight {tensor.name!r}")
            _move(tensor, whole, offset, length := length or left)
            if length <= _SMALL:
                _put_in(tensor)
        elif (length := len(data := tensor.raw_data)) > _SMALL:
            _move(tensor, spill.name, spill.tell(), spill.write(data))
            tensor.ClearField("raw_data")
        size += length
    return onnx.load_from_string(model.SerializeToString()), list(names), size  # frees the rest


def load_model(content: bytes, inputs: dict[str, Tensor], wide: bool = False) -> Any:
    """A serialised model with its weights inside, and if ``wide`` with float32 for float16.

    An input that has no type gets that of its tensor.
    """
    model = onnx.load_from_string(content)
    places = filter(None, map(place_of, tensors_in(model)))
    if sum(length for _, _, length in places) > _MOST_IN_A_MESSAGE:
        raise Unsupported("this backend takes a model as one message, which holds 2 GiB at most")
    for tensor in tensors_in(model):
        _put_in(tensor)
        if wide and tensor.data_type == _HALF:
            values = numpy_helper.to_array(tensor).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    if wide:
        _widen(model.graph)
    for each in model.graph.input:
        if not each.HasField("type"):
            given = inputs[each.name]
            declare(each, element_type(given.dtype), given.declared)
    return model


def _widen(graph: Any) -> None:
    for each in (*graph.input, *graph.output, *graph.value_info):
        if each.type.tensor_type.elem_type == _HALF:
            each.type.tensor_type.elem_type = _SINGLE
    for node in graph.node:
        for each in node.attribute:
            if each.name in ("to", "dtype") and each.i == _HALF:
                each.i = _SINGLE
        for _, inner in subgraphs(node):
            _widen(inner)


def as_constant(tensor: Any) -> Tensor | Stored:
    """A tensor for the harness. Integers of four bits come as bytes, unless they lie in a file."""
    dtype = dtype_of_element(tensor.data_type)
    if place := place_of(tensor):
        return Stored(dtype, list(tensor.dims), place[0], place[1])
    dtype = dtype.replace("int4", "int8")
    array = numpy_helper.to_array(tensor).astype("float32" if dtype == "bfloat16" else dtype)
    return Tensor(dtype, array.reshape(list(tensor.dims)))


def is_huge(tensor: Any) -> bool:
    """Whether a weight is fed to its node alone, which spares the copies that a model needs."""
    return math.prod(tensor.dims) > 2**24
