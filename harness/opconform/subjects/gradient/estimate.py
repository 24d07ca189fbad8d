"""A derivative as differences have found it, and the expectation that follows from that."""

from typing import NamedTuple

import numpy as np

from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected
from opconform_reference.answer import Answer, Array
from opconform_reference.precision import DType

# An element is conclusive if its error is at most this part of the derivative's size.
_TELLING = 0.25


class Estimate(NamedTuple):
    """One output of a derivative.

    Attributes:
        error: NaN where nothing is known.
        tried: The elements of which differences were taken.
    """

    name: str
    dtype: DType
    value: Array
    error: Array
    kink: Array
    tried: Array

    @property
    def conclusive(self) -> Array:
        """The elements whose range is narrow beside the derivative, or else spans a kink."""
        known = np.isfinite(self.error)
        # Where none can be told from zero, their values are noise, and the scale is 1.
        largest = abs(self.value).max(initial=0, where=abs(self.value) > self.error)
        size = np.maximum(abs(self.value), min(largest, 1) or 1)
        return np.asarray(known & (self.kink | (self.error <= _TELLING * size)))


def expectation_from(
    found: list[Estimate], forward: Expectation, *, conjugated: bool, nan_at_tips: bool
) -> Expectation:
    """What a framework has to give. It may conjugate a gradient, or give NaN at a cone's tip."""
    outputs, at_a_tip = [], not all(each.value.all() for each in forward.outputs)
    for each in found:
        unknown = ~np.isfinite(each.error) | ~np.isfinite(each.value)
        value = np.where(unknown, 0, each.value.conj() if conjugated else each.value)
        value = value.astype(complex) if each.dtype.kind == "c" else value.real
        flat = abs(value) <= each.error  # as the deviation of one element is
        nan = np.nan * (1 + 1j) if each.dtype.kind == "c" else np.nan
        also = (np.where(each.kink | flat, nan, value),) if nan_at_tips and at_a_tip else ()
        answer = Answer(
            value,
            np.where(unknown, 0, each.error),
            unknown,
            also,
            forward.may_raise or bool((unknown & each.tried).any()),
        )
        outputs.append(Expected(answer, each.dtype, scale="largest", name=each.name))
    tells = any(each.conclusive.any() for each in found) or not any(x.value.size for x in found)
    doubt = "" if tells else "differences say too little of the derivative here"
    return Expectation(tuple(outputs), None, forward.differences, doubt=doubt)
