"""Pooling, channels first."""

from collections.abc import Sequence

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import is_inexact, widen
from opconform_reference.windows import Windows


def max_pool2d(
    x: Array,
    kernel: Sequence[int],
    strides: Sequence[int] = (1, 1),
    dilations: Sequence[int] = (1, 1),
    padding: str = "valid",
    pads: Sequence[int] | None = None,
    ceil_mode: bool = False,
) -> Answer:
    windows = Windows(kernel, strides, dilations, padding, pads, ceil_mode)
    lowest = -np.inf if is_inexact(x.dtype) else np.iinfo(x.dtype).min
    only_padding = ~windows.inside(x).any((-2, -1))
    return Answer(windows.of(widen(x), lowest).max((-2, -1)), undefined=np.asarray(only_padding))
