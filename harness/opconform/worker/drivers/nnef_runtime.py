"""Converts a model with nnef_tools, and runs it or infers its shapes with Khronos's runtime."""

from __future__ import annotations

import io
import os
import runpy
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import metadata
from typing import Any, NamedTuple

import nnef
import numpy as np

from ..protocol import Inferred, Tensor, Unsupported

# The compound operations that Khronos's own tool expands for the runtime: nnef/cpp/infer.cpp.
LOWERED = [
    *("separable_conv", "separable_deconv", "rms_pool", "leaky_relu", "prelu", "clamp"),
    *(f"local_{kind}_normalization" for kind in ("response", "mean", "variance", "contrast")),
    *("l1_normalization", "l2_normalization", "batch_normalization"),
    *("area_downsample", "nearest_downsample", "nearest_upsample"),
    *("linear_quantize", "logarithmic_quantize"),
]


class Source(NamedTuple):
    """A serialised model, the converter's options for it, and its results.

    A result is its place among the converted graph's outputs, and its dtype in the model.
    An NNEF graph needs an input, so a model with none has `spare`, which leads to `spare_output`.
    """

    format: str
    content: bytes
    results: list[tuple[int, str]]
    options: tuple[str, ...] = ()


def nnef_facts() -> dict[str, Any]:
    """NNEF's version and limits: one float, integer and logical type, and positive extents."""
    version = f"{metadata.version('nnef')} (nnef_tools {metadata.version('nnef_tools')})"
    return {"version": version, "dtypes": ["float32", "int32", "bool"], "empty": False}


@contextmanager
def converted(source: Source) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        original, result = os.path.join(folder, "model"), os.path.join(folder, "model.nnef")
        with open(original, "wb") as file:
            file.write(source.content)
        sys.argv[1:] = ["--input-format", source.format, "--input-model", original]
        sys.argv += ["--output-format", "nnef", "--output-model", result, "--keep-io-names"]
        sys.argv += source.options
        with redirect_stdout(io.StringIO()) as printed:
            try:
                runpy.run_module("nnef_tools.convert", run_name="__main__")
            except SystemExit as end:
                if end.code:
                    # It prints an empty line where it refuses inf or NaN in a nameless node.
                    if printed.getvalue().isspace():
                        raise Unsupported("the graph contains inf or NaN") from None
                    raise RuntimeError(printed.getvalue()) from None
        yield result


def dtype_in_source(nnef_type: str, declared: str) -> str:
    if nnef_type == "integer":  # which has no width
        return declared if "int" in declared else "int32"
    return {"scalar": "float32", "logical": "bool"}[nnef_type]


def outputs_of(graph: Any, source: Source) -> list[tuple[Any, str]]:
    outputs = [graph.tensors[name] for name in graph.outputs if name != "spare_output"]
    if any(n >= len(outputs) for n, _ in source.results):
        raise RuntimeError("the converter dropped an output")
    return [(outputs[n], dtype_in_source(outputs[n].dtype, dtype)) for n, dtype in source.results]


def run_nnef(source: Source, inputs: dict[str, Tensor]) -> list[Tensor]:
    with converted(source) as folder:
        graph = nnef.load_graph(folder)
        arrays = [inputs[n].array if inputs else np.ones(1, np.float32) for n in graph.inputs]
        with nnef.Session(folder, lowered=LOWERED) as session:
            results = session(
                *(x.astype(np.int32, copy=False) if x.dtype.kind == "i" else x for x in arrays)
            )
            results = dict(zip(graph.outputs, map(np.array, results)))
    return [Tensor(dtype, results[x.name].astype(dtype)) for x, dtype in outputs_of(graph, source)]


def infer_nnef(source: Source) -> list[Inferred]:
    with converted(source) as folder:
        graph = nnef.load_graph(folder)
    nnef.infer_shapes(graph)
    return [Inferred(dtype, [int(n) for n in x.shape]) for x, dtype in outputs_of(graph, source)]
