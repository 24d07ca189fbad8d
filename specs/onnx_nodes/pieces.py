"""Cuts a large node into pieces, so that the reference needs little memory for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from opconform_reference.answer import Array

from . import rounding
from .call import Step
from .independence import cuts

MOST_ELEMENTS = 2**20
# Of a node that takes more products than this, only so many are checked.
MOST_PRODUCTS = 2**33


@dataclass(frozen=True)
class Piece:
    """A part of a node's inputs, with its part of the results.

    Attributes:
        start: The index, in the node's first result, of the first element of the piece.
    """

    inputs: Sequence[Array | None]
    outputs: Sequence[Array]
    start: tuple[int, ...]
    whole: bool = False


def pieces(step: Step, inputs: Sequence[Array | None], outputs: Sequence[Array]) -> Iterator[Piece]:
    """Cut a node into pieces, which together hold every element of the results.

    A node that cannot be cut is one piece.
    """
    return _halved(step, Piece(inputs, outputs, (0,) * outputs[0].ndim, whole=True))


def windows(step: Step, parts: Sequence[Piece]) -> Sequence[Piece]:
    """The pieces to check: all, or at too much work the first, the last and some between."""
    if step.operator not in rounding.MULTIPLYING:
        return parts
    [result], tensors = parts[0].outputs, [x for x in parts[0].inputs if x is not None]
    each = max(result.size * rounding.terms(step.operator, tensors, result), 1)
    count = min(max(int(MOST_PRODUCTS // each), 2), len(parts))
    return [parts[round(n)] for n in np.linspace(0, len(parts) - 1, count)]


def _halved(step: Step, piece: Piece) -> Iterator[Piece]:
    for axes, axis in cuts(
        step.operator, step.defaults | step.attributes, piece.inputs, len(piece.outputs)
    ):
        tensors = list(zip(piece.inputs, axes, strict=True))
        tensors += [(y, axis) for y in piece.outputs]
        cut = [(x, along) for x, along in tensors if x is not None and along is not None]
        # A result of the wrong shape is left as it is, for the comparison to find.
        lengths = {x.shape[along] if -x.ndim <= along < x.ndim else 0 for x, along in cut}
        if len(lengths) > 1 or max(x.size for x, _ in cut) <= MOST_ELEMENTS:
            continue
        middle = lengths.pop() // 2
        for half, offset in enumerate((0, middle)):
            start = list(piece.start)
            start[axis] += offset
            own = [
                x if x is None or along is None else np.split(x, [middle], along)[half]
                for x, along in zip(piece.inputs, axes, strict=True)
            ]
            results = [np.split(y, [middle], axis)[half] for y in piece.outputs]
            yield from _halved(step, Piece(own, results, tuple(start)))
        return
    yield piece
