"""Writing to the places that indices or a mask point at, and finding such places."""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.bags import embedding_bag
from opconform_reference.gathering import compress, gather_nd, stray_rows, take, take_along_axis
from opconform_reference.precision import DType
from opconform_reference.scattering import positions, scatter
from opconform_reference.segments import segment_max, segment_min, segment_prod, segment_sum

__all__ = [
    "compress",
    "embedding_bag",
    "gather_nd",
    "segment_max",
    "segment_min",
    "segment_prod",
    "segment_sum",
    "take",
    "take_along_axis",
]


def nonzero(
    x: Array, size: int | None = None, fill: int = -1, *, dtype: DType | None = None
) -> Array:
    """The indices of the elements that are not zero.

    There is a row for each axis and a column for each element, so that a scalar has an answer too.
    With a ``size``, the columns are cut or filled up to that number.
    """
    found = np.argwhere(x != 0)
    if size is not None:
        found = np.concatenate([found, np.full((size, x.ndim), fill)])[:size]
    return found.T.astype(dtype or np.int64)


def one_hot(
    indices: Array,
    depth: int,
    to: DType,
    axis: int = -1,
    values: Array | None = None,
    *,
    wrap: bool = True,
) -> Array:
    """Encode each index as a vector of ``depth`` elements, of which that one is on.

    ``values`` are those for off and on. An index outside the range turns nothing on.
    """
    classes = np.trunc(indices.astype(np.float64))  # what it rounds is far out of range anyway
    classes = np.where(wrap & (classes < 0), classes + depth, classes)
    hot = np.moveaxis(classes[..., None] == np.arange(depth), -1, axis)
    off_and_on = np.array([0, 1], to) if values is None else values
    return np.asarray(np.where(hot, off_and_on[1], off_and_on[0]))


def diag_embed(
    x: Array,
    offset: int = 0,
    axis1: int = -2,
    axis2: int = -1,
    rows: int | None = None,
    columns: int | None = None,
    padding: int = 0,
) -> Array:
    """A matrix for each vector along the last axis, with that vector on one diagonal.

    Its rows are along ``axis1`` of the result. It is square unless ``rows`` and ``columns`` say so.
    """
    along, side = np.arange(x.shape[-1]), x.shape[-1] + abs(offset)
    plane = (side if rows is None else rows, side if columns is None else columns)
    result = np.full((*x.shape[:-1], *plane), padding, x.dtype)
    result[..., along + max(-offset, 0), along + max(offset, 0)] = x
    return np.moveaxis(result, (-2, -1), (axis1, axis2))


def masked_fill(x: Array, mask: Array, value: Array) -> Array:
    return np.where(mask, value, x)


def dynamic_update_slice(
    x: Array, update: Array, start: Array, steps: list[int] | None = None, circular: bool = False
) -> Array:
    """A copy of ``x`` with ``update`` written into it at ``start``, in ``steps`` along each axis.

    A negative start counts from the end. The start is then moved so that the update fits, unless
    the axes are ``circular``, and it goes on at their beginning.
    """
    if not x.ndim == update.ndim == len(start):
        raise ValueError("the ranks differ")
    places = []
    strides = steps or [1] * x.ndim
    for n, length, first, step in zip(x.shape, update.shape, start.tolist(), strides, strict=True):
        span = max((length - 1) * step + 1, 0)
        if span > n:
            raise ValueError("the update does not fit")
        first = first if circular else min(max(first + n * (first < 0), 0), n - span)
        places.append(np.arange(first, first + span, step) % max(n, 1))
    result = x.copy()
    result[np.ix_(*places)] = update
    return result


def put_along_axis(
    x: Array,
    indices: Array,
    values: Array,
    axis: int | None = -1,
    fit: str = "broadcast",
    reduction: str = "none",
    lenient: bool = False,
) -> Answer:
    """Scatter values along one axis. If ``lenient``, one with an index out of range is dropped."""
    mode = "fill" if lenient else "raise"
    targets = take_along_axis(positions(x.shape), indices, axis, fit, mode, fill=-1)
    if fit == "broadcast":
        values = np.broadcast_to(values, targets.shape)
    if lenient:
        targets, values = targets[targets >= 0], values[targets >= 0]
    return scatter(x, targets, values, reduction)


def scatter_reduce(
    x: Array,
    indices: Array,
    values: Array,
    axis: int = 0,
    reduction: str = "add",
    include_self: bool = True,
    alpha: float = 1,
) -> Answer:
    """Combine values with the elements that ``indices`` point at along one axis.

    A vector of ``indices`` points at whole slices. ``values`` beyond the indices are ignored.
    """
    if indices.ndim == 1:
        targets = take(positions(x.shape), indices, axis)
    else:
        targets = take_along_axis(positions(x.shape), indices, axis, "corner")
    values = values[tuple(map(slice, targets.shape))]
    return scatter(x, targets, values, reduction, include_self=include_self, alpha=alpha)


def scatter_nd(
    x: Array,
    indices: Array,
    updates: Array,
    reduction: str = "none",
    lenient: bool = False,
    *,
    last_wins: bool = False,
) -> Answer:
    """Scatter each update to the slice that its row of ``indices`` picks.

    If ``lenient``, an update whose row is out of range is dropped.
    """
    if lenient:
        kept = ~stray_rows(indices, x.shape)
        indices, updates = indices[kept], updates[kept]
    targets = gather_nd(positions(x.shape), indices)
    return scatter(x, targets, updates, "last" if last_wins and reduction == "none" else reduction)


def scatter_nd_add(x: Array, indices: Array, updates: Array, lenient: bool = False) -> Answer:
    return scatter_nd(x, indices, updates, "add", lenient)
