"""An intermediate has too little precision or range."""

import torch

from planted.fault import Fault, only


def through(wide, narrow):
    """The operands are cast to ``narrow`` and back. A cast to integers saturates."""

    def detour(x):
        if x.dtype != wide:
            return x
        if not (narrow.is_floating_point or narrow.is_complex):
            x = x.clamp(torch.iinfo(narrow).min, torch.iinfo(narrow).max)
        return x.to(narrow).to(wide)

    return lambda call: call.mapped(detour)


def rounded(wide, narrow):
    """The result is cast to ``narrow`` and back, where that changes it by 1% at most."""

    def wrong(call):
        coarse = call.result.to(narrow).to(wide)
        near = (coarse - call.result).abs() <= call.result.abs() / 100
        return torch.where(near, coarse, call.result) if call.result.dtype == wide else None

    return wrong


def formula(function):
    """The textbook's formula, in the dtype itself."""
    return only(torch.float32, lambda call: function(*call.args))


def running_sum_in_half(call):
    total, steps = 0, []
    for each in call.x.unbind(call.args[1]):
        steps.append(total := total + each)
    return torch.stack(steps, call.args[1]) if call.result.dtype == torch.float16 else None


def variance_in_one_pass(call):
    x, axis, kept = call.x, call.args[1], call.kwargs["keepdim"]
    count = x.numel() / call.result.numel()
    spread = (x * x).mean(axis, keepdim=kept) - x.mean(axis, keepdim=kept) ** 2
    return spread * count / max(count - call.kwargs["correction"], 0)


def indices_in_a_byte(call):
    return call.result % 256


FAULTS = [
    Fault("sin", "sin", through(torch.float64, torch.float32)),
    Fault("log1p", "log1p", formula(lambda x: torch.log(1 + x))),
    Fault("erfc", "erfc", formula(lambda x: 1 - torch.erf(x))),
    Fault("hypot", "hypot", formula(lambda x, y: torch.sqrt(x * x + y * y))),
    Fault("logaddexp", "logaddexp", formula(lambda x, y: torch.log(x.exp() + y.exp()))),
    Fault("maximum", "maximum", through(torch.int64, torch.float64)),
    Fault("equal", "eq", through(torch.int32, torch.float32)),
    Fault("angle", "angle", through(torch.complex128, torch.complex64)),
    Fault("softmax", "softmax", formula(lambda x, axis: x.exp() / x.exp().sum(axis, True))),
    Fault("cumulative_sum", "cumsum", running_sum_in_half),
    Fault("var", "var", only(torch.float32, variance_in_one_pass)),
    Fault("argmin", "argmin", indices_in_a_byte),
    Fault("take", "index_select", through(torch.int64, torch.int32)),
    Fault("sort", "sort", through(torch.float64, torch.float32)),
    Fault("linspace", "linspace", rounded(torch.float64, torch.float32)),
    Fault("gemm", "addmm", through(torch.float32, torch.float16)),
    Fault("fft", "fft.fft", rounded(torch.complex128, torch.complex64)),
    Fault("conv1d", "F.conv1d", through(torch.float32, torch.bfloat16)),
    Fault("avg_pool2d", "F.avg_pool2d", rounded(torch.float64, torch.float32)),
    Fault("grid_sample", "F.grid_sample", rounded(torch.float32, torch.float16)),
    Fault(
        "scaled_dot_product_attention",
        "F.scaled_dot_product_attention",
        rounded(torch.float32, torch.float16),
    ),
]
