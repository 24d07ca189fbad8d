"""The oracle of derivatives: what differences find, and what real frameworks may give."""

import numpy as np
import pytest

from opconform.checks.choice import check_for
from opconform.errors import SpecError, UsageError
from opconform.model.case import Case
from opconform.model.target import Target
from opconform.model.vocabulary import Form
from opconform.oracle.expectation import Undecidable
from opconform.presentations.derivative import FORWARD_INSIDE, ONES, SINGLE, Derivative
from opconform.subjects.catalogue import Catalogue

TORCH = Target("torch", {"backend": "torch", "device": "cpu", "eager": True, "derives": True})


@pytest.fixture
def case_of(catalogue):
    def made(op, form="vjp", by=("x",), how=(), dtype="float64", **given):
        arrays = {
            k: np.array(x, dtype) for k, x in given.items() if k in catalogue.spec(op).tensors
        }
        case = catalogue[op].fitted(Case(dtype, given | arrays))
        derivative = Derivative(Form(form), tuple(by), **{"weights": ONES, **dict(how)})
        return catalogue[f"gradients.{op}"], Derivative.set(case, derivative)

    return made


@pytest.fixture
def estimate(case_of):
    @np.errstate(all="ignore")
    def first(*args, **kwargs):
        subject, case = case_of(*args, **kwargs)
        return subject.estimates(case, TORCH)[0]

    return first


@pytest.fixture
def verdict(case_of, worker):
    def on(backend, *args, **kwargs):
        subject, case = case_of(*args, **kwargs)
        return check_for(subject, worker(backend))(case)

    return on


X = np.array([-30, -2.5, -1e-3, 0.7, 9, 80])


@pytest.mark.parametrize(
    ("op", "form", "x", "true"),
    [
        ("sin", "vjp", 1e4 * X, np.cos(1e4 * X)),
        ("exp", "jvp", X, np.exp(X)),
        ("log", "vjp", [1e-200, 3, 1e200], [1e200, 1 / 3, 1e-200]),
        ("atan", "second", X, -2 * X / (1 + X * X) ** 2),
        ("floor", "vjp", [1.5, 1e6 + 0.5], [0, 0]),
        ("det", "vjp", [[1, 2], [2, 4]], [[4, -2], [-2, 1]]),
        ("cumulative_prod", "second", [0, 1], [1, 1]),
    ],
)
def test_differences_hold_the_true_derivative_in_a_narrow_range(estimate, op, form, x, true):
    found = estimate(op, form, x=x, **({"axis": 0} if op == "cumulative_prod" else {}))
    assert (abs(found.value - true) <= found.error).all()
    assert (found.error <= 1e-3 * np.maximum(np.abs(true), 1)).all()


def test_a_complex_gradient_is_the_direction_of_steepest_ascent(estimate):
    found = estimate("abs", dtype="complex128", x=3 + 4j)
    assert abs(found.value - (0.6 + 0.8j)) <= found.error < 1e-6


def test_a_kink_spans_its_two_slopes_and_little_more(estimate):
    found = estimate("relu", x=[0, 1])
    assert found.kink.tolist() == [True, False]
    assert (found.value[0] - found.error[0], found.value[0] + found.error[0]) == pytest.approx(
        (0, 1), abs=1e-6
    )


@pytest.mark.parametrize(
    ("by", "x", "accepted"),
    [
        (("x",), 1, (0, 1)),
        (("min", "max"), 1, (0, 1)),
        (("min", "max"), 0, (1, 1)),
        (("x", "min", "max"), 1, (1, 1)),
    ],
)
def test_the_shares_of_a_tie_add_up_to_one_only_if_all_its_elements_move(estimate, by, x, accepted):
    found = estimate("clip", by=by, how={"together": True}, x=x, min=1, max=1)
    ends = (found.value - found.error, found.value + found.error)
    assert ends == pytest.approx(accepted, abs=1e-6)


@pytest.mark.parametrize(("op", "x"), [("floor", 2), ("sign", 0), ("sqrt", 0), ("reciprocal", 0)])
def test_a_jump_or_a_pole_is_inconclusive(verdict, op, x):
    assert verdict("torch", op, x=x).outcome == "inconclusive"


@pytest.mark.parametrize("op", ["solve", "solve_triangular"])
def test_a_pole_that_rounding_hides_is_not_taken_for_a_slope_of_zero(estimate, op):
    # The last result is 1 - x[1, 0] y[0] / (x[0, 0] x[1, 1]), which is 1 - 1e-30.
    given = {"x": [[1e-30, 0], [1e-30, 1e-30]], "y": [[1e-60], [1e-30]]}
    found = estimate(op, how={"weights": SINGLE}, **given)
    assert abs(found.value[0, 0] - 1) <= found.error[0, 0]
    assert found.conclusive[1, 1]


def test_a_second_derivative_that_overflows_is_unsure_even_where_its_tangent_is_zero(estimate):
    options = {"form": "second", "how": {"weights": "single"}, "dtype": "float16"}
    steep, mild = (estimate("reciprocal", x=[x, 1], **options) for x in (0.02, 0.5))
    assert (np.isnan(steep.error).tolist(), mild.value[0]) == ([True, False], 0)
    assert not np.isnan(mild.error).any()


def test_a_point_that_is_not_finite_has_no_derivative(estimate):
    with pytest.raises(Undecidable, match="finite"):
        estimate("exp", x=np.inf)


@pytest.mark.parametrize(
    ("backend", "op", "given"),
    [
        ("torch", "relu", {"x": 0}),
        ("torch", "max", {"x": [1, 1, 1], "axis": 0}),
        ("torch", "max", {"x": [1, 1, 1], "axis": 0, "how": {"together": True}}),
        ("torch", "svd", {"x": [[3], [4]]}),
        ("torch", "softmax", {"x": [0, 40], "axis": 0, "how": {"weights": SINGLE}}),
        ("torch", "abs", {"x": 3 + 4j, "dtype": "complex128"}),
        ("tensorflow", "floor", {"x": 1.5}),
        ("jax", "abs", {"x": 3 + 4j, "dtype": "complex128"}),
        ("jax", "vector_norm", {"x": [0, 0]}),
        ("keras:torch", "tanh", {"x": X, "form": "second", "dtype": "float32"}),
        ("keras:torch", "conj", {"x": 3 + 4j, "dtype": "complex128"}),
        ("keras:torch", "cdist", {"x": [[1, 2]], "y": [[1, 2]]}),
        ("tensorflow:graph", "tanh", {"x": X, "form": "jvp", "dtype": "float16"}),
        ("jax:jit", "tanh", {"x": X, "form": "second", "how": {"nesting": FORWARD_INSIDE}}),
    ],
)
def test_a_right_derivative_passes_in_any_convention(verdict, backend, op, given):
    assert verdict(backend, op, **given).outcome == "passed"


def test_a_result_that_rests_beside_others_that_move_may_leave_its_own_rounding(case_of):
    # The first row is a softmax of one element, and so its value, whatever the bias.
    given = {"query": [[[[1], [1]]]], "key": [[[[7], [-1]]]], "value": [[[[0.5], [1]]]]}
    given |= {"bias": [[4, 1]], "is_causal": True, "by": ("bias",), "dtype": "float32"}
    subject, case = case_of("scaled_dot_product_attention", "jvp", **given)
    keras = {**TORCH.facts, "backend": "keras:tensorflow", "engine": "tensorflow"}
    [found] = subject.estimates(case, Target("keras", keras))
    assert 0.5 * 2**-24 <= found.error.flat[0] < 1e-5


def test_the_slope_of_an_inner_result_multiplies_what_is_left_of_a_zero(estimate):
    given = {"key": [[[[1]]]], "value": [[[[1]]]], "by": ("key",), "dtype": "float32"}
    op = "scaled_dot_product_attention"
    small, large = (estimate(op, "jvp", query=[[[[q]]]], **given).error.item() for q in (1, 1e6))
    assert (small < 1e-5, large >= 1e6 * 2**-24) == (True, True)


def test_a_second_derivative_has_the_terms_of_a_first_one_that_cancels(estimate):
    # Along an axis of one element the op is sign(y), whose formula has terms of 3 / y^2.
    given = {"x": [[1]], "y": [[0.01]], "axis": 0, "by": ("y",), "dtype": "float32"}
    found = estimate("cosine_similarity", "second", **given)
    assert 3e4 * 2**-24 <= found.error.item() < 1


@pytest.mark.parametrize(
    ("backend", "op", "given"),
    [
        ("torch", "det", {"x": [[1, 2], [2, 4]]}),
        ("torch", "hypot", {"x": 0, "y": 0}),  # NaN at a kink, where torch promises a subgradient
        (
            "torch",
            "clip",
            {"x": 0, "min": 1, "max": 1, "by": ("min", "max"), "how": {"together": True}},
        ),
        ("tensorflow", "logaddexp", {"x": 1, "y": 1}),
        ("jax", "digamma", {"x": -9.3}),
    ],
)
def test_a_wrong_derivative_fails(verdict, backend, op, given):
    assert verdict(backend, op, **given).kind == "value"


@pytest.mark.parametrize(
    ("backend", "op", "given"),
    [
        ("torch", "qr", {"x": [[3], [4]], "mode": "complete"}),
        ("torch", "zeta", {"x": 2, "q": 3}),
        ("tensorflow", "zeta", {"x": 2, "q": 3}),
        ("onnxruntime", "exp", {"x": 1}),
    ],
)
def test_a_missing_rule_is_unsupported(verdict, backend, op, given):
    assert verdict(backend, op, **given).outcome == "unsupported"


def test_a_derivative_that_is_disabled_on_purpose_is_unsupported(catalogue, worker):
    one = np.ones(1, np.int32)
    given = {"x": np.ones((1, 1, 2), np.float32), "target": one[None]}
    given |= {"input_lengths": one, "target_lengths": one}
    case = catalogue["ctc_loss"].fitted(Case("float32", given))
    check = check_for(catalogue["gradients.ctc_loss"], worker("tensorflow"))
    outcomes = [
        check(Derivative.set(case, Derivative(form, ("x",), weights=ONES))).outcome
        for form in (Form.VJP, Form.SECOND)
    ]
    assert outcomes == ["passed", "unsupported"]


def test_soft_labels_are_drawn_as_distributions(catalogue):
    cases = (catalogue["gradients.cross_entropy"].draw(0, index) for index in range(120))
    labels = [x.operands["probabilities"] for x in cases if "probabilities" in x.operands]
    sums = np.concatenate([each.astype(float).sum(1).ravel() for each in labels])
    assert len(labels) > 5
    assert np.allclose(sums[np.isfinite(sums)], 1, atol=0.02)


def test_an_op_without_a_derivative_says_why(catalogue):
    with pytest.raises(UsageError, match="argmax has no gradients to check: It gives no floats"):
        catalogue.select(["argmax"], ["gradients"])


def test_a_spec_may_fix_only_its_own_tensors(write):
    spec = "op: negative\nsummary: Minus x.\ndraw: {x: {tensor: float}}\naccuracy: exact\n"
    file = write("mine.yaml", spec + "gradient: {fixed: y}\nbindings: {torch: torch.neg(x)}\n")
    with pytest.raises(SpecError, match=r"mine\.yaml:5.*unknown tensor 'y'"):
        Catalogue([file])
