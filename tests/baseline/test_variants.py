from dataclasses import replace

import pytest

import opconform
from opconform.baseline.text import read_baseline
from opconform.baseline.variants import Variants
from opconform.generate.plan import GENERATOR

BOTH, ONE = "Max:loses_nan", "Max:loses_nan:float32"


def standing(result):
    return {finding.dtype: (finding.status, finding.variant) for finding in result.findings}


@pytest.fixture(scope="module")
def unlucky(faulty_run, tmp_path_factory):
    """The defect is in two dtypes, and the baseline's few cases show it in one."""
    path = tmp_path_factory.mktemp("unlucky") / "baseline.toml"
    few = (faulty_run(BOTH, ops=["maximum"], cases=cases) for cases in range(3, 12))
    opconform.write_baseline(next(run for run in few if len(run.findings) == 1).folder, path)
    return path


def test_a_known_defect_under_another_id_is_known(faulty_run, unlucky):
    result = faulty_run(BOTH, baseline=unlucky, seed=1)
    assert (result.exit_code, sorted(standing(result).values())) == (
        0,
        [("known", False), ("known", True)],
    )
    assert "Known only as variants" in (result.folder / "summary.md").read_text()


@pytest.mark.parametrize("seed", [0, 1])
def test_a_known_defect_that_spreads_to_another_dtype_is_new(faulty_run, tmp_path, seed):
    opconform.write_baseline(faulty_run(ONE).folder, tmp_path / "baseline")
    result = faulty_run(BOTH, baseline=tmp_path / "baseline", seed=seed)
    assert standing(result) == {"float32": ("known", False), "float64": ("new", False)}


def test_a_control_of_an_earlier_generator_is_not_run_and_gives_way(faulty_run, unlucky, tmp_path):
    old = tmp_path / "old.toml"
    old.write_text(unlucky.read_text().replace(f"generator = {GENERATOR}\n", ""))
    result = faulty_run(BOTH, ops=["maximum"], cases=400, baseline=old)  # too many to be rare
    assert sorted(standing(result).values()) == [("known", False), ("new", False)]
    opconform.write_baseline(faulty_run(BOTH, cases=1).folder, old)
    assert read_baseline(old).control("switchable", "maximum").generator == GENERATOR


def test_a_finding_is_no_variant_of_one_that_is_fixed(faulty_run, unlucky):
    [known] = faulty_run(BOTH, baseline=unlucky, cases=1).findings
    other = ({"float32", "float64"} - {known.dtype}).pop()
    result = faulty_run(f"{BOTH}:{other}", baseline=unlucky, seed=1)
    assert standing(result) == {known.dtype: ("fixed", False), other: ("new", False)}


def test_another_kind_of_failure_is_no_variant(faulty_run, unlucky):
    result = faulty_run("Max:raises_on_nan", baseline=unlucky, seed=1)
    assert {finding.status for finding in result.findings if finding.kind == "error"} == {"new"}


def test_a_plain_finding_does_not_stand_for_another_symptom_in_another_dtype(unlucky):
    [found] = (entry.finding for entry in read_baseline(unlucky).entries)
    plain = replace(found, trigger="plain", dtype="int64", symptom="number->number")
    alike = [replace(plain, dtype=found.dtype), replace(plain, symptom=found.symptom)]
    assert [Variants([each]).original_of(found) for each in (plain, *alike)] == [None, *alike]
