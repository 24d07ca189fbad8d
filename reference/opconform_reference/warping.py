"""Sampling of images at the points of a grid, as ONNX's GridSample defines it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.interpolation import Filter, either, interpolate
from opconform_reference.precision import DType, accumulator, float_format, roundoff, widen

# The share of a pixel by which half precision may move a position. With more, the bound would begin
# to hide a missing tap of the cubic filter.
_MOST_DRIFT = 1 / 256
# Pixels beyond the image, from where no filter reaches it.
_MARGIN = 4


def grid_sample(
    x: Array,
    grid: Array,
    mode: str = "linear",
    padding: str = "zeros",
    align_corners: bool = False,
    *,
    for_nan: float | None = None,
) -> Answer:
    """Sample images at the points of a grid.

    The last axis of ``grid`` lists coordinates from the innermost axis of ``x`` outwards. A
    point that is far outside, even at infinity, gets the padding. One with a NaN is undefined,
    unless ``for_nan`` is the coordinate to take in its place.
    """
    lengths = x.shape[2:]
    if grid.ndim != x.ndim or grid.shape[-1] != len(lengths) or len(grid) != len(x) or 0 in lengths:
        raise ValueError(f"a grid of shape {grid.shape} does not fit images of shape {x.shape}")
    if for_nan is not None:
        grid = np.where(np.isnan(grid), np.array(for_nan, grid.dtype), grid)
    axes = [
        _Axis(grid[..., -1 - axis], length, padding, align_corners)
        for axis, length in enumerate(lengths)
    ]
    answer = _nearest(x, axes) if mode == "nearest" else _filtered(x, axes, mode, padding)
    lost = np.any([axis.lost for axis in axes], 0)[:, None]
    if not lost.any():
        return answer
    return replace(answer, undefined=lost if answer.undefined is None else lost | answer.undefined)


def _filtered(x: Array, axes: Sequence["_Axis"], mode: str, padding: str) -> Answer:
    kernel = Filter(-0.75 if mode == "cubic" else None)
    if padding != "border":
        return _interpolated(x, axes, kernel, [axis.position for axis in axes])
    clamped = [np.clip(axis.position, 0, axis.length - 1) for axis in axes]
    if mode == "linear":
        return _interpolated(x, axes, kernel, clamped)
    # "Border values for out-of-bound locations" may mean those of the taps or that of the point.
    # Only the cubic filter tells them apart.
    moved = [
        np.where(a.outside, inside, a.position) for a, inside in zip(axes, clamped, strict=True)
    ]
    return either(
        _interpolated(x, axes, kernel, [axis.position for axis in axes]),
        _interpolated(x, axes, kernel, moved),
    )


class _Axis:
    """Where the points lie along one axis of the image, in pixels, and what lies past its ends."""

    def __init__(self, coordinate: Array, length: int, padding: str, align_corners: bool) -> None:
        self.length, self._padding, self._aligned = length, padding, align_corners
        wide = widen(coordinate)
        offset = wide * (length - align_corners) / 2
        self.outside = np.abs(wide) > 1
        # Three roundings give the position, and three more may reflect it.
        roundings = np.where(self.outside & (padding == "reflection"), 6, 3)
        reach = (np.abs(wide) + 1) * length / 2 + 1

        def drift(dtype: DType) -> Array:
            # With so few bits, every formula for the position is free of rounding.
            room = 2.0 ** min(float_format(dtype).digits - 7, 15)
            exact = (wide * 64 % 1 == 0) & (np.abs(wide) * length < room / 2) & (reach <= room)
            return np.where(exact, 0, roundings * roundoff(dtype) * reach)

        # A position may be computed in the grid's own dtype. By the standard model it is then the
        # exact one of a coordinate that is a few ulp away, which is as good as the grid is. That
        # is allowed only while it is harmless, as a narrow accumulator is.
        in_own_dtype = np.minimum(drift(coordinate.dtype), _MOST_DRIFT)
        moved = np.maximum(drift(accumulator(coordinate.dtype)), in_own_dtype)
        # No rounding matters to a point whose taps are all padding, or to a factor of zero.
        far = (np.abs(offset) > 0.51 * length + _MARGIN) & (padding != "reflection")
        moved = np.where(far | (length == align_corners), 0, moved)
        # Rounding may move a point past its neighbours: along millions of pixels, or reflections.
        self.lost = np.isnan(offset) | ~(moved < 0.5)
        position = offset + (length - 1) / 2
        position = np.where(far, np.clip(position, -_MARGIN, length - 1 + _MARGIN), position)
        self.position, self.drift = np.where(self.lost, 0, position), np.where(self.lost, 0, moved)

    def source(self, taps: Array) -> Array:
        """The pixel that each tap reads; -1 stands for a zero."""
        taps = taps.astype(np.intp)
        if self._padding == "zeros":
            return np.where((taps >= 0) & (taps < self.length), taps, -1)
        if self._padding == "border":
            return np.clip(taps, 0, self.length - 1)
        # The mirror is at the centre of the last pixel if corners are aligned, or else at its edge.
        period = max(2 * (self.length - self._aligned), 1)
        taps = taps % period
        return np.where(taps < self.length, taps, period - taps - (not self._aligned))

    def neighbours(self) -> Array:
        """The nearest pixel, and the two that rounding may pick instead."""
        # A tie goes to the even pixel, and a reflection before or after that changes which it is.
        reflected = self.outside & (self._padding == "reflection")
        doubt = np.where(reflected, np.maximum(self.drift, 2.0**-20), self.drift)
        return self.source(np.rint([self.position, self.position - doubt, self.position + doubt]))


def _with_zero_border(x: Array) -> Array:
    """The images with channels last, and with zeros at the index -1 of each of their axes."""
    padded = np.zeros((len(x), *(n + 1 for n in x.shape[2:]), x.shape[1]), x.dtype)
    padded[:, *map(slice, x.shape[2:])] = np.moveaxis(x, 1, -1)
    return padded


def _nearest(x: Array, axes: Sequence[_Axis]) -> Answer:
    images, batch = _with_zero_border(x), np.arange(len(x)).reshape(-1, *[1] * len(axes))

    def sample(picks: Sequence[Array]) -> Array:
        return np.moveaxis(np.asarray(images[batch, *picks]), -1, 1)

    picks = [axis.neighbours() for axis in axes]
    doubts = [each[1:] if (each != each[0]).any() else each[:1] for each in picks]
    value, also = sample([each[0] for each in picks]), tuple(map(sample, product(*doubts)))
    return Answer(value, also=also)


def _interpolated(
    x: Array, axes: Sequence[_Axis], kernel: Filter, positions: Sequence[Array]
) -> Answer:
    rank, points = len(axes), positions[0].shape
    # A window around the nearest pixel holds every tap that rounding can bring into reach.
    window = np.arange(-kernel.radius, kernel.radius + 1)
    sources, weights, errors = [], [], []
    for number, (axis, position) in enumerate(zip(axes, positions, strict=True)):
        taps = np.rint(position.reshape(-1, 1)) + window
        distance, drift = np.abs(taps - position.reshape(-1, 1)), axis.drift.reshape(-1, 1)
        spread = [len(window) if each == number else 1 for each in range(rank)]
        sources.append(axis.source(taps).reshape(len(taps), *spread))
        weights.append(kernel(distance))
        # The slope of the linear filter is 1, and that of the cubic at most 1.35.
        error = (1 if kernel.a is None else 1.35) * drift + roundoff(x.dtype)
        error = error + kernel.roundings * roundoff(accumulator(x.dtype))
        # A point that is moved to the first pixel reads the next ones with a weight of zero.
        folded = np.abs(position.reshape(-1, 1) - (axis.length - 1) / 2) >= (axis.length - 1) / 2
        errors.append(np.where((distance <= kernel.radius + drift) | folded, error, 0))
    batch = np.repeat(np.arange(len(x)), math.prod(points[1:])).reshape(-1, *[1] * rank)

    def apply(pixels: Array, factors: Sequence[Array]) -> Array:
        for factor in factors:
            pixels = np.einsum("pt...,pt->p...", pixels, factor)
        return np.moveaxis(pixels.reshape(*points, x.shape[1]), -1, 1)

    return interpolate(apply, _with_zero_border(x)[batch, *sources], weights, errors, x.dtype)
