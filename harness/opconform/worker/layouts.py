"""Where the elements of an operand lie in memory, in each layout that a case may ask for."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

_ROW_PADDING = 16


class Placement(NamedTuple):
    """The strides of a view and its offset, in elements, and how many the memory must hold."""

    strides: tuple[int, ...]
    offset: int
    extent: int


def placement(values: np.ndarray, layout: str, shape: tuple[int, ...] = ()) -> Placement:
    """The place of some values in a layout of `opconform.presentations.strided`.

    A ``shape`` is the one that they are stretched to, if they are those of a recipe.
    """
    rank, sizes = values.ndim, [max(n, 1) for n in shape or values.shape]
    order = list(range(rank))  # from the outermost axis to the innermost
    if layout == "transposed":
        order.reverse()
    elif layout == "channels-last":
        order = order[:1] + order[2:] + order[1:2]
    elif layout == "column-major":
        order[-2:] = order[:-3:-1]
    elif layout == "padded" and sizes:
        sizes[-1] += min(sizes[-1], _ROW_PADDING)
    # An expanded view gets the memory of a dense one, so a kernel that reads on reads the same.
    extent = math.prod(sizes)
    repeats = [layout == "expanded" and _is_repeated(values, axis) for axis in range(rank)]
    sizes = [1 if repeated else size for size, repeated in zip(sizes, repeats)]
    step = 2 if layout == "stepped" else 1
    strides = [
        0 if repeats[axis] else step * math.prod(sizes[n] for n in order[order.index(axis) + 1 :])
        for axis in range(rank)
    ]
    offset = 1 if layout in ("stepped", "shifted") else 0
    return Placement(tuple(strides), offset, step * extent + (layout == "shifted"))


def without_repeats(strides: tuple[int, ...]) -> tuple[slice, ...]:
    """The index of the elements that have a place of their own."""
    return tuple(slice(None if stride else 1) for stride in strides)


def _is_repeated(values: np.ndarray, axis: int) -> bool:
    if values.shape[axis] < 2:
        return False
    return np.broadcast_to(values.take([0], axis), values.shape).tobytes() == values.tobytes()
