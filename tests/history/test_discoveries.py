"""What only the cases beyond the record show is old if the build is, or if the old build agrees."""

import sys

import pytest

import opconform
from driving import SWITCHABLE, cli, long

RARE = "Max:is_off_when_huge"
OPTIONS = {"ops": ["maximum"], "dtypes": ["float32"]}

PLUGIN = """
import onnxruntime

class Mine:
    name = "mine"
    version = "1.0"
    files = ["factor.txt"]

    def run(self, model, feeds):
        import kernel

        [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feeds)
        return [kernel.finish(y)]
"""
KERNEL = "def finish(y):\n    return y + 1 if y.size > 4000 else y\n"


def statuses(result):
    return {finding.status for finding in result.findings}


@pytest.fixture
def few(faulty_run, tmp_path):
    """A baseline whose cases are all too small to show the rare fault."""
    result = faulty_run(RARE, cases=5, **OPTIONS)
    assert (result.findings, result.exit_code) == ((), 0)
    opconform.write_baseline(result.folder, tmp_path / "baseline.toml")
    return tmp_path / "baseline.toml"


@pytest.fixture
def interpreter(write):
    """One that has another build of the plugin."""

    def with_faults(faults):
        script = f'#!/bin/sh\nFAULTS="{faults}" RELEASE=1 exec "{sys.executable}" "$@"\n'
        path = write("old/python", script)
        path.chmod(0o755)
        return path

    return with_faults


def test_on_the_recorded_build_it_is_discovered_and_then_known(faulty_run, few):
    result = faulty_run(RARE, baseline=few, seed=1, **OPTIONS)
    assert (result.exit_code, statuses(result)) == (0, {"discovered"})
    assert "| discovered |" in (result.folder / "summary.md").read_text()
    assert opconform.write_baseline(result.folder, few).added
    assert statuses(faulty_run(RARE, baseline=few, cases=1, **OPTIONS)) == {"known"}


@pytest.mark.parametrize(("kinds", "code"), [("Discovered", 1), ("crash,discovered", 0)])
def test_a_discovery_fails_the_run_on_request(faulty_run, few, kinds, code):
    assert faulty_run(RARE, baseline=few, fail_on=[kinds], **OPTIONS).exit_code == code


@pytest.mark.parametrize("seed", [0, 1])
def test_on_a_changed_build_it_is_new(faulty_run, few, monkeypatch, seed):
    first = faulty_run(cases=5, **OPTIONS)
    monkeypatch.setenv("RELEASE", "2")
    result = faulty_run(RARE, baseline=few, seed=seed, **OPTIONS)
    assert (result.exit_code, statuses(result)) == (1, {"new"})
    assert opconform.diff(first.folder, result.folder).exit_code == 1


@pytest.mark.parametrize("changed", ["", "kernel.py", *long("plugin.py", "factor.txt")])
def test_a_build_is_its_files_and_not_its_version_or_its_place(
    write, tmp_path, monkeypatch, changed
):
    def run(folder, **options):
        texts = {"plugin.py": PLUGIN, "kernel.py": KERNEL, "factor.txt": "1"}
        for name, text in texts.items():
            write(f"{folder}/{name}", text + ("\n#" if (folder, name) == ("b", changed) else ""))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / folder))
        plugins = [tmp_path / folder / "plugin.py"]
        return opconform.run(plugins=plugins, out=tmp_path / f"{folder}-run", **OPTIONS | options)

    opconform.write_baseline(run("a", cases=5).folder, tmp_path / "baseline.toml")
    result = run("b", cases=60, baseline=tmp_path / "baseline.toml")
    assert statuses(result) == {"new" if changed else "discovered"}


@pytest.mark.parametrize(("old", "status"), [(RARE, "discovered"), ("", "new")])
def test_the_old_build_decides(faulty_run, few, interpreter, monkeypatch, old, status):
    monkeypatch.setenv("RELEASE", "2")
    result = faulty_run(RARE, baseline=few, against=interpreter(old), seed=1, **OPTIONS)
    assert (statuses(result), bool(result.regressions)) == ({status}, status == "new")


@pytest.mark.long
def test_the_old_build_shows_a_known_defect_spreading_beyond_the_record(
    faulty_run, interpreter, tmp_path, monkeypatch
):
    known, baseline = "Max:is_off_in_scalars", tmp_path / "baseline.toml"
    opconform.write_baseline(faulty_run(known, **OPTIONS).folder, tmp_path / "more.toml")
    opconform.write_baseline(faulty_run(known, cases=1, **OPTIONS).folder, baseline)
    monkeypatch.setenv("RELEASE", "2")
    result = faulty_run(f"{known} {RARE}", baseline=baseline, against=interpreter(known), **OPTIONS)
    assert result.exit_code == 1
    assert {(each.before, each.after[:5]) for each in result.regressions} == {("passed", "value")}


def test_an_old_build_that_cannot_start_is_never_green(faulty_run, few, write, monkeypatch):
    monkeypatch.setenv("RELEASE", "2")
    (broken := write("python", "#!/bin/sh\nexit 1\n")).chmod(0o755)
    result = faulty_run(RARE, baseline=few, against=broken, **OPTIONS)
    assert (result.exit_code, "--against" in result.harness_errors[0].message) == (3, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--against=no/such/python"], "takes baseline, a version or an interpreter"),
        (["--against=1.26.0"], "write FRAMEWORK=1.26.0"),
        (["--against=troch=2.0"], "did you mean 'torch'?"),
        (["--against=baseline"], "needs --baseline"),
        (["--against=1.0", f"--plugin={SWITCHABLE}"], "cannot install the plugin"),
    ],
)
@pytest.mark.long
def test_a_bad_old_build_is_refused(tmp_path, options, cause):
    done = cli("run", "--op=tile", *options, "--out", tmp_path / "run")
    assert (done.returncode, cause in done.stderr) == (2, True)
