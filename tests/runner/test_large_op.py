"""A user's op on large tensors. The quick tests lower the sizes from which a call is large."""

import json
import re

import numpy as np
import pytest

import opconform
from driving import FAULTY, cli
from opconform import UsageError
from opconform.arguments.fitting import case_of
from opconform.checks import given
from opconform.errors import StorageError
from opconform.formats import beside
from opconform.formats.casefile import CaseFile, read_document, validated
from opconform.model.observation import Hung, Raised, Returned
from opconform.runner import own_data
from opconform.subjects import windows
from opconform.subjects.op import given as given_op
from opconform.subjects.op.given import GivenOp
from opconform.subjects.op.long_sums import with_exact_sums
from opconform_reference.precision import BFLOAT16

TILED = {"backend": "tiled", "plugins": [FAULTY / "tiled.py"]}


def normal(*shape, dtype="f4"):
    return np.random.default_rng(shape).standard_normal(shape, np.float32).astype(dtype)


MATRICES = {"x": normal(300, 64), "y": normal(64, 259)}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "case.json"


@pytest.fixture
def in_pieces(monkeypatch):
    monkeypatch.setattr(windows, "LEAST_LOAD", 2**14)
    monkeypatch.setattr(windows, "MOST_LOAD", 2**15)
    monkeypatch.setattr(beside, "MOST_EMBEDDED_TENSORS", 1000)


@pytest.fixture
def in_windows(in_pieces, monkeypatch):
    monkeypatch.setattr(given, "SECONDS", 0.002)


@pytest.fixture
def checked(catalogue, worker):
    def made(backend, op, **arguments):
        spec = catalogue.spec(op)
        return given.given_check(GivenOp(spec), worker(backend)), case_of(spec, arguments)

    return made


PADDED = {"padding": "explicit", "pads": [1, 1, 1, 1], "strides": [2, 2]}
CALLS = {
    "matmul": MATRICES,
    "conv2d": {"x": normal(1, 3, 99, 50), "weight": normal(8, 3, 3, 3), **PADDED},
    "max_pool2d": {"x": normal(4, 8, 33, 33), "kernel": [3, 3], **PADDED},
    "add": {"x": normal(200, 1), "y": normal(300)},
    "softmax": {"x": normal(200, 99), "axis": 0},
    "layer_norm": {"x": normal(4, 50, 99), "scale": normal(99)},
    "sum": {"x": normal(200, 9, 99), "axis": 1},
    "scaled_dot_product_attention": {
        "query": normal(1, 4, 70, 8),
        "key": normal(1, 2, 70, 8),
        "value": normal(1, 2, 70, 8),
        "is_causal": True,
    },
}


@pytest.mark.parametrize("backend", ["torch", "onnxruntime"])
@pytest.mark.parametrize("op", CALLS)
def test_a_right_result_passes_in_pieces(checked, in_pieces, backend, op):
    check, case = checked(backend, op, **CALLS[op])
    verdict = check(case)
    assert check.subject.workload(case).cuts
    assert (verdict.outcome, verdict.detail[:11]) == ("passed", "checked all")


def test_a_pass_in_windows_says_its_share_and_replays_from_the_file_beside(in_windows, out):
    usual = {"backend": "onnxruntime", "out": out, "constants": ["y"]}
    result = opconform.check_op("matmul", MATRICES, **usual)
    assert (result.outcome, result.elements) == ("passed", 300 * 259)
    assert 0.05 < result.checked < 0.5
    assert result.detail.startswith(f"checked {result.checked_elements:,} of 77,700 elements (")
    assert out.stat().st_size < 2000
    assert opconform.replay(out).detail == result.detail
    [tensors] = out.parent.glob("*.npz")
    tensors.write_bytes(tensors.read_bytes()[:-1])
    with pytest.raises(UsageError, match="its data is damaged"):
        opconform.replay(out)
    tensors.unlink()
    with pytest.raises(UsageError, match=f"{tensors.name}: No such file"):
        opconform.replay(out)


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("last-block", "value", r"observed 0.0 at \[299, 25[678]\]"),
        ("tile", "value", r"observed 0.0 at \[1[67]\d, [89]\d\]"),
        ("nan", "value", r"observed nan at \[157, 83\]"),
    ],
)
def test_a_fault_in_a_small_part_is_found_in_windows(
    in_windows, monkeypatch, out, fault, kind, words
):
    monkeypatch.setenv("FAULT", fault)
    result = opconform.check_op("matmul", MATRICES, out=out, **TILED)
    assert result.kind == kind
    assert re.search(words, result.detail)
    if fault == "tile":
        assert opconform.replay(out, plugins=TILED["plugins"]).exit_code == 1


def test_the_shape_and_the_dtype_are_those_of_the_whole(checked, in_windows):
    check, case = checked("torch", "matmul", **MATRICES)
    y = MATRICES["x"] @ MATRICES["y"]
    assert check.judge(case, Returned([y[1:]])).detail.startswith("expected shape (300, 259), ")
    assert check.judge(case, Returned([y.astype("f8")])).kind == "dtype"


def test_a_nan_that_is_lost_outside_the_windows_is_found(checked, in_windows):
    x = normal(3000, 99)
    x[1571, 83] = np.nan
    check, case = checked("onnxruntime", "negative", x=x)
    check.seconds = given.SECONDS / 10
    assert check.judge(case, Returned([-x])).outcome == "passed"
    assert "at [1571, 83]" in check.judge(case, Returned([np.nan_to_num(-x)])).detail


def test_an_exception_is_no_finding_if_any_piece_has_no_defined_result(checked, in_windows):
    x, y = np.ones((2, 200, 99), np.int32)
    check, case = checked("torch", "floor_divide", x=x, y=y)
    assert check.judge(case, Raised("it broke")).kind == "error"
    y[157, 83] = 0
    assert check(case).outcome == "inconclusive"


def test_a_large_call_that_runs_out_of_time_is_no_finding(checked):
    x = np.broadcast_to(np.float32(1), (4096, 4096))
    check, case = checked("torch", "matmul", x=x, y=x)
    assert check.judge(case, Hung("no answer")).outcome == "skipped"
    check, case = checked("torch", "matmul", **MATRICES)
    assert check.judge(case, Hung("no answer")).kind == "timeout"


@pytest.mark.parametrize(
    ("op", "dtype"), [("sum", "f2"), pytest.param("mean", "f4", marks=pytest.mark.long)]
)
def test_a_long_sum_that_drops_its_tail_fails_in_the_second_call(monkeypatch, out, op, dtype):
    monkeypatch.setenv("FAULT", "tail")
    result = opconform.check_op(op, {"x": normal(500, 601, dtype=dtype)}, out=out, **TILED)
    assert (result.kind, result.detail[:16]) == ("value", "in a second call")
    assert json.loads(out.read_text())["observed"] == []
    right = opconform.replay(out, backend="onnxruntime")
    assert right.exit_code == 0
    assert right.detail.startswith("on your values, the error bound for 300,500 terms is too wide")


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_float32_sum_is_right_in_any_order(checked, dtype):
    check, case = checked("torch", "sum", x=abs(normal(300_000, dtype=dtype)) / 8)
    exact = with_exact_sums(case, check.subject.division(case))
    for each in (case, exact):
        x = each.operands["x"].astype("f4")
        for terms in (x, np.sort(x), np.sort(x)[::-1]):
            total = np.asarray(np.cumsum(terms)[-1], dtype)
            assert check.judge(each, Returned([total])).outcome == "passed"


@pytest.mark.parametrize(
    ("op", "arguments", "words"),
    [
        ("outer", {"x": np.ones(2**16, "f4"), "y": np.ones(2**16, "f4")}, "limit is 2,147,483,648"),
        ("fftn", {"x": np.zeros((6000, 6000), "c8")}, "cannot be cut"),
        ("inv", {"x": np.zeros((5700, 5700), "f2")}, "would take about"),
    ],
)
def test_what_is_too_large_is_refused_before_a_worker_starts(
    monkeypatch, out, op, arguments, words
):
    monkeypatch.setattr(own_data, "Worker", None)
    with pytest.raises(UsageError, match=f"this call of {op} is too large: .*{words}"):
        opconform.check_op(op, arguments, backend="torch", out=out)
    assert not list(out.parent.iterdir())


def test_a_call_that_does_not_fit_the_free_memory_is_refused(monkeypatch, out):
    monkeypatch.setattr(given_op, "free_memory", lambda: 2**20)
    with pytest.raises(UsageError, match="MiB of memory, and the limit is the 1 MiB that are free"):
        opconform.check_op("matmul", MATRICES, backend="torch", out=out)


def test_bfloat16_and_lists_lie_beside_too_and_a_failed_write_leaves_nothing(
    checked, in_pieces, out
):
    arrays = [normal(40, 30).astype(BFLOAT16), normal(9, 30).astype(BFLOAT16)]
    check, case = checked("torch", "concat", arrays=arrays)
    verdict = check(case)
    out.with_name(".case.json.part").symlink_to(out.parent / "no" / "such")
    with pytest.raises(StorageError, match="cannot write"):
        own_data.store_case(check, case, verdict, out)
    assert not list(out.parent.iterdir())
    own_data.store_case(check, case, verdict, out)
    stored = validated(CaseFile, read_document(out), out).case().arguments["arrays"]
    assert [(x.dtype, x.tobytes()) for x in stored] == [(x.dtype, x.tobytes()) for x in arrays]


@pytest.mark.long
@pytest.mark.parametrize(
    ("op", "shapes", "dtype", "words"),
    [
        ("matmul", {"x": (4096, 4096), "y": (4096, 4096)}, "f4", "checked all 16,777,216"),
        ("conv2d", {"x": (32, 64, 56, 56), "weight": (64, 64, 3, 3)}, "f4", "checked all"),
        ("sum", {"x": (4096, 4096)}, "f2", "in any order, checked 1 element"),
        ("flip", {"x": (6000, 6000)}, "f2", "checked all 36,000,000"),
    ],
)
def test_files_of_real_size_pass_and_replay(out, op, shapes, dtype, words):
    options = []
    for name, shape in shapes.items():
        np.save(file := out.with_name(f"{name}.npy"), normal(*shape, dtype=dtype))
        options += ["--arg", f"{name}={file}"]
    for command in (("case", op, *options, "--backend", "torch", "--out", out), ("replay", out)):
        done = cli(*command)
        assert (done.returncode, words in done.stdout) == (0, True), done.stdout + done.stderr
