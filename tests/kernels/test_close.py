"""`assert_close` on one result, and `opconform.ops` outside a fusion."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from opconform import KernelWarning, UsageError, assert_close, ops
from opconform.kernels import close


@pytest.fixture
def normal():
    generator = torch.Generator().manual_seed(0)
    return lambda *shape, dtype=torch.float32: torch.randn(shape, generator=generator).to(dtype)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_the_tolerance_follows_from_the_operands(normal, dtype):
    a, b = normal(16, 512, dtype=dtype), normal(512, 8, dtype=dtype)
    halves = a[:, :256].float() @ b[:256].float() + a[:, 256:].float() @ b[256:].float()
    assert_close(halves.to(dtype), "matmul", x=a, y=b)
    with pytest.raises(AssertionError, match=r"not matmul of x=\w+\[16, 512\]"):
        assert_close(a[:, 1:] @ b[1:], "matmul", x=a, y=b)


def test_a_shape_and_a_dtype_count(normal):
    x = normal(3, 4).requires_grad_()
    assert_close(x.sum(1), "sum", x=x, axis=1)
    for result, words in ((x.sum(1, True), "shape"), (x.sum(1).double(), "dtype")):
        with pytest.raises(AssertionError, match=f"expected {words}"):
            assert_close(result, "sum", x=x, axis=1)


def test_int32_stands_for_an_index_but_not_for_a_result_of_int64_operands(normal):
    x, counts = normal(3, 4), torch.arange(4)
    assert_close(x.argmax(1).int(), "argmax", x=x, axis=1)
    for op in ("add", lambda x, y: x + y):
        with pytest.raises(AssertionError, match="expected dtype int64, observed int32"):
            assert_close((counts + counts).int(), op, x=counts, y=counts)


def test_int32_does_not_stand_for_an_int64_that_is_asked_for_or_chosen_by_a_mask():
    def masked(mask, x):
        return ops.where(x=x, y=-x, condition=mask)

    x = np.arange(4)
    with pytest.raises(AssertionError, match="expected dtype int64, observed int32"):
        assert_close(np.int32(x), "astype", x=np.float32(x), to=np.int64)
    with pytest.raises(AssertionError, match="expected dtype int64, observed int32"):
        assert_close(np.int32(x), masked, mask=x >= 0, x=x)


def test_a_large_result_is_checked_in_pieces_and_windows_are_owned_up_to(normal, monkeypatch):
    x = normal(1100, 1000)
    y = x.softmax(1)
    assert_close(y, "softmax", x=x, axis=1)
    monkeypatch.setattr(close, "SECONDS", 0.01)
    with pytest.warns(KernelWarning, match=r"of 1,100,000 elements \([\d.]+%\), in windows"):
        assert_close(y, "softmax", x=x, axis=1)
    y[-1, 7] += 1
    with pytest.raises(AssertionError, match=r"at \[1099, 7\]"):
        assert_close(y, "softmax", x=x, axis=1)


def test_a_bound_that_takes_any_result_is_no_pass(normal):
    x = normal(300_000)
    with pytest.raises(UsageError, match="300,000 terms is too wide to tell anything"):
        assert_close(torch.tensor(0.0), "sum", x=x)


def test_a_fusion_may_stand_for_the_op(normal):
    def swiglu(x, gate):
        return x * ops.silu(gate)

    x, gate = normal(1100, 1100), normal(1100, 1100)
    assert_close(x * F.silu(gate), swiglu, x=x, gate=gate)
    with pytest.raises(AssertionError, match="the fusion"):
        assert_close(x[:2] * F.gelu(gate[:2]), swiglu, x=x[:2], gate=gate[:2])


def test_a_fusion_that_is_too_large_is_refused():
    x = np.zeros(2**25 + 1, bool)
    with pytest.raises(UsageError, match="the fusion is too large: its result has 33,554,433 "):
        assert_close(x, lambda x: ops.logical_not(x), x=x)


def test_a_result_with_no_defined_element_does_not_pass():
    x = np.ones(2, np.int32)
    with pytest.raises(UsageError, match="nothing was checked"):
        assert_close(x, "floor_divide", x=x, y=0 * x)


def test_an_op_gives_the_references_result():
    assert ops.cumulative_sum(torch.tensor([1.0, 2.0]), axis=0).tolist() == [1, 3]
    with pytest.raises(AttributeError, match="did you mean 'silu'"):
        ops.siluu(1)
