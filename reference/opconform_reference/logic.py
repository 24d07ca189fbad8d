"""Comparisons, logic and selection."""

import numpy as np

from opconform_reference.answer import Array


def where(condition: Array, x: Array, y: Array) -> Array:
    return np.where(condition, x, y)
