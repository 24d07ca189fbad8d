"""Finds out whether an op works element by element, by trying its reference."""

from functools import cache
from typing import Any

import numpy as np

from opconform.errors import SpecError
from opconform.generate.cases import draw_in
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN
from opconform.model.case import Case
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.oracle.acceptance import comparable
from opconform.spec.spec import Spec
from opconform.subjects.op.reference import expectation_of
from opconform_reference.answer import Array

_TRIALS = 24
# Stands for a framework that documents no difference from the standard.
STANDARD = Target("")


@cache
@np.errstate(all="ignore")
def is_pointwise(spec: Spec) -> bool:
    """Whether each element of the result comes from the same place of the broadcast operands."""
    strata = (Stratum(spec.dtypes[0], ShapeClass.SMALL, PLAIN, n) for n in range(_TRIALS))
    cases = (draw_in(spec, 0, each, RandomSource(spec.op, each.visit))[0] for each in strata)
    try:
        return all(_is_pointwise_in(spec, case) for case in cases)
    except (SpecError, ValueError):  # the operands do not broadcast, or the reference wants more
        return False


def _is_pointwise_in(spec: Spec, case: Case) -> bool:
    """Whether the broadcast operands, and some single elements, give their part of the result."""

    def results(operands: dict[str, Array]) -> list[Array]:
        outputs = expectation_of(spec, case.with_operands(operands), STANDARD).outputs
        return [comparable(each.value) for each in outputs]

    operands = dict(zip(case.operands, np.broadcast_arrays(*case.operands.values()), strict=True))
    shape = next(iter(operands.values())).shape
    if expectation_of(spec, case, STANDARD).shapes != [shape]:
        return False
    [whole] = results({})
    places = (np.unravel_index(n, shape) for n in np.linspace(0, np.prod(shape) - 1, 4, dtype=int))
    cuts: list[Any] = [..., *((*(slice(n, n + 1) for n in place), ...) for place in places)]
    for cut in cuts:
        part = results({name: x[cut] for name, x in operands.items()})[0]
        if part.shape != whole[cut].shape or not np.allclose(part, whole[cut], equal_nan=True):
            return False
    return True
