"""Each message in the tables, drawn from the real framework."""

import re

import numpy as np
import pytest

from opconform.backends.calls import to_wire
from opconform.backends.process import Misused, Raised, Refused
from opconform.backends.registry import BACKENDS

UNSUPPORTED = [
    ("torch", "torch.add(x, x)", "uint32"),
    ("torch", "torch.argmax(x)", "bool"),
    ("tensorflow", "tf.raw_ops.TruncateMod(x=x, y=x)", "float16"),
    ("tensorflow", "tf.math.erf(x)", "int8"),
    ("tensorflow", "tf.tile(x, [2, 1, 1, 1])", "uint16"),
    ("tensorflow", "tf.add(tf.ones([2, 1] * 3), tf.ones([1, 2] * 3))", "float32"),
    ("onnxruntime", "Erf(x)", "float64"),
    ("onnxruntime", "Add(x, x)", "bool"),
    ("onnxruntime", "Tile(x, [1, 1, 1, 1])", "complex64"),
    ("onnxruntime", "Conv(x, x, auto_pad='SAME_UPPER', dilations=[2, 2])", "float32"),
]
MISUSED = [
    ("torch", "torch.tilee(x, [1])"),
    ("torch", "torch.tile(x)"),
    ("torch", "torch.exp(x, x)"),
    ("torch", "torch.add(x)"),
    ("torch", "torch.softmax(x, 0, wrong=1)"),
    ("torch", "torch.exp(3)"),
    ("torch", "torch.exp"),
    ("torch", "torch.nn(x)"),
    ("tensorflow", "tf.math.expp(x)"),
    ("tensorflow", "tf.tile(x)"),
    ("tensorflow", "tf.math.exp(x, wrong=1)"),
    ("tensorflow", "tf.math.add(x)"),
    ("tensorflow", "tf.math.exp(x, None, 3)"),
    ("tensorflow", "tf.math.exp(x, x=x)"),
    ("tensorflow", "tf.nn.softmax(x, wrong=1)"),
    ("onnxruntime", "Tilee(x)"),
    ("onnxruntime", "Tile(x)"),
    ("onnxruntime", "Exp(x, wrong=1)"),
    ("onnxruntime", "Softmax(x, axis='a')"),
    ("onnxruntime", "Pad(x, 'reflect')"),
]


@pytest.fixture
def observe(worker):
    def observation(backend, source, dtype="float32"):
        [result] = worker(backend).run([(source, {"x": to_wire(np.ones((1, 1, 2, 2), dtype))})])
        return result

    return observation


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_message_for_a_missing_kernel_is_real_and_means_unsupported(observe, backend):
    observations = [observe(*row) for row in UNSUPPORTED if row[0] == backend]
    assert {type(each) for each in observations} == {Refused}, observations
    for pattern in BACKENDS[backend].unsupported.pattern.split("|"):
        assert any(re.search(pattern, each.message) for each in observations), pattern


@pytest.mark.parametrize(("backend", "source"), MISUSED)
def test_a_call_that_does_not_fit_the_api_is_our_fault(observe, backend, source):
    assert isinstance(observe(backend, source), Misused)


@pytest.mark.parametrize(
    ("backend", "source"),
    [
        ("torch", "torch.reshape(x, [3])"),
        ("tensorflow", "tf.reshape(x, [3])"),
        ("onnxruntime", "Reshape(x, [3])"),
    ],
)
def test_any_other_exception_is_the_frameworks(observe, backend, source):
    assert isinstance(observe(backend, source), Raised)
