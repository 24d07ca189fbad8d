import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra import numpy as arrays
from hypothesis.strategies import sampled_from

from opconform.formats.reproducer.literals import array_literal, literal, unpack
from opconform.model.dtypes import DTYPES

NATIVE = sampled_from([dtype for name, dtype in DTYPES.items() if name != "bfloat16"])
SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=8)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(arrays.arrays(NATIVE, SHAPES))
def test_an_array_literal_gives_the_same_array(array):
    again = eval(array_literal(array), {"np": np, "unpack": unpack})
    np.testing.assert_array_equal(again, array, strict=True)
    zeros = array.real == 0
    assert (np.signbit(again.real[zeros]) == np.signbit(array.real[zeros])).all()


@pytest.mark.parametrize("value", [np.float32("nan"), np.float16("-inf"), np.complex64(np.inf)])
def test_a_numpy_scalar_that_is_not_finite_has_a_literal(value):
    np.testing.assert_equal(eval(literal(value), {"np": np}), value.item())
