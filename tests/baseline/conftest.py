import shutil

import pytest

import opconform


@pytest.fixture(scope="session")
def first(faulty_run):
    """The maximum loses NaN, in two dtypes."""
    result = faulty_run("Max:loses_nan")
    opconform.write_baseline(result.folder, result.folder.with_suffix(".toml"))
    return result


@pytest.fixture
def baseline(first, tmp_path):
    return shutil.copy(first.folder.with_suffix(".toml"), tmp_path / "baseline.toml")
