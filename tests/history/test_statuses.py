import pytest

import opconform
from driving import FAULTY, NEGATIVE, NEGATIVE_REFERENCE, SWITCHABLE, cli, reproduce, rows
from opconform.formats.baseline.files import record_path

KNOWN = "Max:loses_nan"


def statuses(result):
    return [(f.status, f.op, f.dtype, f.kind, f.trigger) for f in result.findings]


def script_of(result, finding):
    return result.folder / "findings" / f"{finding.id}.py"


def test_a_run_is_green_against_its_own_baseline(first, faulty_run, baseline):
    again = faulty_run(KNOWN, baseline=baseline)
    assert (first.exit_code, again.exit_code, again.counts) == (1, 0, first.counts)
    assert [(f.id, f.status) for f in again.findings] == [(f.id, "known") for f in first.findings]


def test_a_regression_is_red_and_is_named_first(first, faulty_run, baseline):
    result = faulty_run(f"{KNOWN} Tile:is_off:float64", baseline=baseline)
    [new] = result.failing
    assert (result.exit_code, new.op, new.dtype) == (1, "tile", "float64")
    summary = (result.folder / "summary.md").read_text()
    assert summary.startswith("# opconform: 1 defect in 1 new finding, 2 known")
    assert summary.split("`")[1] == rows(result.folder / "findings.csv")[0]["id"] == new.id
    shown = cli("diff", first.folder, result.folder)
    assert (shown.returncode, shown.stdout.splitlines()[3].split()[-1]) == (1, new.id)


def test_a_known_defect_of_an_op_does_not_hide_a_new_one(faulty_run, baseline):
    result = faulty_run(f"{KNOWN} Max:is_off:float32", baseline=baseline, seed=5)
    assert ("new", "maximum", "float32", "value", "plain") in statuses(result)


def test_a_repaired_defect_is_fixed_and_its_reproducer_watches_for_it(faulty_run, baseline):
    result = faulty_run("Max:loses_nan:float64", baseline=baseline)
    assert (result.exit_code, statuses(result)) == (
        0,
        [
            ("fixed", "maximum", "float32", "value", "nan"),
            ("known", "maximum", "float64", "value", "nan"),
        ],
    )
    script = script_of(result, result.findings[0])
    assert [reproduce(script, FAULTS=faults).returncode for faults in ("", KNOWN)] == [0, 1]


def test_a_defect_that_no_case_reaches_is_still_known_by_its_witness(faulty_run, baseline):
    record_path(baseline).unlink()
    opconform.write_baseline(faulty_run(KNOWN, cases=2).folder, baseline)
    result = faulty_run(KNOWN, baseline=baseline, cases=2)
    assert [(f.status, f.cases) for f in result.findings] == [("known", 0)] * 2
    assert reproduce(script_of(result, result.findings[0]), FAULTS=KNOWN).returncode == 1


def test_a_witness_that_fails_in_another_way_is_not_fixed(faulty_run, baseline):
    result = faulty_run("Max:raises", baseline=baseline, dtypes=["float32"])
    assert statuses(result) == [
        ("new", "maximum", "float32", "error", "plain"),
        ("known", "maximum", "float32", "value", "nan"),
    ]
    assert "fails in another way (error)" in result.findings[1].detail


def test_a_witness_that_no_longer_fits_its_spec_is_stale_until_it_is_dropped(faulty_run, baseline):
    baseline.write_text(baseline.read_text().replace('"y":', '"z":'))
    result = faulty_run(baseline=baseline)
    assert {(f.status, "no longer fits" in f.detail) for f in result.findings} == {("stale", True)}
    assert (result.exit_code, "stale witnesses of maximum" in result.incomplete[0]) == (3, True)
    assert len(opconform.write_baseline(result.folder, baseline).removed) == 2
    assert faulty_run(baseline=baseline).exit_code == 0


def test_a_witness_that_has_become_unsupported_is_not_known(faulty_run, baseline):
    result = faulty_run("Max:is_gone", baseline=baseline)
    assert {f.status for f in result.findings if f.kind == "value"} == {"stale"}
    assert (result.exit_code, {f.kind for f in result.failing}) == (1, {"support-lost"})


def test_a_finding_that_was_deleted_from_the_baseline_is_new_again(faulty_run, baseline):
    text = baseline.read_text()
    baseline.write_text(text[: text.rindex("[[finding]]")] + "[end]\n")
    assert [f.status for f in faulty_run(KNOWN, baseline=baseline).findings] == ["new", "known"]


def test_a_failure_that_comes_and_goes_is_a_finding(faulty_run, tmp_path, monkeypatch):
    monkeypatch.setenv("LUCK", str(tmp_path / "luck"))
    result = faulty_run("Tile:comes_and_goes", ops=["tile"])
    assert (result.exit_code, {(f.status, f.unstable) for f in result.findings}) == (
        1,
        {("new", True)},
    )


def test_a_backend_on_which_nothing_was_checked_makes_the_run_incomplete(faulty_run):
    result = faulty_run(backends=["switchable", "onnxruntime"], ops=["tile"], dtypes=["int64"])
    assert (result.exit_code, result.incomplete) == (3, ("nothing was checked on switchable",))


def test_a_kernel_that_disappears_is_support_lost(faulty_run, baseline, monkeypatch):
    gone = f"{KNOWN} Tile:is_gone:float64"
    result = faulty_run(gone, baseline=baseline)
    [lost] = result.failing
    assert (result.exit_code, lost.kind, lost.cell[1:]) == (1, "support-lost", ("tile", "float64"))
    script = script_of(result, lost)
    for faults, code in ((gone, 1), ("", 0)):
        monkeypatch.setenv("FAULTS", faults)
        assert reproduce(script).returncode == code
        assert opconform.replay(script.with_suffix(".json"), plugins=[SWITCHABLE]).exit_code == code
    assert opconform.write_baseline(result.folder, baseline).support_lost == (lost.cell,)
    assert faulty_run(gone, baseline=baseline).exit_code == 0


def test_a_few_unsupported_cases_are_no_lost_support(faulty_run, write, tmp_path):
    narrow = "[{when: x.ndim and max(x.shape) > 5, call: Neg(x)}, {absent: too small}]"
    write("specs/negative.py", NEGATIVE_REFERENCE)
    specs = write("specs/negative.yaml", NEGATIVE.replace("Neg(x)", narrow)).parent
    options, baseline = {"ops": ["negative"], "specs": [specs]}, tmp_path / "baseline"
    assert opconform.write_baseline(faulty_run(**options).folder, baseline).support_gained
    # With another binding the record no longer applies, and the counts have to tell.
    write("specs/negative.yaml", NEGATIVE.replace("Neg(x)", narrow.replace("> 5", ">= 6")))
    few = faulty_run(cases=1, baseline=baseline, **options)
    assert (few.total().unsupported, few.findings) == (1, ())
    write("specs/negative.yaml", NEGATIVE.replace("Neg(x)", "{absent: gone}"))
    [lost] = faulty_run(baseline=baseline, **options).findings
    assert (lost.kind, lost.status, lost.cases) == ("support-lost", "new", 60)


@pytest.mark.parametrize(("kinds", "code"), [("crash, Error", 0), ("crash,value", 1)])
def test_only_the_chosen_kinds_fail_a_run(faulty_run, kinds, code):
    result = faulty_run(KNOWN, fail_on=[kinds], ops=["maximum"])
    assert (result.exit_code, opconform.open_run(result.folder).exit_code) == (code, code)
    assert {finding.status for finding in result.findings} == {"new"}


def test_excluding_changes_no_other_cell_and_fixes_nothing(first, faulty_run, baseline):
    result = faulty_run(KNOWN, baseline=baseline, exclude=["*:float32", "Tile"])
    cell = ("switchable", "maximum", "float64")
    assert result.counts == {cell: first.counts[cell]}
    assert statuses(result) == [("known", "maximum", "float64", "value", "nan")]


def test_notes_reach_the_reports_as_text(faulty_run, baseline):
    words = 'issue = "javascript:alert(1)"\nnote = "=1+1 <script>"'
    baseline.write_text(baseline.read_text().replace('issue = ""\nnote = ""', words))
    folder = faulty_run(KNOWN, baseline=baseline, ops=["maximum"]).folder
    assert rows(folder / "findings.csv")[0]["note"] == "'=1+1 <script>"
    page = (folder / "report.html").read_text()
    assert ("&lt;script&gt;" in page, 'href="java' in page) == (True, False)
    assert page.count("<script") - page.count('<script type="application/gzip"') == 1  # our own


@pytest.mark.long
def test_findings_in_inference_and_rejection_are_known_and_then_fixed(write, tmp_path):
    options = {"ops": ["add", "log", "matmul", "softmax", "tile"], "dtypes": ["float32"]}
    options |= {"backends": ["faulty"], "jobs": 1}
    faulty, baseline = FAULTY / "runtimes.py", tmp_path / "baseline"
    first = opconform.run(plugins=[faulty], cases=150, out=tmp_path / "first", **options)
    opconform.write_baseline(first.folder, baseline)
    kinds = {"accepts-invalid", "late-rejection", "static-shape", "static-type", "static-imprecise"}
    assert {finding.kind for finding in first.findings} == kinds
    mended = write("mended.py", faulty.read_text().replace("model.graph.node[0].op_type", "None"))
    for plugin, status, code in ((faulty, "known", 1), (mended, "fixed", 0)):
        out = tmp_path / status
        result = opconform.run(plugins=[plugin], cases=1, baseline=baseline, out=out, **options)
        assert {f.id: f.status for f in result.findings} == {f.id: status for f in first.findings}
        one_of_each = {f.kind: script_of(result, f) for f in result.findings}
        assert {reproduce(script).returncode for script in one_of_each.values()} == {code}
