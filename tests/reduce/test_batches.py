"""A failure that shows only when several cases are one model is a finding like any other."""

import pytest

import opconform
from driving import long, reproduce

# Each fault strikes a model with two or more cases.
IN_ONNX_RUNTIME = """
import os, time
import onnxruntime

real = onnxruntime.InferenceSession.run

def run(self, names, feeds):
    results = real(self, names, feeds)
    if len(results) > 1:
        {fault}
    return results

onnxruntime.InferenceSession.run = run
"""
# Compiling is left out, since it takes seconds and the fault does not lie in it.
IN_TORCH = """
import os, time
import torch

def compile(function, **options):
    def compiled(operands):
        if len(operands) > 1:
            {fault}
        return function(operands)[0], True
    return compiled

torch.compile = compile
"""
FAULTS = {
    "error": "raise RuntimeError('only in company')",
    "crash": "os.abort()",
    "timeout": "time.sleep(600)",
    "value": "results[1:] = [each + each.dtype.type(1) for each in results[1:]]",
}


def check(backend, source, kind, write, tmp_path, monkeypatch):
    site = write("site/sitecustomize.py", source.format(fault=FAULTS[kind])).parent
    monkeypatch.setenv("PYTHONPATH", str(site))
    options = {"ops": ["negative"], "dtypes": ["float32"], "cases": 6, "timeout": 1, "jobs": 1}
    result = opconform.run(backends=[backend], out=tmp_path / "run", **options)
    finding = result.failing[0]
    assert (result.exit_code, finding.kind, finding.trigger) == (1, kind, "batched")
    script = result.folder / "findings" / f"{finding.id}.py"
    assert opconform.replay(script.with_suffix(".json"), timeout=1).exit_code == 1
    assert reproduce(script).returncode == 1
    monkeypatch.delenv("PYTHONPATH")
    return script


@pytest.mark.parametrize("kind", ["error", "value", *long("crash", "timeout")])
def test_in_a_joined_graph(kind, write, tmp_path, monkeypatch):
    script = check("onnxruntime", IN_ONNX_RUNTIME, kind, write, tmp_path, monkeypatch)
    assert reproduce(script).returncode == 0


@pytest.mark.parametrize("kind", long("error", "crash"))
def test_in_a_compiled_batch(kind, write, tmp_path, monkeypatch):
    script = check("torch:compile", IN_TORCH, kind, write, tmp_path, monkeypatch)
    assert reproduce(script).returncode == 0


@pytest.mark.long
def test_half_precision_batch_normalization_in_training_spoils_another_node(tmp_path):
    """ONNX Runtime writes the running moments over constants that equal ones share."""
    options = {"ops": ["batch_norm"], "dtypes": ["float16"], "seed": 2}
    result = opconform.run(backends=["onnxruntime"], out=tmp_path, **options)
    [finding] = [each for each in result.failing if each.trigger == "batched"]
    assert reproduce(tmp_path / "findings" / f"{finding.id}.py").returncode == 1
