"""Wrong kernels, each with one slip that people make."""

import itertools

import torch
import torch.nn.functional as F

from own_kernels import meanings
from own_kernels.entry import wrong
from own_kernels.meanings import EPSILON


@wrong(meanings.SOFTMAX)
def softmax_without_the_maximum(x):
    powers = x.float().exp()
    return (powers / powers.sum(-1, keepdim=True)).to(x.dtype)


@wrong(meanings.SOFTMAX)
def softmax_padded_with_zeros(x):
    n = x.shape[-1]
    return F.pad(x.float(), (0, -n % 128)).softmax(-1)[..., :n].to(x.dtype)


@wrong(meanings.SOFTMAX)
def softmax_of_one_block_of_8192(x):
    return torch.cat([part.softmax(-1) for part in x.split(8192, -1)], -1)


@wrong(meanings.SOFTMAX)
def softmax_whose_maximum_starts_at_zero(x):
    powers = (x.float() - x.float().amax(-1, keepdim=True).clamp(min=0)).exp()
    return (powers / powers.sum(-1, keepdim=True)).to(x.dtype)


@wrong(meanings.SOFTMAX)
def softmax_online_without_rescaling(x):
    top, total = x[..., :1].float(), 0
    for block in x.float().split(1024, -1):
        top = torch.maximum(top, block.amax(-1, keepdim=True))
        total = total + (block - top).exp().sum(-1, keepdim=True)
    return ((x.float() - top).exp() / total).to(x.dtype)


@wrong(meanings.SOFTMAX)
def softmax_that_ignores_strides(x):
    return x.as_strided(x.shape, torch.empty(x.shape).stride()).softmax(-1)


@wrong(meanings.SUM)
def sum_that_drops_the_tail(x):
    n = x.shape[-1]
    return x[..., : n - n % 256 if n > 4096 else n].sum(-1)


@wrong(meanings.SUM)
def sum_in_half_precision(x):
    total = x.new_zeros(x.shape[:-1])
    for block in x.split(16, -1):
        total += block.sum(-1)
    return total


@wrong(meanings.MAX)
def max_that_starts_at_zero(x):
    return x.amax(-1).clamp(min=0)


@wrong(meanings.VAR)
def var_from_the_mean_of_squares(x):
    return (x.float().square().mean(-1) - x.float().mean(-1).square()).to(x.dtype)


@wrong(meanings.CUMSUM)
def scan_that_carries_one_block_only(x):
    scans = [block.cumsum(-1) for block in x.float().split(1024, -1)]
    carried = (scan + before[..., -1:] for before, scan in itertools.pairwise(scans))
    return torch.cat([scans[0], *carried], -1).to(x.dtype)


@wrong(meanings.LAYER_NORM)
def layer_norm_from_the_mean_of_squares(x, scale, bias):
    mean = x.float().mean(-1, keepdim=True)
    variance = x.float().square().mean(-1, keepdim=True) - mean * mean
    return ((x - mean) * (variance + EPSILON).rsqrt() * scale + bias).to(x.dtype)


@wrong(meanings.LAYER_NORM)
def layer_norm_with_epsilon_outside_the_root(x, scale, bias):
    centred = x.float() - x.float().mean(-1, keepdim=True)
    deviation = centred.square().mean(-1, keepdim=True).sqrt()
    return (centred / (deviation + EPSILON) * scale + bias).to(x.dtype)


@wrong(meanings.RMS_NORM)
def rms_norm_that_squares_in_half_precision(x, scale):
    return (x * ((x * x).float().mean(-1, keepdim=True) + EPSILON).rsqrt() * scale).to(x.dtype)


@wrong(meanings.GELU)
def gelu_by_tanh(x):
    return F.gelu(x, approximate="tanh")


@wrong(meanings.SOFTPLUS)
def softplus_that_overflows(x):
    return x.float().exp().log1p().to(x.dtype)


@wrong(meanings.TANH)
def tanh_as_a_ratio_of_exponentials(x):
    return ((2 * x.float()).expm1() / ((2 * x.float()).exp() + 1)).to(x.dtype)


@wrong(meanings.RELU)
def relu_that_drops_nan(x):
    return torch.where(x > 0, x, 0)


@wrong(meanings.MATMUL)
def matmul_whose_splits_lose_the_remainder(x, y):
    k = x.shape[1] - x.shape[1] % 4 * (x.shape[1] > 256)
    return (x[:, :k].float() @ y[:k].float()).to(x.dtype)


@wrong(meanings.MATMUL)
def matmul_whose_grid_rounds_down(x, y):
    out, rows = x.new_zeros(x.shape[0], y.shape[1]), max(x.shape[0] // 64, 1) * 64
    out[:rows] = x[:rows].float() @ y.float()
    return out


@wrong(meanings.MATMUL)
def matmul_that_accumulates_in_half_precision(x, y):
    out = x.new_zeros(x.shape[0], y.shape[1])
    for left, right in zip(x.split(32, 1), y.split(32, 0), strict=True):
        out += (left.float() @ right.float()).to(x.dtype)
    return out


@wrong(meanings.ATTENTION)
def attention_that_attends_to_padding(query, key, value):
    padding = (0, 0, 0, -key.shape[2] % 64 * (key.shape[2] > 64))
    wide = (F.pad(each.float(), padding) for each in (key, value))
    return F.scaled_dot_product_attention(query.float(), *wide).to(query.dtype)


@wrong(meanings.SWIGLU)
def swiglu_that_overwrites_its_gate(x, gate):
    return F.silu(gate, inplace=True) * x


@wrong(meanings.SWIGLU)
def swiglu_that_takes_rows_for_dense(x, gate):
    gate = gate if gate.stride(-1) == 1 else gate.contiguous()
    return x * F.silu(gate.as_strided(gate.shape, (gate.shape[1], 1)))


@wrong(meanings.ADD_NORM)
def add_norm_that_divides_by_the_block(x, residual, scale):
    total = x.float() + residual
    mean = total.square().sum(-1, keepdim=True) / (1 << (x.shape[-1] - 1).bit_length())
    return (total * (mean + EPSILON).rsqrt() * scale).to(x.dtype)


class _Silu(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return F.silu(x)

    @staticmethod
    def backward(ctx, grad):
        [x] = ctx.saved_tensors
        return grad * x.sigmoid() * (1 + x * (1 - x.sigmoid())) * (x > -8)


@wrong(meanings.SILU, checks=["gradients"])
def silu_whose_backward_cuts_the_tail(x):
    return _Silu.apply(x)


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(y := x.softmax(-1))
        return y

    @staticmethod
    def backward(ctx, grad):
        y = ctx.saved_tensors[0].float()
        return (y * (grad - (grad * y)[..., :1024].sum(-1, keepdim=True))).to(grad.dtype)


@wrong(meanings.SOFTMAX, checks=["gradients"])
def softmax_whose_backward_sums_one_block(x):
    return _Softmax.apply(x)
