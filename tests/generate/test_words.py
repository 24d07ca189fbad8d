"""The words that say what a tensor holds."""

import numpy as np
import pytest

from opconform import SpecError
from opconform.generate.cases import draw_case, redraw
from opconform.reduce.tags import tags_of, without
from opconform.spec.files import load
from opconform.subjects.op.subject import Op


@pytest.fixture
def spec(write):
    def drawing(*entries):
        head = "op: maximum\nsummary: The larger.\naccuracy: exact\nbindings:\n  onnx: Max(x, y)\n"
        return load(write("a.yaml", "\n  ".join([head + "draw:", *entries])))

    return drawing


def test_into_holds_for_drawn_values_and_for_those_that_shrinking_proposes(spec):
    sorting = spec("x: {tensor: int32, rank: [1, 1], into: np.sort(x)}", "y: {tensor: x}")
    for case in (draw_case(sorting, 0, index) for index in range(30)):
        x = case.arguments["x"]
        assert (x[:-1] <= x[1:]).all()
        again = redraw(sorting, case, operands=case.operands | {"x": x[::-1]})
        assert np.array_equal(again.arguments["x"], x)


def test_into_may_not_change_the_shape(spec):
    with pytest.raises(SpecError, match=r":7: `x.sum\(\)` has the shape \(\)"):
        draw_case(spec("x: {tensor: float32, into: x.sum()}", "y: {tensor: x}"), 0, 0)


def test_a_tensor_takes_the_dtype_that_an_entry_gives(spec):
    other = "other: {let: 'dtype(\"int8\") if is_half(case_dtype) else case_dtype'}"
    mixed = spec(other, "x: {tensor: float}", "y: {tensor: other}")
    pairs = {
        tuple(str(x.dtype) for x in draw_case(mixed, 0, i).operands.values()) for i in range(4)
    }
    assert pairs == {("float32",) * 2, ("float64",) * 2, ("float16", "int8"), ("bfloat16", "int8")}


def test_a_class_that_into_brings_back_is_taken_out_with_its_option(spec):
    tied = spec(
        "tied: {flag: false}",
        "x: {tensor: float32, shape: [9], into: x * 0 if tied else x}",
        "y: {tensor: x, shape: [9], between: [1, 2]}",
    )
    case = next(c for i in range(9) if not (c := draw_case(tied, 0, i)).arguments["x"].any())
    assert "zero" not in tags_of(Op(tied), without(Op(tied), case, "zero"))


def test_a_case_past_the_size_limit_is_drawn_again(spec):
    rare = spec(
        "n: {choice: [1, 5_000_000]}", "x: {tensor: int8, shape: [n]}", "y: {tensor: x, shape: [1]}"
    )
    assert {draw_case(rare, 0, index).arguments["x"].size for index in (0, 1)} == {1}


def test_a_choice_that_equals_an_earlier_one_is_still_itself_when_drawn_again(spec):
    choice = "n: {choice: [1, 1.0, true, 0.0, -0.0], form: true}"
    choosing = spec("x: {tensor: float32}", "y: {tensor: x}", choice)
    cases = [draw_case(choosing, 0, index) for index in range(20)]
    drawn = [repr(case.arguments["n"]) for case in cases]
    assert set(drawn) == {"1", "1.0", "True", "0.0", "-0.0"}
    assert [repr(redraw(choosing, case).arguments["n"]) for case in cases] == drawn
