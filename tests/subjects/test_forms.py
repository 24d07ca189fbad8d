"""Call forms on the real frameworks: what passes, what may be refused, and what fails."""

import numpy as np
import pytest

from opconform.checks.choice import check_for
from opconform.model.case import Case
from opconform.model.vocabulary import Form
from opconform.presentations.call_form import CallForm

SQUARE = [[1, 2], [3, 4]]


@pytest.fixture
def checked(catalogue, worker):
    """The verdict on a form, and the dtypes that were due."""

    def on(backend, op, form, operands, how, dtype="float32", **given):
        arrays = {
            k: np.array(x, getattr(x, "dtype", dtype))
            for k, x in given.items()
            if k in catalogue.spec(op).tensors
        }
        subject, case = catalogue[f"forms.{op}"], catalogue[op].fitted(Case(dtype, given | arrays))
        case = subject.settled(CallForm.set(case, CallForm(Form(form), tuple(operands), **how)))
        check = check_for(subject, worker(backend))
        return check(case), lambda: [x.dtype for x in subject.expect(case, check.target).outputs]

    return on


@pytest.fixture
def verdict(checked):
    return lambda *args, **kwargs: checked(*args, **kwargs)[0]


@pytest.mark.parametrize(
    ("backend", "form", "operands", "how"),
    [
        ("torch", "in-place", "", {}),
        ("torch", "out", "", {"layout": "stepped-out"}),
        ("torch", "out", "", {"layout": "transposed-out"}),
        ("torch", "aliased", "y", {}),
        ("torch", "mixed", "y", {"dtype": "float64", "values": "inexact"}),
        ("torch", "vmap", "xy", {"layout": "last-axis", "row": 1}),
        ("tensorflow", "vmap", "x", {"row": 2}),
        ("jax", "mixed", "x", {"dtype": "int64"}),
        ("jax", "vmap", "y", {}),
        ("keras:tensorflow", "vmap", "y", {}),
    ],
)
def test_each_form_of_a_sound_op_passes(verdict, backend, form, operands, how):
    assert (
        verdict(backend, "subtract", form, operands, how, x=SQUARE, y=[[5, 7], [9, 2]]).outcome
        == "passed"
    )


def test_a_layer_is_built_before_tensorflow_traces_the_mapped_call(verdict):
    given = {"x": [[[1, 2], [4, 8]]], "scale": [1, 2], "bias": [0, 1], "groups": 1}
    found = verdict("keras:tensorflow", "group_norm", "vmap", ["x", "scale"], {}, **given)
    assert found.outcome == "passed"


def test_keras_may_refuse_a_mapped_shape_on_torch_but_not_a_mapped_fill_value(verdict):
    ids = np.array([0, 1], np.int32)
    segments = verdict(
        "keras:torch", "segment_sum", "vmap", ["segment_ids"], {}, x=[1, 2], segment_ids=ids
    )
    assert segments.outcome == "unsupported"
    assert verdict("keras:torch", "full", "vmap", ["value"], {}, value=1, shape=[2]).kind == "error"


def test_xla_may_refuse_to_map_an_operand_that_it_needs_as_a_constant(verdict):
    found = verdict("tensorflow:xla", "arange", "vmap", ["stop"], {}, start=0, stop=3, step=1)
    assert found.outcome == "unsupported"


def test_a_failed_assertion_of_xla_is_no_refusal(catalogue, worker):
    subject = catalogue["forms.cond"]
    case, target = subject.draw(0, 0), check_for(subject, worker("tensorflow:xla")).target
    failed = (
        "InternalError: RET_CHECK failure (external/xla/xla/service/"
        "dynamic_dimension_inference.cc:2371) dynamic_size != nullptr"
    )
    assert subject.declines(case, target, "ValueError: Shapes must be equal rank")
    assert not subject.declines(case, target, failed)


def test_a_condition_is_not_promoted_with_boolean_values(catalogue):
    cases = [catalogue["forms.where"].draw(0, index) for index in range(300)]
    retyped = [(each.dtype, form) for each in cases if (form := CallForm.of(each)).dtype]
    assert any(each.dtype == "bool" for each in cases)
    assert any(form.dtype == "bool" for _, form in retyped)
    assert {form.operands for _, form in retyped} == {("x",), ("y",)}
    assert "bool" not in dict(retyped)


@pytest.mark.parametrize("backend", ["torch", "jax", "tensorflow", "keras:torch"])
def test_a_python_number_does_not_widen_a_tensor(checked, backend):
    how = {"dtype": "float64", "values": "inexact"}
    found, due = checked(backend, "add", "scalar", "y", how, "float16", x=[1, 2], y=0.1)
    assert (found.outcome, due()) == ("passed", ["float16"])


def test_a_0d_tensor_widens_on_jax_and_not_on_torch(checked):
    given = ("add", "mixed", "y", {"dtype": "float64"}, "float16")
    found = [checked(backend, *given, x=[1], y=1) for backend in ("torch", "jax")]
    assert [(x.outcome, due()) for x, due in found] == [
        ("passed", ["float16"]),
        ("passed", ["float64"]),
    ]


def test_overlapping_operands_may_be_refused_but_not_miscomputed(verdict):
    def with_a(layout, y):
        return verdict("torch", "add", "aliased", "xy", {"layout": layout}, x=SQUARE, y=y)

    assert with_a("transposed-view", [[1, 3], [2, 4]]).outcome == "unsupported"
    assert with_a("view", [[1], [3]]).kind == "value"


def test_a_write_past_the_end_of_out_meets_the_guard_cells(verdict):
    found = verdict(
        "torch",
        "triu",
        "out",
        "",
        {"layout": "transposed-out"},
        x=np.ones((2,) * 4, np.float32),
        k=0,
    )
    assert found.outcome == "failed"


@pytest.mark.parametrize("backend", ["jax", "tensorflow"])
def test_a_framework_of_immutable_tensors_has_no_out(verdict, backend):
    assert verdict(backend, "exp", "out", "", {}, x=[1]).outcome == "unsupported"


def test_what_the_plain_call_gets_wrong_is_not_the_forms_finding(verdict):
    found = verdict("torch", "sign", "in-place", "", {}, x=[np.nan])
    assert (found.outcome, found.detail[:32]) == (
        "inconclusive",
        "the op's own call does not pass:",
    )
