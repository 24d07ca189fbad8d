"""The harness against a torch with planted faults. See faulty/in_torch/sitecustomize.py."""

import json
import re
from contextlib import closing

import pytest

import opconform
from driving import FAULTY_TORCH, assert_shows, long, read_case_file, reproduce
from opconform import Status
from opconform.backends.process import Worker
from opconform.backends.table import BACKENDS
from opconform.model.plan import Selection
from opconform.runner.unit import run_unit

pytestmark = pytest.mark.xdist_group("planted")

PLANTED = {
    "exp": ("value", "nan", "nan->number"),
    "tanh": ("accuracy", "magnitude", "number->number"),
    "sigmoid": ("value", "plain", "number->number"),
    "add": ("value", "plain", "number->number"),
    "roll": ("value", "strided", "number->number"),
    "top_k": ("value", "plain", "number->number"),
    "tile": ("shape", "empty", ""),
    "max": ("dtype", "keepdims=true", ""),
    "pad": ("error", "mode=reflect", ""),
    "log": ("crash", "inf", ""),
    "erf": ("timeout", "nan", ""),
}
NAIVE_LOG1P = """
op: naive_log1p
summary: The logarithm of 1 + x.
draw:
  x: {tensor: float32}
accuracy: {ulp: 2}
bindings:
  torch: torch.log(1 + x)
"""


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", FAULTY_TORCH)
        return opconform.run(
            ops=[*PLANTED, "where", "matmul"],
            backends=["torch"],
            dtypes=["float32"],
            cases=150,
            timeout=2,
            jobs=1,
            out=tmp_path_factory.mktemp("planted"),
        )


@pytest.fixture(scope="module")
def faulty():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", FAULTY_TORCH)
        worker = Worker(BACKENDS["torch"], None, 10)
    with closing(worker):
        yield worker


def is_planted(finding):
    """torch has defects of its own at the limits of int64, and in a wrap of what is cropped."""
    return not re.search("at_limit|extreme|crop=true", finding.trigger)


def findings_of(result, op):
    return [each for each in result.findings if each.op == op and is_planted(each)]


def file_of(result, op, suffix):
    return result.folder / "findings" / f"{findings_of(result, op)[0].id}{suffix}"


@pytest.mark.parametrize("op", PLANTED)
def test_each_fault_is_one_finding_of_the_right_kind_and_trigger(result, op):
    found = [(f.kind, f.trigger, f.symptom, f.status) for f in findings_of(result, op)]
    assert found == [(*PLANTED[op], Status.NEW)]


def test_the_run_goes_on_after_crashes_and_hangs(result):
    assert (result.exit_code, result.harness_errors) == (1, ())
    for op in ("log", "erf"):
        counts = result.total(op=op)
        assert counts.cases == 150
        assert counts.passed > 100
        assert counts.skipped > 0
    assert result.total(op="erf").failed == 2


def test_a_dropped_term_is_outside_the_error_bound(result):
    assert ("value", "plain") in {(f.kind, f.trigger) for f in findings_of(result, "matmul")}


def test_a_failure_on_the_second_call_is_stateful(result):
    assert {(f.trigger, f.status) for f in findings_of(result, "where")} == {
        ("stateful", Status.NEW)
    }


@pytest.mark.parametrize(("op", "elements"), [("exp", 1), ("log", 1), ("add", 17), ("roll", 2)])
def test_the_case_is_shrunk_to_the_least_that_fails(result, op, elements):
    case = read_case_file(file_of(result, op, ".json")).case()
    assert max(operand.size for operand in case.operands.values()) == elements


@pytest.mark.parametrize(
    "op", ["exp", "top_k", *long("log", "tile", "tanh", "roll", "max", "pad", "erf")]
)
def test_a_reproducer_exits_1_with_the_fault_and_0_without(result, op):
    script = file_of(result, op, ".py")
    assert_shows(script, PLANTED[op][0], PYTHONPATH=FAULTY_TORCH)
    assert reproduce(script).returncode == 0


@pytest.mark.parametrize("op", ["exp", *long("log")])
def test_replay_exits_1_with_the_fault_and_0_without(result, op, monkeypatch):
    assert opconform.replay(file_of(result, op, ".json")).exit_code == 0
    monkeypatch.setenv("PYTHONPATH", FAULTY_TORCH)
    assert opconform.replay(file_of(result, op, ".json")).exit_code == 1


@pytest.mark.long
def test_each_kind_is_known_by_its_witness_and_fixed_without_the_fault(
    result, tmp_path, monkeypatch
):
    opconform.write_baseline(result.folder, tmp_path / "baseline")
    options = {"ops": list(PLANTED), "backends": ["torch"], "dtypes": ["float32"], "cases": 1}
    options |= {"timeout": 2, "jobs": 1, "baseline": tmp_path / "baseline"}
    mended = opconform.run(out=tmp_path / "mended", **options)
    monkeypatch.setenv("PYTHONPATH", FAULTY_TORCH)
    faulty = opconform.run(out=tmp_path / "faulty", **options)
    assert [f.status for f in mended.findings if is_planted(f)] == ["fixed"] * len(PLANTED)
    assert {f.status for f in mended.findings if not is_planted(f)} <= {"known"}
    assert [(f.status, "not seen" in f.detail) for f in faulty.findings] == [
        ("known", False)
    ] * len(mended.findings)


def test_another_kind_of_failure_exits_125(result, write, monkeypatch):
    script = file_of(result, "exp", ".py").read_text()
    other = write("other.py", script.replace("torch.exp(x)", "torch.log(x.nan_to_num(np.inf))"))
    assert reproduce(other, PYTHONPATH=FAULTY_TORCH).returncode == 125
    record = json.loads(file_of(result, "log", ".json").read_text()) | {"kind": "value"}
    monkeypatch.setenv("PYTHONPATH", FAULTY_TORCH)
    assert opconform.replay(write("other.json", json.dumps(record))).exit_code == 125


def test_a_frameworks_message_stays_text_in_every_file(result):
    html = (result.folder / "report.html").read_text()
    assert "&lt;script&gt;alert(1)" in html
    assert html.count("<script") - html.count('<script type="application/gzip"') == 1  # our own
    markdown = (result.folder / "summary.md").read_text()
    assert r"&lt;script&gt;alert(1)&lt;/script&gt; \[a\](javascript\:b)" in markdown
    assert "\x1b" not in markdown + (result.folder / "findings.csv").read_text()
    assert "alert" not in file_of(result, "pad", ".py").read_text()


@pytest.mark.parametrize(
    "op",
    [
        "exp",
        *long("pad", "log", "maximum", "tanh", "sigmoid", "add", "roll", "top_k", "tile", "max"),
    ],
)
@pytest.mark.long
def test_one_defect_keeps_one_id_over_ten_seeds(catalogue, faulty, op):
    ids, dtype = [], "int64" if op == "maximum" else "float32"
    for seed in range(10):
        [result] = run_unit(catalogue[op], Selection(seed, 200, (dtype,), ()), 0, [faulty])
        findings = filter(is_planted, (each.finding for each in result.evidence))
        ids += [(each.id, each.trigger) for each in findings]
    assert len(ids) == 10
    assert len(set(ids)) == 1
    assert ids[0][1] == (PLANTED[op][1] if op in PLANTED else "large-int")


def test_a_loss_of_accuracy_is_shown_where_no_digit_is_right(write, tmp_path):
    spec = write("naive/naive_log1p.yaml", NAIVE_LOG1P)
    write(
        "naive/naive_log1p.py",
        "import numpy as np\n\nnaive_log1p = lambda x: np.log1p(x * np.float64(1))\n",
    )
    options = {"ops": ["naive_log1p"], "backends": ["torch"], "cases": 100, "jobs": 1}
    [finding] = opconform.run(specs=[spec], out=tmp_path / "run", **options).findings
    assert (finding.kind, finding.detail.partition("observed ")[2][:3]) == ("accuracy", "0.0")
