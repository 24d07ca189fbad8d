"""A fault of large calls, from the finding to its reproducer and the gate; and the memory."""

import json
from contextlib import closing

import pytest

import opconform
from driving import FAULTY, FAULTY_TORCH, assert_shows, cli, reproduce, rows
from opconform.backends.process import Worker
from opconform.backends.registry import Registry
from opconform.checks.choice import check_for
from opconform.subjects.scale.growth import stretch_of, with_extra

pytestmark = pytest.mark.xdist_group("scale")

PLUGIN = FAULTY / "at_scale.py"
# Of this dtype, no case has millions of elements.
USUAL = {"checks": ["scale"], "dtypes": ["float64"], "cases": 11, "jobs": 1}


@pytest.fixture
def planted(tmp_path, monkeypatch):
    def run(fault, op="negative", **options):
        monkeypatch.setenv("FAULT", fault)
        given = USUAL | {"out": tmp_path / (fault or "sound")} | options
        return opconform.run(ops=[op], plugins=[PLUGIN], **given)

    return run


@pytest.fixture(scope="module")
def threaded(tmp_path_factory):
    """torch adds the halves of a float16 sum in two threads, and stores each in float16."""
    options = USUAL | {"dtypes": ["float16"], "cases": 6, "out": tmp_path_factory.mktemp("sum")}
    return opconform.run(ops=["sum"], backends=["torch"], **options)


def file_of(result, suffix):
    return result.folder / "findings" / f"{result.findings[0].id}{suffix}"


@pytest.mark.parametrize(
    ("fault", "op", "kind", "onset"),
    [
        ("wrapping", "negative", "value", 2**16 + 1),
        pytest.param("one-element", "negative", "value", 40_001, marks=pytest.mark.long),
        pytest.param("tail", "sum", "value", 50_001, marks=pytest.mark.long),
        ("short", "negative", "shape", 2**15 + 1),
        pytest.param("crash", "negative", "crash", 2**15, marks=pytest.mark.long),
    ],
)
def test_a_fault_is_found_and_shrunk_to_the_size_at_which_it_starts(
    planted, fault, op, kind, onset
):
    result = planted(fault, op)
    assert {(each.check, each.form, each.kind) for each in result.findings} == {
        ("scale", "large", kind)
    }
    assert onset <= min(each.traits.elements for each in result.findings) < onset + 500
    assert all(each.stat().st_size < 20_000 for each in (result.folder / "findings").iterdir())
    assert_shows(file_of(result, ".py"), kind, FAULT=fault)
    assert reproduce(file_of(result, ".py"), FAULT="").returncode == 0


def test_a_failure_gives_its_index_in_the_whole_result(planted):
    [finding] = planted("one-element", cases=4).findings
    assert "observed nan at [" in finding.detail
    assert "(1 of its " in finding.detail
    assert finding.traits.elements > 40_000


def test_a_fault_at_any_size_is_not_charged_to_size(planted):
    result = planted("always")
    assert (result.findings, result.total().passed) == ((), 0)
    assert result.total().inconclusive


def test_a_fault_of_some_remainders_of_a_length_is_not_charged_to_size(planted):
    result = planted("remainder")
    assert result.findings == ()
    assert result.total().passed
    assert result.total().inconclusive


def test_a_call_that_starves_is_skipped_and_the_run_says_so(tmp_path):
    options = ["--check", "scale", "--op", "negative", "--dtype", "float64", "--cases", "5"]
    more = ["--plugin", PLUGIN, "--jobs", "1", "--out", tmp_path]
    done = cli("run", *options, *more, FAULT="greedy", OPCONFORM_MEMORY="0.3 GiB")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped for lack of memory" in done.stdout
    assert rows(tmp_path / "findings.csv") == []


def test_a_case_that_cannot_fit_is_never_made(planted, monkeypatch):
    monkeypatch.setenv("OPCONFORM_MEMORY", "1")
    total = planted("", "max", dtypes=["int8"], cases=1).total()
    assert (total.skipped, total.starved, total.failed) == (1, 1, 0)


def test_a_wrong_setting_of_the_memory_is_named(planted, monkeypatch):
    monkeypatch.setenv("OPCONFORM_MEMORY", "lots")
    with pytest.raises(opconform.UsageError, match=r"OPCONFORM_MEMORY takes .* not 'lots'"):
        planted("")


@pytest.mark.long
def test_a_kernel_that_is_merely_slow_has_not_hung(planted):
    result = planted("slow", cases=2, timeout=0.6)
    assert (result.findings, result.total().failed) == ((), 0)
    assert result.total().inconclusive


@pytest.mark.long
def test_a_slow_kernel_is_soon_given_little_time(catalogue, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULT", "slow-or-raising")
    monkeypatch.setenv("CALLS", str(calls := tmp_path / "calls"))
    subject = catalogue["scale.negative"]
    cases = (subject.draw(0, index) for index in range(64))
    case = next(each for each in cases if each.dtype == "float64")
    with closing(Worker(Registry([PLUGIN])["at-scale"], None, 0.6)) as worker:
        check = check_for(subject, worker)
        assert [check(case).detail for _ in range(4)] == ["it is too slow at this size"] * 4
        assert check(with_extra(case, 160_000)).kind == "error"
    quarter = with_extra(case, stretch_of(case).extra // 4)
    assert calls.read_text().split().count(str(subject.elements(quarter))) == 2


@pytest.mark.long
def test_a_hang_is_found_though_it_starts_far_below_the_size_of_any_case(planted):
    [finding] = planted("hang", cases=2, timeout=2).findings
    assert (finding.form, finding.kind) == ("large", "timeout")


@pytest.mark.long
def test_a_deadlock_of_threads_at_any_size_is_a_hang(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", FAULTY_TORCH)
    options = USUAL | {"cases": 2, "timeout": 2, "out": tmp_path}
    [finding] = opconform.run(ops=["floor"], backends=["torch"], **options).findings
    assert (finding.form, finding.kind) == ("threads", "timeout")


def test_a_fault_that_the_baseline_lacks_fails_the_night(planted, tmp_path):
    opconform.write_baseline(planted("").folder, baseline := tmp_path / "baseline.toml")
    assert planted("", baseline=baseline, out=tmp_path / "again").exit_code == 0
    assert planted("wrapping", baseline=baseline, seed=1).exit_code == 1


@pytest.mark.long
def test_a_threaded_failure_has_its_share_and_its_reproducer_repeats_the_call(threaded):
    [finding] = threaded.findings
    assert (finding.form, finding.symptom) == ("threads", "number->nan")
    assert "in 12 of 12 calls on " in finding.detail
    assert "torch.sum on several threads returns NaN" in threaded.defects[0].title
    assert "for _ in range(20)" in file_of(threaded, ".py").read_text()
    assert_shows(file_of(threaded, ".py"), "value")
    assert opconform.replay(file_of(threaded, ".json")).exit_code == 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"extra": -1}, "extra must be a whole number"),
        ({"extra": 10**30}, "extra must be a whole number"),
        ({"threads": 0}, "threads must be a whole number"),
        ({"rates": []}, "each operand needs its rates"),
        ({"period": 500}, "do not fit"),
        ({"shifted": ["keepdims"], "shifts": ["yes"]}, "do not grow evenly"),
    ],
)
def test_a_damaged_recipe_in_a_case_file_is_named(threaded, tmp_path, change, complaint):
    record = json.loads(file_of(threaded, ".json").read_text())
    record["call_form"] |= change
    (file := tmp_path / "case.json").write_text(json.dumps(record))
    with pytest.raises(opconform.UsageError, match=complaint):
        opconform.replay(file)
