"""Off by one at the edge of an axis, a window or a range."""

import torch
import torch.nn.functional as F

from planted.fault import Fault, only


def at_limit(dtype, end, spoil):
    def wrong(call):
        return torch.where(call.x == getattr(torch.iinfo(dtype), end), spoil(call), call.result)

    return only(dtype, wrong)


def widest_shift(call):
    x, shift = call.args
    widest = shift == torch.iinfo(x.dtype).bits - 1
    return call.again({1: shift - widest.to(shift.dtype)})


def last_index_clamped(call):
    x, axis, indices = call.args
    return call.again({2: indices.clamp(max=x.shape[axis] - 2)}) if x.shape[axis] > 8 else None


def widest_reflection(call):
    x, pads, mode = call.args
    if mode != "reflect" or pads[0] != x.shape[-1] - 1 or not pads[0]:
        return None
    result = call.result.clone()
    result[..., 0] = result[..., 1]
    return result


def outermost_diagonal(call):
    return call.again({1: call.args[1] + 1}) if call.args[1] == call.x.shape[-1] - 1 else None


def whole_turn(call):
    """A shift by the whole length of the first of the axes goes one further."""
    x, shift, axes = call.args
    first, *others = shift if isinstance(shift, list | tuple) else [shift]
    return call.again({1: [first + 1, *others]}) if abs(first) == x.shape[axes[0]] else None


def padding_repeats_the_edge(call):
    x, (rows, columns) = call.x, call.args[4]
    x = F.pad(F.pad(x, (0, columns, 0, 0), "replicate"), (columns, 0, rows, rows))
    return call.again({0: x, 4: 0})


def last_window_dropped(call):
    return call.again({4: False}) if call.args[4] else None


def padding_is_zero(call):
    x, (rows, columns) = call.x, call.args[3]
    wrong = call.again({0: F.pad(x, (columns, columns, rows, rows)), 3: 0})
    return wrong if wrong.shape == call.result.shape else None


def stop_included(call):
    start, stop, step = call.args
    exact = len(call.result) and (stop - start) % step == 0
    return torch.cat([call.result, call.result.new_tensor([stop])]) if exact else None


def block_restarts(call):
    """The carry into the block that starts at 256 is lost."""
    x, axis = call.args
    head, rest = x.split([256, x.shape[axis] - 256], axis)
    parts = zip(call.again({0: head}), call.again({0: rest}), strict=True)
    return [torch.cat(each, axis) for each in parts]


def truncation_keeps_one_less(call):
    x, length, axis, _ = call.args
    return call.again({0: x.narrow(axis, 0, length - 1)}) if length < x.shape[axis] else None


def causal_from_the_end(call):
    query, key = call.args[:2]
    rows, columns = query.shape[-2], key.shape[-2]
    if not call.args[5] or rows >= columns:
        return None
    return call.again({3: torch.ones(rows, columns).tril(columns - rows).bool(), 5: False})


def even_window_leans_over(call):
    return call.again({0: call.x.flip(1)}).flip(1) if call.args[1] % 2 == 0 else None


def no_steps_run_one(call):
    _, body, (steps, x, y) = call.args
    return body(steps, x, y) if steps == 0 else None


FAULTS = [
    Fault("abs", "abs", at_limit(torch.int16, "max", lambda call: call.result - 1)),
    Fault("erfinv", "erfinv", lambda call: call.result.masked_fill(call.x == 1, torch.nan)),
    Fault("floor_divide", "floor_divide", at_limit(torch.int32, "min", lambda c: c.result + 1)),
    Fault("bitwise_left_shift", "bitwise_left_shift", widest_shift),
    Fault("take_along_axis", "gather", last_index_clamped),
    Fault("pad", "F.pad", widest_reflection),
    Fault("triu", "triu", outermost_diagonal),
    Fault("roll", "roll", whole_turn),
    Fault("depthwise_conv2d", "F.conv2d", padding_repeats_the_edge),
    Fault("avg_pool3d", "F.avg_pool3d", last_window_dropped),
    Fault("max_pool2d", "F.max_pool2d", padding_is_zero),
    Fault("arange", "arange", stop_included),
    Fault("cummax", "cummax", block_restarts),
    Fault("ifft", "fft.ifft", truncation_keeps_one_less),
    Fault("scaled_dot_product_attention", "F.scaled_dot_product_attention", causal_from_the_end),
    Fault("local_response_norm", "F.local_response_norm", even_window_leans_over),
    Fault("while_loop", "while_loop", no_steps_run_one),
]
