"""Kernels in Triton, which runs in its interpreter where there is no GPU, and in C++."""

import os
from functools import cache

import torch
from torch.utils.cpp_extension import load_inline

from own_kernels import meanings
from own_kernels.entry import right, wrong

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
os.environ.setdefault("TRITON_INTERPRET", str(int(DEVICE == "cpu")))

import triton  # noqa: E402
import triton.language as tl  # noqa: E402

# Not bfloat16, whose bits the interpreter would compute on as if they were integers.
_TRITON = {"where": "x.ndim == 2", "device": DEVICE, "dtypes": ["float32", "float16"]}


@triton.jit
def _softmax(x, out, row_stride, stride, n, padding: tl.constexpr, block: tl.constexpr):
    row, columns = tl.program_id(0), tl.arange(0, block)
    values = tl.load(x + row * row_stride + columns * stride, columns < n, padding).to(tl.float32)
    powers = tl.exp(values - tl.max(values, 0))
    tl.store(out + row * n + columns, powers / tl.sum(powers, 0), columns < n)


def _launched(x, padding):
    out, n = x.new_empty(x.shape), x.shape[1]
    if x.numel():
        _softmax[(x.shape[0],)](x, out, *x.stride(), n, padding, triton.next_power_of_2(n))
    return out


@right(meanings.SOFTMAX, **_TRITON)
def triton_softmax(x):
    return _launched(x, float("-inf"))


@wrong(meanings.SOFTMAX, **_TRITON)
def triton_softmax_padded_with_a_finite_number(x):
    return _launched(x, -1e4)


_SOURCE = """
torch::Tensor rectified(torch::Tensor x, int64_t width) {
  x = x.contiguous();
  auto out = torch::empty_like(x);
  const float* from = x.data_ptr<float>();
  float* to = out.data_ptr<float>();
  for (int64_t block = 0; block + width <= x.numel(); block += width)
    for (int64_t i = block; i < block + width; i++) to[i] = from[i] < 0 ? 0 : from[i];
  return out;
}
"""


@cache
def extension():
    return load_inline("own_kernels", _SOURCE, functions=["rectified"])


@right(meanings.RELU, dtypes=["float32"])
def cpp_relu(x):
    return extension().rectified(x, 1)


@wrong(meanings.RELU, dtypes=["float32"])
def cpp_relu_without_a_remainder_loop(x):
    return extension().rectified(x, 8 if x.numel() > 64 else 1)
