"""ONNX Runtime on the CPU, with its default graph optimisations."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
import onnx
import onnxruntime

from .adapter import Unsupported
from .onnx_graph import ELEMENT_TYPES, Graph, Node, Value
from .onnx_model import OnnxAdapter, build_model
from .wire import Tensor

_BFLOAT16 = "tensor(bfloat16)"


class OnnxRuntime(OnnxAdapter):
    def __init__(self) -> None:
        onnxruntime.set_default_logger_severity(4)
        self._options = onnxruntime.SessionOptions()
        self._options.intra_op_num_threads = 1
        self._options.log_severity_level = 4
        super().__init__(onnxruntime.__version__, self._newest_opset())

    def run(self, model: onnx.ModelProto, feeds: dict[str, Tensor]) -> list[Tensor]:
        session = self._load(model)
        if all(end.type != _BFLOAT16 for end in (*session.get_inputs(), *session.get_outputs())):
            arrays = session.run(None, {name: tensor.array for name, tensor in feeds.items()})
            return [Tensor(array.dtype.name, array) for array in arrays]
        # NumPy has no bfloat16, so these go through the runtime's own values.
        values = {name: _to_value(tensor) for name, tensor in feeds.items()}
        return [_from_value(value) for value in session.run_with_ort_values(None, values)]

    def _load(self, model: onnx.ModelProto) -> Any:
        providers = ["CPUExecutionProvider"]
        return onnxruntime.InferenceSession(model.SerializeToString(), self._options, providers)

    def _newest_opset(self) -> int:
        operands = {"x": Tensor("float32", np.zeros(1, np.float32))}
        graph = Graph([Node("Identity", ["x"], ["y"], {})], operands)
        for opset in range(onnx.defs.onnx_opset_version(), 6, -1):
            try:
                self._load(build_model(graph, [Value("y")], opset))
            except Exception as error:
                refusal = error
            else:
                return opset
        raise refusal


def _to_value(tensor: Tensor) -> Any:
    if tensor.dtype != "bfloat16":
        return onnxruntime.OrtValue.ortvalue_from_numpy(tensor.array)
    if not hasattr(onnxruntime.OrtValue, "ortvalue_from_numpy_with_onnx_type"):
        raise Unsupported("this release cannot be fed bfloat16 from Python")
    element = ELEMENT_TYPES["bfloat16"]
    return onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(tensor.array, element)


def _from_value(value: Any) -> Tensor:
    if value.data_type() != _BFLOAT16:
        array = np.array(value.numpy())
        return Tensor(array.dtype.name, array)
    bits = np.empty(value.shape(), np.uint16)
    if bits.size:
        ctypes.memmove(bits.ctypes.data, value.data_ptr(), bits.nbytes)
    return Tensor("bfloat16", bits)
