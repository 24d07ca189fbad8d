"""A wrong derivative and a wrong form, from the finding to the gate and the site."""

import json
import subprocess
import sys

import pytest

import opconform
from driving import ROOT, assert_shows, cli, rows

pytestmark = pytest.mark.xdist_group("derived")

USUAL = {"backends": ["torch"], "dtypes": ["float32"], "cases": 100, "jobs": 1}
PLANTED = ROOT / "benchmarks"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """torch's own defects in one op."""
    checks, out = ["values", "gradients", "forms"], tmp_path_factory.mktemp("derived")
    return opconform.run(ops=["gelu"], checks=checks, out=out, **USUAL)


def first(result, form):
    return next(each for each in result.findings if each.form == form)


def case_file(result, form):
    return result.folder / "findings" / f"{first(result, form).id}.json"


def test_a_finding_names_its_op_check_and_form(found):
    named = {(row["op"], row["check"], row["form"]) for row in rows(found.folder / "findings.csv")}
    assert named >= {("gelu", "gradients", "vjp"), ("gelu", "forms", "out")}
    titles = " ".join(each.title for each in found.defects)
    assert "gelu with out= leaves elements unwritten" in titles


@pytest.mark.parametrize("form", ["vjp", "out"])
def test_the_reproducer_is_short_and_the_case_replays(found, form):
    file = case_file(found, form)
    assert_shows(file.with_suffix(".py"), first(found, form).kind)
    assert len(file.with_suffix(".py").read_text().splitlines()) < 50
    assert opconform.replay(file).exit_code == 1


@pytest.mark.parametrize(
    ("form", "change", "complaint"),
    [
        ("vjp", {"form": "third"}, "third"),
        ("vjp", {"operands": ["z"]}, "do not fit"),
        ("vjp", {"weights": "heavy"}, "heavy"),
        ("out", {"layout": "view"}, "has no 'view'"),
        ("out", {"form": "mixed", "layout": ""}, "needs a dtype"),
        ("out", {"colour": "red"}, "colour"),
    ],
)
def test_a_damaged_form_in_a_case_file_is_named(found, tmp_path, form, change, complaint):
    record = json.loads(case_file(found, form).read_text())
    record["call_form"] |= change
    (file := tmp_path / "case.json").write_text(json.dumps(record))
    with pytest.raises(opconform.UsageError, match=complaint):
        opconform.replay(file)


def test_the_site_has_a_verdict_on_an_ops_gradients_and_forms(found, tmp_path):
    opconform.write_site([found.folder], out=(site := tmp_path / "site"))
    page = (site / "ops/gelu.html").read_text()
    for check in ("gradients", "forms"):
        assert f'<td class="fails-on-triggers"><a href="{check}-gelu.html#on-torch">' in page
    assert first(found, "vjp").id in (site / "ops/gradients-gelu.html").read_text()
    assert "1 op, the gradients of 1 op and the forms of 1 op" in (site / "index.html").read_text()


def test_the_gate_knows_them_from_a_baseline(found, tmp_path):
    opconform.write_baseline(found.folder, baseline := tmp_path / "baseline.toml")
    options = {"checks": ["gradients", "forms"], "baseline": baseline, "out": tmp_path / "run"}
    again = opconform.run(ops=["gelu"], **options, **USUAL)
    assert (again.exit_code, {each.status for each in again.findings}) == (0, {"known"})


@pytest.mark.long
def test_a_derivative_that_goes_wrong_turns_the_gate_red(tmp_path):
    def night(fault, name, *more):
        (switch := tmp_path / "fault").write_text(fault)
        planted = {"PYTHONPATH": f"{PLANTED / 'planted/startup'}:{PLANTED}", "PLANTED": str(switch)}
        options = ("--check=gradients", "--op=abs", "--backend=torch", "--cases=30", "--jobs=1")
        return cli("run", *options, "--out", tmp_path / name, *more, **planted).returncode

    assert night("", "sound") == 0
    opconform.write_baseline(tmp_path / "sound", baseline := tmp_path / "baseline.toml")
    assert night("special_point/abs", "faulty", "--baseline", baseline) == 1


@pytest.mark.long
def test_pytest_has_a_test_for_each_ops_gradients(tmp_path):
    options = ("check=gradients", "backend=torch", "op=det", "op=exp", "cases=40")
    command = [sys.executable, "-m", "pytest", "--opconform", "-v", "-p", "no:cacheprovider"]
    command += (f"--opconform-{each}" for each in options)
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "gradients.det[torch] FAILED" in printed
    assert "gradients.exp[torch] PASSED" in printed


@pytest.mark.long
def test_a_rule_that_torch_lacks_is_unsupported_under_its_compiler_too(tmp_path):
    options = {"ops": ["cdist"], "checks": ["gradients"], "dtypes": ["float32"], "out": tmp_path}
    result = opconform.run(backends=["torch:compile"], **options)
    assert result.total().passed
    assert [each for each in result.findings if "forward AD" in each.detail] == []


@pytest.mark.long
def test_a_level_of_forward_mode_that_a_failed_trace_left_open_is_no_finding(tmp_path):
    result = opconform.run(
        ops=["take"], checks=["gradients"], backends=["torch:compile"], out=tmp_path
    )
    assert result.total().passed
    assert [each for each in result.findings if "Nested forward mode" in each.detail] == []


@pytest.mark.long
def test_a_form_that_a_compiler_cannot_have_with_a_dynamic_shape_is_unsupported(tmp_path):
    options = {"ops": ["compress", "nonzero"], "checks": ["forms"], "out": tmp_path}
    result = opconform.run(backends=["torch:compile"], **options)
    assert result.total().unsupported
    assert (result.findings, result.harness_errors) == ((), ())


@pytest.mark.long
def test_a_mask_or_a_slice_that_a_binding_makes_of_a_mapped_operand_is_no_finding(tmp_path):
    options = {"ops": ["ctc_loss", "compress"], "backends": ["torch"], "checks": ["forms"]}
    result = opconform.run(out=tmp_path, **options)
    assert (result.findings, result.total().passed > 100) == ((), True)
