"""A small quantized network, of which each node is held to its op."""

import os

import numpy as np
import onnx
import pytest
from onnx.parser import parse_model

import opconform
from driving import FAULTY

NETWORK = """<ir_version: 10, opset_import: ["" : 21, "com.microsoft" : 1]>
g (float[2, 4, 6, 6] x) => (y) {
    q = QuantizeLinear(x, s, z)
    [conv] c = QLinearConv<pads = [1, 1, 1, 1], group = 2>(q, s, z, kernel, ks, kz, t, z, bias)
    [add] a = com.microsoft.QLinearAdd(c, t, z, q, s, z, t, z)
    gate = com.microsoft.QLinearSigmoid(a, t, z, unit, none)
    [gated] m = com.microsoft.QLinearMul(a, t, z, gate, unit, none, s, z)
    r = com.microsoft.QLinearLeakyRelu<alpha = 0.1>(m, s, z, s, z)
    j = com.microsoft.QLinearConcat<axis = 1>(t, z, r, s, z, c, t, z)
    p = com.microsoft.QLinearGlobalAveragePool(j, t, z, s, z)
    f = Flatten(p)
    [dense] d = QLinearMatMul(f, s, z, w, ws, wz, s, z)
    h = DequantizeLinear(d, s, z)
    [head] y = com.microsoft.MatMulNBits<K = 32, N = 4, block_size = 16, accuracy_level = 4>(
        h, packed, scales, zeros)
}"""
rng = np.random.default_rng(0)
WEIGHTS = {
    "s": np.float32(0.031),
    "t": np.float32(0.053),
    "unit": np.float32(1 / 256),
    "z": np.uint8(125),
    "none": np.uint8(0),
    "kernel": rng.integers(-60, 60, (4, 2, 3, 3), "i1"),
    "ks": 0.005 + rng.random(4, "f4") / 200,
    "kz": np.zeros(4, "i1"),
    "bias": rng.integers(-999, 999, 4, "i4"),
    # Two of these products pass 16 bits, which ONNX Runtime documents to saturate.
    "w": rng.integers(-128, 128, (8, 32), "i1"),
    "ws": 0.005 + rng.random(32, "f4") / 200,
    "wz": np.zeros(32, "i1"),
    "packed": rng.integers(0, 256, (4, 2, 8), "u1"),
    "scales": rng.random((4, 2), "f4"),
    "zeros": rng.integers(0, 256, (4, 1), "u1"),
}
INPUTS = {"x": rng.normal(size=(2, 4, 6, 6)).astype("f4")}


def check(folder):
    model = parse_model(NETWORK)
    for name, x in WEIGHTS.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(x), name))
    onnx.save(model, folder / "model.onnx")
    return opconform.check_model(
        folder / "model.onnx", INPUTS, backend="onnxruntime", out=folder / "case.json"
    )


def test_every_node_is_checked_and_a_documented_saturation_passes(tmp_path):
    result = check(tmp_path)
    assert (result.exit_code, result.checked) == (0, 1), (result.detail, result.nodes)


@pytest.mark.parametrize(
    ("operator", "node"),
    [
        ("QLinearConv", "conv"),
        pytest.param("QLinearAdd", "add", marks=pytest.mark.long),
        pytest.param("QLinearMul", "gated", marks=pytest.mark.long),
        pytest.param("QLinearMatMul", "dense", marks=pytest.mark.long),
        ("MatMulNBits", "head"),
    ],
)
def test_one_wrong_code_is_laid_to_its_node(tmp_path, monkeypatch, operator, node):
    monkeypatch.setenv("FAULT", operator)
    monkeypatch.setenv("PYTHONPATH", str(FAULTY / "miscounting"), prepend=os.pathsep)
    result = check(tmp_path)
    wrong = [each.name for each in result.nodes if each.kind]
    assert (result.exit_code, result.stage, wrong) == (1, "kernel", [node]), result.detail
