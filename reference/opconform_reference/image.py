"""Image resampling, channels first, as ONNX's Resize defines it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import (
    DType,
    accumulator,
    finite_size,
    float_format,
    roundoff,
    widen,
)

_ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda position: np.ceil(position - 0.5),
    "round_prefer_ceil": lambda position: np.floor(position + 0.5),
}


@dataclass(frozen=True)
class _Sampling:
    """Where the output's pixels lie along one axis of the input."""

    length: int
    scale: float
    positions: Array
    exact: bool  # whether every formula for the positions is free of rounding

    def drift(self, dtype: DType) -> float:
        """How far four roundings in ``dtype`` can move a position."""
        return 0.0 if self.exact else 4 * roundoff(dtype) * (self.length + 1)


def resize(
    x: Array,
    sizes: Sequence[int] | None = None,
    scales: Sequence[float] | None = None,
    mode: str = "nearest",
    coordinates: str = "half_pixel",
    nearest: str = "round_prefer_floor",
    cubic_a: float = -0.75,
    exclude_outside: bool = False,
    antialias: bool = False,
    roi: Sequence[float] | None = None,
    *,
    dtype: DType | None = None,
) -> Answer:
    """Resample height and width. ``dtype`` is that of the weights and the result, if not x's."""
    rows, columns = (
        _sampling(
            x.shape[2 + axis],
            sizes[axis] if sizes else None,
            scales[axis] if scales else None,
            coordinates,
            roi[axis::2] if roi else (0.0, 1.0),
        )
        for axis in range(2)
    )
    if mode == "nearest":
        return _nearest(x, rows, columns, _ROUNDINGS[nearest])
    kernel = _triangle if mode == "linear" else lambda distance: _keys(distance, cubic_a)
    dtype = x.dtype if dtype is None else dtype
    radius = 1 if mode == "linear" else 2
    down, across = (
        _weights(axis, kernel, radius, antialias, exclude_outside, dtype)
        for axis in (rows, columns)
    )
    return _interpolate(x, down, across, dtype)


def _sampling(
    length: int, size: int | None, scale: float | None, coordinates: str, roi: Sequence[float]
) -> _Sampling:
    start, end = roi
    if size is None:
        assert scale is not None
        size = math.floor(length * (end - start) * scale)
    else:
        scale = size / length
    pixel = np.arange(size, dtype=np.float64)
    if coordinates in ("align_corners", "tf_crop_and_resize"):
        step = (end - start) * (length - 1) / max(size - 1, 1)
        centred = size == 1 and coordinates == "tf_crop_and_resize"
        positions = ((start + end) / 2 if centred else start) * (length - 1) + pixel * step
    else:
        step = 1 / scale
        positions = pixel * step if coordinates == "asymmetric" else (pixel + 0.5) * step - 0.5
    if coordinates == "pytorch_half_pixel" and size == 1:
        positions = np.zeros(1)
    if coordinates == "half_pixel_symmetric":
        positions = positions + (length - size * step) / 2
    power_of_two = step == 0 or math.frexp(step)[0] == 0.5
    return _Sampling(
        length, scale, positions, power_of_two and coordinates != "half_pixel_symmetric"
    )


def _nearest(
    x: Array, rows: _Sampling, columns: _Sampling, rounding: Callable[[Array], Array]
) -> Answer:
    """Where rounding can move a position across a tie, either neighbour is right."""

    def pick(axis: _Sampling, direction: int) -> Array:
        moved = axis.positions + direction * axis.drift(np.dtype(np.float32))
        return np.clip(rounding(np.round(moved, 10)), 0, axis.length - 1).astype(np.intp)

    def sample(down: int, across: int) -> Array:
        return x[:, :, pick(rows, down)[:, None], pick(columns, across)]

    return Answer(sample(0, 0), also=tuple(sample(i, j) for i in (-1, 1) for j in (-1, 1)))


def _triangle(distance: Array) -> Array:
    return np.asarray(np.maximum(1 - distance, 0))


def _keys(d: Array, a: float) -> Array:
    near = ((a + 2) * d - (a + 3)) * d * d + 1
    far = ((a * d - 5 * a) * d + 8 * a) * d - 4 * a
    return np.where(d <= 1, near, np.where(d < 2, far, 0))


def _weights(
    axis: _Sampling,
    kernel: Callable[[Array], Array],
    radius: int,
    antialias: bool,
    exclude_outside: bool,
    dtype: DType,
) -> tuple[Array, Array]:
    """The weight of each input pixel in each output pixel, and a bound on its error."""
    stretch = max(1 / axis.scale, 1) if antialias else 1
    margin = math.ceil(radius * stretch) + 1
    taps = np.arange(-margin, axis.length + margin)
    source = np.clip(taps, 0, axis.length - 1)[:, None] == np.arange(axis.length)
    counted = (taps >= 0) & (taps < axis.length) if exclude_outside else True

    def at(positions: Array) -> Array:
        raw = kernel(np.abs(taps - positions[:, None]) / stretch) * counted
        return np.asarray(raw / raw.sum(1, keepdims=True) @ source)

    working = accumulator(dtype)
    weights, drift = at(axis.positions), axis.drift(working)
    moved = np.maximum(*(np.abs(at(axis.positions + d) - weights) for d in (-drift, drift)))
    # Taps of weight zero may be read: those at the edge of the support, and the far ones of a
    # fixed-length antialiasing window that was pushed inwards at the border.
    distance = np.abs(taps - axis.positions[:, None])
    read = (distance <= (2 * margin - 1 if antialias else radius + 1)) @ source
    kept = (kernel(distance / stretch) * counted).sum(1, keepdims=True)
    # The cubic's terms reach 24 |a| before they cancel; excluding taps scales their error up.
    evaluation = (4 if radius == 1 else 48) * roundoff(working) * np.maximum(stretch / kept, 1)
    # One weight may be found as 1 minus another that was already stored in the result's dtype.
    return weights, 2 * moved + (evaluation + roundoff(dtype)) * read


def _interpolate(
    x: Array, down: tuple[Array, Array], across: tuple[Array, Array], dtype: DType
) -> Answer:
    (rows, row_error), (columns, column_error) = down, across

    def apply(left: Array, image: Array, right: Array) -> Array:
        return np.asarray(left @ image @ right.T)

    wide = widen(x)
    finite, size = np.isfinite(wide), finite_size(wide)
    value = apply(rows, np.where(finite, wide, 0), columns)
    error = apply(row_error, size, np.abs(columns) + column_error)
    error = error + apply(np.abs(rows), size, column_error)
    # Both passes may store their weights and their sums in the result's dtype.
    error = error + 4 * roundoff(dtype) * apply(np.abs(rows), size, np.abs(columns))
    form = float_format(accumulator(dtype))
    read_rows, read_columns = (row_error > 0) * 1.0, (column_error > 0) * 1.0
    undefined = apply(read_rows, size, read_columns) > form.largest / 4
    undefined |= apply(np.abs(rows), size, np.abs(columns)) > float_format(dtype).largest
    if not finite.all():
        # A NaN with real weight must show. 0 * NaN and inf - inf depend on the formula.
        heavy_rows, heavy_columns = np.abs(rows) > 0.01, np.abs(columns) > 0.01
        poisoned = apply(heavy_rows, np.isnan(wide), heavy_columns)
        undefined |= (apply(read_rows, ~finite, read_columns) > 0) & ~poisoned
        value = np.where(poisoned, np.nan, value)
    return Answer(value, error + 32 * form.smallest_normal, undefined)
