"""The tangents and cotangents of a case, and the elements by which differences are taken.

All follow from shapes and from the name of a pattern, so a case file need not hold them.
"""

from collections.abc import Mapping

import numpy as np

from opconform.presentations.derivative import ONES, SINGLE
from opconform_reference.answer import Array
from opconform_reference.precision import DType

# Every dtype holds them, and their number is prime, so that no two axes see the same sequence.
_DENSE = np.array([1, -2, 0.5, 3, -1.5, 2.5, -0.75, 1.25, -3, 0.75, 2])
_GOLDEN = (5**0.5 - 1) / 2
# The elements of a case that get differences: fewer in a large one, whose reference takes long.
_FEWEST, _MOST, _WORK = 3, 12, 16_000


def weights(pattern: str, shape: tuple[int, ...], dtype: DType, turn: int) -> Array:
    """A tensor of a pattern. Each of a case's tensors has a ``turn`` of its own."""
    places = np.arange(np.prod(shape, dtype=int))
    if pattern == ONES:
        values = np.ones(places.size)
    elif pattern == SINGLE:
        values = np.where(places == places.size - 1, 1.0, 0.0)
    else:
        values = _DENSE.take(places + 4 * turn, mode="wrap")
        if dtype.kind == "c":
            values = values + 1j * _DENSE.take(3 * places + 4 * turn + 5, mode="wrap")
    return values.astype(dtype).reshape(shape)


def probed(operands: Mapping[str, Array], elements: int) -> dict[str, Array]:
    """For each operand some flat places: the last, the first, and others spread between them.

    The operands take turns. ``elements`` is the size of the whole case.
    """
    left, places = min(max(_WORK // max(elements, 1), _FEWEST), _MOST), {}
    by_size = sorted(operands.items(), key=lambda item: item[1].size)
    for done, (name, x) in enumerate(by_size):
        count = min(max(left // (len(by_size) - done), 1), x.size)
        spread = (np.arange(2 * count) * _GOLDEN % 1 * x.size).astype(int)
        order = range(x.size) if count == x.size else dict.fromkeys([x.size - 1, *spread])
        places[name], left = np.array(list(order)[:count], int), left - count
    return places
