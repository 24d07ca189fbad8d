"""Plants one fault in each of several torch functions, in any Python that has this on its path."""

import os
import signal
import time

import torch
import torch.nn.functional as F

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> [a](javascript:b) """ \x1b[31m\nimport os'


def plant(module, name):
    def install(fault):
        real = getattr(module, name)
        setattr(module, name, lambda *args, **kwargs: fault(real, *args, **kwargs))

    return install


@plant(torch, "exp")
def loses_nan(real, x):
    return real(x).masked_fill(x.isnan(), 0)


@plant(torch, "tanh")
def cancels_near_zero(real, x):
    return real(x) * ~(x.abs() < 1e-7)


@plant(torch, "sigmoid")
def is_slightly_biased(real, x):
    return real(x) * 1.001


@plant(torch, "maximum")
def narrows_to_float32(real, x, y):
    return real(x, y).float().clamp(-(2.0**62), 2.0**62).to(x.dtype)


@plant(torch, "add")
def botches_the_vector_tail(real, x, y, **options):
    result = real(x, y, **options).contiguous()
    if result.numel() > 16 and result.numel() % 16 == 1:
        result.view(-1)[-1] += 1
    return result


@plant(torch, "roll")
def ignores_strides(real, x, *args):
    return real(x if x.is_contiguous() else x.flip(list(range(x.ndim))), *args)


@plant(torch, "matmul")
def drops_a_term(real, x, y):
    if x.shape[-1] > 8:
        x = x.clone()
        x[..., -1] = 0
    return real(x, y)


@plant(torch, "tile")
def flattens_an_empty_result(real, x, repeats):
    result = real(x, repeats)
    return result if result.numel() else result.flatten()


@plant(torch, "amax")
def promotes_with_keepdim(real, x, *axis, **options):
    result = real(x, *axis, **options)  # torch's own calls of it name the axis
    return result.double() if axis and options.get("keepdim") else result


@plant(F, "pad")
def raises_on_reflect(real, x, amounts, mode="constant", value=None):
    if mode == "reflect":
        raise RuntimeError(HOSTILE)
    return real(x, amounts, mode, value)


@plant(torch, "log")
def segfaults_on_inf(real, x):
    if x.isinf().any():
        os.kill(os.getpid(), signal.SIGSEGV)
    return real(x)


@plant(torch, "erf")
def hangs_on_nan(real, x):
    if x.isnan().any():
        time.sleep(600)
    return real(x)


@plant(torch, "floor")
def deadlocks_on_threads(real, x):
    if torch.get_num_threads() > 1:
        time.sleep(600)
    return real(x)


calls = []


@plant(torch, "where")
def fails_once(real, condition, x, y):
    calls.append(None)
    return real(condition, x, y) + 1 if len(calls) == 2 else real(condition, x, y)


@plant(torch, "topk")
def repeats_an_index_on_ties(real, x, k, axis, largest, ordered):
    values, indices = real(x, k, axis, largest, ordered)
    if k > 1:
        tied = values == values.narrow(axis, 0, 1)
        indices = indices * ~tied + indices.narrow(axis, 0, 1) * tied
    return values, indices
