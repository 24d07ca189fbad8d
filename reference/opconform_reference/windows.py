"""The sliding windows that convolution and pooling share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from opconform_reference.answer import Answer, Array

Sizes = Sequence[int]


@dataclass(frozen=True)
class Windows:
    """Windows over the axes after batch and channel.

    ``padding`` is ``explicit`` (by ``pads``: all beginnings, then all ends), ``valid``,
    ``same_upper`` or ``same_lower``, which say where an odd element of padding goes. Negative
    ``pads`` crop the image.
    """

    kernel: Sizes
    strides: Sizes
    dilations: Sizes
    padding: str
    pads: Sizes | None
    ceil_mode: bool = False

    @property
    def spans(self) -> list[int]:
        """How far a window reaches along each axis."""
        return [self._span(axis) for axis in range(len(self.kernel))]

    def readings(self, image: Sizes, may_crop: bool) -> list["Windows"]:
        """These windows, and if ``may_crop`` those of a "same" padding that may be negative."""
        if not (may_crop and self.padding.startswith("same")):
            return [self]
        pairs = [self._same_pads(axis, size, crop=True) for axis, size in enumerate(image)]
        pads = [pair[end] for end in (0, 1) for pair in pairs]
        return [self, replace(self, padding="explicit", pads=pads)]

    def counts(self, image: Sizes) -> list[int]:
        """The number of windows along each axis."""
        return [len(self._starts(axis, size)) for axis, size in enumerate(self._checked(image))]

    def of(self, x: Array, fill: object) -> Array:
        """A copy of ``x`` with the axes (batch, channel, element of the window, *positions)."""
        shape, inner, counts = list(x.shape[:2]), [slice(None)] * 2, []
        uncropped = [slice(None)] * 2
        for axis, size in enumerate(self._checked(x.shape[2:])):
            starts = self._starts(axis, size)
            shape.append(max([size, *(last + self._span(axis) for last in starts[-1:])]))
            shape[-1] -= starts.start
            inner.append(slice(max(-starts.start, 0), size - starts.start))
            uncropped.append(slice(max(starts.start, 0), None))
            counts.append(len(starts))
        padded = np.full(shape, fill, x.dtype)
        padded[tuple(inner)] = x[tuple(uncropped)]
        steps = [*padded.strides[:2]]
        for factors in (self.dilations, self.strides):
            steps += [a * b for a, b in zip(padded.strides[2:], factors, strict=True)]
        view = as_strided(padded, (*shape[:2], *self.kernel, *counts), steps)
        return np.ascontiguousarray(view).reshape(*shape[:2], math.prod(self.kernel), *counts)

    def covered(self, image: Sizes, *, padding: bool = False) -> Array:
        """How many elements of the image, or of the padded image, each window holds."""
        total = np.ones((), np.int64)
        for axis, size in enumerate(self._checked(image)):
            starts = self._starts(axis, size)
            places = np.add.outer(
                np.arange(starts.start, starts.stop, starts.step),
                np.arange(self.kernel[axis]) * self.dilations[axis],
            )
            before, after = self._pads(axis, size) if padding else (0, 0)
            held = (places >= -before) & (places < size + after)
            total = np.multiply.outer(total, held.sum(1))
        return total

    def _checked(self, image: Sizes) -> Sizes:
        if len(image) != len(self.kernel) or not all(self.kernel) or not all(image):
            raise ValueError(f"a kernel of {self.kernel} cannot slide over an image of {image}")
        return image

    def _span(self, axis: int) -> int:
        return (self.kernel[axis] - 1) * self.dilations[axis] + 1

    def _pads(self, axis: int, size: int) -> Sizes:
        if not self.padding.startswith("same"):
            return self.pads[axis :: len(self.kernel)] if self.pads else (0, 0)
        return self._same_pads(axis, size, crop=False)

    def _same_pads(self, axis: int, size: int, *, crop: bool) -> Sizes:
        total = self._span(axis) - 1 - (size - 1) % self.strides[axis]
        total = total if crop else max(total, 0)
        halves = (total // 2, total - total // 2)
        return halves if self.padding == "same_upper" else halves[::-1]

    def _starts(self, axis: int, size: int) -> range:
        """Where each window starts, counted from the first element of the image."""
        stride, (before, after) = self.strides[axis], self._pads(axis, size)
        room = before + size + after - self._span(axis)
        count = room // stride + 1
        if self.ceil_mode:
            count = -(-room // stride) + 1
            # ONNX and torch both drop a window that would start in the end padding.
            count -= (count - 1) * stride >= before + size
        if count < 0:
            raise ValueError("the window is longer than the padded image and a stride")
        return range(-before, count * stride - before, stride)


@dataclass(frozen=True)
class AdaptiveWindows:
    """``counts`` windows along each axis, each the shortest that holds its equal part of it."""

    counts: Sizes

    def of(self, x: Array, fill: object) -> Array:
        """As `Windows.of`. The shorter windows are filled up."""
        rank = len(self.counts)
        padded = np.full((*x.shape[:2], *(n + 1 for n in x.shape[2:])), fill, x.dtype)
        padded[:, :, *map(slice, x.shape[2:])] = x
        places = []
        for axis, (starts, ends) in enumerate(self._ends(x.shape[2:])):
            taps = starts + np.arange((ends - starts).max(initial=1))[:, None]
            others = [each for each in range(2 * rank) if each % rank != axis]
            places.append(np.expand_dims(np.where(taps < ends, taps, -1), others))
        index: Any = (slice(None), slice(None), *places)
        taken = padded[index]
        window = math.prod(taken.shape[2 : 2 + rank])
        return np.asarray(taken.reshape(*x.shape[:2], window, *self.counts))

    def covered(self, image: Sizes) -> Array:
        """How many elements each window holds."""
        total = np.ones((), np.int64)
        for starts, ends in self._ends(image):
            total = np.multiply.outer(total, ends - starts)
        return total

    def _ends(self, image: Sizes) -> list[tuple[Array, Array]]:
        if len(image) != len(self.counts) or not all(image):
            raise ValueError(f"an image of {image} cannot be divided into {self.counts} windows")
        edges = [(np.arange(m + 1) * n, m) for n, m in zip(image, self.counts, strict=True)]
        return [(each[:-1] // m, -(-each[1:] // m)) for each, m in edges]


def any_of(answers: Sequence[Answer]) -> Answer:
    """An answer that accepts each element that is right by one of `Windows.readings`."""
    first, *others = answers
    for other in others:
        error = None if other.error is None else np.maximum(np.asarray(first.error), other.error)
        undefined = np.logical_or(np.asarray(first.undefined), np.asarray(other.undefined))
        first = Answer(first.value, error, undefined, (*first.also, other.value, *other.also))
    return first
