"""An input past a limit is refused with that limit, before it takes time or memory."""

import json
import shutil
import socket
import tracemalloc
from contextlib import closing
from functools import reduce

import numpy as np
import pytest

import opconform
from driving import ROOT
from opconform import UsageError
from opconform.backends.launching import stated_memory
from opconform.backends.process import Worker
from opconform.backends.table import BACKENDS
from opconform.formats.baseline.files import read_baseline
from opconform.formats.tensors import compressed

STORED = ROOT / "tests" / "stored"
HUGE = np.broadcast_to(np.float32(1), (2**20, 2**20))
# Each of these is within the limit, and the three together are not.
PACKED = [{"dtype": "uint8", "shape": [2**27], "zlib": compressed(b"")}] * 3


def nested(levels):
    return reduce(lambda inner, _: [inner], range(levels), 0)


def to_check_op(value, folder):
    opconform.check_op("abs", {"x": value}, backend="onnxruntime", out=folder / "case.json")


def to_check_model(value, folder):
    (model := folder / "model.onnx").touch()
    opconform.check_model(model, {"x": value}, backend="onnxruntime", out=folder / "case.json")


def to_assert_close(value, _):
    opconform.assert_close(np.ones(1), "abs", x=value)


@pytest.mark.parametrize("give", [to_check_op, to_check_model, to_assert_close])
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (nested(5000), "x is nested deeper than the limit of 32 levels"),
        (np.ones((1,) * 33), "x has 33 axes, and the limit is 32"),
        (HUGE, "they hold 4,096 GiB, and the limit is"),
    ],
    ids=["deep", "axes", "huge"],
)
def test_an_argument_past_a_limit_is_refused(tmp_path, give, value, cause):
    with pytest.raises(UsageError, match=cause):
        give(value, tmp_path)


def test_an_argument_with_the_most_axes_is_checked():
    x = np.full((1,) * 32, -2, np.float32)
    with pytest.raises(opconform.Nonconformance, match=r"expected 2\.0"):
        opconform.assert_close(x, "abs", x=x)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"fixed": {"axis": nested(5000)}}, "axis is nested deeper than the limit of 32 levels"),
        ({"cases": 10**7 + 1}, "at most 10,000,000"),
        ({"only": "values-float32-" + "9" * 5000}, "only takes a case's name"),
    ],
)
def test_a_kernels_option_past_a_limit_is_refused(option, cause):
    with pytest.raises(UsageError, match=cause):
        opconform.assert_conforms(np.sum, "sum", framework="numpy", **option)


def test_more_cases_than_a_record_holds_are_refused(tmp_path):
    with pytest.raises(UsageError, match="at most 10,000,000"):
        opconform.run(cases=10**7 + 1, out=tmp_path)


@pytest.mark.parametrize("setting", ["4G", "4", "-1", "1e10", "9" * 5000], ids=lambda s: s[:4])
def test_a_wrong_limit_on_a_workers_memory_is_bad_usage(monkeypatch, tmp_path, setting):
    monkeypatch.setenv("OPCONFORM_WORKER_MEMORY", setting)
    with pytest.raises(UsageError, match="takes a number of bytes"):
        opconform.run(ops=["abs"], out=tmp_path)
    with pytest.raises(UsageError, match="takes a number of bytes"):
        to_check_op([1.0], tmp_path)


@pytest.mark.parametrize(("setting", "limit"), [("", None), (" 4294967296 ", 2**32)])
def test_a_workers_memory_may_be_blank_or_padded(monkeypatch, setting, limit):
    monkeypatch.setenv("OPCONFORM_WORKER_MEMORY", setting)
    assert stated_memory() == limit


def test_a_time_limit_too_long_for_a_socket_does_not_wrap(monkeypatch):
    limits, original = [], socket.socket.settimeout

    def noting(self, seconds):
        limits.append(seconds or 0)
        original(self, seconds)

    monkeypatch.setattr(socket.socket, "settimeout", noting)
    with closing(Worker(BACKENDS["onnxruntime"], None, 4_294_968)) as worker:
        worker.wait()
    assert 2**30 < 1000 * max(limits) < 2**31


PAST_A_CASES_LIMIT = pytest.mark.parametrize(
    ("value", "cause"),
    [(nested(63), "limit of 64 levels"), (PACKED, "unpack to more than the limit of 256 MiB")],
    ids=["deep", "packed"],
)


@PAST_A_CASES_LIMIT
def test_a_case_file_past_a_limit_is_refused(write, value, cause):
    case = json.loads((STORED / "format-1" / "finding.json").read_text())
    case["arguments"]["more"] = value
    with pytest.raises(UsageError, match=cause):
        opconform.replay(write("case.json", json.dumps(case)))


@pytest.fixture
def edited(tmp_path):
    """Reads a stored baseline, after one replacement in one of its files."""

    def read(name, old, new):
        shutil.copytree(STORED / "format-2" / "plain", tmp_path, dirs_exist_ok=True)
        (file := tmp_path / name).write_text(file.read_text().replace(old, new, 1))
        return read_baseline(tmp_path / "baseline.toml")

    return read


@PAST_A_CASES_LIMIT
def test_a_witness_past_a_limit_is_refused(edited, value, cause):
    with pytest.raises(UsageError, match=cause):
        edited("baseline.toml", '"arguments": {', f'"arguments": {{"more": {json.dumps(value)}, ')


@pytest.mark.parametrize("line", ["{}a = 1", "[[{}a]]", "x = {{y = 1, {}a = 1}}"])
@pytest.mark.parametrize("part", ["a.", '"a\\"" . ', "'a'."])
def test_a_key_of_very_many_parts_is_refused(edited, line, part):
    with pytest.raises(UsageError, match="line 4 has a key past the limit of 200 parts"):
        edited("baseline.toml", "format = 2", line.format(part * 200))


def test_a_note_may_have_many_full_stops(edited):
    note = "Yes. " * 500
    findings = edited("baseline.toml", 'note = ""', f'note = "{note}"').findings
    assert note in {each.note for each in findings}


def test_a_record_is_refused_without_its_counts_being_expanded(edited):
    tracemalloc.start()
    try:
        with pytest.raises(UsageError, match="or was edited"):
            edited("baseline.record.jsonl", '"cases":{', '"cases":{"int8":"p9999999",')
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()
