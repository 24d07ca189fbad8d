"""What the kernels are meant to compute, as opconform and as the usual test are told it."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F

from opconform import ops

EPSILON = 1e-5


@dataclass
class Meaning:
    """What a kernel computes.

    Attributes:
        op: With ``options``, what `assert_conforms` is given.
        plain: The same in torch, which the usual test calls on tensors of the ``sizes``.
    """

    op: object
    options: dict
    plain: Callable
    sizes: dict


_X, _LAST = {"x": (64, 512)}, {"fixed": {"axis": -1}}
_NORM = {"fixed": {"axis": -1, "epsilon": EPSILON}}
SOFTMAX = Meaning("softmax", _LAST, lambda x: x.softmax(-1), _X)
LOGSUMEXP = Meaning("logsumexp", _LAST, lambda x: x.logsumexp(-1), _X)
SUM = Meaning("sum", _LAST, lambda x: x.sum(-1), _X)
MAX = Meaning("max", _LAST, lambda x: x.amax(-1), _X)
VAR = Meaning("var", _LAST, lambda x: x.var(-1, correction=0), _X)
CUMSUM = Meaning("cumulative_sum", _LAST, lambda x: x.cumsum(-1), _X)
GELU = Meaning("gelu", {}, F.gelu, _X)
SILU = Meaning("silu", {}, F.silu, _X)
SOFTPLUS = Meaning("softplus", {}, F.softplus, _X)
TANH = Meaning("tanh", {}, torch.tanh, _X)
RELU = Meaning("relu", {}, torch.relu, _X)
LAYER_NORM = Meaning(
    "layer_norm",
    _NORM,
    lambda x, scale, bias: F.layer_norm(x, x.shape[-1:], scale, bias, EPSILON),
    _X | {"scale": (512,), "bias": (512,)},
)
RMS_NORM = Meaning(
    "rms_norm",
    _NORM,
    lambda x, scale: F.rms_norm(x, x.shape[-1:], scale, EPSILON),
    _X | {"scale": (512,)},
)
MATMUL = Meaning(
    "matmul",
    {"where": "x.ndim == 2 and y.ndim == 2"},
    lambda x, y: x @ y,
    {"x": (128, 512), "y": (512, 128)},
)
ATTENTION = Meaning(
    "scaled_dot_product_attention",
    {"where": "query.shape[1] == key.shape[1]"},
    F.scaled_dot_product_attention,
    dict.fromkeys(("query", "key", "value"), (2, 2, 128, 64)),
)
SWIGLU = Meaning(
    lambda x, gate: ops.multiply(x, ops.silu(gate)),
    {"shapes": {"x": "rows n", "gate": "rows n"}},
    lambda x, gate: x * F.silu(gate),
    _X | {"gate": (64, 512)},
)
ADD_NORM = Meaning(
    lambda x, residual, scale: ops.rms_norm(x + residual, scale=scale, axis=-1, epsilon=EPSILON),
    {"shapes": {"x": "rows n", "residual": "rows n", "scale": "n"}},
    lambda x, residual, scale: F.rms_norm(x + residual, x.shape[-1:], scale, EPSILON),
    _X | {"residual": (64, 512), "scale": (512,)},
)
