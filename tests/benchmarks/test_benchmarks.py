"""The benchmarks still fit the harness and the specs. Nothing here measures anything."""

import ast
import importlib
import runpy
import sys

import pytest

from driving import ROOT

BENCHMARKS = ROOT / "benchmarks"
SCRIPTS = [each for each in sorted(BENCHMARKS.glob("*.py")) if "__main__" in each.read_text()]


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_a_script_imports_and_says_what_it_does(script, monkeypatch, capsys):
    if script.name == "kernels.py":
        monkeypatch.setenv("TRITON_INTERPRET", "1")
        pytest.importorskip("triton")
    monkeypatch.setattr(sys, "argv", [script.name, "--help"])
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(str(script), run_name="__main__")
    first_word = ast.get_docstring(ast.parse(script.read_text())).split()[0]
    assert first_word in capsys.readouterr().out


def test_each_planted_fault_is_in_a_function_that_its_op_calls(catalogue):
    planted = importlib.import_module("planted")

    def is_called(fault):
        call = f"{fault.function.removeprefix('Tensor')}("
        return any(
            call in str(each.call) for each in catalogue.spec(fault.op).file.bindings["torch"]
        )

    eager = {name: each for name, each in planted.FAULTS.items() if each.backend == "torch"}
    assert [
        name for name, each in (eager | planted.DERIVATIVES).items() if not is_called(each)
    ] == []


def test_each_mark_of_a_stage_is_a_part_of_the_harness():
    source = ast.parse((BENCHMARKS / "stages/sitecustomize.py").read_text())
    table = next(each for each in ast.walk(source) if isinstance(each, ast.Dict))
    marks = [mark for marks in ast.literal_eval(table).values() for mark in marks]
    places = [mark.partition(":")[0].strip("/") for mark in marks if mark.startswith("/")]
    assert places
    assert [each for each in places if not any((ROOT / "harness").rglob(each))] == []
