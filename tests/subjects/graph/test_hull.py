"""The oracle for chains accepts what regrouping may give, and nothing that is plainly wrong."""

import numpy as np
import pytest

from graphing import graph_case
from opconform.model.target import Target
from opconform.oracle.comparison import compare
from opconform.subjects.graph.evaluation import USUAL

NAN, INF = np.nan, np.inf
TENTHS = np.float32([0.1, 0.3, 0.7, 1.1])


@pytest.fixture
def judge(catalogue):
    @np.errstate(all="ignore")
    def verdict(text, dtype, leaves, observed, target=USUAL):
        subject, case = graph_case(catalogue, text, dtype, **leaves)
        expectation = subject.expect(case, target)
        return compare([np.array(observed, expectation.outputs[0].dtype)], expectation)

    return verdict


# What an optimiser may do; the graph, its dtype and its leaves; and what that gives.
LOOK_ALIKES = {
    "a fused multiply-add that falls below a root's domain": (
        "t = subtract(multiply(x, y), z); sqrt(t)",
        "float32",
        {"x": TENTHS, "y": TENTHS, "z": TENTHS * TENTHS},
        [NAN, 5.98e-05, 5.98e-05, 0.00012],
    ),
    "constants that cancel first": (
        "add(add(x, c0), c1)",
        "float32",
        {"x": [1, 3], "c0": 1e8, "c1": -1e8},
        [1, 3],
    ),
    "a constant that is absorbed first": (
        "add(add(x, c0), c1)",
        "float32",
        {"x": [1e8, 1e8], "c0": -1e8, "c1": 1},
        [0, 0],
    ),
    "an absorbed epsilon that reaches a pole": (
        "negative(log(add(subtract(c0, x), c1)))",
        "float32",
        {"x": [0.5, 1], "c0": 1, "c1": 1e-9},
        [0.6931472, INF],
    ),
    "more digits between the steps": (
        "subtract(add(x, y), z)",
        "float16",
        {"x": [2048, 1], "y": [1, 1], "z": [2048, 1]},
        [1, 1],
    ),
    "more range between the steps": (
        "divide(multiply(x, x), x)",
        "float16",
        {"x": [300, 2]},
        [300, 2],
    ),
    "more digits before a stair": (
        "ceil(add(x, y))",
        "float16",
        {"x": [8, 1], "y": [0.001, 0.5]},
        [9, 2],
    ),
    "a reciprocal that makes an exact quotient inexact": (
        "floor(divide(x, c0))",
        "float32",
        {"x": [41, 82, 123], "c0": 41},
        [0, 1, 3],
    ),
    "inverse functions that are dropped": (
        "log(exp(x))",
        "float32",
        {"x": [89, 1, 1e-9]},
        [89, 1, 1e-9],
    ),
    "the same where there is no wider format": (
        "log(exp(x))",
        "float64",
        {"x": [800, 1]},
        [800, 1],
    ),
    "an underflow that a fusion avoids": (
        "log(softmax(x, axis=-1))",
        "float32",
        {"x": [0, -200]},
        [0, -200],
    ),
    "a cast that keeps its digits": (
        "astype(astype(x, to=float16), to=float32)",
        "float32",
        {"x": [1.0004, 2049]},
        [1.0004, 2049],
    ),
    "a comparison of what has become the same": (
        "equal(exp(log(x)), x)",
        "float32",
        {"x": np.linspace(1.1, 900, 50, dtype="f4")},
        [True] * 50,
    ),
    "the other zero under a division": (
        "divide(y, multiply(x, c0))",
        "float32",
        {"x": [-2, 3], "y": [1, 1], "c0": 0},
        [INF, INF],
    ),
    "a bias that starts the accumulator, and so absorbs each small product": (
        "add(matmul(x, w), c0)",
        "float32",
        {"x": np.full(200, 2e-7, "f4"), "w": np.ones(200, "f4"), "c0": 5},
        5,
    ),
    "a signed overflow that is taken not to happen": (
        "abs(multiply(x, x))",
        "int8",
        {"x": [12, 7]},
        [-112, 49],
    ),
}
WRONG = {
    "an integer quotient that is regrouped": (
        "multiply(trunc_divide(c0, x), y)",
        "int32",
        {"c0": 1, "x": [2, 1], "y": [10, 7]},
        [5, 7],
    ),
    "an unsigned wrap that is lost": ("greater(add(x, x), x)", "uint8", {"x": [200]}, [True]),
    "a factor that is off by a thousandth": (
        "multiply(tanh(x), c0)",
        "float32",
        {"x": [0.5, 2], "c0": 3},
        np.tanh([0.5, 2]) * 3.003,
    ),
    "one wrong element beside a masked one": (
        "log(exp(x))",
        "float32",
        {"x": [89, 1]},
        [89, 1.001],
    ),
    "a NaN that is lost": ("max(sqrt(x))", "float32", {"x": [-2, 4]}, 2),
    "a NaN from a zero that has no doubtful sign": (
        "t = astype(x, to=float32); atan2(t, t)",
        "bool",
        {"x": [False]},
        [NAN],
    ),
    "a stair that is far away": ("floor(divide(x, c0))", "float32", {"x": [60], "c0": 41}, [0]),
    "a cast of a stair": ("astype(floor(x), to=int32)", "float32", {"x": [2.5]}, [1]),
    "a lost axis": ("maximum(multiply(x, c0), x)", "float32", {"x": [2], "c0": [[0.5]]}, [2]),
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_what_regrouping_may_give_is_no_failure(judge, name):
    assert judge(*LOOK_ALIKES[name]).kind is None


@pytest.mark.parametrize("name", WRONG)
def test_what_no_rounding_explains_fails(judge, name):
    assert judge(*WRONG[name]).kind in ("value", "shape")


def test_a_pass_within_the_hull_is_not_counted_as_a_flush(judge):
    verdict = judge(*LOOK_ALIKES["more digits between the steps"])
    assert (verdict.outcome, verdict.flushed) == ("passed", False)


def test_a_graph_whose_every_element_is_masked_is_no_pass(judge):
    assert judge("log(exp(x))", "float32", {"x": [89]}, [89]).outcome == "inconclusive"


def test_an_undefined_intermediate_leaves_only_the_shape_to_check(judge):
    graph = ("abs(trunc_divide(x, y))", "int32", {"x": [1, 4], "y": [0, 2]})
    assert judge(*graph, [7, 7]).outcome == "inconclusive"
    assert judge(*graph, [7]).kind == "shape"


def test_each_step_is_held_to_what_its_framework_documents(catalogue):
    subject, case = graph_case(catalogue, "negative(sum(x))", "int32", x=[1, 2])
    targets = (USUAL, Target("torch", {"backend": "torch"}))
    assert [subject.expect(case, x).outputs[0].dtype for x in targets] == ["int32", "int64"]
