"""Every binding of every op, on its real framework."""

import pytest

from driving import long
from opconform import Outcome
from opconform.checks.values import ValueCheck
from opconform.spec.files import built_in_files

pytestmark = pytest.mark.xdist_group("backends")

BACKENDS = {
    "torch": ["torch"],
    "tensorflow": ["tensorflow", "tensorflow:graph"],
    "onnx": ["onnxruntime", "openvino"],
    "keras": ["keras:tensorflow", "keras:torch"],
    "jax": ["jax"],
}
# Their ONNX operators came with opset 29, which no pinned runtime loads.
TOO_NEW = ("expm1", "log1p", "logcumsumexp", "grouped_matmul", "geglu", "swiglu")


def verdicts(runner):
    """Of small cases that are not empty, since an empty one may need no kernel."""
    for case in (runner.subject.draw(0, index) for index in range(400)):
        if case.size < 500 and all(x.size for x in case.operands.values()):
            yield runner(case)


@pytest.mark.parametrize(
    "dialects", [("torch", "tensorflow", "onnx"), *long(("keras", "jax"))], ids="-".join
)
@pytest.mark.parametrize("op", [file.stem for file in built_in_files().values()])
def test_each_binding_passes_a_real_case(catalogue, worker, op, dialects):
    spec, passing = catalogue.spec(op), set()
    assert set(spec.dialects) <= {*BACKENDS, "caffe2"}
    bound = set(dialects) & set(spec.dialects)
    for dialect in bound:
        runners = (ValueCheck(catalogue[op], worker(backend)) for backend in BACKENDS[dialect])
        for verdict in (each for runner in runners for each in verdicts(runner)):
            assert not verdict.fault, verdict.detail
            if verdict.outcome is Outcome.PASSED:
                passing.add(dialect)
                break
    assert passing == bound - ({"onnx"} if op in TOO_NEW else set())
