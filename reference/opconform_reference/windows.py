"""The sliding windows that convolution and pooling share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opconform_reference.answer import Array


@dataclass(frozen=True)
class Windows:
    """Windows over the axes after batch and channel.

    ``padding`` is ``explicit`` (by ``pads``: all beginnings, then all ends), ``valid``,
    ``same_upper`` or ``same_lower``, which say where an odd element of padding goes.
    """

    kernel: Sequence[int]
    strides: Sequence[int]
    dilations: Sequence[int]
    padding: str
    pads: Sequence[int] | None
    ceil_mode: bool = False

    def of(self, x: Array, fill: object) -> Array:
        """A view of ``x`` with the axes (batch, channel, *positions, *kernel)."""
        rank = len(self.kernel)
        if x.ndim != rank + 2:
            raise ValueError(f"{rank} window axes need a tensor of rank {rank + 2}")
        spans = [(k - 1) * d + 1 for k, d in zip(self.kernel, self.dilations, strict=True)]
        layout = [self._along(axis, x.shape[2 + axis], spans[axis]) for axis in range(rank)]
        shape, inner, positions = list(x.shape[:2]), [slice(None)] * 2, [slice(None)] * 2
        for axis, (before, count) in enumerate(layout):
            size, reach = x.shape[2 + axis], (count - 1) * self.strides[axis] + 1
            shape.append(max(before + size, reach + spans[axis] - 1))
            inner.append(slice(before, before + size))
            positions.append(slice(0, reach, self.strides[axis]))
        padded = np.full(shape, fill, x.dtype)
        padded[tuple(inner)] = x
        view = sliding_window_view(padded, spans, tuple(range(2, 2 + rank)))
        return np.asarray(view[(*positions, *(slice(None, None, d) for d in self.dilations))])

    def inside(self, x: Array) -> Array:
        """True where a window holds an element of ``x`` and not padding."""
        return self.of(np.ones((1, 1, *x.shape[2:]), bool), False)

    def _along(self, axis: int, size: int, span: int) -> tuple[int, int]:
        """The padding before the first element, and the number of windows."""
        stride = self.strides[axis]
        if self.padding.startswith("same"):
            count = -(-size // stride)
            total = max((count - 1) * stride + span - size, 0)
            return (total // 2 if self.padding == "same_upper" else total - total // 2), count
        before, after = self.pads[axis :: len(self.kernel)] if self.pads else (0, 0)
        room = before + size + after - span
        if not self.ceil_mode:
            return before, room // stride + 1
        count = -(-room // stride) + 1
        # ONNX and torch both drop a window that would start in the end padding.
        return before, count - ((count - 1) * stride >= before + size)
