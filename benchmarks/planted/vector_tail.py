"""The elements that are left over after the last whole vector or block are treated wrongly."""

import torch

from planted.fault import Fault, only


def tail(width, spoil, rest=None):
    """Spoil the result after its last whole vector; given ``rest``, only a tail so long."""

    def wrong(call):
        flat = call.result.flatten().clone()
        left = len(flat) % width
        if len(flat) < width or not left or rest not in (None, left):
            return None
        flat[-left:] = spoil(flat[-left:])
        return flat.reshape(call.result.shape)

    return wrong


def coarse(x):
    return x.bfloat16().to(x.dtype)


def last_unwritten(x):
    return torch.cat([x[:-1], x.new_zeros(1)])


def unread(width, neutral):
    """The tail of the first argument's last axis is never read."""

    def wrong(call):
        length, x = call.x.shape[-1], call.x.clone()
        x[..., length - length % width :] = neutral
        return call.again({0: x}) if length > width else None

    return wrong


def channels_unread(width):
    def wrong(call):
        channels, x = call.x.shape[1], call.x.clone()
        x[:, channels - channels % width :] = 0
        return call.again({0: x}) if channels > width else None

    return wrong


FAULTS = [
    Fault("exp", "exp", only(torch.float32, tail(8, coarse))),
    Fault("sqrt", "sqrt", only(torch.float64, tail(4, lambda x: x.float()))),
    Fault("erf", "erf", tail(16, last_unwritten, rest=1)),
    Fault("add", "add", only(torch.int8, tail(64, torch.zeros_like))),
    Fault("multiply", "mul", only(torch.float16, tail(32, last_unwritten))),
    Fault("less", "lt", tail(32, torch.zeros_like)),
    Fault("bitwise_xor", "bitwise_xor", only(torch.uint8, tail(32, lambda x: x.flip(0)))),
    Fault("conj", "conj_physical", tail(4, torch.conj)),
    Fault("astype", "Tensor.to", only(torch.float32, tail(16, last_unwritten, rest=15))),
    Fault("gelu", "F.gelu", tail(16, coarse, rest=7)),
    Fault("sum", "sum", only(torch.float32, unread(16, 0))),
    Fault("any", "any", unread(64, 0)),
    Fault("matmul", "matmul", only(torch.float32, unread(8, 0))),
    Fault("vecdot", "linalg.vecdot", unread(128, 0)),
    Fault("conv2d", "F.conv2d", channels_unread(8)),
    Fault("full", "full", tail(256, torch.zeros_like)),
    Fault("flip", "flip", tail(1024, last_unwritten)),
    Fault("layer_norm", "F.layer_norm", tail(8, coarse, rest=3)),
]
