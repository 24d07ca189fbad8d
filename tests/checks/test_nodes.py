"""A model passes only on the evidence of nodes that were checked."""

import json

import numpy as np
import onnx
import pytest
from onnx.parser import parse_model
from opconform_specs.onnx_nodes.pieces import division_of

import opconform
from driving import FAULTY
from opconform.cli import outcomes
from opconform.subjects import windows
from opconform.worker.protocol import Step

NEGATING = {"backend": "negating", "plugins": [FAULTY / "negating.py"]}


@pytest.fixture
def check(tmp_path):
    def checked(body, x, **options):
        shape = f"float[{', '.join(map(str, x.shape))}]"
        header = '<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>'
        made = parse_model(f"{header} g ({shape} x) => ({shape} y) {{{body}}}")
        onnx.save(made, tmp_path / "model.onnx")
        options = {"backend": "onnxruntime", "out": tmp_path / "case.json"} | options
        return opconform.check_model(tmp_path / "model.onnx", {"x": x}, **options)

    return checked


@pytest.mark.parametrize(
    ("body", "shape", "why"),
    [
        ("y = com.microsoft.Trilu(x)", (3, 3), "the catalogue has no op for it"),
        pytest.param("y = Relu(x)", (0, 3), "its result has no elements", marks=pytest.mark.long),
    ],
)
def test_a_model_of_which_no_node_was_checked_does_not_pass(check, capsys, body, shape, why):
    result = check(body, np.ones(shape, "f4"))
    assert (result.exit_code, result.outcome, result.checked) == (3, "inconclusive", 0)
    outcomes.show_case(result)
    shown = capsys.readouterr().out
    assert "checked 0 of 1 node (0%)" in shown
    assert why in shown
    assert opconform.replay(result.file).exit_code == 125


@pytest.mark.parametrize("node", ["ReduceSum<keepdims = 0>(x)", 'Einsum<equation = "ij->">(x)'])
def test_a_node_whose_bound_accepts_nearly_anything_is_not_checked(check, node):
    x = np.random.default_rng(0).standard_normal((500, 600), np.float32)
    body = f"total = {node} y = Add(x, total)"
    cancelling = check(body, x)
    assert (cancelling.exit_code, cancelling.checked) == (0, 0.5)
    assert cancelling.nodes[0].detail.startswith("the error bound for 300,000 terms is too wide")
    assert check(body, abs(x)).checked == 1


@pytest.mark.long
def test_a_replay_passes_only_if_the_node_that_was_wrong_is_checked(check):
    result = check("[odd] h = com.microsoft.Trilu(x) y = Neg(h)", np.ones((3, 3), "f4"))
    assert (result.exit_code, result.checked) == (0, 0.5)
    assert result.detail == "checked 1 of 2 nodes (50%)"
    stored = json.loads(result.file.read_text()) | {"kind": "value", "node": "odd"}
    result.file.write_text(json.dumps(stored))
    again = opconform.replay(result.file)
    assert again.exit_code == 125
    assert again.detail.startswith("node odd, which was wrong, was not checked")


def test_a_wrong_node_of_an_ordinary_batch_of_images_is_found(check):
    result = check("y = Relu(x)", np.ones((32, 3, 224, 224), "f4"), **NEGATING)
    assert (result.exit_code, result.kind, result.op) == (1, "value", "relu")


@pytest.mark.long
def test_the_last_piece_of_a_node_is_checked_too(check, monkeypatch):
    monkeypatch.setenv("FAULT", "last")
    monkeypatch.setattr(windows, "LEAST_LOAD", 20)
    result = check("y = Relu(x)", np.ones((3, 14), "f4"), **NEGATING)
    assert result.node.detail.startswith("expected 1.0, observed -1.0 at [2, 13] ")


@pytest.mark.long
def test_one_op_takes_a_tensor_that_is_larger_than_any_drawn_one(tmp_path):
    given = {"x": np.ones((32, 3, 224, 224), "f4")}
    assert opconform.check_op("relu", given, out=tmp_path / "case.json", **NEGATING).kind == "value"


@pytest.mark.parametrize(
    ("operator", "shapes", "compute"),
    [
        ("Where", [(5, 1, 3), (4, 1), ()], lambda c, x, y: np.where(c > 0, x, y)),
        ("MatMul", [(3, 1, 4, 5), (2, 5, 6)], np.matmul),
        ("Softmax", [(5, 3, 4)], lambda x: x / x.sum(1, keepdims=True)),
        ("InstanceNormalization", [(5, 2, 4), (2,), (2,)], lambda x, a, b: x * a[:, None] + b[0]),
    ],
)
def test_each_piece_is_a_node_of_its_own_and_together_they_are_the_whole(
    monkeypatch, operator, shapes, compute
):
    monkeypatch.setattr(windows, "LEAST_LOAD", 4)
    monkeypatch.setattr(windows, "MOST_LOAD", 4)
    inputs = [np.random.default_rng(0).normal(size=shape) for shape in shapes]
    result, step = compute(*inputs), Step("", operator, [], [], {"axis": 1}, {}, b"", [], [], {})
    arguments = {str(n): x for n, x in enumerate(inputs)}
    workload = windows.Workload.of(division_of(step, inputs, [result]), arguments)
    parts, joined = list(windows.pieces(workload, np.inf)), np.zeros_like(result)
    for piece in parts:
        index = [slice(None)] * result.ndim
        for cut, places in zip(workload.cuts, piece, strict=True):
            index[cut.axis] = slice(places.start, places.stop)
        own = windows.arguments_of(workload.cuts, piece, arguments)
        joined[tuple(index)] += compute(*own.values())
    assert len(parts) > 4
    np.testing.assert_allclose(joined, result)


def test_a_node_that_overwrites_its_input_is_a_finding(check):
    careless = {"backend": "careless", "plugins": [FAULTY / "careless.py"]}
    result = check("y = Relu(x)", np.float32([-1, 1]), **careless)
    assert (result.exit_code, result.kind) == (1, "overwrites-input")
    assert opconform.replay(result.file, plugins=careless["plugins"]).exit_code == 1


@pytest.mark.long
def test_a_result_larger_than_any_drawn_one_is_not_of_the_wrong_shape(tmp_path):
    given = {"x": np.ones(2**22 + 1, np.float32)}
    result = opconform.check_op("relu", given, backend="onnxruntime", out=tmp_path / "case.json")
    assert result.outcome == "passed"
