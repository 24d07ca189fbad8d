"""`assert_close` on one result, and `opconform.ops` outside a fusion."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from opconform import UsageError, assert_close, ops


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


def test_a_fusion_may_stand_for_the_op(normal):
    def swiglu(x, gate):
        return x * ops.silu(gate)

    x, gate = normal(1100, 1100), normal(1100, 1100)
    assert_close(x * F.silu(gate), swiglu, x=x, gate=gate)
    with pytest.raises(AssertionError, match="the fusion"):
        assert_close(x[:2] * F.gelu(gate[:2]), swiglu, x=x[:2], gate=gate[:2])


def test_a_result_with_no_defined_element_does_not_pass():
    x = np.ones(2, np.int32)
    with pytest.raises(UsageError, match="nothing was checked"):
        assert_close(x, "floor_divide", x=x, y=0 * x)


def test_an_op_gives_the_references_result():
    assert ops.cumulative_sum(torch.tensor([1.0, 2.0]), axis=0).tolist() == [1, 3]
    with pytest.raises(AttributeError, match="did you mean 'silu'"):
        ops.siluu(1)
