import math
import pickle

import numpy as np
import pytest

import opconform
from driving import NEGATIVE, cli, read_case_file
from opconform import UsageError
from opconform.arguments import arrays
from opconform.arguments.fitting import case_of
from opconform.arguments.literals import parse_arguments
from opconform.model.dtypes import DTYPES


def test_a_failing_call_on_a_users_file_becomes_a_case(tmp_path):
    np.save(tmp_path / "x.npy", np.array([[2**53, 1]], ">i8", order="F"))
    out, given = tmp_path / "case.json", ["--arg", f"x={tmp_path / 'x.npy'}", "--arg", "Axis=1"]
    done = cli("case", "Sum", *given, "--backend", "onnxruntime", "--out", out)
    assert done.returncode == 1
    assert "failed (value): expected 9007199254740993" in done.stdout
    assert cli("replay", out).returncode == 1


def test_a_call_that_passes_is_a_case_that_any_failure_counts_against(tmp_path):
    out, given = tmp_path / "case.json", {"x": [2**53, 1]}
    result = opconform.check_op("sum", given, dtype="int64", backend="torch", out=out)
    assert (result.exit_code, read_case_file(out).kind) == (0, None)
    assert opconform.replay(out, backend="onnxruntime").exit_code == 1


def test_a_constant_is_embedded_and_so_meets_the_optimiser(tmp_path):
    given = {"x": [2.5, -3.5], "y": [1.0, 1.0]}
    usual = {"backend": "tensorflow:graph", "out": tmp_path / "case.json"}
    assert opconform.check_op("trunc_divide", given, constants=["Y"], **usual).kind == "value"
    with pytest.raises(UsageError, match="unknown tensor 'z'"):
        opconform.check_op("trunc_divide", given, constants=["z"], **usual)


def test_a_tensor_with_a_capital_in_its_name_can_be_a_constant(write, tmp_path):
    write("specs/negative.py", "def negative(W):\n    return -W\n")
    spec = write("specs/negative.yaml", NEGATIVE.replace("(x)", "(W)").replace("  x:", "  W:"))
    usual = {"backend": "onnxruntime", "specs": [spec.parent], "out": tmp_path / "case.json"}
    assert opconform.check_op("negative", {"W": [1.0]}, constants=["W"], **usual).exit_code == 0


@pytest.mark.parametrize("timeout", [0, -1, math.nan])
def test_a_time_limit_that_is_not_positive_is_refused(tmp_path, timeout):
    file = tmp_path / "case.json"
    usual = {"backend": "onnxruntime", "timeout": timeout}
    for call in (
        lambda: opconform.check_op("abs", {"x": [1.0]}, out=file, **usual),
        lambda: opconform.check_model("model.onnx", None, out=file, **usual),
        lambda: opconform.replay(file, **usual),
        lambda: opconform.bisect(file, first="1.0", last="2.0", **usual),
    ):
        with pytest.raises(UsageError, match="timeout must be a positive number"):
            call()


def test_nothing_checked_is_no_pass_and_an_invalid_call_no_finding(tmp_path):
    usual = {"backend": "onnxruntime", "out": tmp_path / "case.json"}
    assert opconform.check_op("erf", {"x": np.ones(2)}, **usual).exit_code == 3
    with pytest.raises(UsageError, match="the arguments do not fit softmax"):
        opconform.check_op("softmax", {"x": [1, 2], "axis": 3}, **usual)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-1", -1),
        ("1e-5", 1e-5),
        ("[[1, -Inf], (2, 3j)]", [[1, -math.inf], [2, 3j]]),
        ("0,1", [0, 1]),
        ("TRUE", True),
        ("None", None),
        ("reflect", "reflect"),
        ("...ij,jK->iK", "...ij,jK->iK"),
        ("__import__('os')", "__import__('os')"),
    ],
)
def test_a_value_is_a_literal_or_a_word(text, value):
    assert parse_arguments([f"a={text}"]) == {"a": value}


@pytest.mark.parametrize("options", [["a"], ["a=1", "A=2"], ["a=[print(1)]"], ["a=" + "[" * 9999]])
def test_an_unreadable_argument_is_refused(options):
    with pytest.raises(UsageError, match=r"^--arg"):
        parse_arguments(options)


@pytest.mark.parametrize(
    ("op", "given", "message"),
    [
        ("sum", {"x": [1], "axes": 0}, "did you mean 'axis'"),
        ("cummax", {"x": [1]}, "missing a required argument: 'axis'"),
        ("resize", {"x": [[[1]]]}, "sizes must be given too"),
        ("add", {"x": np.ones(1, "f4"), "y": np.ones(1)}, "y is float64, and must be float32"),
        ("add", {"x": np.ones(1, "i1"), "y": [300]}, "values that int8 cannot hold"),
        ("add", {"x": [[1], [2, 3]], "y": 1}, "x is not a tensor"),
        ("erf", {"x": np.ones(1, bool)}, "x is bool, and must be float32 or"),
        ("astype", {"x": [1], "to": "float31"}, "unknown dtype"),
        ("pad", {"x": [1], "before": 1, "after": 1, "mode": "mirror"}, "unknown mode"),
    ],
)
def test_arguments_that_do_not_fit_the_op_are_refused(catalogue, op, given, message):
    with pytest.raises(UsageError, match=message):
        case_of(catalogue.spec(op), given)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([2**63 + 1, 1], "uint64"), ([2**64 - 1, 1], "uint64"), ([2**53 + 1, 1.0], "int64")],
)
def test_a_large_integer_in_a_list_keeps_its_last_digit(catalogue, values, dtype):
    case = case_of(catalogue.spec("sum"), {"x": values}, DTYPES[dtype])
    assert case.arguments["x"].tolist() == values


@pytest.mark.parametrize("values", [[1.5], [math.nan], [math.inf], [2**63, -1], [1j]])
def test_a_list_that_an_integer_dtype_cannot_hold_is_refused(catalogue, values):
    with pytest.raises(UsageError, match="values that uint64 cannot hold"):
        case_of(catalogue.spec("sum"), {"x": values}, DTYPES["uint64"])


def test_a_file_in_the_home_of_an_unknown_user_is_not_found():
    with pytest.raises(UsageError, match="No such file"):
        parse_arguments(["x=~no-such-user/x.npy"])


def test_lists_of_tensors_and_bfloat16_can_be_given(catalogue, tmp_path):
    np.save(file := tmp_path / "a.npy", np.float32([1.5]))
    given = parse_arguments([f"arrays={file},{file}"])
    case = case_of(catalogue.spec("concat"), given, DTYPES["bfloat16"])
    assert [str(each.dtype) for each in case.arguments["arrays"]] == ["bfloat16", "bfloat16"]


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda file: np.save(file, np.array([{}])), "pickle or Python objects"),
        (lambda file: np.savez(file, x=np.array([{}])), "pickle or Python objects"),
        (lambda file: pickle.dump([1], file), "pickle or Python objects"),
        (lambda file: np.save(file, np.array(["a"])), "takes no <U1"),
        (lambda file: np.savez(file, x=[1]), "holds several arrays"),
        (lambda file: np.savez_compressed(file, x=np.zeros(999)), "more than the limit"),
        (lambda file: (np.save(file, np.ones(99)), file.truncate(200)), "not a whole NumPy file"),
        (lambda file: file.write(b"\x93NUMPY\x01\x00\x02\x00{\n"), "not a whole NumPy file"),
        (lambda file: None, "not a whole NumPy file"),
    ],
)
def test_a_file_that_is_no_array_of_numbers_is_refused(tmp_path, monkeypatch, save, message):
    monkeypatch.setattr(arrays, "MAX_BYTES", 1000)
    with (tmp_path / "x.npy").open("wb") as file:
        save(file)
    with pytest.raises(UsageError, match=message):
        arrays.read_array(tmp_path / "x.npy")
