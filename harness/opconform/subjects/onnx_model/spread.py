"""How far each element of a whole model's result may lie from what its nodes give one by one.

A fused kernel rounds in other places. To first order, what that does to an output element is the
sum of the errors of the nodes, each times the element's derivative by it. So the nodes run again
with errors that are larger than rounding makes, and the element may differ by a few times as much
as they move *it*. The runs come in mirrored pairs, so that one of each crosses any threshold that
is near.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from opconform_specs.onnx_nodes.disturbance import Disturbance

from opconform.oracle.expectation import Expectation, Undecidable
from opconform.oracle.expected import Expected
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import is_inexact, widen

# A run can only widen a bound, so the runs end as soon as all is explained. Before a difference is
# charged, there are so many that an element's moves cannot all have been small by chance.
_MOST_PAIRS = 10
# The hull of the runs, widened by its own width on each side.
_MARGIN = 3


class _Spread:
    """What the disturbed runs have made of each element of one output."""

    def __init__(self, name: str, wanted: Array, unspecified: Array | bool) -> None:
        self._name, self._wanted, self._extremes = name, wanted, wanted
        self._moves, self.unsteady = np.zeros(wanted.shape), np.full(wanted.shape, unspecified)
        # A quantised result is a rounded number like any other. Wider integers count or point.
        quantised = wanted.dtype.kind in "iu" and wanted.itemsize < 4
        self._graded = quantised or is_inexact(wanted.dtype)

    def add(self, other: Array) -> None:
        wanted = self._wanted
        if not self._graded:
            self.unsteady = self.unsteady | (other != wanted)
            return
        move = np.abs(widen(other) * 1.0 - widen(wanted))
        self._moves = np.maximum(self._moves, np.where(np.isfinite(move), move, 0))
        self.unsteady = self.unsteady | (np.isfinite(other) & ~np.isfinite(wanted))
        self._extremes = np.where(np.isfinite(other), self._extremes, other)

    def expected(self) -> Expected:
        error = _MARGIN * self._moves if self._graded else None
        answer = Answer(widen(self._wanted), error, self.unsteady, (widen(self._extremes),))
        return Expected(answer, self._wanted.dtype, scale="own", name=self._name)


def expectation_from(
    stepwise: Mapping[str, Array],
    disturbed: Callable[[Disturbance], Mapping[str, Array]],
    unspecified: Mapping[str, Array] | None = None,
    *,
    halves: bool = False,
) -> Expectation:
    """The outputs that the nodes gave, to be widened by the runs that ``disturbed`` makes.

    With ``halves``, the float32 of those runs stands for float16.
    """
    outputs_at_first = [(n, x, (unspecified or {}).get(n, False)) for n, x in stepwise.items()]

    def looser(_: Expectation, whole: Sequence[Array]) -> Iterator[Expectation]:
        spreads, lost = [_Spread(*each) for each in outputs_at_first], False
        pairs = list(zip(whole, stepwise.values(), strict=False))
        if len(whole) != len(stepwise) or any(got.dtype != wanted.dtype for got, wanted in pairs):
            return
        for seed in range(_MOST_PAIRS):
            for sign in (1, -1):
                outputs = disturbed(Disturbance(seed, sign, halves))
                if all(n in outputs and outputs[n].shape == x.shape for n, x in stepwise.items()):
                    for name, spread in zip(stepwise, spreads, strict=True):
                        spread.add(outputs[name])
                else:
                    lost = True
            doubts = (
                f"{name} differs, and rounding can change every element of it"
                for name, spread, (got, wanted) in zip(stepwise, spreads, pairs, strict=True)
                if spread.unsteady.all() and got.tobytes() != wanted.tobytes()
            )
            yield Expectation(tuple(each.expected() for each in spreads), doubt=next(doubts, ""))
        if lost:
            raise Undecidable("rounding can change the shape of an output, or whether a node runs")

    return Expectation(tuple(_Spread(*each).expected() for each in outputs_at_first), looser=looser)
