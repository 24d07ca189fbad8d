import sys

import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, reproduce, rows
from opconform import Outcome

ORT = {"backends": ["onnxruntime"], "cases": 40}


@pytest.fixture
def run_negative(write, tmp_path):
    def run(spec=NEGATIVE, reference=NEGATIVE_REFERENCE, **options):
        write("specs/negative.py", reference)
        folder = write("specs/negative.yaml", spec).parent
        options = ORT | options
        return opconform.run(ops=["negative"], specs=[folder], out=tmp_path / "run", **options)

    return run


def test_a_users_spec_runs_with_its_own_reference(run_negative):
    result = run_negative(python={"onnxruntime": sys.executable})
    assert (result.exit_code, result.total().passed) == (0, 40)


@pytest.mark.long
def test_the_number_of_jobs_changes_no_file_of_findings_or_counts(tmp_path):
    options = {"ops": ["max", "pow", "sum"], "backends": ["onnxruntime"], "cases": 1100}
    one, two = (opconform.run(jobs=jobs, out=tmp_path / str(jobs), **options) for jobs in (1, 2))
    files = [*one.folder.glob("*.csv"), *one.folder.glob("findings/*")]
    assert len(one.findings) > 5
    assert len(files) == 3 + 2 * len(one.findings)
    for file in files:
        assert file.read_bytes() == (two.folder / file.relative_to(one.folder)).read_bytes()
    summary = rows(one.folder / "summary.csv")
    assert sum(int(row["cases"]) for row in summary) == 3300
    assert all(int(row["cases"]) == sum(int(row[name]) for name in Outcome) for row in summary)
    failed = sum(int(row["failed"]) + int(row["static_failed"]) for row in summary)
    assert failed == sum(int(row["cases"]) for row in rows(one.folder / "findings.csv"))


def test_a_choice_of_dtypes_gets_the_whole_budget(tmp_path):
    result = opconform.run(ops=["tile"], dtypes=["INT8"], out=tmp_path, **ORT)
    assert {cell: c.cases for cell, c in result.counts.items()} == {
        ("onnxruntime", "tile", "int8"): 40
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"reference": "def negative(x):\n    return 1 / 0\n"}, "negative.py:1: the reference"),
        ({"reference": "def negative(x):\n    pass\n"}, "returned NoneType"),
        ({"reference": "def negative(x):\n    x *= -1\n"}, "read-only"),
        ({"spec": NEGATIVE.replace("exact", "bound")}, "no error bound"),
        ({"spec": NEGATIVE.replace("Neg(x)", "Negate(x)")}, "negative.yaml:7: the onnx binding"),
        ({"spec": NEGATIVE.replace("Neg(x)", "Neg(x, a=x.shape[9])")}, "IndexError"),
        ({"spec": NEGATIVE.replace("Neg(x)", "(Neg(x), Neg(x))")}, "gave 2 outputs"),
        ({"spec": NEGATIVE.replace("neg(x)", "neg(x, 1)"), "backends": ["torch"]}, "TypeError"),
    ],
)
def test_our_own_fault_is_a_harness_error_and_no_finding(run_negative, change, cause):
    result = run_negative(**change)
    assert (result.exit_code, result.findings, result.total().inconclusive) == (3, (), 40)
    assert cause in result.harness_errors[0].message
    assert "harness errors" in (result.folder / "report.html").read_text()


def test_frameworks_that_agree_against_the_reference_make_it_suspect(run_negative):
    wrong = "def negative(x):\n    return 1 - x\n"
    result = run_negative(reference=wrong, backends=["onnxruntime", "torch"])
    assert {f.agreeing for f in result.findings} == {("torch",), ("onnxruntime",)}
    for name in ("report.html", "summary.md"):
        assert "reference is suspect" in (result.folder / name).read_text()


def test_one_wrong_framework_does_not_make_the_reference_suspect(run_negative, tmp_path):
    result = run_negative(NEGATIVE.replace("Neg(x)", "Abs(x)"), backends=["onnxruntime", "torch"])
    [finding] = result.findings
    assert (finding.reference_suspect, finding.passing) == (False, ("torch",))
    case = result.folder / "findings" / f"{finding.id}.json"
    assert reproduce(case.with_suffix(".py")).returncode == 1
    assert opconform.replay(case, specs=[tmp_path / "specs"]).exit_code == 1
    case.write_text(case.read_text().replace('"negative"', '"my_negative"'))
    with pytest.raises(opconform.UsageError, match="--specs"):
        opconform.replay(case)


@pytest.mark.parametrize("options", [{"ops": ["roll"]}, {"ops": ["erf"], "dtypes": ["int8"]}])
def test_a_run_that_checks_nothing_is_incomplete(tmp_path, options):
    result = opconform.run(out=tmp_path, **ORT, **options)
    assert (result.exit_code, result.incomplete) == (3, ("nothing was checked",))


def test_the_other_backends_run_when_one_cannot_start(run_negative):
    result = run_negative(backends=["torch", "onnxruntime"], python={"torch": "/no/such/python"})
    assert (result.exit_code, result.incomplete) == (3, ("torch could not start",))
    assert (result.total("torch").skipped, result.total("onnxruntime").passed) == (40, 40)


def test_a_reference_that_kills_its_job_leaves_an_incomplete_run(run_negative):
    result = run_negative(reference="import os\ndef negative(x):\n    os._exit(1)\n")
    assert (result.exit_code, result.finished) == (3, False)
