"""A sample of each format that is newer than the last release. They are never written anew."""

import shutil

import pytest

import opconform
from driving import ROOT, cli, read_case_file, rows
from opconform.formats.baseline.files import read_baseline
from opconform.subjects.scale.fitting import stretch_of

RUNS = ("graphs", "derived")


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/format-2", tmp_path / "stored")


@pytest.mark.parametrize("run", RUNS)
def test_a_run_opens_whole(stored, tmp_path, run):
    result = opconform.merge([stored / run], out=tmp_path / "now")
    kept = ("id", "op", "dtype", "kind", "trigger", "check", "form", "motif", "passes", "cases")
    for name, columns in (("findings.csv", kept), ("summary.csv", ("op", "passed", "failed"))):
        then, now = (
            [[row[column] for column in columns] for row in rows(folder / name)]
            for folder in (stored / run, result.folder)
        )
        assert now == then != []


@pytest.mark.parametrize("form", ["plain", "compact"])
def test_a_baseline_has_its_findings_its_note_and_its_record(stored, form):
    baseline = read_baseline(stored / form / "baseline.toml")
    found = {row["id"] for run in RUNS for row in rows(stored / run / "findings.csv")}
    assert {each.id for each in baseline.findings} == found
    assert "We divide last." in {each.note for each in baseline.findings}
    assert {"graphs.reciprocal_times", "gradients.det", "forms.triu", "fmod"} <= set(
        baseline.record
    )


@pytest.mark.parametrize(
    "case", ["graph", "gradient", "form", "sequence", "beside/op", "beside/model"]
)
def test_a_case_replays(stored, case):
    replayed = opconform.replay(stored / f"{case}.json")
    assert (replayed.exit_code, replayed.recorded) == (1, "value")


def test_a_case_keeps_the_calls_before_it(stored):
    sequence = read_case_file(stored / "sequence.json").sequence
    [before] = sequence.before
    assert (before.case().operands["x"].tolist(), sequence.rounds) == ([1, 1], 2)


def test_a_large_call_keeps_its_size_and_replays(stored):
    stretch = stretch_of(read_case_file(stored / "large.json").case())
    assert (stretch.extra, stretch.rates) == (32858, ([1],))
    assert opconform.replay(stored / "large.json").outcome == "passed"


def test_a_site_is_replaced_by_its_listing(stored):
    site = stored / "site"
    for name in [*(site / "site-files.txt").read_text().splitlines(), "ops/mine.html"]:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).touch()
    opconform.write_site([ROOT / "tests/stored/format-1/run"], out=site)
    assert [(site / f"ops/{op}.html").exists() for op in ("cumsum", "mine")] == [False, True]


def test_a_motif_loads(stored):
    assert "gated_residual" in cli("list", "motifs", "--specs", stored / "motifs").stdout
