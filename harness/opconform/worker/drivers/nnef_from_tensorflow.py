"""The driver for NNEF, converted from a TensorFlow GraphDef."""

from __future__ import annotations

from typing import Any

import nnef_tools.conversion.tf_to_nnef
import nnef_tools.io.tf.graphdef  # noqa: F401 (fails here, and not in each case)
import tensorflow as tf

from ..protocol import Inferred, Tensor
from .nnef_runtime import Source, infer_nnef, nnef_facts, run_nnef
from .tensorflow_eager import as_constant, dtype_named
from .tensorflow_graph import TensorProto, build_graph, for_converter, with_full_type

__all__ = ["TensorProto", "as_constant", "dtype_named", "with_full_type"]


def start() -> dict[str, Any]:
    tf.debugging.disable_traceback_filtering()
    tf.config.set_visible_devices([], "GPU")
    return nnef_facts()


def source_of(model: Any, inputs: dict[str, Tensor]) -> Source:
    """The model's GraphDef, with no op added that the converter can do without.

    An Identity becomes NNEF's `copy`, whose defects would be charged to the op before it.
    """
    graph, _, results = for_converter(build_graph, model, inputs)
    with graph.as_default():
        results = [tf.identity(x) if x.op.type in ("Placeholder", "Const") else x for x in results]
        names = [name_of(each) for each in results]
        if not inputs:
            spare = tf.compat.v1.placeholder(tf.float32, [1], "spare")
            names.append(name_of(tf.negative(spare, "spare_output")))
    needed = tf.compat.v1.graph_util.extract_sub_graph(
        graph.as_graph_def(add_shapes=True), [name.partition(":")[0] for name in names]
    )
    # The converter keeps the outputs in the order of the nodes, however they were listed.
    tensors = (x for node in needed.node for x in graph.get_operation_by_name(node.name).outputs)
    outputs = [name for name in map(name_of, tensors) if name in names]
    places = [(outputs.index(name_of(each)), each.dtype.name) for each in results]
    return Source("tf", needed.SerializeToString(), places, ("--output-names", *outputs))


def name_of(tensor: Any) -> str:
    """A tensor's name as the converter reads it: a node's first output has the node's name."""
    return str(tensor.name if tensor.value_index else tensor.op.name)


def run(model: Any, inputs: dict[str, Tensor]) -> list[Tensor]:
    return run_nnef(source_of(model, inputs), inputs)


def infer_converted(model: Any, inputs: dict[str, Tensor]) -> list[Inferred]:
    return infer_nnef(source_of(model, inputs))
