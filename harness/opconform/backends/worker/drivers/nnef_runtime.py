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


class Source(NamedTuple):
    """A serialised model, and the dtypes that it declares for its outputs."""

    format: str
    content: bytes
    dtypes: list[str]


def nnef_facts() -> dict[str, Any]:
    """NNEF has one float, one integer and one logical type. The runtime gives them 32 bits."""
    version = f"{metadata.version('nnef')} (nnef_tools {metadata.version('nnef_tools')})"
    return {"version": version, "dtypes": ["float32", "int32", "bool"]}


@contextmanager
def converted(source: Source, inputs: dict[str, Tensor]) -> Iterator[str]:
    if any(x.array.size == 0 for x in inputs.values()):
        raise Unsupported("the extents of an NNEF tensor are positive")
    with tempfile.TemporaryDirectory() as folder:
        original, result = os.path.join(folder, "model"), os.path.join(folder, "model.nnef")
        with open(original, "wb") as file:
            file.write(source.content)
        sys.argv[1:] = ["--input-format", source.format, "--input-model", original]
        sys.argv += ["--output-format", "nnef", "--output-model", result, "--keep-io-names"]
        with redirect_stdout(io.StringIO()) as printed:
            try:
                runpy.run_module("nnef_tools.convert", run_name="__main__")
            except SystemExit as end:
                if end.code:
                    raise RuntimeError(printed.getvalue()) from None
        yield result


def dtype_in_source(nnef_type: str, declared: str) -> str:
    if nnef_type == "integer":  # which has no width
        return declared if "int" in declared else "int32"
    return {"scalar": "float32", "logical": "bool"}[nnef_type]


def run_nnef(source: Source, inputs: dict[str, Tensor]) -> list[Tensor]:
    with converted(source, inputs) as folder:
        graph = nnef.load_graph(folder)
        arrays = [inputs[name].array for name in graph.inputs]
        with nnef.Session(folder, lowered=[]) as session:
            results = session(*(x.astype(np.int32) if x.dtype.kind == "i" else x for x in arrays))
            results = [np.array(each) for each in results]
    types = [graph.tensors[name].dtype for name in graph.outputs]
    dtypes = map(dtype_in_source, types, source.dtypes)
    return [Tensor(dtype, each.astype(dtype)) for dtype, each in zip(dtypes, results)]


def infer_nnef(source: Source, inputs: dict[str, Tensor]) -> list[Inferred]:
    with converted(source, inputs) as folder:
        graph = nnef.load_graph(folder)
    nnef.infer_shapes(graph)
    return [
        Inferred(dtype_in_source(each.dtype, declared), [int(n) for n in each.shape])
        for each, declared in zip(map(graph.tensors.get, graph.outputs), source.dtypes)
    ]
