"""Resampling of images to another size, channels first, as ONNX's Resize defines it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.interpolation import Filter, either, interpolate
from opconform_reference.precision import DType, accumulator, is_float, roundoff

_ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda position: np.ceil(position - 0.5),
    "round_prefer_ceil": lambda position: np.floor(position + 0.5),
}
_FLOAT32 = np.dtype(np.float32)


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

    def copies(self, antialias: bool) -> bool:
        """Whether each weight is 0 or 1, however the positions are computed."""
        widened = antialias and self.scale < 1
        return self.exact and not widened and bool((self.positions % 1 == 0).all())

    def outside(self, direction: int) -> Array:
        """Which positions are past the ends if rounding moves them outwards (1) or inwards (-1)."""
        drift = np.full(self.positions.shape, self.drift(_FLOAT32))
        drift[:1] = 0  # the first is the start of the region, with no step added
        beyond = np.maximum(-self.positions, self.positions - (self.length - 1))
        return np.asarray(beyond + direction * drift > 0)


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
    aspect: str = "stretch",
    extrapolation: float = 0.0,
    *,
    dtype: DType | None = None,
) -> Answer:
    """Resample all axes but the first two. ``dtype`` is that of weights and result, if not x's."""
    lengths, dtype = x.shape[2:], x.dtype if dtype is None else dtype
    rounded_to = None
    if mode != "nearest" and not is_float(x.dtype):
        if mode != "linear" or x.dtype.kind not in "iu" or x.itemsize > 1:
            raise ValueError("beside floats, only 8-bit images are filtered, and only linearly")
        rounded_to = None if is_float(dtype) else dtype
        x, dtype = x.astype(_FLOAT32), _FLOAT32
    spans = [roi[axis :: len(lengths)] if roi else (0.0, 1.0) for axis in range(len(lengths))]
    kernel = Filter(cubic_a if mode == "cubic" else None)

    def to(sizes: Sequence[int], scales: Sequence[float]) -> Answer:
        per_axis = zip(lengths, sizes, scales, spans, strict=True)
        axes = [_sampling(coordinates, *each) for each in per_axis]
        if mode == "nearest":
            answer = _nearest(x, axes, _ROUNDINGS[nearest])
        else:
            pairs = [_weights(axis, kernel, antialias, exclude_outside, dtype) for axis in axes]
            answer = interpolate(_filtered, x, [w for w, _ in pairs], [e for _, e in pairs], dtype)
        answer = _extrapolated(answer, axes, extrapolation) if roi else answer
        if rounded_to is None:
            return answer
        # The ends of a region, and the value outside it, may be rounded at any scale.
        passes = len(axes) if roi else sum(not axis.copies(antialias) for axis in axes)
        return _whole(answer, rounded_to, passes)

    def ratios(sizes: Sequence[int]) -> list[float]:
        return [size / length for size, length in zip(sizes, lengths, strict=True)]

    if sizes is None:
        assert scales is not None
        extents = [
            length * (end - start) for length, (start, end) in zip(lengths, spans, strict=True)
        ]
        return to([math.floor(n * scale) for n, scale in zip(extents, scales, strict=True)], scales)
    if aspect == "stretch":
        return to(sizes, ratios(sizes))
    if 0 in lengths:  # it has no aspect ratio
        return Answer(np.asarray(x[:, :, *[slice(0)] * len(lengths)], rounded_to), np.zeros(()))
    common = (min if aspect == "not_larger" else max)(ratios(sizes))
    fitted = [math.floor(common * length + 0.5) for length in lengths]
    # The text defines "scale" twice: as this common one, and as the ratio of an axis's lengths.
    return either(to(fitted, [common] * len(fitted)), to(fitted, ratios(fitted)))


def _whole(real: Answer, dtype: DType, passes: int) -> Answer:
    """The integers that a filtered image may have.

    No standard says how they are rounded. So each of the ``passes``, one for each axis that mixes
    pixels, may round its results either way, and by that move them by up to 1. Its weights may also
    have only ten bits, as in ONNX Runtime's NhwcUpsampleBilinearInteger, which adds 255 / 1024.
    Such a kernel rounds only once, so the whole stays within 1 for each axis of the image.
    """
    assert real.error is not None
    rank, ends = real.value.ndim - 2, np.iinfo(dtype)
    reach = min(passes * (1 + 255 / 1024), rank) + real.error
    options = [
        np.clip(np.rint(value) + step, np.ceil(value - reach), np.floor(value + reach))
        for value in (real.value, *real.also)
        for step in sorted(range(-rank, rank + 1), key=abs)
    ]
    value, *also = (np.clip(each, ends.min, ends.max).astype(dtype) for each in options)
    return Answer(value, also=tuple(also))


def _sampling(
    coordinates: str, length: int, size: int, scale: float, roi: Sequence[float]
) -> _Sampling:
    start, end = roi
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


def _nearest(x: Array, axes: Sequence[_Sampling], rounding: Callable[[Array], Array]) -> Answer:
    """Resample by the nearest pixel.

    Where rounding can move a position across a tie, either neighbour is right.
    """

    def pick(axis: _Sampling, direction: int) -> Array:
        moved = axis.positions + direction * axis.drift(_FLOAT32)
        return np.clip(rounding(np.round(moved, 10)), 0, axis.length - 1).astype(np.intp)

    def sample(picks: Sequence[Array]) -> Array:
        picked: tuple[Any, ...] = (slice(None), slice(None), *np.ix_(*picks))
        return np.asarray(x[picked])

    doubts = [(pick(axis, -1), pick(axis, 1)) for axis in axes]
    options = [pair[:1] if np.array_equal(*pair) else pair for pair in doubts]
    also = tuple(map(sample, product(*options))) if max(map(len, options)) > 1 else ()
    return Answer(sample([pick(axis, 0) for axis in axes]), also=also)


def _weights(
    axis: _Sampling, kernel: Filter, antialias: bool, exclude_outside: bool, dtype: DType
) -> tuple[Array, Array]:
    """The weight of each input pixel in each output pixel, and a bound on its error."""
    stretch = max(1 / axis.scale, 1) if antialias else 1
    margin = math.ceil(kernel.radius * stretch) + 1
    taps = np.arange(-margin, axis.length + margin)
    source = np.clip(taps, 0, axis.length - 1)[:, None] == np.arange(axis.length)
    counted = (taps >= 0) & (taps < axis.length) if exclude_outside else True

    def at(positions: Array) -> Array:
        raw = kernel(np.abs(taps - positions[:, None]) / stretch) * counted
        total = raw.sum(1, keepdims=True)  # zero only where the result is extrapolated
        return np.asarray(raw / np.where(total == 0, 1, total) @ source)

    working = accumulator(dtype)
    weights, drift = at(axis.positions), axis.drift(working)
    moved = np.maximum(*(np.abs(at(axis.positions + d) - weights) for d in (-drift, drift)))
    # Taps of weight zero may be read: those at the edge of the support, and the far ones of a
    # fixed-length antialiasing window that was pushed inwards at the border.
    distance = np.abs(taps - axis.positions[:, None])
    read = (distance <= (2 * margin - 1 if antialias else kernel.radius + 1)) @ source
    kept = (kernel(distance / stretch) * counted).sum(1, keepdims=True)
    # Excluding taps scales the error of the others up.
    evaluation = (
        kernel.roundings * roundoff(working) * np.maximum(stretch / np.where(kept > 0, kept, 1), 1)
    )
    # One weight may be found as 1 minus another that was already stored in the result's dtype.
    return weights, 2 * moved + (evaluation + roundoff(dtype)) * read


def _filtered(image: Array, matrices: Sequence[Array]) -> Array:
    for matrix in matrices:  # each axis in turn becomes the last
        image = np.moveaxis(image, 2, -1) @ matrix.T
    return image


def _extrapolated(answer: Answer, axes: Sequence[_Sampling], fill: float) -> Answer:
    """Put ``fill`` where a position lies outside the image.

    Where rounding can move a position across an end, the filled and the sampled value are right.
    """
    surely, perhaps = (
        reduce(np.logical_or.outer, (axis.outside(direction) for axis in axes))
        for direction in (-1, 1)
    )
    filler = np.array(fill).astype(answer.value.dtype)
    value, *also = (np.where(surely, filler, each) for each in (answer.value, *answer.also))
    if (perhaps & ~surely).any():
        also.append(np.where(perhaps, filler, value))
    if answer.error is None or answer.undefined is None:
        return Answer(value, also=tuple(also))
    return Answer(value, np.where(surely, 0, answer.error), answer.undefined & ~surely, tuple(also))
