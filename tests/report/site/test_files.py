import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import jsonschema
import pytest

import opconform
from driving import ROOT, cli, rows
from opconform import Counts, Finding, Kind, Status
from opconform.report.bug_report import bug_report, project_of
from opconform.report.site.sources import read_source
from opconform.report.support import support_of

pytestmark = pytest.mark.xdist_group("site")

OUTCOMES = ("cases", "passed", "failed", "unsupported", "skipped", "inconclusive")


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def by_cell(table):
    return {(r["backend"], r["op"], r["dtype"]): [int(r[n]) for n in OUTCOMES] for r in table}


def test_the_counts_are_those_of_the_newest_runs(site, runs):
    newest = runs[0], runs[2]
    theirs = by_cell(row for run in newest for row in rows(run.folder / "summary.csv"))
    ours = by_cell(rows(site / "support.csv"))
    assert {cell: counts for cell, counts in ours.items() if counts[0]} == theirs
    for run in newest:
        [backend], total = run.versions, run.total()
        page = (site / f"backends/{backend}.html").read_text()
        line = text_of(re.search(r'id="totals">(.*?)\n', page)[1]).replace(",", "")
        passed, failed, wrong, inferred = re.findall(r"\d+", line)
        assert (int(passed), int(failed)) == (total.passed, total.failed)
        assert int(wrong) + int(inferred) == len(rows(run.folder / "findings.csv"))
    for (backend, op, _), (_, passed, failed, *_) in theirs.items():
        line = re.search(rf'id="on-{backend}".*?</tr>', (site / f"ops/{op}.html").read_text(), re.S)
        assert not failed or f"{passed} of {passed + failed} right" in line[0]
    assert any(failed for _, _, failed, *_ in theirs.values())


def test_the_json_the_csv_and_the_data_frame_are_one_table(site, runs):
    document = json.loads((site / "support.json").read_text())
    jsonschema.validate(document, json.loads((site / "support.schema.json").read_text()))
    cells, table = document["cells"], opconform.support_table([run.folder for run in runs])
    assert table.to_dict("records") == cells
    assert [{k: str(v) for k, v in each.items()} for each in cells] == rows(site / "support.csv")
    verdicts = table[table.dtype == "float64"].set_index(["backend", "op"]).verdict
    assert verdicts["switchable", "maximum"] == "fails-on-triggers"
    assert verdicts["switchable", "minimum"] == "unsupported"
    assert verdicts["onnxruntime", "minimum"] == "untested"


def test_changes_are_in_the_order_of_the_releases(site):
    changes = text_of((site / "changes.html").read_text())
    assert re.search(
        r"1\.10 , [\d-]+: 4 broke; 1 fixed; 1 support lost .* 1\.9 .* first run", changes
    )
    assert "fixed minimum float32 ✗ fails on plain input 1.9 ✓ conforms 1.10" in changes


def worst_errors(page):
    row = re.search(r"by dtype</summary>.*?onnxruntime</th>(.*?)</tr>", page, re.S)[1]
    return [float(each) for each in text_of(row).replace(",", "").split()]


def test_an_elementwise_op_has_a_picture_of_its_measured_error(site):
    page = (site / "ops/sigmoid.html").read_text()
    figures = re.findall(r"<figure>.*?in (\w+)</h3>.*?<svg.*?onnxruntime.*?</figure>", page, re.S)
    assert figures == ["float32", "float64"]
    assert min(worst_errors(page)) > 1000  # it loses small results
    assert "<svg" not in (site / "ops/gather_nd.html").read_text()


def test_a_correctly_rounded_op_is_pictured_within_half_an_ulp(tmp_path):
    options = {"backends": ["onnxruntime"], "dtypes": ["float64"], "cases": 50}
    run = opconform.run(ops=["sqrt"], out=tmp_path / "run", **options)
    opconform.write_site([run.folder], out=tmp_path / "site")
    [worst] = worst_errors((tmp_path / "site/ops/sqrt.html").read_text())
    assert 0.4 < worst <= 0.5


def test_no_link_is_dead_and_no_file_holds_a_local_path(site):
    for file in filter(lambda each: each.is_file(), site.rglob("*")):
        text = file.read_text()
        assert not re.search(rf"alice|pytest-of|{re.escape(str(ROOT))}", text), file
        links = re.findall(r' (?:href|src)="(?!https?:|data:)([^"]*)"', text)
        for link in links if file.suffix == ".html" else ():
            path, _, anchor = link.partition("#")
            target = file.parent / name if (name := path.partition("?")[0]) else file
            assert f'id="{anchor}"' in target.read_text() if anchor else target.is_file(), link


def test_a_badge_gives_its_denominator(site):
    title = ElementTree.parse(site / "badges/switchable.svg").getroot()[0].text
    assert re.fullmatch(r"switchable 1\.10: \d of 8 checked cells conform; 1 not checked", title)


def test_an_incomplete_run_is_marked_on_every_page(runs, tmp_path):
    stopped = shutil.copytree(runs[2].folder, tmp_path / "run")
    with closing(sqlite3.connect(stopped / "run.sqlite")) as database, database:
        database.execute("UPDATE unit SET machine = NULL WHERE op = 'minus'")
    done = cli("report", stopped, "--out", tmp_path / "site")
    assert (done.returncode, "stopped before its end" in done.stdout) == (0, True)
    pages = [page.read_text() for page in (tmp_path / "site").rglob("*.html")]
    assert ["is incomplete:</strong> it was stopped" in page for page in pages] == [True] * 7


def test_an_earlier_site_is_replaced_and_no_other_folder(site, runs, tmp_path):
    out = shutil.copytree(site, tmp_path / "site")
    (out / "CNAME").touch()
    with pytest.raises(opconform.UsageError, match="not a run folder"):
        opconform.write_site([tmp_path], out=out)
    assert (out / "ops/maximum.html").exists()
    opconform.write_site([ROOT / "tests/stored/format-1/run"], out=out)
    assert ((out / "CNAME").exists(), (out / "ops/minus.html").exists()) == (True, False)
    with pytest.raises(opconform.UsageError, match="is not empty and holds no report"):
        opconform.write_site([runs[0].folder], out=tmp_path)


@pytest.mark.parametrize("listed", [True, False])
def test_the_users_files_in_a_site_are_never_lost(site, tmp_path, listed):
    out, stored = shutil.copytree(site, tmp_path / "site"), [ROOT / "tests/stored/format-1/run"]
    if not listed:
        shutil.rmtree(out / "backends")
        shutil.rmtree(out / "changes")
        for name in ("site-files.txt", "defects.csv"):
            (out / name).unlink()
    own = [out / name for name in ("backends/mine.html", "changes/2026/notes.md")]
    for file in own:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    [backend, *_] = opconform.write_site(stored, out=out).backends
    assert [file.read_text() for file in own] == ["mine"] * 2
    assert not (out / "ops/minus.html").exists()
    name = f"backends/{backend}.html"
    listing = out / "site-files.txt"
    listing.write_text(listing.read_text().replace(name, "../outside"))
    (tmp_path / "outside").touch()
    with pytest.raises(opconform.UsageError, match=f"would overwrite your .*{name}"):
        opconform.write_site(stored, out=out)
    (out / name).unlink()
    opconform.write_site(stored, out=out)
    assert (tmp_path / "outside").exists()


ENOUGH = {"passed": 16, "accepted": 16, "passed_ordinary": 7, "passed_special": 8, "passed_long": 1}


@pytest.mark.parametrize(
    ("counts", "found", "verdict"),
    [
        (ENOUGH, [("static-shape", "plain", "onnx")], "conforms"),
        (ENOUGH, [("error", "plain", "onnx")], "conforms"),
        (ENOUGH | {"passed": 15}, [], "thinly-tested"),
        (ENOUGH | {"passed": 900, "passed_long": 0}, [], "thinly-tested"),
        (ENOUGH | {"passed_special": 0}, [], "thinly-tested"),
        ({"passed": 12, "accepted": 12}, [], "thinly-tested"),  # as format 1 counts
        ({"passed": 16, "accepted": 16}, [], "conforms"),
        ({"failed": 1}, [("accuracy", "plain", ""), ("value", "nan", "")], "fails-on-triggers"),
        ({"failed": 1}, [("accuracy", "plain", "")], "inexact"),
        ({"failed": 1}, [("error", "plain", "")], "fails-on-plain-input"),
        ({"passed": 2, "unsupported": 50}, [], "unsupported"),
        ({"unsupported": 2, "skipped": 50, "unsampled": 50}, [], "unsupported"),
        ({"skipped": 50, "unsampled": 50}, [], "untested"),
        ({"inconclusive": 5}, [], "untested"),
    ],
)
def test_a_verdict_rests_on_results_that_were_checked(counts, found, verdict):
    usual = {"backend": "", "op": "", "dtype": "", "status": Status.NEW, "cases": 1, "detail": ""}
    findings = [Finding(kind=Kind(k), trigger=t, symptom=s, **usual) for k, t, s in found]
    assert support_of(Counts(**counts), findings) == verdict


def test_a_cell_that_swaps_one_defect_for_another_has_broken(faulty_run, tmp_path, monkeypatch):
    options = {"ops": ["maximum"], "dtypes": ["float32"]}
    old = faulty_run("Max:is_off_when_long", **options)
    monkeypatch.setenv("RELEASE", "2")
    new = faulty_run("Max:is_off_in_scalars", **options)
    [worse] = opconform.diff(old.folder, new.folder).regressions
    opconform.write_site([old.folder, new.folder], out=tmp_path)
    changes = text_of((tmp_path / "changes.html").read_text())
    assert re.search(f"broke maximum float32 .* {worse.cases} from passed to value", changes)


def test_lost_support_is_no_evidence_of_a_fix(faulty_run, tmp_path):
    options = {"ops": ["tile"], "dtypes": ["float32"]}
    opconform.write_baseline(faulty_run(**options).folder, baseline := tmp_path / "baseline.toml")
    refusing = faulty_run("Tile:refuses_most_shapes", baseline=baseline, **options)
    assert {each.kind for each in refusing.findings} == {Kind.SUPPORT_LOST}
    assert not read_source(refusing.folder).mended


def test_a_cell_opens_the_finding_behind_its_verdict(faulty_run, tmp_path):
    run = faulty_run("Max:raises_on_nan Max:is_off_when_long", ops=["maximum"], dtypes=["float32"])
    opconform.write_site([run.folder], out=tmp_path)
    [plain] = (each for each in run.findings if each.trigger == "plain")
    page = (tmp_path / "ops/maximum.html").read_text()
    assert run.findings[0] != plain
    assert re.search(r'class="fails-on-plain-input"><a href="#(\w+)"', page)[1] == plain.id


def test_runs_are_compared_on_the_cells_that_both_covered(faulty_run, tmp_path, monkeypatch):
    old = faulty_run("Max:is_off", ops=["maximum"], cases=8)
    monkeypatch.setenv("RELEASE", "2")
    new = faulty_run("Tile:is_off Min:is_off", ops=["maximum", "minimum", "tile"], cases=8)
    opconform.write_site([old.folder, new.folder], out=tmp_path)
    changes = text_of((tmp_path / "changes.html").read_text())
    assert "Of the 2 cells that an earlier run covered too, 2 failed then and 0 now" in changes


@pytest.mark.parametrize(
    ("backend", "symptom", "heading"),
    [
        ("torch:compile", "", "### 🐛 Describe the bug"),
        ("tensorflow", "", "### Standalone code to reproduce the issue"),
        ("onnxruntime@opset=18", "", "### Execution Provider\n\nDefault CPU"),
        ("onnxruntime", "onnx", "### Reproduction instructions"),
        ("switchable", "", "### To reproduce"),
    ],
)
def test_a_bug_report_has_its_projects_headings_and_keeps_a_doubt(runs, backend, symptom, heading):
    defect = runs[2].defects[0]
    finding = replace(defect.findings[0], backend=backend, symptom=symptom, agreeing=("jax",))
    report = bug_report(defect, finding, None, "import onnx\n# ```\n", runs[2].provenance)
    for part in (
        heading,
        "**The expected value is suspect:**",
        "needs onnx.\n\n````python",
        "CPU: ",
    ):
        assert part in report


def test_an_inference_that_a_wrong_result_contradicts_is_not_reported_to_onnx(runs):
    defect = runs[2].defects[0]
    result = replace(defect.findings[0], backend="onnxruntime", kind=Kind.SHAPE)
    inference = replace(result, kind=Kind.STATIC_SHAPE, symptom="onnx")
    assert project_of(inference, replace(defect, findings=(inference,))) == "onnx"
    assert project_of(inference, replace(defect, findings=(result, inference))) == "onnxruntime"
