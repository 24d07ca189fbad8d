"""Values that matter only for what else the case holds, and so are put in once it is drawn."""

import numpy as np

from opconform.generate.strata import NEUTRAL, Stratum
from opconform.generate.values import PAIRS, PLAIN
from opconform.model.case import Case
from opconform.model.randomness import RandomSource
from opconform.presentations.strided import Strided
from opconform.spec.spec import Spec
from opconform_reference.answer import Array

_MOST_ELEMENTS = 2000


def coincidences(
    spec: Spec, case: Case, stratum: Stratum, random: RandomSource
) -> dict[str, Array]:
    """New values for some of the operands, or for none."""
    if stratum.against_constants or stratum.many_terms:
        return {}
    if 0 < len(case.fed) < len(case.operands):
        if stratum.neutral is not None:
            return _neutral_constants(spec, case, stratum.neutral)
        if random.chance(0.55):
            return _neutral_constants(spec, case, random.one_of((1, 1, 1, *NEUTRAL)))
    if stratum.values not in (PLAIN, PAIRS) and random.chance(0.3) and case.size < _MOST_ELEMENTS:
        return meeting_the_attributes(spec, case, random)
    return {}


def repeated_along_an_axis(
    spec: Spec, case: Case, stratum: Stratum, random: RandomSource
) -> dict[str, Array]:
    """Now and then, values for a strided operand that a stride of 0 can hold."""
    if not Strided.of(case) or stratum.many_terms or stratum.values == PAIRS:
        return {}
    able = {name: x for name, x in spec.free_operands(case).items() if x.size > 1}
    if not (able and random.chance(0.15)):
        return {}
    x = able[name := random.one_of(list(able))]
    axis = random.one_of([axis for axis, length in enumerate(x.shape) if length > 1])
    return {name: np.repeat(x.take([0], axis), x.shape[axis], axis)}


def _neutral_constants(spec: Spec, case: Case, number: float) -> dict[str, Array]:
    """Constants filled with one of the numbers for which optimisers have rules, as x / 1 = x."""
    return {
        name: np.full(array.shape, number).astype(array.dtype)
        for name, array in spec.free_operands(case).items()
        if name not in case.fed
    }


def meeting_the_attributes(spec: Spec, case: Case, random: RandomSource) -> dict[str, Array]:
    """Operands of which a quarter equals an attribute, as that may be a threshold or a bound."""
    given = (value if isinstance(value, list) else [value] for value in case.arguments.values())
    numbers = np.array([n for items in given for n in items if type(n) in (int, float)], float)
    if not numbers.size:
        return {}
    changed = {}
    for name, array in spec.free_operands(case).items():
        picks = np.asarray(random.rng.random(array.shape) * 4 * numbers.size).astype(np.intp)
        met = np.asarray(numbers[picks % numbers.size]).astype(array.dtype)
        changed[name] = np.where((picks < numbers.size) & np.isfinite(array), met, array)
    return changed
