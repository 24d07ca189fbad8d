"""The values that a graph's inputs and weights are filled with."""

from enum import Enum

import numpy as np

from opconform_reference.answer import Array
from opconform_reference.precision import DType, is_half, is_inexact

_SHARE_OF_SPECIAL = 0.3


class Values(Enum):
    """A class of values, with the factor by which it scales ordinary floats.

    Ordinary floats are multiples of an eighth, up to 8: they reach past the 6 of a clamp, are now
    and then equal, and read well. Ordinary integers are not zero, and go up to 8 too.
    """

    ORDINARY = "ordinary", 1.0
    POSITIVE = "positive", 1.0
    BELOW_ONE = "below one", 1 / 8
    ALL_DIGITS = "all digits", 1.0
    SMALL = "small", 2.0**-11
    TINY = "tiny", 2.0**-22
    LARGE = "large", 12.0
    ZEROS = "zeros", 1.0
    NOT_FINITE = "not finite", 1.0


def fill(rng: np.random.Generator, values: Values, shape: tuple[int, ...], dtype: DType) -> Array:
    """A random tensor of a class of values."""
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "c":
        real, imaginary = (fill(rng, values, shape, np.finfo(dtype).dtype) for _ in range(2))
        return np.asarray(real + 1j * imaginary, dtype)
    size, sign, special = rng.random((3, *shape))
    if not is_inexact(dtype):
        x = np.floor(8 * size + 1) * (12 if values is Values.LARGE else 1)
    elif values is Values.ALL_DIGITS:
        x = 7.875 * size**2 + 0.125
    else:
        # Half precision has too little range for the small classes.
        scale = max(values.value[1], 2.0**-4) if is_half(dtype) else values.value[1]
        x = (
            np.floor(62 * size**2 + 1 + 3 * (values is Values.BELOW_ONE) * (size < 0.25))
            / 8
            * scale
        )
    if dtype.kind != "u" and values not in (Values.POSITIVE, Values.BELOW_ONE):
        x = np.where(sign < 0.5, -x, x)
    if values is Values.ZEROS:
        x = np.where(special < _SHARE_OF_SPECIAL, 0, x)
    elif values is Values.NOT_FINITE and is_inexact(dtype):
        x = np.where(special < _SHARE_OF_SPECIAL, np.where(size < 0.4, np.nan, x * np.inf), x)
    return np.asarray(x).astype(dtype)
