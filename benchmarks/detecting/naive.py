"""The naive test of an op: normal random inputs, and `allclose` against NumPy.

It is given the dtypes, attributes and reference of the spec, and short axes of several lengths.
It looks only at the results: not at inferences, nor at what becomes of the inputs.
"""

from itertools import count

import numpy as np

from opconform.generate.drawing import Drawing, Unsatisfied
from opconform.generate.proposals import Proposals
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN
from opconform.model.observation import Refused, Returned
from opconform.model.randomness import RandomSource
from opconform_reference.precision import is_inexact

# The relative and absolute tolerances of torch.testing.assert_close.
TOLERANCES = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "complex64": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
    "complex128": (1e-7, 1e-7),
}


class Normal(Proposals):
    """Proposes standard normal values for every tensor of floats."""

    def tensor(self, name, shape, dtype, several):
        if not is_inexact(dtype):
            return super().tensor(name, shape, dtype, several)
        real, imaginary = self.rng.standard_normal((2, *shape))
        return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def normal_case(op, seed, index, dtype=None, long=True):
    """A case of normal values. With ``long``, half have axes of up to 65 elements."""
    random, dtype = RandomSource(op.name, seed, index), dtype or op.dtypes.dtype_at(index)
    attempts = count()
    while True:
        longer = long and next(attempts) < 5 and random.chance(0.5)
        shape = ShapeClass.BLOCKS if longer else ShapeClass.SMALL
        try:
            return Drawing(op.spec, Normal(Stratum(dtype, shape, PLAIN), random)).draw()
        except Unsatisfied:
            continue


def passes(case, check):
    """Whether the results are close to the reference's, or the case is unsupported."""
    [observation] = check.observe([case])
    if not isinstance(observation, Returned):
        return isinstance(observation, Refused)
    expected = check.subject.expect(case, check.target).outputs
    return len(expected) == len(observation.outputs) and all(
        map(_close, observation.outputs, expected)
    )


def _close(observed, expected):
    wanted = expected.answer.value.astype(expected.dtype)
    if (observed.shape, observed.dtype) != (wanted.shape, wanted.dtype):
        return False
    if not is_inexact(wanted.dtype):
        return np.array_equal(observed, wanted)
    both = (each.astype(complex) for each in (observed, wanted))
    return np.allclose(*both, *TOLERANCES[wanted.dtype.name], equal_nan=True)
