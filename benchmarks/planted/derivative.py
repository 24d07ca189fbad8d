"""Derivatives that are wrong in the ways in which hand-written backward passes are."""

import math

import torch

from planted.backward import WrongDerivative as Wrong


def slope(formula):
    """The derivative of a pointwise function, by a formula of x and the result."""
    return lambda step: step.incoming * formula(step.x, step.y)


def where(condition, wrong):
    return lambda step: wrong(step) if condition(step) else step.right


def for_all_ties(step):
    """Each of the largest elements gets the whole gradient."""
    axes = step.args[1]
    largest = step.x == step.x.detach().max() if axes == () else step.x == step.x.amax(axes, True)
    return largest * step.right.abs().amax(axes, True) * step.right.sum(axes, True).sign()


def last_write_wins(step):
    _, axis, indices = step.args
    return torch.zeros_like(step.x).index_copy(axis, indices.long(), step.incoming)


def added_up_in_half(step):
    """The gradient of a broadcast operand, with a rounding after each row."""
    total = torch.zeros_like(step.right)
    for row in (step.incoming * step.x).reshape(-1, *step.right.shape):
        total = total + row
    return total


def tanh_approximation(step):
    x = step.x
    inner = math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)
    steep = math.sqrt(2 / math.pi) * (1 + 3 * 0.044715 * x**2) * (1 - inner.tanh() ** 2)
    return step.incoming * (1 + inner.tanh() + x * steep) / 2


def without_the_tail(step):
    kept = torch.arange(step.x.numel()) < step.x.numel() // 16 * 16
    return step.right * kept.reshape(step.x.shape)


def as_if_contiguous(step):
    x = step.x.as_strided(step.x.shape, step.x.contiguous().stride())
    return step.incoming * x.cos()


def is_half(step):
    return step.x.element_size() == 2


_FORMULAS = [
    Wrong("silu", "F.silu", slope(lambda x, y: x.sigmoid())),
    Wrong("erf", "erf", slope(lambda x, y: (-x * x).exp() / math.sqrt(math.pi))),
    Wrong("atan2", "atan2", lambda step: -step.right, 1),
    Wrong("softmax", "softmax", lambda step: step.incoming * step.y * (1 - step.y)),
    Wrong("gelu", "F.gelu", tanh_approximation),
    Wrong("inv", "linalg.inv", lambda step: -step.y @ step.incoming @ step.y),
    Wrong("cumulative_sum", "cumsum", lambda step: step.incoming.cumsum(step.args[1])),
    Wrong("roll", "roll", lambda step: step.incoming.roll(*step.args[1:])),
    Wrong("take", "index_select", last_write_wins),
]
_OPTIONS = [
    Wrong("leaky_relu", "F.leaky_relu", slope(lambda x, y: torch.where(x > 0, 1, 0.01))),
    Wrong("elu", "F.elu", slope(lambda x, y: torch.where(x > 0, 1, y + 1))),
    Wrong("triu", "triu", lambda step: step.incoming.triu()),
    Wrong("permute_dims", "permute", lambda step: step.incoming.permute(step.args[1])),
]
_SPECIAL_POINTS = [
    Wrong("abs", "abs", slope(lambda x, y: x / y)),
    Wrong("relu", "F.relu", slope(lambda x, y: y / x)),
    Wrong("square", "square", slope(lambda x, y: 2 * y / x)),
    Wrong("prod", "prod", where(lambda s: not s.y.ndim, lambda s: s.incoming * s.y / s.x)),
    Wrong("sinc", "sinc", slope(lambda x, y: ((math.pi * x).cos() - y) / x)),
    Wrong("maximum", "maximum", lambda step: step.right * (1 + (step.x == step.args[1]))),
    Wrong("max", "amax", for_all_ties),
    Wrong("vector_norm", "linalg.vector_norm", lambda step: step.right * step.x / step.x),
]
_RANGE = [
    Wrong("sigmoid", "sigmoid", slope(lambda x, y: (-x).exp() * y * y)),
    Wrong(
        "softplus",
        "F.softplus",
        where(lambda s: not s.args[1:], slope(lambda x, y: x.exp() / (1 + x.exp()))),
    ),
    Wrong("tanh", "tanh", slope(lambda x, y: (x.cosh() ** 2 - x.sinh() ** 2) / x.cosh() ** 2)),
    Wrong("log", "log", slope(lambda x, y: 1 / (x + 1e-8))),
    Wrong("sqrt", "sqrt", slope(lambda x, y: 0.5 / y.clamp(min=1e-6))),
]
_DTYPES = [
    Wrong("multiply", "mul", where(is_half, added_up_in_half), 1),
    Wrong("exp", "exp", where(lambda s: s.x.element_size() == 4, lambda s: s.right.bfloat16())),
    Wrong("log1p", "log1p", where(is_half, slope(lambda x, y: 1 / x))),
    Wrong("cos", "cos", lambda step: step.right * (1 + 1e-4)),
]
_LAYOUTS = [
    Wrong("expm1", "expm1", where(lambda step: step.x.numel() > 16, without_the_tail)),
    Wrong("sin", "sin", as_if_contiguous),
]
_OTHER_MODES = [
    Wrong("sinh", "sinh", slope(lambda x, y: x.detach().cosh())),
    Wrong("reciprocal", "reciprocal", slope(lambda x, y: -y * y.detach())),
    Wrong("atan", "atan", slope(lambda x, y: 1 / (1 - x * x)), forward=True),
    Wrong("log_softmax", "log_softmax", lambda step: step.incoming, forward=True),
]

FAULTS = {
    "formula": _FORMULAS,
    "option": _OPTIONS,
    "special_point": _SPECIAL_POINTS,
    "range": _RANGE,
    "dtype": _DTYPES,
    "layout": _LAYOUTS,
    "other_mode": _OTHER_MODES,
}
