"""Right kernels, which only round differently from torch's own."""

import math

import torch
import torch.nn.functional as F

from own_kernels import meanings
from own_kernels.entry import right
from own_kernels.meanings import EPSILON


def _finite(top):
    """What to subtract from a block, even if all so far is masked."""
    return torch.where(top == -math.inf, 0, top)


@right(meanings.SOFTMAX)
def softmax_online(x):
    top, total = torch.full_like(x[..., :1], -math.inf, dtype=torch.float32), 0
    for block in x.float().split(128, -1):
        new = torch.maximum(top, block.amax(-1, keepdim=True))
        own = (block - _finite(new)).exp().sum(-1, keepdim=True)
        top, total = new, total * (top - _finite(new)).exp() + own
    return ((x.float() - top).exp() / total).to(x.dtype)


@right(meanings.SOFTMAX)
def softmax_by_powers_of_two(x):
    powers = ((x.float() - x.float().amax(-1, keepdim=True)) * math.log2(math.e)).exp2()
    return (powers * powers.sum(-1, keepdim=True).reciprocal()).to(x.dtype)


@right(meanings.LOGSUMEXP)
def logsumexp_of_blocks(x):
    parts = [block.logsumexp(-1) for block in x.float().split(256, -1)]
    return torch.stack(parts).logsumexp(0).to(x.dtype)


@right(meanings.MATMUL)
def matmul_split_k(x, y):
    pairs = zip(x.float().tensor_split(4, 1), y.float().tensor_split(4, 0), strict=True)
    return sum(left @ right for left, right in pairs).to(x.dtype)


def _welford(x):
    """The mean and the variance of rows, from those of their blocks."""
    count, mean, squares = 0, 0, 0
    for block in x.float().split(32, -1):
        n, own = block.shape[-1], block.mean(-1, keepdim=True)
        step, count = own - mean, count + n
        squares = squares + (block - own).square().sum(-1, keepdim=True)
        squares = squares + step * step * (n * (count - n) / count)
        mean = mean + step * (n / count)
    return mean, squares / count


@right(meanings.VAR)
def var_welford(x):
    return _welford(x)[1].squeeze(-1).to(x.dtype)


@right(meanings.LAYER_NORM)
def layer_norm_welford(x, scale, bias):
    mean, variance = _welford(x)
    return ((x - mean) * (variance + EPSILON).rsqrt() * scale + bias).to(x.dtype)


@right(meanings.RMS_NORM)
def rms_norm_rounded_before_scaling(x, scale):
    return (x * (x.float().square().mean(-1, keepdim=True) + EPSILON).rsqrt()).to(x.dtype) * scale


@right(meanings.CUMSUM)
def scan_by_doubling(x):
    scan, step = x.float(), 1
    while step < x.shape[-1]:
        scan, step = scan + F.pad(scan[..., :-step], (step, 0)), 2 * step
    return scan.to(x.dtype)


@right(meanings.SUM)
def sum_compensated(x):
    total = lost = x.new_zeros(x.shape[:-1], dtype=torch.float32)
    for block in x.float().split(64, -1):
        term = block.sum(-1) - lost
        total, lost = total + term, (total + term - total) - term
    return total.to(x.dtype)


@right(meanings.GELU)
def gelu_by_erf(x):
    return (0.5 * x.float() * (1 + (x.float() * math.sqrt(0.5)).erf())).to(x.dtype)


@right(meanings.SILU)
def silu_by_powers_of_two(x):
    return (x / (1 + (x.float() * -math.log2(math.e)).exp2())).to(x.dtype)


@right(meanings.ATTENTION)
def attention_in_blocks(query, key, value):
    top = query.new_full((*query.shape[:3], 1), -math.inf, dtype=torch.float32)
    total = out = 0
    for keys, values in zip(key.float().split(64, 2), value.float().split(64, 2), strict=True):
        scores = query.float() @ keys.mT / math.sqrt(query.shape[-1])
        new = torch.maximum(top, scores.amax(-1, keepdim=True))
        powers, shrink = (scores - _finite(new)).exp(), (top - _finite(new)).exp()
        total, top = total * shrink + powers.sum(-1, keepdim=True), new
        out = out * shrink + powers.to(value.dtype).float() @ values
    return (out / total).to(query.dtype)


@right(meanings.SWIGLU)
def swiglu_in_single_precision(x, gate):
    return (x * (gate * gate.float().sigmoid())).to(x.dtype)


@right(meanings.ADD_NORM)
def add_norm_without_rounding_the_sum(x, residual, scale):
    total = x.float() + residual
    return (total * (total.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * scale).to(x.dtype)


class _RmsNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, scale):
        inverse = (x.float().square().mean(-1, keepdim=True) + EPSILON).rsqrt()
        ctx.save_for_backward(x, scale, inverse)
        return (x * inverse * scale).to(x.dtype)

    @staticmethod
    def backward(ctx, grad):
        x, scale, inverse = ctx.saved_tensors
        unit, scaled = x * inverse, grad.float() * scale
        by_x = inverse * (scaled - unit * (scaled * unit).mean(-1, keepdim=True))
        return by_x.to(x.dtype), (grad * unit).reshape(-1, x.shape[-1]).sum(0).to(x.dtype)


@right(meanings.RMS_NORM, checks=["gradients"])
def rms_norm_with_its_own_backward(x, scale):
    return _RmsNorm.apply(x, scale)


class _SwiGlu(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, gate):
        ctx.save_for_backward(x, gate)
        return x * F.silu(gate)

    @staticmethod
    def backward(ctx, grad):
        x, gate = ctx.saved_tensors
        open_ = gate.float().sigmoid()
        by_gate = grad * (x * (open_ * (1 + gate * (1 - open_))))
        return (grad * (gate * open_)).to(x.dtype), by_gate.to(x.dtype)


@right(meanings.SWIGLU, checks=["gradients"])
def swiglu_with_its_own_backward(x, gate):
    return _SwiGlu.apply(x, gate)
