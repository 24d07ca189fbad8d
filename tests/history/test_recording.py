"""The record of a baseline: its file, what it keeps, and when it applies."""

import re
import shutil
from dataclasses import replace

import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, cli
from opconform.formats.baseline.files import read_baseline, record_path, write_files

KNOWN = "Max:loses_nan"


def as_of_another_machine(baseline):
    known = read_baseline(baseline)
    moved = {
        op: tuple(replace(each, machine="cpu asimd sve") for each in series)
        for op, series in known.record.items()
    }
    write_files(baseline, replace(known, record=moved))


@pytest.mark.long
def test_a_second_run_writes_the_same_bytes(faulty_run, baseline, tmp_path):
    written = baseline.read_bytes(), record_path(baseline).read_bytes()
    opconform.write_baseline(faulty_run(KNOWN, jobs=2).folder, other := tmp_path / "other.toml")
    opconform.write_baseline(faulty_run(KNOWN, baseline=baseline, seed=4).folder, baseline)
    for file in (baseline, other):
        assert (file.read_bytes(), record_path(file).read_bytes()) == written


def test_a_record_that_was_formatted_and_saved_on_windows_reads_the_same(baseline):
    clean, record = read_baseline(baseline), record_path(baseline)
    spaced = record.read_bytes().replace(b'":', b'": ')
    record.write_bytes(b"\xef\xbb\xbf" + spaced.replace(b"\n", b"\r\n\r\n"))
    assert read_baseline(baseline) == clean


def test_a_record_cut_short_anywhere_is_refused(baseline):
    text = record_path(baseline).read_text().rstrip()
    for length in range(0, len(text), 5):
        record_path(baseline).write_text(text[:length])
        with pytest.raises(opconform.UsageError, match="it is truncated"):
            read_baseline(baseline)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{"opconform record"', '{"lockfileVersion"', "not a record of opconform"),
        ('record": 1', 'record": 2', "a newer release wrote"),
        ('"seed":0', '"seed":1', "the record of another baseline, or was edited"),
        ('"float32":"p', '"float32":"q', "line 2 is damaged"),
        ('"float32":"p', '"float32":"p99999999', "line 2 is damaged"),
        ('{"op"', '<<<<<<< HEAD\n{"op"', "line 2 is a merge-conflict mark"),
    ],
)
def test_a_damaged_record_is_refused_and_not_overwritten(first, baseline, old, new, cause):
    record = record_path(baseline)
    record.write_text(damaged := record.read_text().replace(old, new, 1))
    with pytest.raises(opconform.UsageError, match=re.escape(cause)):
        read_baseline(baseline)
    assert cli("baseline", first.folder, "--write", baseline).returncode == 2
    assert record.read_text() == damaged


def test_a_foreign_or_missing_record_is_never_green(first, faulty_run, baseline, tmp_path):
    opconform.write_baseline(faulty_run().folder, tmp_path / "other.toml")
    shutil.copy(record_path(tmp_path / "other.toml"), record_path(baseline))
    command = ["run", "--op=tile", "--baseline", baseline, "--out", tmp_path / "run", "--exit-zero"]
    foreign = cli(*command)
    assert (foreign.returncode, "another baseline" in foreign.stderr) == (2, True)
    record_path(baseline).unlink()
    missing = cli(*command)
    assert (missing.returncode, "is missing" in missing.stderr) == (2, True)
    assert opconform.write_baseline(first.folder, baseline).findings == 2
    assert faulty_run(KNOWN, baseline=baseline).exit_code == 0


def test_a_few_cases_run_all_the_recorded_ones_and_do_not_shrink_the_record(
    first, faulty_run, baseline
):
    assert faulty_run(KNOWN, baseline=baseline, cases=2).counts == first.counts
    record = record_path(baseline).read_bytes()
    update = opconform.write_baseline(faulty_run(KNOWN, cases=2).folder, baseline)
    assert (bool(update.unrecorded), record_path(baseline).read_bytes()) == (True, record)


def test_an_accepted_regression_is_green(faulty_run, baseline):
    worse = f"{KNOWN} Max:is_off_when_long Tile:refuses_most_shapes"
    red = faulty_run(worse, baseline=baseline, seed=1)
    opconform.write_baseline(red.folder, baseline)
    assert (red.exit_code, faulty_run(worse, baseline=baseline, seed=2).exit_code) == (1, 0)


@pytest.mark.long
def test_a_record_of_several_units_is_run_once_and_whole(faulty_run, tmp_path):
    options = {"ops": ["maximum"], "dtypes": ["float32"], "baseline": tmp_path / "baseline"}
    first = faulty_run(ops=["maximum"], dtypes=["float32"], cases=1010)
    opconform.write_baseline(first.folder, options["baseline"])
    assert faulty_run(cases=1005, **options).counts == first.counts


@pytest.mark.parametrize("more", [{"dtypes": ["int32"]}, {"ops": ["concat"]}])
def test_what_was_never_recorded_is_never_green(faulty_run, baseline, more):
    result = faulty_run(KNOWN, baseline=baseline, **more)
    assert (result.exit_code, "no record of the baseline applies" in result.incomplete[0]) == (
        3,
        True,
    )


def test_a_changed_spec_costs_its_own_op_alone(faulty_run, write, tmp_path):
    write("specs/negative.py", NEGATIVE_REFERENCE)
    options = {
        "ops": ["negative", "tile"],
        "specs": [write("specs/negative.yaml", NEGATIVE).parent],
    }
    opconform.write_baseline(faulty_run(**options).folder, baseline := tmp_path / "baseline")
    write("specs/negative.yaml", NEGATIVE.replace("Neg(x)", "Identity(Neg(x))"))
    quiet = faulty_run(baseline=baseline, **options)
    assert quiet.exit_code == 3
    assert quiet.incomplete[0].startswith(
        "no record of the baseline applies to negative on switchable;"
    )
    assert faulty_run("Identity:is_off", baseline=baseline, **options).exit_code == 1
    opconform.write_baseline(quiet.folder, baseline)
    assert faulty_run(baseline=baseline, **options).exit_code == 0


def test_an_unrecorded_kind_of_machine_is_held_to_the_nearest(faulty_run, baseline):
    as_of_another_machine(baseline)
    assert faulty_run(KNOWN, baseline=baseline, seed=1).exit_code == 0
    assert faulty_run(f"{KNOWN} Max:is_off_in_scalars", baseline=baseline).regressions


@pytest.mark.long
def test_one_kind_of_machine_never_removes_the_findings_of_another(faulty_run, baseline):
    as_of_another_machine(baseline)
    theirs = read_baseline(baseline)
    for _ in range(2):
        result = faulty_run(baseline=baseline)
        assert (result.exit_code, result.findings) == (0, ())
        assert opconform.write_baseline(result.folder, baseline).removed == ()
    both = read_baseline(baseline)
    assert (both.entries, len(both.series)) == (theirs.entries, 2 * len(theirs.series))
    assert {f.status for f in faulty_run(KNOWN, baseline=baseline).findings} == {"regressed"}


def test_a_finding_that_one_of_two_kinds_has_fixed_stays_for_the_other(first, faulty_run, baseline):
    as_of_another_machine(baseline)
    opconform.write_baseline(first.folder, baseline)
    mended = faulty_run(baseline=baseline)
    assert {finding.status for finding in mended.findings} == {"fixed"}
    assert opconform.write_baseline(mended.folder, baseline).findings == 2
    again = faulty_run(baseline=baseline)
    assert (again.findings, again.exit_code) == ((), 0)
