"""What opconform's speed is held against: a bare loop, and a suite written with Hypothesis.

Both check small float32 cases of each op against NumPy, with one thread. `speed.py` times them.
"""

import argparse
from typing import NamedTuple

import numpy as np


class Op(NamedTuple):
    """An op's reference, and its name in each framework."""

    reference: np.ufunc
    torch: str
    tensorflow: str
    onnx: str


OPS = {
    "add": Op(np.add, "add", "add", "Add"),
    "exp": Op(np.exp, "exp", "exp", "Exp"),
    "maximum": Op(np.maximum, "maximum", "maximum", "Max"),
    "tanh": Op(np.tanh, "tanh", "tanh", "Tanh"),
}
MOST_AXES, LONGEST = 3, 5


def torch_calls():
    import torch

    torch.set_num_threads(1)
    return lambda op, xs: getattr(torch, OPS[op].torch)(*map(torch.from_numpy, xs)).numpy()


def tensorflow_calls():
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    return lambda op, xs: getattr(tf.math, OPS[op].tensorflow)(*map(tf.constant, xs)).numpy()


def onnxruntime_calls():
    import onnxruntime
    from onnx import TensorProto, helper

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1

    def call(op, xs):
        feed = dict(zip("ab", xs, strict=False))
        *inputs, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, xs[0].shape)
            for name in (*feed, "y")
        )
        graph = helper.make_graph([helper.make_node(OPS[op].onnx, feed, "y")], op, inputs, [output])
        model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 21)])
        return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feed)[0]

    return call


def loop(call, op, cases):
    rng, reference = np.random.default_rng(0), OPS[op].reference
    for _ in range(cases):
        shape = rng.integers(1, LONGEST + 1, rng.integers(1, MOST_AXES + 1))
        xs = [rng.standard_normal(shape, np.float32) for _ in range(reference.nin)]
        assert np.allclose(call(op, xs), reference(*xs), 1e-5, 1e-6)


def hypothesis(call, op, cases):
    from hypothesis import given, settings, strategies
    from hypothesis.extra.numpy import array_shapes, arrays

    reference, done = OPS[op].reference, []
    numbers = strategies.floats(-80, 80, width=32, allow_subnormal=False)  # TensorFlow flushes

    @settings(max_examples=cases, database=None, deadline=None, derandomize=True)
    @given(strategies.data(), array_shapes(max_dims=MOST_AXES, max_side=LONGEST))
    def test(data, shape):
        xs = [data.draw(arrays(np.float32, shape, elements=numbers)) for _ in range(reference.nin)]
        np.testing.assert_allclose(call(op, xs), reference(*xs), 1e-5, 1e-6)
        done.append(shape)

    test()
    assert len(done) == cases


RIVALS = {"loop": loop, "hypothesis": hypothesis}
CALLS = {"torch": torch_calls, "tensorflow": tensorflow_calls, "onnxruntime": onnxruntime_calls}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=RIVALS)
    parser.add_argument("framework", choices=CALLS)
    parser.add_argument("cases", type=int, help="of each op")
    given = parser.parse_args()
    call = CALLS[given.framework]()
    for op in OPS:
        RIVALS[given.rival](call, op, given.cases)
