"""Exports: `check_export` names who is at fault, and `torch:onnx` charges only the exporter."""

import numpy as np
import pytest
import torch
from onnxscript import opset18
from torch import nn

import opconform
from driving import FAULTY
from opconform.model.dtypes import DTYPES

pytestmark = pytest.mark.xdist_group("export")

REWRITING = {"backend": "rewriting", "plugins": [FAULTY / "rewriting.py"]}
X = torch.linspace(-2, 2, 24).reshape(3, 8)


class Smooth(nn.Module):
    def forward(self, x):
        return torch.erf(x)


class Untraced(nn.Module):
    def forward(self, x):
        return x * (2 if torch.compiler.is_exporting() else 3)


def network(middle):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(8, 8), nn.Dropout(), middle, nn.LayerNorm(8), nn.Linear(8, 2))


def test_a_sound_export_passes_and_the_module_stays_in_training():
    result = opconform.check_export(module := network(Smooth()), (X,))
    assert (bool(result), result.stage, result.checked, module.training) == (True, None, 1, True)


def test_a_wrong_translation_is_the_exporters():
    table = {torch.ops.aten.erf.default: lambda x: opset18.Tanh(x)}
    options = {"custom_translation_table": table}
    result = opconform.check_export(network(Smooth()), X, options=options)
    assert (bool(result), result.stage) == (False, "exporter")
    assert result.where.startswith("aten.erf.default of 2 (File ")


def test_a_module_that_is_traced_wrongly_is_named():
    result = opconform.check_export(network(nn.Sequential(Untraced(), nn.Tanh())), X)
    assert str(result).startswith("the exporter is at fault, in the tracing of 2.0 (Untraced)")


@pytest.mark.parametrize(
    ("fault", "stage"),
    [("kernel", "kernel"), pytest.param("fusion", "optimiser", marks=pytest.mark.long)],
)
def test_a_runtimes_fault_is_not_the_exporters(monkeypatch, fault, stage):
    monkeypatch.setenv("FAULT", fault)
    result = opconform.check_export(network(Smooth()), X, **REWRITING)
    assert (result.stage, "Smooth" in result.where) == (stage, stage == "kernel")


@pytest.mark.long
def test_the_backend_leaves_the_runtimes_defect_to_the_runtime(tmp_path):
    given = {"x": np.float32([[[1, np.nan, 0]]])}
    options = {"backend": "torch:onnx", "out": tmp_path / "case.json"}
    result = opconform.check_op("argmax", given | {"axis": 2}, **options)
    assert result.outcome == "inconclusive"
    assert result.detail.startswith("onnxruntime fails on the export: node ")
    assert opconform.check_op("erf", given, **options).outcome == "passed"


@pytest.mark.long
def test_the_runtimes_rounding_is_not_the_exporters_but_a_formula_that_cancels_is(tmp_path):
    options = {"backend": "torch:onnx", "out": tmp_path / "case.json"}
    gated = opconform.check_op("silu", {"x": np.float32([-2.9, -3.5])}, **options)
    assert (gated.outcome, gated.detail[:28]) == ("inconclusive", "the export is right but for ")
    assert opconform.check_op("expm1", {"x": np.float32([1e-20])}, **options).kind == "accuracy"


@pytest.mark.long
def test_the_float32_constants_of_an_operators_definition_are_not_the_exporters(tmp_path):
    given = {"x": np.float64([1, -2.3]), "approximate": True}
    result = opconform.check_op("gelu", given, backend="torch:onnx", out=tmp_path / "case.json")
    assert (result.outcome, result.detail[:28]) == ("inconclusive", "the export is right but for ")


@pytest.mark.long
def test_the_runtimes_rounding_does_not_make_an_inexact_export_a_wrong_one(tmp_path):
    options = {"backend": "torch:onnx", "out": tmp_path / "case.json"}
    inexact = opconform.check_op("log_sigmoid", {"x": np.float32([7.76])}, **options)
    both = opconform.check_op("log_sigmoid", {"x": np.float32([7.76, -16])}, **options)
    assert (inexact.kind, both.outcome) == ("accuracy", "inconclusive")


@pytest.mark.long
def test_a_failure_within_an_operators_definition_is_not_the_exporters(tmp_path):
    given = {"x": np.ones((1, 2), DTYPES["bfloat16"]), "target": np.int64([0])}
    result = opconform.check_op(
        "cross_entropy", given, backend="torch:onnx", out=tmp_path / "c.json"
    )
    assert (result.outcome, "its own expansion" in result.detail) == ("inconclusive", True)


def test_an_export_that_raises_is_the_exporters():
    class Branching(nn.Module):
        def forward(self, x):
            return x if x.sum() > 0 else -x

    result = opconform.check_export(Branching(), X)
    assert (result.exit_code, result.stage, "data-dependent" in result.detail) == (
        1,
        "exporter",
        True,
    )
