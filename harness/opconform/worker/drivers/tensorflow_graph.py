"""The driver for TensorFlow's graphs: runs them with or without XLA, and reads what they infer."""

from __future__ import annotations

from functools import partial
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import full_type_pb2
from tensorflow.core.framework.tensor_pb2 import TensorProto

from ..protocol import BindingFault, Inferred, Tensor, Unsupported, packed, tensors_of
from .tensorflow_eager import (
    as_constant,
    called,
    dtype_named,
    from_tensorflow,
    placed,
    run_eagerly,
    start,
    synchronise,
    warm_up,
)

__all__ = [
    "TensorProto",
    "as_constant",
    "dtype_named",
    "run_eagerly",
    "start",
    "synchronise",
    "warm_up",
]

TYPED = "full_type."


def trace(model: Any, inputs: dict[str, Tensor], xla: bool = False) -> Any:
    """A concrete function, which is a graph whatever `run_functions_eagerly` says."""
    specs = [tf.TensorSpec(x.declared, x.dtype, name) for name, x in inputs.items()]
    function = tf.function(
        lambda *given: tensors_of(model(*given), tf.Tensor), autograph=False, jit_compile=xla
    )
    return function.get_concrete_function(*specs)


def run_graph(
    model: Any,
    inputs: dict[str, Tensor],
    *,
    device: str = "cpu",
    xla: bool = False,
    disabled: str = "",
) -> list[Tensor]:
    function = trace(placed(model, device), inputs, xla)
    # With this attribute the runtime compiles the whole function or raises.
    if xla and not function.function_def.attr["_XlaMustCompile"].b:
        raise Unsupported("the function was not compiled")
    try:
        if disabled:
            tf.config.optimizer.set_experimental_options({disabled: False})
        results = called(placed(function, device), inputs)
        synchronise(device=device)
    finally:
        if disabled:
            tf.config.optimizer.set_experimental_options({disabled: None})
    return [from_tensorflow(each) for each in results]


def screen(model: Any, inputs: dict[str, Tensor], *, device: str = "cpu") -> None:
    """Raises what eager mode raises."""
    run_eagerly(model, dict(inputs), device=device)


def run_graph_together(
    cases: list[Any], *, device: str = "cpu", xla: bool = False
) -> list[list[Tensor]]:
    return packed(partial(run_graph, device=device, xla=xla), cases, tf.Tensor)


def build_graph(model: Any, inputs: dict[str, Tensor]) -> tuple[Any, list[Any], list[Any]]:
    """A graph of its own, with its placeholders and its results."""
    with tf.Graph().as_default() as graph:
        given = [tf.compat.v1.placeholder(x.dtype, x.declared, name) for name, x in inputs.items()]
        return graph, given, tensors_of(model(*given), tf.Tensor)


def for_converter(build: Any, model: Any, inputs: dict[str, Tensor]) -> Any:
    """Build a graph to convert. What TensorFlow cannot build is not the converter's fault."""
    try:
        return build(model, inputs)
    except (BindingFault, MemoryError):
        raise
    except Exception as error:
        words = f"{type(error).__name__}: {error}"
        raise Unsupported(f"TensorFlow builds no graph to convert: {words}") from error


def inferred_by_tensorflow(tensor: Any) -> Inferred:
    shape = None if tensor.shape.rank is None else tensor.shape.as_list()
    return Inferred(tensor.dtype.name, shape)


def infer_graph(model: Any, inputs: dict[str, Tensor]) -> list[Inferred]:
    return [inferred_by_tensorflow(each) for each in build_graph(model, inputs)[2]]


def with_full_type(tensor: Any, full_type: str | None) -> Any:
    """Declare a type such as ARRAY[TENSOR].

    Old releases cannot set one from Python, so it travels in the name of a Snapshot, an op that
    infers no type of its own, until `infer_full_types` writes it into the GraphDef.
    """
    if full_type is None:
        return tensor
    return tf.raw_ops.Snapshot(
        input=tensor, name=f"{TYPED}{full_type.replace('[', '.').strip(']')}."
    )


def infer_full_types(model: Any, inputs: dict[str, Tensor]) -> list[Inferred]:
    """The full type of each result, in place of its dtype.

    The runtime infers them while it prepares a graph, and shows them in its partitions.
    """
    graph, _, results = build_graph(model, inputs)
    definition = graph.as_graph_def()
    for node in definition.node:
        if TYPED in node.name:
            part = node.experimental_type
            part.type_id = full_type_pb2.TFT_PRODUCT
            for name in node.name.partition(TYPED)[2].split(".")[:-1]:
                part = part.args.add(type_id=f"TFT_{name}")
    v1 = tf.compat.v1
    config, metadata = v1.ConfigProto(), v1.RunMetadata()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    with tf.Graph().as_default(), v1.Session(config=config) as session:
        tf.import_graph_def(definition, name="")
        feeds = {f"{name}:0": as_constant(x) for name, x in inputs.items()}
        options = v1.RunOptions(output_partition_graphs=True)
        session.run([each.name for each in results], feeds, options, metadata)
    types = {n.name: n.experimental_type.args for g in metadata.partition_graphs for n in g.node}
    if any(each.op.name not in types for each in results):
        raise Unsupported("the runtime rewrote the node of the result")
    return [
        inferred_by_tensorflow(each)._replace(
            dtype=spell_types(types[each.op.name][each.value_index :][:1]) or None
        )
        for each in results
    ]


def spell_types(types: Any) -> str:
    return ", ".join(
        full_type_pb2.FullTypeId.Name(each.type_id).removeprefix("TFT_")
        + (f"[{spell_types(each.args)}]" if each.args else "")
        for each in types
        if each.type_id
    )
