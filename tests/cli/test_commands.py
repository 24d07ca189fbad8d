import json
import re
import venv
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from driving import NEGATIVE, NEGATIVE_REFERENCE, cli, rows

QUICK = ("--backend", "onnxruntime", "--cases", "60")


def test_a_run_with_findings_exits_1_and_says_what_to_open(tmp_path):
    done = cli("run", "--op", "sigm*", *QUICK, "--out", tmp_path)
    assert done.returncode == 1
    assert f"Open {tmp_path / 'report.html'}" in done.stdout
    progress = r"[\d,]+ of [\d,]+ cases, \d+ s"
    assert re.fullmatch(rf"({progress}\n)+{progress}\. Confirming any failures\.\n", done.stderr)
    assert "\x1b" not in done.stdout + done.stderr
    expected = {
        "run.sqlite",
        "provenance.json",
        "summary.csv",
        "defects.csv",
        "findings.csv",
        "findings",
        "report.html",
        "summary.md",
    }
    assert {path.name for path in tmp_path.iterdir()} == expected
    finding = rows(tmp_path / "findings.csv")[0]
    case = tmp_path / "findings" / f"{finding['id']}.json"
    assert f'id="{finding["id"]}"' in (tmp_path / "report.html").read_text()
    assert cli("replay", case).returncode == 1
    assert cli("replay", case, "--backend", "torch").returncode == 0
    assert cli("replay", case, "--python", "onnxruntime=/no/such/python").returncode == 125


def test_tensorflow_adds_no_noise_to_the_terminal(tmp_path):
    done = cli("run", "--op", "tile", "--backend", "tensorflow", "--cases", "30", "--out", tmp_path)
    assert done.returncode == 0
    assert [line.split(",")[0] for line in done.stderr.splitlines()] == [
        "0 of 30 cases",
        "30 of 30 cases",
    ]
    assert done.stderr.endswith("Confirming any failures.\n")


@pytest.mark.parametrize(("op", "code"), [("sigmoid", 0), ("roll", 3)])
def test_exit_zero_hides_findings_but_not_an_incomplete_run(tmp_path, op, code):
    assert cli("run", "--op", op, *QUICK, "--exit-zero", "--out", tmp_path).returncode == code


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--op tlie", "unknown op 'tlie' (did you mean 'tile'?)"),
        ("--dtype float23", "did you mean 'float32'?"),
        ("--backend pytorch", "did you mean 'torch'?"),
        ("--python troch=python", "did you mean 'torch'?"),
        ("--backend onnxruntime@opst=13", "did you mean 'opset'?"),
        ("--plugin /no/such/file.py", "No such file"),
        ("--python torch", "FRAMEWORK=PATH"),
        ("--exclude add:flaot16", "did you mean 'float16'?"),
        ("--exclude tlie", "did you mean 'tile'?"),
        ("--fail-on crash,valeu", "did you mean 'value'?"),
        ("--shard 0/3", "counts from 1"),
        ("--shard 4/3", "counts from 1"),
        ("--baseline /no/such/file", "make it with: opconform baseline"),
        ("--cases 0", "cases must be a positive number"),
        ("--timeout nan", "timeout must be a positive number"),
        ("--specs /no/such/folder", "no such file or folder"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(tmp_path, options, cause):
    done = cli("run", *options.split(), "--out", tmp_path / "run")
    assert (done.returncode, (tmp_path / "run").exists()) == (2, False)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["check", "run --specs", "list ops --specs"])
def test_a_broken_spec_exits_2_in_one_line(write, command):
    spec = write("negative.yaml", NEGATIVE.replace("summary", "sumary"))
    done = cli(*command.split(), spec.parent)
    assert done.returncode == 2
    assert done.stderr == f"error: {spec}:2: unknown key 'sumary' (did you mean 'summary'?)\n"


def test_a_spec_that_cannot_be_drawn_exits_2_before_the_run(write, tmp_path):
    write("specs/negative.py", NEGATIVE_REFERENCE)
    spec = write("specs/negative.yaml", NEGATIVE + "require: x.ndim > 9\n")
    done = cli("run", "--specs", spec.parent, "--op", "n*", "--out", tmp_path / "run")
    assert (done.returncode, (tmp_path / "run").exists()) == (2, False)
    assert f"{spec}:9: nothing satisfies" in done.stderr


@pytest.mark.parametrize("out", [".", ".hidden"])
def test_a_run_never_overwrites(write, out):
    kept = write(".hidden", "mine")
    done = cli("run", "--op", "tile", *QUICK, "--out", kept.parent / out)
    assert done.returncode == 2
    assert [(path.name, path.read_text()) for path in kept.parent.iterdir()] == [
        (".hidden", "mine")
    ]


def test_a_framework_that_is_not_installed_exits_3_and_names_the_extra(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    [site] = (tmp_path / "bare").glob("lib/*/site-packages")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (site / part.name).symlink_to(part)
    python = f"torch={tmp_path / 'bare/bin/python'}"
    done = cli(
        "run", "--op=add", "--backend", "torch", "--python", python, "--out", tmp_path / "run"
    )
    assert (done.returncode, (tmp_path / "run").exists()) == (3, False)
    assert "No module named 'torch'" in done.stderr
    assert "opconform[torch]" in done.stderr


def test_replay_exits_125_for_a_file_that_it_cannot_read(tmp_path):
    done = cli("replay", tmp_path / "none.json")
    assert (done.returncode, "No such file" in done.stderr) == (125, True)


def test_replay_exits_125_for_a_mistyped_option():
    assert cli("replay", "case.json", "--bakend", "torch").returncode == 125


@pytest.mark.long
def test_list_ops_gives_family_and_the_dialects_present():
    ops = {each["op"]: each for each in json.loads(cli("list", "ops", "--json").stdout)}
    assert (ops["roll"]["family"], ops["roll"]["bindings"]) == (
        "shape",
        ["torch", "tensorflow", "keras", "jax"],
    )
    assert "conv2d" in cli("list", "ops").stdout


def test_list_backends_gives_versions_and_says_why_one_cannot_start():
    slow = ("tensorflow", "torch", "keras", "jax", "nnef")
    missing = [f"--python={framework}=/no/such/python" for framework in slow]
    listed = {
        row["backend"]: row
        for row in json.loads(cli("list", "backends", "--json", *missing).stdout)
    }
    assert listed["onnxruntime"]["version"] == version("onnxruntime")
    assert "/no/such/python: No such file" in listed["tensorflow"]["problem"]


@pytest.mark.parametrize(
    "backend",
    [
        "torch@device=cuda:99",
        pytest.param("tensorflow@device=cuda:99", marks=pytest.mark.long),
        pytest.param("jax@device=cuda:99", marks=pytest.mark.long),
        pytest.param("keras:torch@device=cuda:99", marks=pytest.mark.long),
        "onnxruntime@device=cuda:99",
        "onnxruntime@provider=AbsentExecutionProvider",
    ],
)
def test_a_device_that_is_absent_exits_3(tmp_path, backend):
    done = cli("run", "--op", "add", "--backend", backend, "--out", tmp_path / "run")
    assert (done.returncode, "is absent" in done.stderr) == (3, True)
