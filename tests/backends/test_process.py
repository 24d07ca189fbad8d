import ast
import sys
from contextlib import closing

import numpy as np
import pytest

from driving import ROOT
from opconform import BackendError
from opconform.backends import process
from opconform.backends.calls import to_wire
from opconform.backends.process import Died, Hung, Returned, Worker
from opconform.backends.registry import BACKENDS
from opconform.case import Presentation
from opconform.dtypes import DTYPES

X = {"x": to_wire(np.ones(2, np.float32))}
FINE = ("Neg(x)", X)


@pytest.fixture
def impatient():
    with closing(Worker(BACKENDS["onnxruntime"], None, 2)) as worker:
        yield worker


@pytest.mark.parametrize(
    ("source", "end"),
    [
        ("__import__('os').abort()", Died("the process died of SIGABRT")),
        ("__import__('os')._exit(0)", Died("the process exited with status 0")),
        ("__import__('time').sleep(600)", Hung("no answer within 2 s")),
    ],
)
def test_a_death_belongs_to_its_call_and_the_worker_goes_on(impatient, source, end):
    first, second = impatient.run([FINE, (source, {}), FINE])
    assert (type(first), second) == (Returned, end)
    assert impatient.run([FINE])[0].outputs[0].tolist() == [-1, -1]


def test_what_a_framework_prints_does_not_reach_the_pipe(impatient, capfd):
    [result] = impatient.run([("print('noise' * 10**5, flush=True) or Neg(x)", X)])
    assert isinstance(result, Returned)
    assert capfd.readouterr() == ("", "")


def test_a_worker_that_has_grown_is_replaced(impatient, monkeypatch):
    monkeypatch.setattr(process, "_MAX_GROWTH", 2**26)
    child = impatient.wait()
    impatient.run([FINE])
    assert impatient.wait() is child
    impatient.run([("b'x' * 2**27 and Neg(x)", X)])
    assert impatient.wait() is not child


@pytest.mark.parametrize("backend", ["torch", "tensorflow"])
@pytest.mark.parametrize("way", Presentation)
def test_every_dtype_makes_the_round_trip_in_every_presentation(worker, backend, way):
    arrays = [np.arange(6).astype(dtype).reshape(2, 3) for dtype in DTYPES.values()]
    results = worker(backend).run([("x", {"x": to_wire(array, way)}) for array in arrays])
    for sent, result in zip(arrays, results, strict=True):
        assert (result.outputs[0].dtype, result.outputs[0].tobytes()) == (
            sent.dtype,
            sent.tobytes(),
        )


def test_strided_operands_really_are(worker):
    ways = [Presentation.FED, Presentation.TRANSPOSED, Presentation.STEPPED]
    calls = [("torch.tensor(x.stride())", {"x": to_wire(np.ones((2, 3)), way)}) for way in ways]
    strides = [each.outputs[0].tolist() for each in worker("torch").run(calls)]
    assert strides == [[3, 1], [1, 2], [6, 2]]


def test_an_interpreter_that_ends_at_once_is_reported_with_its_last_words(write):
    python = write("python", "#!/bin/sh\necho broken beyond repair >&2\n")
    python.chmod(0o755)
    with (
        closing(Worker(BACKENDS["torch"], str(python), 5)) as worker,
        pytest.raises(BackendError, match="broken beyond repair"),
    ):
        worker.wait()


def test_the_worker_needs_only_python_3_9_numpy_and_its_framework():
    allowed = {*sys.stdlib_module_names, "numpy", "torch", "tensorflow", "onnx", "onnxruntime"}
    for path in (ROOT / "harness/opconform/backends/worker").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 9))):
            if isinstance(node, ast.Import):
                assert {each.name.split(".")[0] for each in node.names} <= allowed, path
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 1 or node.module.split(".")[0] in allowed, path
