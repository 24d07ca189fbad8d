"""The weights of linear interpolation at positions that were computed with rounding."""

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.interpolation import Filter
from opconform_reference.precision import DType, accumulator, roundoff

# The share of a pixel by which half precision may move a position, as in `grid_sample`.
_MOST_DRIFT = 1 / 256


def drift_of(reach: Array, roundings: int, dtype: DType) -> Array:
    """How far a position is moved by roundings of numbers as large as ``reach``.

    It may be computed in half precision while that moves it by no more than `_MOST_DRIFT`.
    """
    in_own_dtype = np.minimum(roundings * roundoff(dtype) * reach, _MOST_DRIFT)
    return np.asarray(np.maximum(roundings * roundoff(accumulator(dtype)) * reach, in_own_dtype))


def linear_weights(distance: Array, drift: Array, dtype: DType) -> tuple[Array, Array]:
    """The weights of pixels at these distances, and their errors: 0 for a pixel out of reach."""
    linear = Filter()
    error = drift + roundoff(dtype) + linear.roundings * roundoff(accumulator(dtype))
    return linear(distance), np.where(distance <= linear.radius + drift, error, 0)
