"""Reading the places that indices or a mask point at."""

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact


def take(
    x: Array, indices: Array, axis: int | None = None, mode: str = "raise", fill: int | None = None
) -> Array:
    if axis is None:
        x, axis = x.ravel(), 0
    return np.asarray(np.take(*_in_range(x, indices, axis, mode, fill), axis))


def take_along_axis(
    x: Array,
    indices: Array,
    axis: int | None = -1,
    fit: str = "broadcast",
    mode: str = "raise",
    fill: int | None = None,
) -> Array:
    """Pick elements along one axis.

    On the other axes ``indices`` is equal to ``x``, broadcasts with it or covers a corner.
    """
    if axis is None:
        x, axis = x.ravel(), 0
    lengths = list(indices.shape)
    lengths[axis] = x.shape[axis]
    if fit == "corner":
        x = x[tuple(map(slice, lengths))]
    if fit != "broadcast" and x.shape != tuple(lengths):
        raise ValueError("the indices do not fit the other axes")
    return np.take_along_axis(*_in_range(x, indices, axis, mode, fill), axis)


def gather_nd(x: Array, indices: Array, batch_dims: int = 0, lenient: bool = False) -> Array:
    """Gather slices: each row of ``indices`` picks one of ``x``, within its own batch.

    If ``lenient``, a row that is out of range gives zeros.
    """
    rows = indices.shape[:-1]
    if rows[:batch_dims] != x.shape[:batch_dims]:
        raise ValueError("the batches differ")
    if lenient:
        stray = stray_rows(indices, x.shape[batch_dims:])
        result = gather_nd(x, np.where(stray[..., None], 0, indices), batch_dims)
        result[stray] = 0
        return result
    batches = np.indices(rows, sparse=True)[:batch_dims]
    picked = x[(*batches, *np.moveaxis(indices, -1, 0))]
    # An empty row picks all of its batch, as in TensorFlow, and indexing alone would do that once.
    return np.array(np.broadcast_to(picked, rows + x.shape[batch_dims + indices.shape[-1] :]))


def compress(
    x: Array, condition: Array, axis: int | None = None, size: int | None = None, fill: int = 0
) -> Array:
    """The slices where ``condition`` holds, cut or filled up to ``size`` if that is given."""
    if len(condition) > np.size(x, axis):
        raise ValueError("the condition is longer than the axis")
    chosen = np.compress(condition, x, axis)
    return chosen if size is None else take(chosen, np.arange(size), axis, "fill", fill)


def stray_rows(indices: Array, shape: tuple[int, ...]) -> Array:
    """True for each row of indices that points past either end of one of the first axes."""
    sizes = np.array(shape[: indices.shape[-1]], np.int64)
    return np.asarray(((indices >= sizes) | (indices < -sizes)).any(-1))


def _in_range(
    x: Array, indices: Array, axis: int, mode: str, fill: int | None
) -> tuple[Array, Array]:
    """A tensor and indices within it, which pick what these indices do under the ``mode``."""
    n = x.shape[axis]
    if mode == "fill":
        shape = list(x.shape)
        shape[axis] = 1
        spare = np.full(shape, _invalid(x) if fill is None else fill, x.dtype)
        stray = stray_rows(indices[..., None], (n,))
        return np.concatenate([x, spare], axis), np.where(stray, n, indices % max(n, 1))
    if mode == "wrap" and n:
        return x, indices % n
    return x, np.clip(indices, 0, n - 1) if mode == "clip" and n else indices


def _invalid(x: Array) -> float:
    """JAX's default for an element that is out of range."""
    if is_inexact(x.dtype):
        return np.nan
    if x.dtype.kind == "b":
        return True
    return np.iinfo(x.dtype).min if x.dtype.kind == "i" else np.iinfo(x.dtype).max
