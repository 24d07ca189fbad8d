"""The axes that a reduction runs over, and the elements that take part in it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from opconform_reference.answer import Array

Axes = int | Sequence[int] | None


def axes_of(x: Array, axis: Axes) -> tuple[int, ...]:
    """The axes, counted from the front. None stands for all of them."""
    return tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)


def count_over(x: Array, axes: Sequence[int]) -> int:
    """How many elements go into each result of a reduction over these axes."""
    return math.prod(x.shape[axis] for axis in axes)


def count_where(x: Array, axes: Sequence[int], keepdims: bool, where: Array | None) -> Array:
    """How many elements go into each result, if only those ``where`` a mask is true do."""
    if where is None:
        return np.asarray(count_over(x, axes))
    return np.asarray(np.sum(np.broadcast_to(where, x.shape), tuple(axes), keepdims=keepdims))


def only(x: Array, where: Array | None, neutral: float) -> Array:
    """``x`` with a number that changes no result in place of each element that is left out."""
    return x if where is None else np.where(where, x, np.array(neutral).astype(x.dtype))


def rows_of(x: Array, axes: Sequence[int], keepdims: bool) -> Array:
    """``x`` in the result's shape, with one more axis that holds the elements of each result."""
    shape = [1 if i in axes else n for i, n in enumerate(x.shape) if keepdims or i not in axes]
    return np.moveaxis(x, axes, range(-len(axes), 0)).reshape(*shape, count_over(x, axes))


def starting_from(rows: Array, initial: float) -> Array:
    """The rows with one more element in front."""
    return np.concatenate([np.full((*rows.shape[:-1], 1), initial, rows.dtype), rows], -1)
