"""`--check` chooses among an op's checks, and a run of only some spoils no baseline."""

from itertools import count

import pytest

import opconform
from driving import FAULTY, cli, rows

pytestmark = pytest.mark.xdist_group("checks")

# The plugin has one fault of each check in these ops.
FAULTS = {"values": "sign", "inference": "log", "invalid": "add"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    parent, numbers = tmp_path_factory.mktemp("checks"), count()
    usual = {"ops": list(FAULTS.values()), "dtypes": ["float32"], "cases": 120, "jobs": 1}
    usual["plugins"] = [FAULTY / "runtimes.py"]
    return lambda *checks, **more: opconform.run(
        checks=checks, out=parent / str(next(numbers)), **usual, **more
    )


@pytest.fixture(scope="module")
def whole(run):
    return run()


def test_each_finding_says_which_check_it_is_of(whole):
    pairs = {(row["check"], row["op"]) for row in rows(whole.folder / "findings.csv")}
    assert pairs >= set(FAULTS.items())


@pytest.mark.parametrize("check", FAULTS)
def test_one_check_gives_its_own_findings_and_no_others(run, whole, check):
    result = run(check)
    assert {f.id for f in result.findings} == {f.id for f in whole.findings if f.check == check}
    assert (result.exit_code, result.incomplete) == (1, ())


@pytest.mark.parametrize("check", FAULTS)
def test_one_check_is_green_on_the_whole_baseline_and_leaves_it_whole(run, whole, tmp_path, check):
    opconform.write_baseline(whole.folder, baseline := tmp_path / "baseline.toml")
    before = [file.read_text() for file in sorted(tmp_path.iterdir())]
    night = run(check, baseline=baseline)
    assert (night.exit_code, {each.status for each in night.findings}) == (0, {"known"})
    opconform.write_baseline(night.folder, baseline)
    assert [file.read_text() for file in sorted(tmp_path.iterdir())] == before
    assert opconform.diff(whole.folder, night.folder).fixed == ()


@pytest.mark.long
def test_a_check_that_the_baseline_left_out_only_discovers(run, tmp_path):
    opconform.write_baseline(run("values").folder, baseline := tmp_path / "baseline.toml")
    night = run(baseline=baseline)
    assert (night.exit_code, {f.status for f in night.findings}) == (0, {"known", "discovered"})


def test_an_unknown_check_is_refused():
    refused = cli("run", "--check", "graph")
    assert (refused.returncode, "did you mean 'graphs'" in refused.stderr) == (2, True)
