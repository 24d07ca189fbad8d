import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import opconform
from driving import ROOT
from opconform.spec.files import built_in_files


def test_every_built_in_spec_is_valid_and_filed_under_its_op_and_family():
    files = {(path.stem, path.parent.name) for path in built_in_files().values()}
    assert {(each.op, each.family) for each in opconform.check()} == files


@pytest.mark.long
@pytest.mark.parametrize("file", built_in_files().values(), ids=lambda file: file.stem)
def test_a_spec_passes_the_longer_check_that_it_gets_alone(file):
    assert [each.op for each in opconform.check([file])] == [file.stem]


def test_every_tolerance_gives_its_reason(catalogue):
    rules = [(op, rule) for op in catalogue.ops for rule in catalogue.spec(op).file.accuracy]
    assert any(rule.ulp for _, rule in rules)
    for op, rule in rules:
        assert rule.ulp is None or rule.reason, op
        assert rule.bound != "", op


def test_the_wheel_has_every_file_of_the_three_packages(tmp_path):
    roots = {"harness": "", "reference": "", "specs": "opconform_specs"}
    clone, litter = tmp_path / "clone", shutil.ignore_patterns("__pycache__", "*.egg-info")
    for root in roots:
        shutil.copytree(ROOT / root, clone / root, ignore=litter)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    wanted = {
        str(Path(package, file.relative_to(clone / root)))
        for root, package in roots.items()
        for file in (clone / root).rglob("*")
        if file.is_file()
    }
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=clone, check=True, capture_output=True)
    [wheel] = clone.glob("dist/*.whl")
    assert {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name} == wanted


def test_every_public_name_can_be_imported():
    found = [getattr(opconform, name).__name__ for name in opconform.__all__]
    assert found == ["opconform.ops" if name == "ops" else name for name in opconform.__all__]
