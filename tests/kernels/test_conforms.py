"""`assert_conforms` on the real frameworks: what it catches, lets pass, says and refuses."""

import re
from functools import partial

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import opconform
from opconform import KernelWarning, UsageError, ops

pytestmark = pytest.mark.filterwarnings("ignore::opconform.KernelWarning")

conforms = partial(opconform.assert_conforms, framework="torch", dtypes=["float32"])
ROWS = {"x": "rows n", "gate": "rows n"}


def finding(*args, **options):
    with pytest.raises(AssertionError) as caught:
        conforms(*args, **options)
    return caught.value


def softmax_in_blocks(x):
    return torch.cat([part.softmax(-1) for part in x.split(8192, -1)], -1)


def test_a_right_kernel_passes_long_rows_in_three_dtypes():
    result = conforms(lambda x: x.softmax(-1), "softmax", dtypes=None)
    assert [dtype for _, dtype in result.passed] == ["float32", "float16", "bfloat16"]
    assert min(result.passed.values()) > 200
    assert result.longest > 16_000


def test_a_failure_shows_the_smallest_case_its_needs_and_a_line_that_repeats_it():
    error = finding(softmax_in_blocks, "softmax", fixed={"axis": -1})
    assert "softmax_in_blocks returns wrong values" in str(error)
    assert "It needs: an axis of 8193." in str(error)
    assert error.arguments()["x"].shape == (8193,)
    with pytest.raises(AssertionError, match="an axis of 8193"):
        eval(str(error).splitlines()[-1].strip())


@pytest.mark.parametrize(
    ("kernel", "op", "dtype", "words"),
    [
        (lambda x: x.exp() / x.exp().sum(-1, True), "softmax", "float32", "beyond 16"),
        (lambda x: torch.where(x > 0, x, 0), "relu", "float32", "a NaN"),
        (lambda x: x.relu_(), "relu", "float32", "overwrites an input"),
        (lambda x: x.relu().float(), "relu", "float16", "the wrong dtype"),
        (lambda x: (x * x).mean() - x.mean() ** 2, "var", "float32", "as var"),
        (lambda x: x.view(-1).relu().view(x.shape), "relu", "float32", "where='contiguous'"),
        (lambda x: x * (x * x).mean(-1, True).add(1e-5).rsqrt(), "rms_norm", "float16", "beyond"),
    ],
)
def test_a_usual_slip_is_caught(kernel, op, dtype, words):
    assert words in str(finding(kernel, op, dtypes=[dtype]))


def test_int32_does_not_stand_for_an_int64_that_is_asked_for():
    error = finding(lambda x: x.int(), "astype", fixed={"to": torch.int64}, dtypes=["int16"])
    assert error.kind == "dtype"


def test_a_load_past_the_end_meets_a_nan_and_a_store_there_is_seen():
    def beyond(x):
        return x.as_strided((x.numel() + 1,), (1,))

    options = {"where": "x.ndim == 1 and contiguous"}
    assert "nan" in str(finding(lambda x: beyond(x).sum(), "sum", **options))
    assert finding(lambda x: x.sum() + beyond(x)[-1].zero_(), "sum", **options).kind == (
        "overwrites-input"
    )


def test_overflow_near_the_limits_of_the_format_only_warns():
    with pytest.warns(KernelWarning, match="near the limits of the format"):
        conforms(lambda x, y: (x * x + y * y).sqrt(), "hypot", where="np.isfinite(x + y).all()")


def test_a_kernel_gets_the_arguments_that_it_names():
    conforms(lambda x, axis, keepdims: x.sum(axis, keepdims), "sum", cases=60)
    assert "keepdims=true" in str(finding(lambda x, axis, keepdims: x.sum(axis), "sum"))
    assert "axis = " in str(finding(lambda x, axis: x.softmax(-1), "softmax"))


def test_an_optional_tensor_is_none_only_if_that_is_its_default():
    def norm(x, scale, bias=None):
        return F.layer_norm(x, x.shape[-1:]) * scale + bias

    conforms(lambda x, scale, bias: norm(x, scale, bias), "layer_norm", cases=40)
    assert "NoneType" in str(finding(norm, "layer_norm"))


class SoftmaxInBlocks(torch.nn.Module):
    def forward(self, x, axis, block):
        return x.softmax(axis) * (block == 8)


@pytest.mark.parametrize(
    ("kernel", "op", "options"),
    [
        (torch.tanh, "tanh", {}),
        (torch.nn.Softmax(-1), "Softmax", {}),
        (partial(lambda x, axis: x.softmax(axis), axis=1), "softmax", {}),
        (lambda x, block: x.relu() * (block == 8), "relu", {"fixed": {"block": 8}}),
        (SoftmaxInBlocks(), "softmax", {"fixed": {"block": 8}}),
        (lambda **given: given["x"] - given["y"], "subtract", {}),
        (lambda x, to: x.to(to), "astype", {"fixed": {"to": torch.float16}}),
        (lambda x: x.argmax(-1).int(), "argmax", {"fixed": {"axis": -1}}),
        (lambda x: x.relu(), "relu", {"dtypes": [torch.bfloat16, np.float64, "Float16"]}),
        (lambda x, y: x.mm(y), "matmul", {"shapes": {"x": "m k", "y": "k 16"}}),
    ],
)
def test_a_kernel_may_be_any_callable(kernel, op, options):
    assert min(conforms(kernel, op, cases=30, **options).passed.values()) > 15


@pytest.mark.long
@pytest.mark.parametrize(
    "where", ["x.ndim == 2 and x.shape[1] % 128 == 0", lambda x: x.shape[1:] in [(128,), (4096,)]]
)
def test_a_narrow_domain_still_gets_hard_values(where):
    def kernel(x):
        return x.view(x.shape[0], x.shape[1] // 128, 128).flatten(1).softmax(1)

    assert conforms(kernel, "softmax", where=where).longest >= 4096
    assert "beyond 16" in str(finding(lambda x: F.normalize(x.exp(), 1), "softmax", where=where))


def test_a_fusion_is_held_to_its_ops():
    def swiglu(x, gate):
        return ops.multiply(x, ops.silu(gate))

    conforms(lambda x, gate: x * F.silu(gate), swiglu, shapes=ROWS, dtypes=["float16"])
    assert finding(lambda x, gate: x * F.gelu(gate), swiglu, shapes=ROWS).kind == "value"


def test_a_fusion_has_operators_numbers_and_several_results():
    def meant(x, residual, scale, epsilon):
        total = x + residual
        return total * ops.rsqrt(
            ops.mean(total**2, axis=-1, keepdims=True) + epsilon
        ) * scale, total

    def kernel(x, residual, scale, epsilon):
        return F.rms_norm(x + residual, scale.shape, scale, epsilon), x + residual

    options = {"shapes": {"x": "rows n", "residual": "rows n", "scale": "n"}, "cases": 150}
    conforms(kernel, meant, fixed={"epsilon": 1e-6}, where="n > 0", **options)
    wrong = lambda x, residual, scale: kernel(x, residual, scale, 1e-5)  # noqa: E731
    assert finding(wrong, meant, fixed={"epsilon": 1e-6}, where="n > 0", **options)


class Doubled(torch.autograd.Function):
    """x * x, with a backward that takes its gradient for contiguous unless it is ``careful``."""

    @staticmethod
    def forward(ctx, x, careful):
        ctx.save_for_backward(x)
        ctx.careful = careful
        return x * x

    @staticmethod
    def backward(ctx, grad):
        dense = grad.as_strided(grad.shape, torch.empty(grad.shape).stride())
        return 2 * ctx.saved_tensors[0] * (grad if ctx.careful else dense), None


@pytest.mark.parametrize("op", ["square", lambda x: x * x])
def test_a_custom_backward_is_checked_if_asked(op):
    result = conforms(lambda x: Doubled.apply(x, True), op, checks=["gradients"], cases=40)
    assert result.passed["gradients", "float32"] > 20
    conforms(lambda x: Doubled.apply(x, False), op, cases=40)
    error = finding(lambda x: Doubled.apply(x, False), op, checks=["gradients"])
    assert re.search("the gradient of kernel .* not contiguous", str(error), re.DOTALL)


def test_invalid_calls_are_checked_if_asked():
    conforms(lambda x, axis: x.softmax(axis), "softmax", checks=["invalid"], cases=20)
    error = finding(
        lambda x, axis: x.softmax(axis % x.ndim), "softmax", checks=["invalid"], cases=20
    )
    assert error.kind == "accepts-invalid"


def test_a_dtype_that_the_kernel_refuses_is_left_out_unless_it_is_named():
    def kernel(x):
        assert x.dtype == torch.float32
        return x.relu()

    with pytest.warns(KernelWarning, match="not checked in b?float16"):
        assert list(conforms(kernel, "relu", dtypes=None).passed) == [("values", "float32")]
    assert finding(kernel, "relu", dtypes=["float16"]).kind == "error"
    assert finding(lambda x: 1 / 0, "relu", dtypes=None).kind == "error"


@pytest.mark.parametrize(
    ("kernel", "op", "options", "complaint"),
    [
        (torch.relu, "relu", {"where": "x.ndim > 9"}, "no case was found"),
        (torch.relu, "relu", {"where": "x.size == 0"}, "no case was found|nothing was checked"),
        (torch.relu, "relu", {"where": "y.ndim == 2"}, "where: unknown name 'y'"),
        (torch.relu, "relu", {"dtypes": []}, "dtypes is empty"),
        (torch.relu, "relu", {"only": "values-float16-3"}, "nothing was checked"),
        (torch.relu, "rleu", {}, "did you mean 'relu'"),
        (torch.relu, "relu", {"framework": "troch"}, "did you mean 'torch'"),
        (torch.relu, "relu", {"checks": ["gradient"]}, "did you mean 'gradients'"),
        (torch.exp, "exp", {"dtypes": ["int32"]}, "exp has no int32"),
        (lambda a, b: a + b, "add", {}, "the kernel needs 'a', and add has only x, y"),
        (lambda x: x, "add", {}, "no parameter 'y'"),
        (lambda x: x, "softmax", {"fixed": {"dim": 1}}, "fixed: unknown argument 'dim'"),
        (lambda x: None, "relu", {}, "returned NoneType"),
        (lambda x: x, lambda x: torch.relu(x), {}, "written with opconform.ops"),
        (lambda x, y: x, lambda x, y: x @ y, {"shapes": {"x": "n 2", "y": "3 n"}}, "nothing was"),
    ],
)
def test_checking_nothing_is_an_error(kernel, op, options, complaint):
    with pytest.raises(UsageError, match=complaint):
        conforms(kernel, op, **options)


def test_an_absent_device_is_no_finding():
    with pytest.raises(opconform.BackendError, match="cuda:63 is absent"):
        conforms(torch.relu, "relu", device="cuda:63")
