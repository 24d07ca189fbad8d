"""The bank of triangular filters that takes a spectrum to the mel scale of HTK."""

import itertools
from dataclasses import replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType, is_float, is_half, roundoff, widen
from opconform_reference.tapers import SINGLE, cast_to

_KNEE = 700  # hertz
# The roundings of a frequency, its logarithm and the steps between the edges of the bands.
_ROUNDINGS = 8


def mel_weight_matrix(
    bands: Array,
    dft_length: Array,
    sample_rate: Array,
    lower: Array,
    upper: Array,
    to: DType = SINGLE,
    *,
    snapped: bool = False,
) -> Answer:
    """The weight of each frequency of a one-sided spectrum in each band, as (frequency, band).

    The peaks lie evenly on the mel scale between the ``lower`` and the ``upper`` edge, and each
    triangle falls to zero at its neighbours' peaks. `_snapped` has the meaning of ``snapped``.
    """
    count, length, rate = int(bands), int(dft_length), int(sample_rate)
    if min(count, length, rate) < 1 or not 0 <= float(lower) < float(upper) <= rate / 2:
        raise ValueError("the sizes are positive, and the edges rise from 0 to Nyquist's frequency")
    working = to if is_float(to) else SINGLE
    wide = widen(np.zeros(1, working)).dtype
    low, high = (_mel(edge.astype(wide)) for edge in (lower, upper))
    if snapped:
        edges = low + (high - low) * np.arange(count + 2) / (count + 2)
        return _snapped(edges, length, rate, lower.dtype, to)
    step = (high - low) / (count + 1)
    mels = _mel(np.arange(length // 2 + 1, dtype=wide) * rate / length)
    height = 1 - np.abs(mels[:, None] - (low + step * np.arange(1, count + 1))) / step
    doubt = 2 * _ROUNDINGS * roundoff(working) * (1 + high) / step
    answer = cast_to(to, np.maximum(height, 0), doubt * (height > -doubt))
    return replace(answer, undefined=np.asarray(doubt >= 1))


def _mel(hertz: Array) -> Array:
    """The mel scale without its factor of 2595 / ln(10), which cancels."""
    return np.asarray(np.log1p(hertz / _KNEE))


def _snapped(edges: Array, length: int, rate: int, given: DType, to: DType) -> Answer:
    """Triangles that are linear in hertz, with each edge moved down to a frequency of the DFT.

    An edge within rounding of such a frequency may be moved to either side of it.
    """
    doubt = _ROUNDINGS * roundoff(given if is_half(given) else SINGLE) * (1 + edges)
    own, *ends = (
        np.maximum(np.floor((length + 1) * _KNEE * np.expm1(each) / rate), 0)
        for each in (edges, edges - doubt, edges + doubt)
    )
    places = np.arange(length // 2 + 1)[:, None]

    def triangles(left: Array, peak: Array, right: Array) -> Array:
        left, peak, right = left[:-2], peak[1:-1], right[2:]
        rising = 1 + (places - peak) / np.maximum(peak - left, 1)
        falling = 1 + (peak - places) / np.maximum(right - peak, 1)
        return np.asarray(np.maximum(np.minimum(rising, falling), 0))

    value, others = triangles(own, own, own), list[Array]()
    if (ends[0] != ends[1]).any():
        others = list(itertools.starmap(triangles, itertools.product(ends, repeat=3)))
    wild = ends[1] - ends[0] > 1
    undefined = wild[:-2] | wild[1:-1] | wild[2:]
    if not is_float(to):
        return Answer(value.astype(to), None, undefined, tuple(x.astype(to) for x in others))
    error = 2 * roundoff(to) * (np.max([value, *others], 0) > 0)
    return Answer(value, error, undefined, tuple(others))
