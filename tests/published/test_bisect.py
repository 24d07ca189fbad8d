"""Defects of published releases: found by an ordinary run on a bad one, and then bisected.

The environments go to the user's own cache, as those of `opconform bisect` do.
"""

import math

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

import opconform
from driving import FAULTY
from opconform.backends.registry import Registry
from opconform.releases.indexes import users_indexes
from opconform.releases.install import Installer
from opconform.releases.listing import Listing
from opconform.releases.packages import packages_for

pytestmark = pytest.mark.bisect

# Backend, op, dtype, kind; the range to search; and each change in it, with its two sides.
DEFECTS = """
onnxruntime sum int64 value 1.24.4 1.32.0 broke 1.26.0 1.27.0
onnxruntime trunc_divide int32 crash 1.23.2 1.27.0 fixed 1.24.4 1.25.0
onnxruntime quantize_linear float16 value 1.26.0 1.32.0 fixed 1.29.0 1.30.0
onnxruntime sign int64 value 1.19.2 1.23.2 broke 1.20.1 1.21.0
onnxruntime sign int64 value 1.27.0 1.32.0 fixed 1.31.1 1.32.0
onnxruntime maximum int64 value 1.19.2 1.23.2 broke 1.20.1 1.21.0
onnxruntime maximum int64 value 1.27.0 1.32.0 fixed 1.31.1 1.32.0
onnxruntime avg_pool2d float32 value 1.19.2 1.23.2 broke 1.20.1 1.21.0
onnxruntime avg_pool2d float32 value 1.23.2 1.27.0 fixed 1.24.4 1.25.0
onnxruntime@opset=18 avg_pool2d float32 value 1.26.0 1.32.0 fixed 1.28.0 1.29.0
onnxruntime layer_norm float32 value 1.24.4 1.32.0 fixed 1.26.0 1.27.0
onnxruntime sum float32 error 1.21.0 1.25.0 fixed 1.23.2 1.24.1
keras:tensorflow roll float32 error 3.15.0 3.16.0 fixed 3.15.1 3.16.0
keras:tensorflow sort float32 error 3.13.2 3.15.0 fixed 3.13.2 3.14.0
keras:torch avg_pool2d float32 value 3.15.0 3.16.0 fixed 3.15.1 3.16.0
keras:tensorflow matmul float32 static-shape 3.13.2 3.15.0 fixed 3.14.1 3.15.0
keras:tensorflow argmax float32 static-shape 3.13.2 3.15.0 fixed 3.13.2 3.14.0
keras:tensorflow sum float32 error 3.11.2 3.12.0 fixed 3.11.3 3.12.0
keras:tensorflow tile float32 static-imprecise 3.12.4 3.13.2 fixed 3.12.4 3.13.0
"""


def findings_on(backend, version, op, dtype, kind, out, package=None, more=()):
    """The cases of an ordinary run of the op on a release, the most frequent first."""
    target, indexes = Registry()[backend], users_indexes()
    packages = packages_for(target, package, more)
    release = Listing(packages.bisected, indexes, print).named(version, "the bad release")
    python = {target.framework: Installer(packages, indexes, print).environment(release).python}
    run = opconform.run(ops=[op], backends=[backend], python=python, jobs=1, out=out)
    found = [f for f in run.findings if f.kind == kind and dtype in (None, f.dtype)]
    return [out / "findings" / f"{f.id}.json" for f in sorted(found, key=lambda f: -f.cases)]


def answers(cases, *ends, **options):
    for case in cases:
        result = opconform.bisect(case, *ends, progress=print, **options)
        yield result.change, result.before, result.after


@pytest.mark.parametrize("row", DEFECTS.strip().splitlines())
def test_a_finding_on_the_bad_release_bisects_to_the_boundary(row, tmp_path):
    backend, op, dtype, kind, first, last, change, before, after = row.split()
    more = ["torch==2.13.0"] * (backend == "keras:torch")
    bad = after if change == "broke" else before
    cases = findings_on(backend, bad, op, dtype, kind, tmp_path, more=more)
    assert (change, before, after) in answers(cases, first, last, with_packages=more)


def test_a_defect_of_a_graph_bisects_to_the_release_that_broke_it(tmp_path):
    usual = {"checks": ["graphs"], "backends": ["onnxruntime"], "jobs": 1, "out": tmp_path}
    run = opconform.run(ops=["skip_layer_norm"], **usual)
    cases = [tmp_path / "findings" / f"{f.id}.json" for f in run.findings if f.kind == "error"]
    assert ("broke", "1.23.2", "1.24.1") in answers(cases, "1.16.3", "1.32.0")


def test_a_convolution_that_a_default_run_misses_bisects_from_a_users_own_case(tmp_path):
    given = {"x": np.ones((1, 7, 17, 18), "f4"), "weight": np.ones((16, 7, 3, 3), "f4")}
    given |= {"strides": [10, 10], "dilations": [1, 1], "padding": "same_upper"}
    usual = {"backend": "tensorflow", "constants": ["weight"], "out": tmp_path / "c.json"}
    case = opconform.check_op("conv2d", given, **usual).file
    found = answers([case], "2.1.6", "2.3.0", backend="litert")
    assert next(found) == ("fixed", "2.1.6", "2.2.0")


def test_the_merge_defect_bisects_to_a_release_of_tensorflow_cpu(tmp_path):
    package = "tensorflow-cpu"
    cases = findings_on("tensorflow", "2.8.4", "merge", None, "static-type", tmp_path, package)
    assert next(answers(cases, "2.8.4", "2.10.1", package=package)) == ("fixed", "2.8.4", "2.9.0")


def test_a_scan_shows_that_argmax_of_nan_was_fixed_and_broke_again(tmp_path):
    case, given = tmp_path / "case.json", {"x": [1, math.nan], "axis": 0}
    opconform.check_op("argmax", given, backend="onnxruntime", out=case)
    result = opconform.bisect(case, "1.19.2", "1.32.0", scan=True)
    found = [(each.change, each.before, each.after) for each in result.boundaries]
    assert found == [("fixed", "1.20.1", "1.21.0"), ("broke", "1.31.1", "1.32.0")]
    assert result.untested == ()


@pytest.mark.huge
def test_a_case_is_bisected_over_releases_of_torch(tmp_path):
    case, given = tmp_path / "case.json", {"x": [1e30] * 16, "y": [1e-10] * 16}
    opconform.check_op("fmod", given, backend="torch", out=case)
    result = opconform.bisect(case, "2.12.1", "2.14.0", scan=True, progress=print)
    assert [each.version for each in result.timeline] == ["2.12.1", "2.13.0", "2.14.0"]
    assert (result.untested, result.timeline[1].state) == ((), "bad")


def test_a_published_model_passes_and_a_faulty_kernel_in_it_is_named(tmp_path, monkeypatch):
    model = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    ids = np.array([[101, 2023, 2003, 2019, 2742, 6251, 102, 0]])
    inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0}
    usual = {"out": tmp_path / "case.json", "plugins": [FAULTY / "rewriting.py"]}
    sound = opconform.check_model(model, inputs, backend="onnxruntime", **usual)
    assert {sound.outcome, *(node.outcome for node in sound.nodes)} == {"passed"}
    assert opconform.bisect(sound.file, "1.31.1", "1.32.0", changed=True).untested == ()
    monkeypatch.setenv("FAULT", "kernel")
    faulty = opconform.check_model(model, inputs, backend="rewriting", **usual)
    assert faulty.node.name == next(node.name for node in sound.nodes if node.operator == "Erf")
