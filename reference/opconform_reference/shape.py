"""Ops that move elements without computing with them."""

import builtins
from collections.abc import Sequence
from typing import Literal

import numpy as np

from opconform_reference.answer import Array


def tile(x: Array, repeats: Sequence[int]) -> Array:
    return np.tile(x, repeats)


def roll(x: Array, shift: Sequence[int], axis: Sequence[int] | None = None) -> Array:
    return np.roll(x, shift, axis)


def concat(arrays: Sequence[Array], axis: int = 0) -> Array:
    return np.concatenate(arrays, axis)


def pad(
    x: Array,
    before: Sequence[int],
    after: Sequence[int],
    mode: Literal["constant", "reflect", "symmetric", "edge", "wrap"] = "constant",
    value: Array | None = None,
) -> Array:
    """As ``numpy.pad``; a negative amount removes elements, as in ONNX."""
    amounts = list(zip(before, after, strict=True))
    kept = [
        builtins.slice(max(-first, 0), size - max(-last, 0))
        for size, (first, last) in zip(x.shape, amounts, strict=True)
    ]
    added = [(max(first, 0), max(last, 0)) for first, last in amounts]
    if mode != "constant":
        return np.pad(x[tuple(kept)], added, mode)
    fill = np.zeros((), x.dtype) if value is None else value
    return np.pad(x[tuple(kept)], added, constant_values=fill)


def slice(
    x: Array,
    start: Sequence[int],
    stop: Sequence[int],
    step: Sequence[int],
    *,
    clamp_start: bool = False,
) -> Array:
    """Python's slicing, per axis. ``clamp_start`` moves a start before the first element to it."""
    if clamp_start:
        start = [max(first, -size) for first, size in zip(start, x.shape, strict=True)]
    return x[tuple(map(builtins.slice, start, stop, step))]
