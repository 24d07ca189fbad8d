"""Ops that make a tensor."""

import numpy as np

from opconform_reference.answer import Array


def constant(
    x: Array, encoding: str = "raw", kept: int | None = None, spacing: int | None = None
) -> Array:
    """The tensor that an encoding of some of the elements of ``x`` stands for.

    ``dropped_tail`` holds the first ``kept`` elements, of which the last fills the rest. ``sparse``
    holds one element in every ``spacing``, and ``no_values`` none: all others are zero.
    """
    position = np.arange(x.size).reshape(x.shape)
    if encoding == "dropped_tail":
        assert kept is not None
        return np.asarray(x.ravel()[np.minimum(position, kept - 1)])
    if encoding == "sparse":
        assert spacing is not None
        return np.where(position % spacing == 0, x, np.zeros_like(x))
    return np.zeros_like(x) if encoding == "no_values" else x
