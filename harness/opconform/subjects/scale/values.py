"""The values of a large case's recipe."""

import numpy as np

from opconform.generate.values import PLAIN, WHOLE, fill
from opconform.model.case import Case
from opconform.model.randomness import RandomSource
from opconform.presentations.stretch import MARKED
from opconform.spec.spec import Spec
from opconform.subjects.scale.growth import stretch_of
from opconform.subjects.scale.schedule import Values
from opconform_reference.answer import Array

_PEAK = 12  # beyond all plain values, and still an ordinary one
_TERM = 4  # 2^14 of them overflow float16


def operands_with(spec: Spec, case: Case, values: Values, random: RandomSource) -> dict[str, Array]:
    """A case's operands with values of a class. Only the first that grows gets a pattern."""
    how, operands = stretch_of(case), dict(case.operands)
    ranged = {name for name, entry in spec.tensors.items() if entry.between}
    patterned = next((name for name in how.operands if name not in ranged), None)
    for name, x in case.operands.items():
        rates = how.rates[how.operands.index(name)] if name in how.operands else []
        if name in ranged:
            if values is Values.ONES and rates and x.size and x.dtype.kind in "iu":
                operands[name] = _pointing_at_one_place(x, rates)
        elif values is Values.ONES:
            operands[name] = np.ones_like(x)
        else:
            kind = PLAIN if values in (Values.PLAIN, Values.PEAK) else WHOLE
            operands[name] = fill(random.rng, kind, x.size, x.dtype).reshape(x.shape)
            if name == patterned:
                _impose(values, operands[name], rates, how.period)
    return operands


def _pointing_at_one_place(indices: Array, rates: list[int]) -> Array:
    last = tuple(slice(-1, None) if rate else slice(None) for rate in rates)
    return np.broadcast_to(indices[last], indices.shape).copy()


def _impose(values: Values, x: Array, rates: list[int], period: int) -> None:
    """Write the pattern of a class of values into an operand, along the axes that grow."""
    long = [axis for axis, rate in enumerate(rates) if rate]
    slices = np.moveaxis(x, long[0], 0)
    signed = x.dtype.kind not in "bu"
    if values is Values.PEAK:
        corner = np.moveaxis(x, long, range(len(long)))[(-1,) * (len(long) - 1)]
        if x.dtype.kind == "b":
            x[...] = x.flat[0]
            corner[-1] = ~corner[-1]
        else:
            corner[-2], corner[-1] = -_PEAK if signed else 0, _PEAK
    elif values is Values.CANCELLING and signed:
        slices[: len(slices) // 2], slices[len(slices) // 2 :] = _TERM, -_TERM
    elif values in (Values.SPARSE, Values.MARKS):
        for axis in long:
            for start in (MARKED, x.shape[axis] - MARKED - period):
                tile = np.moveaxis(x, axis, 0)[start : start + period]
                tile[:] = 0
                tile[0] = 1 if values is Values.SPARSE else 0
