"""The short-time Fourier transform and its inverse. `transforms` explains ``parts``."""

import math
from typing import Any, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, accumulator, float_format, roundoff, widen
from opconform_reference.tapers import Taper, periodic_window
from opconform_reference.transform_errors import bounded, with_certain_nans
from opconform_reference.transforms import fftn, in_parts, irfft, signal_of

Extension = Literal["reflect", "constant", "edge", "wrap"]

# Up to this sum of squared weights, SciPy takes a sample for one that no frame covers.
_UNCOVERED = 1e-10


def stft(
    x: Array,
    frame_length: int | None,
    step: int,
    window: Array | None = None,
    onesided: bool = True,
    center: bool = False,
    normalized: bool = False,
    n: int | None = None,
    parts: bool = False,
    taper: Taper | None = None,
    extension: Extension = "reflect",
    pad_end: Literal["none", "every_step", "last_frame"] = "none",
    *,
    split: bool = False,
    averaged: bool = False,
) -> Answer:
    """The transform of each windowed frame, padded to ``n``, as (..., frames, frequencies).

    A frame is by default as long as the window, and a shorter window lies in its middle. ``taper``
    names a periodic one instead. ``center`` extends the signal by half a frame at each end.
    ``pad_end`` adds zeros, so that a frame starts at every step or that the last frame is whole.
    ``normalized`` divides by the root of the frame's length, ``averaged`` by the window's sum.
    """
    if frame_length is None:
        frame_length = x.shape[-1 - parts] if window is None else len(window)
    signal, n = signal_of(x, parts), n or frame_length
    others = [(0, 0)] * (signal.ndim - 1)
    if center:
        mode: Any = extension
        signal = np.pad(signal, [*others, (frame_length // 2,) * 2], mode)
    if pad_end != "none":
        short = (frame_length - signal.shape[-1]) % step
        signal = np.pad(
            signal, [*others, (0, frame_length - 1 if pad_end == "every_step" else short)]
        )
    bare = sliding_window_view(signal, frame_length, -1)[..., ::step, :]
    weights, doubt = _window(window, taper, frame_length, x.real.dtype)
    frames = bare if window is None and taper is None else bare * weights
    scale = signal.real.dtype.type(frame_length) ** (-0.5 * normalized)
    roundings = 3.0
    if averaged:
        scale = scale / weights.sum()
        if taper:
            share = float(doubt.sum() / weights.sum())
            roundings += frame_length + share / roundoff(accumulator(x.dtype))
    value = scale * np.fft.fft(frames, n)[..., : n // 2 + 1 if onesided else n]
    total = np.abs(frames).sum(-1, keepdims=True)
    answer = bounded(value, total, [n], float(abs(scale)), x.dtype, roundings)
    if taper:
        error = answer.error + abs(scale) * (np.abs(bare) * doubt).sum(-1, keepdims=True)
        answer = Answer(value, error, answer.undefined)
    # A sample under a weight of zero need not be read.
    answer = with_certain_nans(answer, bare[..., weights.real != 0], [-1])
    return in_parts(answer) if parts or split else answer


def istft(
    x: Array,
    frame_length: int,
    step: int,
    window: Array | None = None,
    onesided: bool = True,
    center: bool = False,
    normalized: bool = False,
    n: int | None = None,
    parts: bool = False,
    taper: Taper | None = None,
    length: int | None = None,
    *,
    averaged: bool = False,
    only_adds: bool = False,
) -> Answer:
    """The signal whose `stft` is nearest to x, cropped or padded to ``length``.

    That is the overlapping sum of the windowed frames, over that of the squared window (Griffin
    and Lim, "Signal estimation from modified short-time Fourier transform", 1984).
    ``only_adds`` leaves out the division.
    """
    n, dtype = n or frame_length, x.real.dtype
    if step < 1 or x.shape[-1 - parts] != (n // 2 + 1 if onesided else n):
        raise ValueError("the step is positive, and a frame has the frequencies of its length")
    inverse = irfft(x, n, parts=parts) if onesided else fftn(x, axes=[-1], inverse=True)
    frames, errors, wild = (
        np.asarray(each)[..., :frame_length]
        for each in (inverse.value, inverse.error, inverse.undefined)
    )
    weights, doubt = _window(window, taper, frame_length, dtype)
    count, sizes = frames.shape[-2], np.abs(weights)
    # The roundings of each term, of their sum and of the scale.
    roundings = math.ceil(frame_length / step) + 6 + frame_length * averaged
    relative = roundings * roundoff(accumulator(dtype))
    value = _overlapped(frames * weights, step)
    error = _overlapped(errors * sizes + np.abs(frames) * (doubt + relative * sizes), step)
    error += roundings * float_format(dtype).smallest_normal
    uncovered = np.zeros(value.shape[-1], bool)
    if not only_adds:
        envelope, moved = (
            _overlapped(np.broadcast_to(each, (count, frame_length)), step)
            for each in (weights**2, 2 * sizes * doubt + doubt**2)
        )
        uncovered = envelope <= np.maximum(_UNCOVERED, 2 * moved)
        envelope = np.where(uncovered, 1 + moved, envelope)
        value = value / envelope
        error = (error + np.abs(value) * (moved + relative * envelope)) / (envelope - moved)
    scale = np.sqrt(weights.dtype.type(frame_length)) ** normalized
    if averaged:
        error += np.abs(value) * doubt.sum() / abs(weights.sum())
        scale = scale * weights.sum()
    undefined = uncovered | (_overlapped(wild | np.isnan(frames), step) > 0)
    start = frame_length // 2 * center
    length = value.shape[-1] - 2 * start if length is None else length
    value, error, undefined, uncovered = (
        _stretch(each, start, length)
        for each in (value * scale, error * abs(scale), undefined, uncovered)
    )
    return Answer(value, error, undefined, may_raise=bool(uncovered.any()))


def _window(
    window: Array | None, taper: Taper | None, length: int, dtype: DType
) -> tuple[Array, Array]:
    """The weights of a frame, and the error with which the framework may compute them."""
    if taper:
        return periodic_window(taper, length, dtype)
    window = np.ones(length, dtype) if window is None else window
    if window.ndim != 1:
        raise ValueError("the window is a vector")
    spare = length - len(window)
    return np.pad(widen(window), (spare // 2, spare - spare // 2)), np.zeros(length)


def _overlapped(frames: Array, step: int) -> Array:
    """The sum of frames that each start a step after the one before."""
    *batch, count, length = frames.shape
    total = np.zeros((*batch, (count - 1) * step + length), np.result_type(frames, 0.0))
    if count < length:
        for index in range(count):
            total[..., index * step : index * step + length] += frames[..., index, :]
    else:  # the same in fewer turns
        for offset in range(length):
            total[..., offset : offset + count * step : step] += frames[..., offset]
    return total


def _stretch(signal: Array, start: int, length: int) -> Array:
    """So many samples from ``start`` on, with zeros past the end."""
    result = np.zeros((*signal.shape[:-1], length), signal.dtype)
    there = signal[..., start : start + length]
    result[..., : there.shape[-1]] = there
    return result
