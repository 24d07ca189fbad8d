"""What a release has written stays readable. The files in stored/ are never written anew."""

import shlex
import shutil

import pytest

import opconform
from driving import ROOT, cli, long, rows
from opconform.formats.baseline.files import read_baseline
from opconform.subjects.catalogue import Catalogue

NOTE = "NaN is dropped."


@pytest.fixture(params=["format-1"])
def stored(request, tmp_path):
    return shutil.copytree(ROOT / "tests" / "stored" / request.param, tmp_path / "stored")


def test_a_stored_run_opens_whole(stored, tmp_path):
    result = opconform.merge([stored / "run"], out=tmp_path / "now")
    for name in ("summary.csv", "findings.csv"):
        then, now = rows(stored / "run" / name), rows(result.folder / name)
        assert [{column: row[column] for column in then[0]} for row in now] == then
    assert (result.exit_code, result.versions) == (1, {"onnxruntime": "1.32.0"})
    assert "--seed 1" in result.provenance.command
    assert NOTE in (result.folder / "report.html").read_text()
    assert len(list(result.folder.glob("findings/*"))) == 2 * len(result.findings)
    diff = opconform.diff(stored / "run", result.folder)
    assert (diff.new, diff.fixed, diff.unseen) == ((), (), ())
    assert (diff.exit_code, "no case in common" in diff.incomplete[0]) == (3, True)


def test_a_stored_run_that_is_held_to_a_baseline_says_why_it_is_incomplete(stored, tmp_path):
    baseline = stored / "baseline.toml"
    result = opconform.merge([stored / "run"], out=tmp_path / "now", baseline=baseline)
    [doubt] = result.doubts
    assert "run them again, since a run of format 1" in doubt


def test_a_stored_run_is_not_written_to_and_makes_a_site(stored, tmp_path):
    before = (stored / "run" / "run.sqlite").read_bytes()
    assert opconform.write_site([stored / "run"], out=tmp_path / "site").findings == 5
    assert (stored / "run" / "run.sqlite").read_bytes() == before


def test_a_stored_finding_replays(stored):
    replayed = opconform.replay(stored / "finding.json")
    assert (replayed.exit_code, replayed.recorded) == (1, "value")


def test_a_stored_model_replays(stored):
    replayed = opconform.replay(stored / "model.json")
    assert (replayed.exit_code, "2 of 2 nodes" in replayed.detail) == (0, True)


def test_a_stored_baseline_holds_for_a_run_and_survives_an_update(stored, tmp_path):
    file = stored / "baseline.toml"
    ids = {entry.finding.id for entry in read_baseline(file).entries}
    options = {"ops": ["max"], "backends": ["onnxruntime"], "cases": 3}
    result = opconform.run(baseline=file, out=tmp_path / "now", **options)
    assert {
        f.id for f in result.findings if f.status == "known" and "not seen" not in f.detail
    } == ids
    [reason] = result.incomplete
    assert result.exit_code == 3
    assert cli(*shlex.split(reason.partition("with: opconform ")[2])).returncode == 0
    assert NOTE in {entry.finding.note for entry in read_baseline(file).entries}
    again = opconform.run(baseline=file, seed=1, out=tmp_path / "again", **options)
    assert (again.exit_code, {f.id for f in again.findings} >= ids) == (0, True)


def test_our_own_baseline_opens(catalogue):
    baseline = read_baseline(ROOT / "reports" / "baseline.toml")
    assert set(baseline.record) >= set(catalogue.ops)
    # The default backends lack the first two, and no pinned runtime has the others.
    lacking = set(catalogue.ops) - {op for _, op, _ in baseline.supported}
    assert lacking <= {"nancumsum", "nanmax", "geglu", "swiglu"}


@pytest.mark.parametrize(
    "names", ["max_pool1d", "nll_loss", "segment_max", "scaled_dot_product_attention", *long("*")]
)
def test_a_copy_of_a_released_spec_loads_and_its_reference_runs(stored, names):
    shutil.unpack_archive(stored / "specs.zip", stored / "specs")
    files = sorted(stored.glob(f"specs/*/{names}.yaml"))
    assert {each.op for each in opconform.check(files)} == {each.stem for each in files} != set()


def test_an_op_keeps_the_arguments_and_rules_that_released_cases_name(stored, catalogue):
    shutil.unpack_archive(stored / "specs.zip", stored / "specs")
    files = sorted(stored.glob("specs/*/*.yaml"))
    released, lost = Catalogue(files), set()
    for op in (file.stem for file in files):
        then, now = released.spec(op), catalogue.spec(op)
        lost |= {(op, name) for name in then.arguments if name not in now.arguments}
        lost |= {(op, name) for name in then.file.invalid if name not in now.file.invalid}
    assert not lost
