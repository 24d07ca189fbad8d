import pytest

from opconform import UsageError
from opconform.subjects.catalogue import built_in


@pytest.mark.parametrize(
    ("native", "op"),
    [
        ("torch:matmul", "matmul"),
        ("Keras:keras.ops.add", "add"),
        ("onnx:Add", "add"),
        ("torch:cumsum", "cumulative_sum"),
    ],
)
def test_a_native_call_that_other_ops_make_on_their_way_names_its_own_op(native, op):
    assert len(built_in().select([native])) > 1
    assert built_in().select_one(native) == op


@pytest.mark.parametrize("name", ["onnx:ConvTranspose", "torch:mat*", "conv?d"])
def test_a_name_that_fits_several_ops_alike_is_refused(name):
    with pytest.raises(UsageError, match="names several ops"):
        built_in().select_one(name)
