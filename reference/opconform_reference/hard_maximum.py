"""The hard maximum: a one-hot mark at the largest element."""

import math

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import widen
from opconform_reference.reduced_axes import axes_of


def hardmax(x: Array, axis: int = -1, trailing: bool = False) -> Array:
    """1 at the first maximum along an axis, and 0 elsewhere. NaN is largest, as in `argmax`.

    With ``trailing`` there is one maximum for that axis and all later ones.
    """
    [first] = axes_of(x, axis)
    rows = x.reshape(*x.shape[:first], math.prod(x.shape[first:])) if trailing else x
    marks = np.zeros(rows.shape, x.dtype)
    if x.size:
        np.put_along_axis(marks, np.argmax(widen(rows), first, keepdims=True), 1, first)
    return marks.reshape(x.shape)
