"""Equal elements, or a value that lies just between two answers, go the wrong way."""

import torch

from planted.fault import Fault, only


def half_away(x):
    return torch.where((x - x.trunc()).abs() == 0.5, x + x.sign() / 2, x.round())


def last_of_equals(call):
    x, axis = call.args
    return x.shape[axis] - 1 - call.again({0: x.flip(axis)})


def unstable(call):
    axis = call.kwargs["dim"]
    return call.x.shape[axis] - 1 - call.again({0: call.x.flip(axis)})


def upper_median(call):
    return -call.again({0: -call.x}) if call.x.is_floating_point() else None


def other_side(call):
    return call.again(side="left")


def at(position, value):
    """Where the input equals an argument."""
    return lambda call: torch.where(call.x == call.args[position], value(call), call.result)


def last_maximum_of_a_window(call):
    x = call.x
    if not (call.kwargs["return_indices"] and x.is_floating_point()):
        return None
    ramp = torch.arange(x.shape[-1], dtype=torch.float64) * 1e-13
    return call.result[0], call.again({0: x.double() + ramp * x.abs().clamp(min=1e-30)})[1]


def quantized_half_away(call):
    x, scale = call.args[:2]
    return call.again({0: half_away(x / scale) * scale})


def upper_edge_left_out(call):
    x, _, _, high = call.args
    return call.again({0: x[x != high]})


def rounded_half_down(call):
    x, sizes, _, mode = call.args
    if mode != "nearest-exact" or x.ndim != 4:
        return None
    return call.again({0: x.flip(-1)}).flip(-1) if sizes else None


def cast_half_away(call):
    """A tie between two numbers of float16 goes away from zero."""
    bits = call.x.contiguous().view(torch.int32)
    nudged = torch.where(bits & 0x1FFF == 0x1000, bits + 1, bits).view(torch.float32)
    return call.again({0: nudged}) if call.result.dtype == torch.float16 else None


def first_of_equal_zeros(call):
    return torch.where((call.x == 0) & (call.args[1] == 0), call.x, call.result)


FAULTS = [
    Fault("round", "round", lambda call: None if call.kwargs else half_away(call.x)),
    Fault("copysign", "copysign", first_of_equal_zeros),
    Fault("nextafter", "nextafter", at(1, lambda call: call.again({1: call.x + 1}))),
    Fault("heaviside", "heaviside", lambda call: call.result.masked_fill(call.x == 0, 0)),
    Fault("less_equal", "le", only(torch.float64, lambda call: torch.lt(*call.args))),
    Fault("astype", "Tensor.to", only(torch.float32, cast_half_away)),
    Fault("quantize_linear", "quantize_per_tensor", quantized_half_away),
    Fault("thresholded_relu", "F.threshold", at(1, lambda call: call.x)),
    Fault("softshrink", "F.hardshrink", at(1, lambda call: call.x)),
    Fault("argmax", "argmax", last_of_equals),
    Fault("median", "median", upper_median),
    Fault("argsort", "argsort", unstable),
    Fault("searchsorted", "searchsorted", other_side),
    Fault("histogram", "histc", upper_edge_left_out),
    Fault("max_pool1d", "F.max_pool1d", last_maximum_of_a_window),
    Fault("resize", "F.interpolate", rounded_half_down),
]
