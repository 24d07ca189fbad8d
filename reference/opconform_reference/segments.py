"""Reductions over the rows that share an id. A row with a negative id is dropped.

``in_place`` is for a framework that defines the result as one update after another. An ``empty``
segment holds the reduction's identity, the finite number that is nearest to that, or zero.
"""

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.multiplication import product
from opconform_reference.precision import float_format, is_float, widen
from opconform_reference.scattering import combined, positions, scatter, totals


def segment_sum(
    x: Array, segment_ids: Array, num_segments: int | None = None, *, in_place: bool = False
) -> Answer:
    shape, targets, rows = _segments(x, segment_ids, num_segments)
    if in_place:
        return scatter(np.zeros(shape, x.dtype), targets, rows, "add")
    return totals(shape, targets, rows)


def segment_prod(
    x: Array, segment_ids: Array, num_segments: int | None = None, *, in_place: bool = False
) -> Answer:
    shape, targets, rows = _segments(x, segment_ids, num_segments)

    def multiplied(factors: Array) -> Array:
        return combined(np.multiply, np.ones(shape, factors.dtype), targets, factors)

    if x.dtype.kind == "b":
        return Answer(multiplied(rows))
    counts = combined(np.add, np.zeros(shape), targets, np.ones(targets.shape))
    return product(multiplied, rows, counts, x.dtype, narrow=in_place)


def segment_max(
    x: Array, segment_ids: Array, num_segments: int | None = None, *, empty: str = "identity"
) -> Array:
    identity = -np.inf if is_float(x.dtype) else np.iinfo(x.dtype).min
    return _extreme(np.maximum, identity, empty, *_segments(x, segment_ids, num_segments))


def segment_min(
    x: Array, segment_ids: Array, num_segments: int | None = None, *, empty: str = "identity"
) -> Array:
    identity = np.inf if is_float(x.dtype) else np.iinfo(x.dtype).max
    return _extreme(np.minimum, identity, empty, *_segments(x, segment_ids, num_segments))


def _extreme(
    pick: np.ufunc, identity: float, empty: str, shape: tuple[int, ...], targets: Array, rows: Array
) -> Array:
    if is_float(rows.dtype):
        highest = float_format(rows.dtype).largest
        lowest = -highest
    else:
        lowest, highest = np.iinfo(rows.dtype).min, np.iinfo(rows.dtype).max
    fill = {"identity": identity, "lowest": lowest, "highest": highest, "zero": 0}[empty]
    start = widen(np.full(shape, fill, rows.dtype))
    start.flat[targets] = identity
    return combined(pick, start, targets, widen(rows))


def _segments(
    x: Array, segment_ids: Array, num_segments: int | None
) -> tuple[tuple[int, ...], Array, Array]:
    """The result's shape, and the rows with an id that is not negative with their places in it."""
    if num_segments is None:
        num_segments = int(segment_ids.max(initial=-1)) + 1
    if segment_ids.shape != x.shape[:1]:
        raise ValueError("each row needs one id")
    shape, kept = (num_segments, *x.shape[1:]), segment_ids >= 0
    return shape, positions(shape)[segment_ids[kept]], x[kept]
