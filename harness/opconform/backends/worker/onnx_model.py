"""The base of every adapter for a runtime that reads ONNX models."""

from __future__ import annotations

from abc import abstractmethod
from types import CodeType
from typing import Any

import onnx
from onnx import helper

from .adapter import Adapter, BindingFault, require_tensors
from .onnx_graph import ELEMENT_TYPES, Graph, Value
from .wire import Tensor


class OnnxAdapter(Adapter):
    def __init__(self, version: str, opset: int) -> None:
        super().__init__(version, opset=opset)
        self._graph = Graph()

    @abstractmethod
    def run(self, model: onnx.ModelProto, feeds: dict[str, Tensor]) -> list[Tensor]:
        """Run a model whose outputs have names but no types, so that the runtime picks those."""

    def names(self, binding: CodeType) -> dict[str, Any]:
        self._graph = Graph()
        return self._graph.operators(binding)

    def tensor(self, name: str, operand: Tensor) -> Any:
        return self._graph.operand(name, operand)

    def dtype(self, name: str) -> Any:
        return ELEMENT_TYPES[name]

    def fetch(self, results: list[Any]) -> list[Tensor]:
        require_tensors(results, Value)
        try:
            model = build_model(self._graph, results, self.facts["opset"])
        except Exception as error:
            raise BindingFault(f"cannot build the model: {error}") from None
        feeds = {entry.name: self._graph.tensors[entry.name] for entry in model.graph.input}
        try:
            return self.run(model, feeds)
        except Exception:
            _check_nodes(model)
            raise


def build_model(graph: Graph, outputs: list[Value], opset: int) -> onnx.ModelProto:
    model = onnx.ModelProto()
    model.opset_import.add(domain="", version=opset)
    model.ir_version = helper.find_min_ir_version_for(model.opset_import)
    model.graph.name = "case"
    for node in graph.nodes:
        model.graph.node.append(
            helper.make_node(node.operator, node.inputs, node.outputs, **node.attributes)
        )
    for name, (dtype, array, presentation) in graph.tensors.items():
        element = ELEMENT_TYPES[dtype]
        if presentation == "constant":
            model.graph.initializer.add(
                name=name, data_type=element, dims=array.shape, raw_data=array.tobytes()
            )
        else:
            model.graph.input.append(helper.make_tensor_value_info(name, element, array.shape))
    for output in outputs:
        model.graph.output.add(name=output.name)
    return model


def _check_nodes(model: onnx.ModelProto) -> None:
    """A runtime may refuse a node that breaks its operator's schema; that is our fault."""
    context = onnx.checker.C.CheckerContext()
    context.ir_version = model.ir_version
    context.opset_imports = {"": model.opset_import[0].version}
    for node in model.graph.node:
        try:
            onnx.checker.check_node(node, context)
        except onnx.checker.ValidationError as error:
            raise BindingFault(f"the binding is not valid ONNX: {error}") from None
