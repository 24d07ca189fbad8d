"""Results are a little off: by one ULP where an op rounds once, and more for the others."""

import torch

from planted.fault import Fault, only


def scaled(error, dtype=torch.float32, where=lambda x: True):
    def wrong(call):
        first = call.result if isinstance(call.result, torch.Tensor) else call.result[0]
        off = torch.where(torch.as_tensor(where(call.x)), first * (1 + error), first)
        return off if first is call.result else [off, *call.result[1:]]

    return only(dtype, wrong)


def shifted(error):
    return only(torch.float32, lambda call: call.result + error)


def one_ulp_down(call):
    return torch.nextafter(call.result, torch.zeros_like(call.result))


FAULTS = [
    Fault("cos", "cos", scaled(1e-5)),
    Fault("atan", "atan", scaled(1e-4, where=lambda x: (x > 2) & (x < 3))),
    Fault("reciprocal", "reciprocal", scaled(1e-13, torch.float64)),
    Fault("lgamma", "lgamma", scaled(1e-4, where=lambda x: x > 100)),
    Fault("multiply", "mul", only(torch.float32, one_ulp_down)),
    Fault("pow", "pow", scaled(2e-5)),
    Fault("dequantize_linear", "dequantize", lambda call: call.result * (1 + 1e-5)),
    Fault("sigmoid", "sigmoid", shifted(1e-6)),
    Fault("silu", "F.silu", scaled(1e-2, torch.float16)),
    Fault("nansum", "nansum", scaled(1e-5)),
    Fault("vector_norm", "linalg.vector_norm", scaled(1e-12, torch.float64)),
    Fault("cholesky", "linalg.cholesky", scaled(1e-4)),
    Fault("inv", "linalg.inv", scaled(1e-4)),
    Fault("stft", "stft", scaled(1e-4)),
    Fault("conv2d", "F.conv2d", scaled(1e-4)),
    Fault("batch_norm", "F.batch_norm", shifted(1e-4)),
    Fault("resize", "F.interpolate", scaled(1e-4)),
    Fault("lstm", "lstm", scaled(1e-3)),
    Fault("binary_cross_entropy", "F.binary_cross_entropy_with_logits", scaled(1e-4)),
]
