"""Sorting and selection by rank."""

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import widen


def top_k(
    x: Array,
    k: int,
    axis: int = -1,
    largest: bool = True,
    ordered: bool = True,
    *,
    stable: bool = False,
) -> tuple[Array, Array]:
    """One right answer. Whether another is right too is for ``check_top_k`` to say."""
    rank = np.unique(widen(x), return_inverse=True)[1].reshape(x.shape)
    order = np.argsort(-rank if largest else rank, axis, kind="stable")
    indices = np.take(order, np.arange(k), axis).astype(np.int64)
    return np.take_along_axis(x, indices, axis), indices


def check_top_k(
    result: list[Array],
    x: Array,
    k: int,
    axis: int = -1,
    largest: bool = True,
    ordered: bool = True,
    *,
    stable: bool = False,
) -> str | None:
    """Say how the result breaks the definition, if it does.

    No standard ranks NaN, so NaNs may be taken or left. The numbers taken must be the best ones.
    """
    x, values, indices = (np.moveaxis(array, axis, -1) for array in (x, *result))
    if ((indices < 0) | (indices >= x.shape[-1])).any():
        return "an index is out of range"
    if (np.diff(np.sort(indices)) == 0).any():
        return "an index is repeated"
    if not np.array_equal(np.take_along_axis(x, indices, -1), values, equal_nan=True):
        return "an index does not point at its value"
    rank = np.unique(x, return_inverse=True)[1].reshape(x.shape)
    rank = np.where(x != x, x.size, -rank if largest else rank)
    best = np.argsort(rank, kind="stable")[..., :k]
    numbers_first = np.take_along_axis(indices, np.argsort(values != values, kind="stable"), -1)
    taken = np.take_along_axis(rank, numbers_first, -1)
    taken = taken if ordered else np.sort(taken)
    numbers = taken != x.size
    if (taken != np.take_along_axis(rank, best, -1))[numbers].any():
        return "the values are not the top k" + (" in order" if ordered else "")
    if stable and ordered and (numbers_first != best)[numbers].any():
        return "of two equal values, the one with the higher index comes first"
    return None
