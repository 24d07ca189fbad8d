"""The driver for NNEF, converted from ONNX."""

from __future__ import annotations

from typing import Any

import nnef_tools.conversion.onnx_to_nnef  # noqa: F401 (fails here, and not in each case)
from onnx import helper

from ..protocol import Inferred, Tensor
from .nnef_runtime import Source, infer_nnef, nnef_facts, run_nnef
from .onnx_model import element_type, make_model
from .onnx_schema import dtype_of_element

__all__ = ["make_model"]


def start(*, opset: int = 13) -> dict[str, Any]:
    return {**nnef_facts(), "opset": opset}


def source_of(model: Any) -> Source:
    dtypes = [dtype_of_element(each.type.tensor_type.elem_type) for each in model.graph.output]
    if not model.graph.input:
        for output in model.graph.output:  # the converter drops a constant that nothing consumes
            model.graph.node.append(
                helper.make_node("Identity", [output.name], [f"{output.name}_"])
            )
            output.name += "_"
        model.graph.node.append(helper.make_node("Neg", ["spare"], ["spare_output"]))
        for ends, name in ((model.graph.input, "spare"), (model.graph.output, "spare_output")):
            ends.append(helper.make_tensor_value_info(name, element_type("float32"), [1]))
    return Source("onnx", model.SerializeToString(), list(enumerate(dtypes)))


def run(model: Any, inputs: dict[str, Tensor]) -> list[Tensor]:
    return run_nnef(source_of(model), inputs)


def infer_converted(model: Any, inputs: dict[str, Tensor]) -> list[Inferred]:
    return infer_nnef(source_of(model))
