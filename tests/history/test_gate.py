"""A night is red for every regression, and green for everything else."""

import pytest

import opconform
from driving import SWITCHABLE, long, reproduce
from opconform.cli.terminal import show_run

OPTIONS = {"ops": ["maximum"], "dtypes": ["float32"], "cases": 50, "timeout": 1}

# The faults when the baseline was recorded, and those of the night.
REGRESSIONS = {
    "a fault in a clean cell": ("", "is_off"),
    "a known defect spreads from long tensors to all": ("is_off_when_long", "is_off"),
    "a known defect spreads from one element to all": ("is_off_in_one_element", "is_off"),
    "an error of an ulp becomes garbage": ("is_an_ulp_off", "is_garbage"),
    "a slight error becomes garbage": ("is_a_thousandth_off", "is_garbage"),
    "a slight error becomes random": ("is_a_thousandth_off", "is_random_garbage"),
    "a wrong number becomes NaN": ("is_garbage", "gives_nan"),
    "a second defect joins a known one": ("is_off_when_long", "is_off_when_long is_off_in_scalars"),
    "a known wrong value gets the wrong shape": ("is_off", "is_flattened"),
    "a known exception hits every case": ("raises_when_long", "raises"),
    "a known crash hits every case": ("crashes_when_long", "crashes"),
    "a known exception becomes a wrong value": ("raises_when_long", "is_off_when_long"),
    "a fault shows after 20 calls": ("", "tires"),
    "a fault shows after 20 calls, beside a known one": (
        "is_off_when_long",
        "is_off_when_long tires",
    ),
    "a crash comes after 20 calls": ("", "crashes_when_tired"),
    "a stale buffer is returned": ("", "returns_a_stale_buffer"),
    "a fault strikes every twentieth call": ("", "strikes_every_twentieth"),
    "a fault strikes one call in twenty": ("", "strikes_one_in_twenty"),
    "a steady fault joins an intermittent one": ("strikes_one_in_twenty", "is_off_when_long"),
    "a steady fault joins a frequent one": (
        "strikes_one_in_two",
        "strikes_one_in_two is_off_when_long",
    ),
    "a kernel refuses most shapes": ("", "refuses_most_shapes"),
    "an inexact kernel is gone": ("is_an_ulp_off", "is_gone"),
}
VARIATIONS = {
    "a known wrong value gets the wrong shape",
    "a known exception hits every case",
    "a second defect joins a known one",
    "a wrong number becomes NaN",
    "a known exception becomes a wrong value",
    "a crash comes after 20 calls",
    "a stale buffer is returned",
    "an inexact kernel is gone",
    "a known defect spreads from one element to all",
    "a slight error becomes garbage",
    "a slight error becomes random",
    "a known crash hits every case",
    "a fault shows after 20 calls, beside a known one",
    "a fault strikes every twentieth call",
    "a steady fault joins an intermittent one",
    "a steady fault joins a frequent one",
}


@pytest.fixture
def night(faulty_run, tmp_path):
    """The first call records the baseline, and the others run against it."""
    baseline = tmp_path / "baseline.toml"

    def run(faults, **options):
        named = " ".join(f"Max:{each}" for each in faults.split())
        if baseline.exists():
            return faulty_run(named, baseline=baseline, **OPTIONS | options)
        result = faulty_run(named, **OPTIONS | options)
        opconform.write_baseline(result.folder, baseline)
        return result

    return run


def cases_for(faults):
    """Enough for chance to spare them all only once in a million."""
    return 270 if "one_in_twenty" in faults else OPTIONS["cases"]


def statuses(result):
    return {finding.status for finding in result.findings}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *(
            pytest.param(*faults, id=name, marks=[pytest.mark.long] if name in VARIATIONS else [])
            for name, faults in REGRESSIONS.items()
        ),
        pytest.param("raises_when_long", "hangs_when_long", marks=pytest.mark.long),
    ],
)
def test_a_regression_is_red_on_any_seed_and_in_diff(night, before, after):
    cases = cases_for(before + after)
    first = night(before, cases=cases)
    for seed in (0, 7):
        result = night(after, seed=seed, cases=cases)
        assert (result.exit_code, result.incomplete) == (1, ())
        assert {each.finding for each in result.regressions} <= {f.id for f in result.failing}
        diff = opconform.diff(first.folder, result.folder)
        assert (diff.exit_code, diff.regressions) == (1, result.regressions)
        assert result.regressions


@pytest.mark.parametrize(
    "fault",
    [
        "loses_nan",
        "strikes_one_in_twenty",
        *long("leaves_nan_unwritten"),
        *long("tires", "crashes_when_long", "returns_a_stale_buffer", "strikes_one_in_two"),
    ],
)
def test_a_known_defect_is_green_on_any_seed_and_in_a_new_build(night, monkeypatch, fault):
    first = night(fault, cases=max(cases_for(fault), 120))
    assert first.exit_code == 1
    for seed, release in ((1, "1"), (2, "2")):
        monkeypatch.setenv("RELEASE", release)
        result = night(fault, seed=seed)
        assert (result.exit_code, result.regressions) == (0, ())
        assert "fixed" not in statuses(result)
        assert opconform.diff(first.folder, result.folder).exit_code == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("is_off", "is_off_when_long"),
        pytest.param("is_garbage", "is_a_thousandth_off", marks=pytest.mark.long),
        pytest.param("raises", "", marks=pytest.mark.long),
    ],
)
def test_an_improvement_is_green(night, monkeypatch, before, after):
    night(before)
    monkeypatch.setenv("RELEASE", "2")
    assert night(after).exit_code == 0


def test_a_spread_defect_is_regressed_and_its_case_passed_before(night):
    night("is_off_when_long")
    result = night("is_off", seed=3)
    finding = next(each for each in result.findings if each.status == "regressed")
    script = result.folder / "findings" / f"{finding.id}.py"
    faults = ("Max:is_off_when_long", "Max:is_off")
    assert [reproduce(script, FAULTS=each).returncode for each in faults] == [0, 1]


def test_the_summary_says_first_what_got_worse_and_how_to_bisect(night, monkeypatch, capsys):
    night("raises_when_long")
    monkeypatch.setenv("RELEASE", "2")
    result = night("raises")
    [worse] = result.regressions
    lines = [line for line in (result.folder / "summary.md").read_text().splitlines() if line]
    assert lines[:2] == [
        "# opconform: 1 defect in 1 regressed finding",
        f"**{worse.cases} cases got worse.**",
    ]
    assert lines[4].startswith(
        f"| maximum | switchable | float32 | passed | error | {worse.cases} |"
    )
    case = result.folder / "findings" / f"{worse.finding}.json"
    command = "opconform bisect {} --from 1 --to 2 --plugin {}"
    public = command.format(f"PATH/findings/{case.name}", "PATH/switchable.py")
    assert lines[6].startswith(f"    {public}")
    show_run(result)
    assert command.format(case, SWITCHABLE) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fault", "trigger"),
    [
        ("tires", "stateful"),
        pytest.param("crashes_when_tired", "stateful", marks=pytest.mark.long),
        ("returns_a_stale_buffer", "stateful"),
        ("strikes_one_in_twenty", "intermittent"),
    ],
)
@pytest.mark.long
def test_a_reproducer_and_replay_play_the_sequence(night, monkeypatch, fault, trigger):
    result = night(fault, cases=cases_for(fault))
    finding = next(each for each in result.findings if each.trigger == trigger)
    assert (finding.status, finding.unstable) == ("new", True)
    script = result.folder / "findings" / f"{finding.id}.py"
    for faults, code in ((f"Max:{fault}", 1), ("", 0)):
        monkeypatch.setenv("FAULTS", faults)
        assert reproduce(script).returncode == code
        assert opconform.replay(script.with_suffix(".json"), plugins=[SWITCHABLE]).exit_code == code


@pytest.mark.long
def test_an_unstable_defect_is_fixed_only_by_another_build(night, monkeypatch):
    night("tires")
    assert statuses(night("")) == {"known"}
    monkeypatch.setenv("RELEASE", "2")
    assert statuses(night("")) == {"fixed"}


@pytest.mark.parametrize("fault", ["fails_once", "stalls_once"])
def test_what_never_comes_back_is_flaky_and_green(night, monkeypatch, tmp_path, fault):
    first = night("")
    monkeypatch.setenv("LUCK", str(tmp_path / "luck"))
    result = night(fault)
    assert (result.exit_code, statuses(result)) == (0, {"flaky"})
    assert opconform.diff(first.folder, result.folder).exit_code == 0
    assert opconform.write_baseline(result.folder, tmp_path / "baseline.toml").findings == 0


@pytest.mark.long
def test_a_stall_does_not_hide_behind_a_known_hang(night, monkeypatch, tmp_path):
    night("hangs_when_long")
    monkeypatch.setenv("LUCK", str(tmp_path / "luck"))
    assert night("hangs_when_long stalls_once").exit_code == 0


@pytest.mark.long
def test_a_slow_call_after_a_stall_is_no_hang(faulty_run, monkeypatch, tmp_path):
    monkeypatch.setenv("LUCK", str(tmp_path / "luck"))
    options = {"ops": ["tile"], "dtypes": ["float32"], "cases": 4, "timeout": 4}
    result = faulty_run("Tile:stalls_once_and_is_slow_on_one_element", **options)
    assert {(each.kind, each.status) for each in result.findings} == {("timeout", "flaky")}
