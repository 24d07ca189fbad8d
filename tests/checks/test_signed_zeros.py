"""The sign of a zero, where a spec holds it to a standard."""

import numpy as np
import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, assert_shows
from opconform import Kind, Outcome


@pytest.mark.parametrize("key", ["", "signed_zeros: IEEE 754 has it flip the sign bit.\n"])
def test_it_is_a_finding_only_if_the_spec_says_so(write, tmp_path, key):
    write("negative.py", NEGATIVE_REFERENCE)
    spec = write("negative.yaml", NEGATIVE.replace("torch.neg(x)", "torch.sub(0, x)") + key)
    options = {"backends": ["torch"], "cases": 200, "jobs": 1, "out": tmp_path / "run"}
    result = opconform.run(specs=[spec], ops=["negative"], **options)
    found = [(each.trigger, each.symptom, each.severity) for each in result.findings]
    assert found == [("zero", "zero->other-zero", "minor")] * bool(key)
    for each in result.findings:
        assert_shows(result.folder / "findings" / f"{each.id}.py", "accuracy")


def test_a_zero_that_a_subnormal_operand_may_have_become_has_either_sign(examine):
    x, y = np.float32([2, 2**-140]), np.float32([-2, -(2**-141)])
    assert examine("torch", "remainder", x=x, y=y).kind is Kind.ACCURACY
    assert examine("torch", "remainder", x=x[1:], y=y[1:]).outcome is Outcome.PASSED


def test_a_users_own_call_is_held_to_it_too(tmp_path):
    given = {"x": np.float32([3, 2]), "y": np.float32([2, -2])}
    result = opconform.check_op("remainder", given, backend="torch", out=tmp_path / "case.json")
    assert result.kind is Kind.ACCURACY
    assert result.detail.startswith("expected -0.0, observed 0.0 at [1]")
