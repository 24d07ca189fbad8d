"""Gated linear units: an activation of one operand, times the other."""

import numpy as np

from opconform_reference.activation import gelu, silu
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, accumulator, finite_size, roundoff, widen


def swiglu(
    gate: Array, x: Array, alpha: float = 1.0, limit: float | None = None, shift: float = 0.0
) -> Answer:
    """gate * sigmoid(alpha * gate) * (x + shift).

    A ``limit`` first clips x on both sides, and the gate from above.
    """
    if gate.shape != x.shape:
        raise ValueError("each element has one gate")
    linear = widen(x)
    if limit is not None:
        gate = np.asarray(np.minimum(gate, limit), gate.dtype)
        linear = np.clip(linear, -limit, limit)
    return _product(silu(gate, alpha), linear + shift, x.dtype)


def geglu(
    gate: Array, x: Array, approximate: bool = False, *, constants: DType | None = None
) -> Answer:
    """gelu(gate) * x, which ONNX computes in float32 for halves. ``constants`` is `gelu`'s."""
    if gate.shape != x.shape:
        raise ValueError("each element has one gate")
    working = accumulator(x.dtype)
    return _product(gelu(gate.astype(working), approximate, constants=constants), widen(x), working)


def _product(activated: Answer, linear: Array, dtype: DType) -> Answer:
    """An activation times a factor that may be rounded to ``dtype``, as may the activation."""
    assert activated.error is not None
    value = activated.value * linear
    error = activated.error * finite_size(linear) + 3 * roundoff(dtype) * finite_size(value)
    # An infinite factor magnifies the rounding of an activation that may be zero.
    undefined = np.isinf(linear) & (np.abs(activated.value) <= activated.error)
    return Answer(value, error, undefined, tuple(each * linear for each in activated.also))
