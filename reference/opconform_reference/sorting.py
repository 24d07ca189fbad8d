"""Sorting, searching and selection by rank."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.counting import bincount, check_histogram, histogram
from opconform_reference.precision import is_float, sortable
from opconform_reference.sets import check_unique, check_unique_counts, isin, unique, unique_counts

__all__ = [
    "argsort",
    "bincount",
    "check_argsort",
    "check_histogram",
    "check_sort",
    "check_top_k",
    "check_unique",
    "check_unique_counts",
    "histogram",
    "isin",
    "searchsorted",
    "sort",
    "top_k",
    "unique",
    "unique_counts",
]


def sort(
    x: Array, axis: int | None = -1, descending: bool = False, *, nan_largest: bool = False
) -> Answer:
    """The sorted values, as one right answer. ``check_sort`` says where else a NaN may go.

    Where a row has zeros of both signs, each may have either.
    """
    # NumPy's quicker sorts may turn one zero into the other.
    signed = is_float(x.dtype) and ((x == 0) & np.signbit(x)).any()
    ascending = np.sort(sortable(x), axis, stable=bool(signed))
    value = np.flip(ascending, axis) if descending else ascending
    if not signed:
        return Answer(value)
    zero, negative = value == 0, np.signbit(value)
    mixed = (zero & negative).any(axis, keepdims=True) & (zero & ~negative).any(axis, keepdims=True)
    return Answer(value, also=(np.where(zero & mixed, -value, value),))


def check_sort(
    result: list[Array],
    x: Array,
    axis: int | None = -1,
    descending: bool = False,
    *,
    nan_largest: bool = False,
) -> str | None:
    """Say how the result breaks the definition of sorting, if it does.

    The array API standard lets a NaN go anywhere. The numbers around it must be in order.
    """
    x = x.ravel() if axis is None else np.moveaxis(x, axis, -1)
    values = np.moveaxis(result[0], axis or 0, -1)
    values, ascending = values[..., ::-1] if descending else values, np.sort(sortable(x))
    if not np.array_equal(np.sort(sortable(values)), ascending, equal_nan=True):
        return "the values are not those of the input"
    if (values[values == values] != ascending[ascending == ascending]).any():
        return "the numbers are out of order"
    if nan_largest and not np.array_equal(values, ascending, equal_nan=True):
        return "a NaN is not ranked above the numbers"
    return None


def argsort(
    x: Array,
    axis: int | None = -1,
    descending: bool = False,
    stable: bool = True,
    *,
    nan_largest: bool = False,
) -> Array:
    """The indices of a stable sort. ``check_argsort`` says whether others are right too."""
    keys = sortable(x)
    if not descending:
        return np.argsort(keys, axis, kind="stable").astype(np.int64)
    backwards = np.argsort(np.flip(keys, axis), axis, kind="stable")
    return (np.size(x, axis) - 1 - np.flip(backwards, axis)).astype(np.int64)


def check_argsort(
    result: list[Array],
    x: Array,
    axis: int | None = -1,
    descending: bool = False,
    stable: bool = True,
    *,
    nan_largest: bool = False,
) -> str | None:
    """Say how the indices fail to sort ``x``, if they do.

    The rules are those of ``check_sort``. The standard also lets -0 count as less than 0, or as
    equal to it.
    """
    x = x.ravel() if axis is None else np.moveaxis(x, axis, -1)
    order = np.moveaxis(result[0], axis or 0, -1)
    if (np.sort(order) != np.arange(x.shape[-1])).any():
        return "the indices are no permutation"
    values = np.take_along_axis(x, order, -1)
    if problem := check_sort([values], x, -1, descending, nan_largest=nan_largest):
        return problem
    if not stable:
        return None
    numbers = values == values
    rows, values, order = (
        np.nonzero(numbers.reshape(-1, x.shape[-1]))[0],
        values[numbers],
        order[numbers],
    )
    tied = (np.diff(rows) == 0) & (values[1:] == values[:-1])
    swapped, signs = np.diff(order) < 0, np.diff(np.copysign(1, values).astype(np.int8))
    misplaced = np.where(signs == 0, swapped, (signs > 0) == descending)
    if (tied & swapped).any() and (tied & misplaced).any():
        return "two equal values have changed places"
    return None


def searchsorted(
    x: Array,
    values: Array,
    side: str = "left",
    sorter: Array | None = None,
    *,
    nan_largest: bool = False,
) -> Answer:
    """The places at which to insert ``values`` into the sorted ``x``.

    Leading axes of ``x`` are batches, which ``values`` has too.
    """
    batch = x.shape[:-1]
    if (batch and values.shape[:-1] != batch) or (sorter is not None and sorter.shape != x.shape):
        raise ValueError("the shapes do not fit")
    x, values = sortable(x), sortable(values)
    x = x if sorter is None else np.take_along_axis(x, sorter, -1)
    places = np.zeros(values.shape, np.int64)
    for row in np.ndindex(batch):
        places[row] = x[row].searchsorted(values[row], "left" if side == "left" else "right")
    if nan_largest or not is_float(x.dtype):
        return Answer(places)

    def count(found: Array) -> Array:
        return np.asarray(found.sum(-1, keepdims=bool(batch)))

    # The standard lets -0 count as less than 0.
    negative, zero = np.signbit(values), values == 0
    if side == "left":
        signed = places + (zero & ~negative) * count((x == 0) & np.signbit(x))
    else:
        signed = places - (zero & negative) * count((x == 0) & ~np.signbit(x))
    # It ranks no NaN, which may so go before the numbers, or to either end of the NaNs after them.
    numbers = count(x == x)
    others = [np.where(np.isnan(values), at, signed) for at in (0, numbers, x.shape[-1])]
    # A row with no number is sorted too if NaN comes first.
    return Answer(places, also=(*others, np.where(numbers == 0, x.shape[-1], places)))


def top_k(
    x: Array,
    k: int,
    axis: int = -1,
    largest: bool = True,
    ordered: bool = True,
    *,
    stable: bool = False,
) -> tuple[Array, Array]:
    """The ``k`` best values and their indices. ``check_top_k`` says which others are right."""
    indices = np.take(argsort(x, axis, descending=largest), np.arange(k), axis)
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
    With ``stable`` the lower index wins a tie, whether or not the result is ``ordered``.
    """
    x, values, indices = (np.moveaxis(array, axis, -1) for array in (x, *result))
    if ((indices < 0) | (indices >= x.shape[-1])).any():
        return "an index is out of range"
    if (np.diff(np.sort(indices)) == 0).any():
        return "an index is repeated"
    pointed_at = np.take_along_axis(x, indices, -1)
    if not np.array_equal(pointed_at, values, equal_nan=True):
        return "an index does not point at its value"
    if (np.signbit(pointed_at) != np.signbit(values))[values == 0].any():
        return "a zero has changed its sign"
    rank = np.unique(sortable(x), return_inverse=True)[1].reshape(x.shape)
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
    if stable and not ordered:
        chosen, due = (np.sort(np.where(numbers, each, -1)) for each in (numbers_first, best))
        if (chosen != due).any():
            return "of two equal values, the one with the higher index is taken"
    return None
