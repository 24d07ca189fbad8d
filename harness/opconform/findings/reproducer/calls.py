"""The framework's part of a reproducer: its imports, and the body of ``compute``."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from opconform.backends.calls import Call, from_wire
from opconform.backends.worker.onnx_graph import Graph
from opconform.backends.worker.wire import DTypeName, Tensor
from opconform.case import Presentation, operand_name
from opconform.findings.reproducer.literals import array_literal, literal


@dataclass(frozen=True)
class Program:
    """``body`` sets ``result``, and ``fetch`` turns a ``tensor`` into a dtype and an array."""

    call: str
    imports: str
    body: list[str]
    fetch: str


def program(dialect: str, call: Call, facts: Mapping[str, Any]) -> Program:
    return _WRITERS[dialect](call, facts)


def _spelled_out(call: Call, dtype: Callable[[str], str]) -> str:
    """The binding, with the parts that the harness computed written in."""
    source, values = call
    tree = ast.parse(source, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id.startswith("_") and node.id in values:
            node.id = literal(values[node.id], dtype)
    return ast.unparse(tree)


def _is_tensors(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Tensor)


def _eager_body(
    call: Call, tensor: Callable[[Tensor], str], dtype: Callable[[str], str]
) -> list[str]:
    lines = []
    for name, value in call[1].items():
        if isinstance(value, Tensor):
            lines.append(f"{name} = {tensor(value)}")
        elif _is_tensors(value):
            lines += [f"{name} = [", *(f"    {tensor(item)}," for item in value), "]"]
        elif not name.startswith("_"):
            lines.append(f"{name} = {literal(value, dtype)}")
    return [*lines, f"result = {_spelled_out(call, dtype)}"]


def _torch(call: Call, _facts: Mapping[str, Any]) -> Program:
    def tensor(operand: Tensor) -> str:
        dtype, shape = f"dtype=torch.{operand.dtype}", operand.array.shape
        plain = f"torch.tensor({array_literal(from_wire(operand))}, {dtype})"
        if operand.presentation == Presentation.TRANSPOSED:
            axes = list(reversed(range(len(shape))))
            return f"torch.empty({shape[::-1]}, {dtype}).permute({axes}).copy_({plain})"
        if operand.presentation == Presentation.STEPPED:
            return f"torch.zeros({(*shape, 2)}, {dtype})[..., 1].copy_({plain})"
        return plain

    dtype = "torch.{}".format
    return Program(
        _spelled_out(call, dtype),
        "import torch\nimport torch.nn.functional as F",
        ["torch.set_num_threads(1)", *_eager_body(call, tensor, dtype)],
        'dtype = str(tensor.dtype).removeprefix("torch.")\n'
        'return dtype, (tensor.float() if dtype == "bfloat16" else tensor).resolve_conj().numpy()',
    )


def _tensorflow(call: Call, _facts: Mapping[str, Any]) -> Program:
    def tensor(operand: Tensor) -> str:
        narrow = ".astype(tf.bfloat16.as_numpy_dtype)" if operand.dtype == "bfloat16" else ""
        return f"tf.constant({array_literal(from_wire(operand))}{narrow})"

    dtype = "tf.{}".format
    setup = [
        'tf.config.set_visible_devices([], "GPU")',
        "tf.config.threading.set_intra_op_parallelism_threads(1)",
    ]
    return Program(
        _spelled_out(call, dtype),
        "import tensorflow as tf",
        [*setup, *_eager_body(call, tensor, dtype)],
        "dtype, array = tensor.dtype.name, np.asarray(tensor.numpy())\n"
        'return dtype, array.astype(np.float32) if dtype == "bfloat16" else array',
    )


_ONNX_FETCH = """\
if tensor.data_type() != "tensor(bfloat16)":
    return str(tensor.numpy().dtype), np.array(tensor.numpy())
bits = np.empty(tensor.shape(), np.uint16)
ctypes.memmove(bits.ctypes.data, tensor.data_ptr(), bits.nbytes)
return "bfloat16", np.asarray(bits.astype(np.uint32) << np.uint32(16)).view(np.float32)"""


def _element(dtype: str) -> str:
    return "TensorProto." + {"float32": "FLOAT", "float64": "DOUBLE"}.get(dtype, dtype.upper())


def _onnx(call: Call, facts: Mapping[str, Any]) -> Program:
    graph, outputs = _trace(call)
    # NumPy has no bfloat16, so a model with it is run on the runtime's own values.
    named = [value.name for value in call[1].values() if isinstance(value, DTypeName)]
    plain = "bfloat16" not in [*named, *(operand.dtype for operand in graph.tensors.values())]
    body, inputs, constants, feeds = ["data = {}"], [], [], []
    for name, operand in graph.tensors.items():
        element, shape = _element(operand.dtype), list(operand.array.shape)
        data = f"data[{name!r}]"
        value = data if plain else f"onnxruntime.OrtValue.ortvalue_from_numpy({data})"
        body.append(f"{data} = {array_literal(from_wire(operand))}")
        if operand.dtype == "bfloat16":
            body.append(
                f"{data} = np.array({data}.view(np.uint32) // 65536, np.uint16)  # bfloat16"
            )
            value = f"onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type({data}, {element})"
        if operand.presentation == Presentation.CONSTANT:
            fields = f"name={name!r}, data_type={element}, dims={shape}, raw_data={data}.tobytes()"
            constants.append(f"TensorProto({fields})")
        else:
            inputs.append(f"helper.make_tensor_value_info({name!r}, {element}, {shape})")
            feeds.append(f"{name!r}: {value}")
    nodes = [
        f"helper.make_node({node.operator!r}, {node.inputs}, {node.outputs}"
        + "".join(f", {key}={literal(value, _element)}" for key, value in node.attributes.items())
        + ")"
        for node in graph.nodes
    ]
    results = [f"helper.make_empty_tensor_value_info({name!r})" for name in outputs]
    lists = {"nodes": nodes, "inputs": inputs, "constants": constants, "outputs": results}
    for name, items in lists.items():
        body.append(f"{name} = [" + ",\n        ".join(items) + "]")
    body += [
        'graph = helper.make_graph(nodes, "case", inputs, outputs, constants)',
        f'opsets = [helper.make_opsetid("", {facts["opset"]})]',
        "model = helper.make_model_gen_version(graph, opset_imports=opsets)",
        "options = onnxruntime.SessionOptions()",
        "options.intra_op_num_threads = 1",
        'providers = ["CPUExecutionProvider"]',
        "session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers)",
        "feeds = {" + ",\n        ".join(feeds) + "}",
        f"result = session.{'run' if plain else 'run_with_ort_values'}(None, feeds)",
    ]
    imports = "import onnxruntime\nfrom onnx import TensorProto, helper"
    if plain:
        return Program(
            _spelled_out(call, _element), imports, body, "return str(tensor.dtype), tensor"
        )
    return Program(_spelled_out(call, _element), f"import ctypes\n{imports}", body, _ONNX_FETCH)


def _trace(call: Call) -> tuple[Graph, list[str]]:
    source, values = call
    graph, code = Graph(), compile(source, "<binding>", "eval")
    scope = graph.operators(code)
    for name, value in values.items():
        if _is_tensors(value):
            scope[name] = [
                graph.operand(operand_name(name, i), each) for i, each in enumerate(value)
            ]
        else:
            scope[name] = graph.operand(name, value) if isinstance(value, Tensor) else value
    result = eval(code, scope)
    return graph, [each.name for each in (result if isinstance(result, list | tuple) else [result])]


_WRITERS = {"torch": _torch, "tensorflow": _tensorflow, "onnx": _onnx}
