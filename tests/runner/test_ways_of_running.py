"""However a run is split, spread or stopped, it gives the files that one machine gives."""

import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import xml.etree.ElementTree as ET
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import opconform
from driving import (
    COMMAND,
    NEGATIVE,
    NEGATIVE_REFERENCE,
    SWITCHABLE,
    cli,
    processes_with,
    results,
    wait_for,
)

pytestmark = pytest.mark.xdist_group("ways")

NOW = "Max:loses_nan Tile:is_off:float64 Concat:is_gone:int32 Tile:tires:int32"
STATUSES = {"new", "regressed", "discovered", "known", "fixed"}
OPS = ["maximum", "concat", "max", "roll", "sum", "tile"]
OPTIONS = {"op": OPS, "backend": ["switchable", "onnxruntime"], "plugin": [SWITCHABLE]}
OPTIONS |= {"cases": [120], "timeout": [300], "dtype": ["float32", "float64", "int32"]}


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    """From it to now, a defect stays, one is mended, one spreads, one arrives and a kernel goes."""
    folder = tmp_path_factory.mktemp("before")
    faults = "Max:loses_nan Concat:is_off:float32 Tile:is_off_when_long:float64"
    cli("run", *flags(), "--seed=3", "--jobs=1", "--out", folder / "run", FAULTS=faults)
    opconform.write_baseline(folder / "run", folder / "baseline.toml")
    return folder / "baseline.toml"


@pytest.fixture(scope="module")
def whole(baseline):
    folder = baseline.with_name("whole")
    done = cli("run", *flags(baseline), "--out", folder, FAULTS=NOW)
    result = opconform.open_run(folder)
    assert (done.returncode, {f.status for f in result.findings}) == (1, STATUSES)
    assert {finding.kind for finding in result.failing} == {"value", "support-lost"}
    return folder


@pytest.fixture(scope="module")
def shards(baseline):
    folders = [baseline.with_name(f"shard{number}") for number in (1, 2, 3)]
    for number, folder in enumerate(folders, 1):
        cli("run", *flags(baseline), f"--shard={number}/3", "--jobs=1", "--out", folder, FAULTS=NOW)
    return folders


def flags(baseline=None, prefix="--"):
    options = OPTIONS | {"baseline": [baseline] if baseline else []}
    return [f"{prefix}{name}={value}" for name, values in options.items() for value in values]


@contextmanager
def background(*command, **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_merged_shards_give_the_same_and_a_repeated_one_counts_once(whole, shards, tmp_path):
    again = shutil.copytree(shards[0], tmp_path / "again")
    done = cli("merge", *shards[::-1], again, "--out", tmp_path / "run")
    assert (done.returncode, results(tmp_path / "run")) == (1, results(whole))


def test_a_missing_shard_exits_3_and_can_be_merged_in_later(whole, shards, tmp_path):
    done = cli("merge", shards[0], shards[2], "--out", tmp_path / "most", "--exit-zero")
    assert (done.returncode, "lacks the shard 2/3" in done.stderr) == (3, True)
    opconform.merge([tmp_path / "most", shards[1]], out=tmp_path / "run")
    assert results(tmp_path / "run") == results(whole)


@pytest.mark.parametrize(
    ("options", "environment", "cause"),
    [
        (["--seed=1", "--shard=2/3"], {}, "--seed: 0 in"),
        pytest.param(["--shard=2/4"], {}, "the number of shards: 3 in", marks=pytest.mark.long),
        pytest.param(["--shard=2/3"], {"RELEASE": "2"}, "switchable: 1 in", marks=pytest.mark.long),
    ],
)
def test_runs_that_do_not_belong_together_are_refused(
    baseline, shards, tmp_path, options, environment, cause
):
    cli("run", *flags(baseline), *options, "--jobs=1", "--out", tmp_path / "other", **environment)
    done = cli("merge", shards[0], tmp_path / "other", "--out", tmp_path / "run")
    assert (done.returncode, cause in done.stderr, (tmp_path / "run").exists()) == (2, True, False)


@pytest.mark.long
def test_a_baseline_given_only_to_merge_fixes_nothing(whole, baseline, tmp_path):
    cli("run", *flags(), "--seed=3", "--jobs=1", "--out", tmp_path / "bare", FAULTS=NOW)
    merged = opconform.merge([tmp_path / "bare"], out=tmp_path / "run", baseline=baseline)
    replayed = opconform.open_run(whole)
    assert (merged.exit_code, merged.regressions) == (1, replayed.regressions)
    assert {f.status for f in merged.findings} == STATUSES - {"fixed", "discovered"}


def test_a_shard_with_nothing_to_do_leaves_the_verdict_to_the_merge(tmp_path):
    options = {"ops": ["roll"], "backends": ["onnxruntime"], "cases": 5}
    parts = [opconform.run(shard=f"{n}/2", out=tmp_path / str(n), **options) for n in (1, 2)]
    merged = opconform.merge([part.folder for part in parts], out=tmp_path / "run")
    assert [each.exit_code for each in (*parts, merged)] == [0, 0, 3]


def test_a_killed_run_opens_as_incomplete_and_resumes(whole, baseline, write):
    gate = write("gate", "")
    out = gate.with_name("run")
    command = ["run", *flags(baseline), "--out", out]
    with background(*COMMAND, *command, "--jobs=1", FAULTS=NOW, GATE=gate) as run:
        wait_for(lambda: gate.read_text() and opconform.open_run(out).total(op="sum").cases)
        second, resumed = cli(*command), cli(*command, "--resume")
        assert (second.returncode, "is not empty" in second.stderr) == (2, True)
        assert (resumed.returncode, "in use by another run" in resumed.stderr) == (2, True)
        run.kill()
        assert run.wait() == -signal.SIGKILL
    stopped = opconform.open_run(out)
    assert (stopped.exit_code, stopped.total(op="tile").cases) == (3, 0)
    assert "incomplete" in (out / "summary.md").read_text()

    other = cli(*command, "--resume", "--seed=7", "--exclude=max")
    assert (other.returncode, "--seed: 0 then, 7 now" in other.stderr) == (2, True)
    other = cli(*command, "--resume", RELEASE="2")
    assert (other.returncode, "switchable: 1 then, 2 now" in other.stderr) == (2, True)

    done = cli(*command, "--resume", FAULTS=NOW)
    assert (done.returncode, done.stderr.splitlines()[0][:14]) == (1, "0 of 120 cases")
    assert results(out) == results(whole)


@pytest.mark.long
def test_a_run_that_fills_the_disk_opens_as_incomplete_and_resumes(whole, baseline, tmp_path):
    command = ["run", *flags(baseline), "--out", str(tmp_path)]
    most = (whole / "run.sqlite").stat().st_size * 2 // 3
    full = subprocess.run(
        [*COMMAND, *command],
        env=os.environ | {"FAULTS": NOW},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, "--resume" in full.stderr, "Traceback" in full.stderr) == (
        3,
        True,
        False,
    )
    stopped = opconform.open_run(tmp_path)
    assert (stopped.finished, stopped.total().passed > 0) == (False, True)
    assert cli(*command, "--resume", FAULTS=NOW).returncode == 1
    assert results(tmp_path) == results(whole)


def test_a_frameworks_full_disk_is_no_finding_and_its_units_are_done_again(faulty_run, tmp_path):
    stopped = faulty_run("Tile:fills_the_disk", out=tmp_path, resume=True)
    assert (stopped.exit_code, stopped.findings) == (3, ())
    assert "ran out of disk space" in stopped.harness_errors[0].message
    resumed = faulty_run(out=tmp_path, resume=True)
    assert (resumed.exit_code, resumed.counts) == (0, faulty_run().counts)


def test_a_job_computes_the_reference_on_one_thread(write, tmp_path):
    seen = tmp_path / "threads"
    source = f"""\
import pathlib
from threadpoolctl import threadpool_info

def negative(x):
    threads = {{each["num_threads"] for each in threadpool_info()}}
    pathlib.Path({str(seen)!r}).write_text(str(threads))
    return -x
"""
    write("specs/negative.py", source)
    specs = write("specs/negative.yaml", NEGATIVE).parent
    command = ["run", "--op=negative", "--backend=onnxruntime", "--cases=5", "--specs", specs]
    assert cli(*command, "--out", tmp_path / "run", OPENBLAS_NUM_THREADS="2").returncode == 0
    assert seen.read_text() == "{1}"


def test_a_changed_reference_is_refused_on_resuming(write, tmp_path):
    reference = write("specs/negative.py", NEGATIVE_REFERENCE)
    spec = write("specs/negative.yaml", NEGATIVE)
    command = ["run", "--op=negative", "--backend=onnxruntime", "--cases=5", "--resume"]
    command += ["--specs", spec.parent, "--out", tmp_path / "run"]
    assert cli(*command).returncode == 0
    spec.write_text("# A comment changes nothing.\r\n" + NEGATIVE)
    assert cli(*command).returncode == 0
    reference.write_text(NEGATIVE_REFERENCE.replace("-x", "0 - x"))
    done = cli(*command)
    assert (done.returncode, "the spec of negative" in done.stderr) == (2, True)


@pytest.mark.long
def test_dask_gives_the_same_although_a_worker_is_killed(whole, baseline, write):
    gate = write("gate", "")
    out, contact = gate.with_name("run"), gate.with_name("scheduler.json")
    dask = [sys.executable, "-m", "dask"]
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    local += ["--scheduler-file", contact]
    with ExitStack() as stack:
        stack.enter_context(background(*dask, "scheduler", "--port=0", *local))
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        worker = [*dask, "worker", *local, "--nthreads=1", "--no-nanny"]
        workers = [
            stack.enter_context(background(*worker, FAULTS=NOW, GATE=gate, MARK=out))
            for _ in range(2)
        ]
        address = json.loads(contact.read_text())["address"]
        command = [*COMMAND, "run", *flags(baseline), "--scheduler", address, "--out", out]
        run = stack.enter_context(background(*command))
        wait_for(gate.read_text)
        parent = int(Path(f"/proc/{gate.read_text()}/stat").read_text().split()[3])
        [busy] = [each for each in workers if each.pid == parent]
        busy.kill()
        assert run.wait(300) == 1
        wait_for(lambda: len(processes_with(out)) == 1)  # the other Dask worker, and no framework
    assert results(out) == results(whole)


@pytest.mark.long
def test_a_scheduler_that_does_not_answer_exits_3(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = cli("run", "--op=tile", "--scheduler", address, "--out", tmp_path / "run")
    assert (done.returncode, "cannot reach the scheduler" in done.stderr) == (3, True)


def pytest_in(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "pytest", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"FAULTS": NOW},
        capture_output=True,
        text=True,
    )


def verdicts(junit):
    return {
        case.get("name"): next(
            (each.get("type") or each.tag for each in case if each.tag != "properties"), "passed"
        )
        for case in ET.parse(junit).iter("testcase")
    }


@pytest.mark.long
def test_pytest_in_two_processes_gives_the_same(whole, baseline, tmp_path):
    options = ["--opconform", *flags(baseline, "--opconform-"), "--opconform-out=run"]
    done = pytest_in(tmp_path, *options, "-n", "2", "--junitxml=junit.xml")
    assert (done.returncode, results(tmp_path / "run")) == (1, results(whole))
    tests = verdicts(tmp_path / "junit.xml")
    assert len(tests) == 2 * len(OPS)
    assert [tests[f"{op}[switchable]"] for op in ("maximum", "concat", "roll", "tile")] == [
        "pytest.xfail",
        "failure",
        "pytest.skip",
        "failure",
    ]
    assert tests["tile[onnxruntime]"] == "passed"


@pytest.mark.long
def test_pytest_runs_only_what_k_chooses(baseline, tmp_path):
    options = ["--opconform", *flags(baseline, "--opconform-"), "--opconform-out=run"]
    done = pytest_in(tmp_path, *options, "-k", "max and switchable")
    result = opconform.open_run(tmp_path / "run")
    assert (done.returncode, result.exit_code, "10 deselected" in done.stdout) == (0, 0, True)
    assert {cell[:2] for cell in result.counts} == {
        ("switchable", "maximum"),
        ("switchable", "max"),
    }


def test_pytest_is_red_if_nothing_was_checked(tmp_path):
    done = pytest_in(tmp_path, "--opconform", *flags(prefix="--opconform-"), "-k", "roll")
    assert (done.returncode, "nothing was checked" in done.stdout) == (1, True)


@pytest.mark.long
def test_pytest_names_a_bad_option_and_collects_without_writing(tmp_path):
    done = pytest_in(tmp_path, "--opconform", "--opconform-op=tlie")
    assert (done.returncode, "did you mean 'tile'?" in done.stderr) == (4, True)
    done = pytest_in(tmp_path, "--opconform", "--opconform-op=tile", "--collect-only", "-q")
    assert "opconform::tile[torch]" in done.stdout
    assert not (tmp_path / "runs").exists()


def test_pytest_gains_nothing_unless_asked(write):
    test = write(
        "test_mine.py", "import sys\ndef test_it():\n    assert 'numpy' not in sys.modules"
    )
    done = pytest_in(test.parent, "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest")
    assert (done.returncode, "1 passed in" in done.stdout, "opconform" in done.stdout) == (
        0,
        True,
        False,
    )
    assert {path.name for path in test.parent.iterdir()} <= {"test_mine.py", "__pycache__"}
