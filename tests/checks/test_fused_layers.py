"""The walk on the norms and gates that ONNX Runtime's tools fuse in language models."""

import numpy as np
import onnx
import pytest

import opconform

HEADER = '<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>'


def walk(folder, signature, node, **feed):
    path = folder / "model.onnx"
    onnx.save(onnx.parser.parse_model(f"{HEADER} g {signature} {{{node}}}"), path)
    result = opconform.check_model(path, feed, backend="onnxruntime", out=folder / "case.json")
    return result.exit_code, [each.checked for each in result.nodes]


def normal(dtype, *shapes):
    random = np.random.default_rng(0)
    return [random.normal(size=shape).astype(dtype) for shape in shapes]


@pytest.mark.parametrize(
    ("dtype", "name"),
    [("float32", "float"), pytest.param("float16", "float16", marks=pytest.mark.long)],
)
@pytest.mark.parametrize(
    ("results", "node"),
    [
        ("y, t", "y, , , t = com.microsoft.SkipSimplifiedLayerNormalization(x, r, w)"),
        ("y, m", "y, m = com.microsoft.SkipLayerNormalization(x, r, w, w, w)"),
        ("y", "y = com.microsoft.GatedRMSNorm(x, h, r)"),
        ("y", 'y = com.microsoft.GatedRMSNorm<activation = "sigmoid">(x, w, r)'),
        ("y", "y = com.microsoft.GatedAdd(x, r, s)"),
    ],
)
def test_a_fused_norm_or_gate_is_checked(tmp_path, dtype, name, results, node):
    shapes = {"x": [2, 3, 32], "r": [2, 3, 32], "w": [32], "h": [8], "s": [2, 3, 1]}
    inputs = ", ".join(f"{name}{shape} {each}" for each, shape in shapes.items())
    feed = dict(zip(shapes, normal(dtype, *shapes.values()), strict=True))
    assert walk(tmp_path, f"({inputs}) => ({results})", node, **feed) == (0, [True])


def test_the_norm_of_the_embeddings_is_checked(tmp_path):
    table, w = normal("float32", (9, 16), (16,))
    ids = np.int32([[3, 0, 8], [1, 1, 5]])
    signature = "(int32[2, 3] ids, float[9, 16] table, float[16] w) => (y, m)"
    node = "y, m = com.microsoft.EmbedLayerNormalization(ids, ids, table, table, table, w, w)"
    assert walk(tmp_path, signature, node, ids=ids, table=table, w=w) == (0, [True])
