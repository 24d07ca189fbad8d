"""The drivers on an input of 256 MiB, each in a process of its own, as its only owner."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")

SCRIPT = """
import gc, json, re
import numpy as np
from opconform.worker.drivers import {driver} as driver
from opconform.worker.protocol import Graph, Node, Tensor

def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024

def negated(size, value):
    inputs = {{"x": Tensor("int8", np.full(size, value, np.int8))}}
    [result] = driver.{run}({model}, inputs)
    return inputs["x"].array, result.array

driver.start()
negated(8, 1)
before = peak()
given, result = negated(2**28, 3)
growth = (peak() - before) / 2**28
gc.collect()
negated(2**28, 5)  # which would take over any memory that has been given back
print(json.dumps([growth, [int(f(x)) for x in (given, result) for f in (np.min, np.max)]]))
"""
NEG = (
    "driver.make_model(Graph([Node('Neg', ['x'], ['y'], {})], ['x'], ['y'], []), inputs, opset=17)"
)


@pytest.mark.parametrize(
    ("driver", "run", "model"),
    [
        ("torch_eager", "run", "lambda x: -x"),
        pytest.param("tensorflow_graph", "run_eagerly", "lambda x: -x", marks=pytest.mark.long),
        pytest.param("jax_ops", "run", "lambda x: -x", marks=pytest.mark.long),
        ("onnx_runtime", "run", NEG),
    ],
    ids=["torch", "tensorflow", "jax", "onnxruntime"],
)
@pytest.mark.long
def test_a_large_call_holds_only_its_input_and_a_result_that_lasts(driver, run, model):
    script = SCRIPT.format(driver=driver, run=run, model=model)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    growth, extremes = json.loads(done.stdout)
    assert extremes == [3, 3, -3, -3]
    assert growth < 2.25
