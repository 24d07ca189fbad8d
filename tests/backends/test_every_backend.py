"""Every backend that installs with the others, on real cases."""

from contextlib import closing
from itertools import islice

import numpy as np
import pytest

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, long, reproduce
from opconform import Outcome
from opconform.backends.process import Worker
from opconform.backends.table import ALL, BACKENDS
from opconform.checks.inference import inferences_of
from opconform.checks.values import ValueCheck
from opconform.model.observation import Refused, Returned
from opconform.reduce.tags import tags_of

pytestmark = pytest.mark.xdist_group("backends")

X = np.float32([1, 2])


def ordinary_cases(runner):
    for case in (runner.subject.draw(0, index) for index in range(20_000)):
        plain = case.dtype == "float32" and not tags_of(runner.subject, case)
        small = all(1 < x.size < 200 and x.ndim == 2 for x in case.operands.values())
        plain &= case.arguments.get("axis") in (None, 1, -1)
        if plain and small and runner.subject.refusal(case, runner.target) is None:
            yield case


@pytest.mark.parametrize("op", ["softmax", *long("tile", "add")])
@pytest.mark.parametrize("backend", ALL)
def test_it_runs_and_infers_real_cases(catalogue, worker, backend, op):
    runner = ValueCheck(catalogue[op], worker(backend))
    cases = list(islice(ordinary_cases(runner), 3))
    for check in (runner, *inferences_of(runner)):
        assert [each.outcome for each in check.run(cases)] == [Outcome.PASSED] * 3


@pytest.mark.parametrize(
    ("backend", "source"),
    [
        ("torch:compile", "x + torch.compiler.is_compiling()"),
        ("tensorflow:graph", "x + float(not tf.executing_eagerly())"),
    ],
)
def test_a_compiled_mode_compiles(worker, call, backend, source):
    assert worker(backend).run([call(backend, source, X)])[0].outputs[0].tolist() == [2, 3]


def test_a_fall_back_to_eager_mode_is_no_pass(call, monkeypatch):
    monkeypatch.setenv("TORCHDYNAMO_DISABLE", "1")
    with closing(Worker(BACKENDS["torch:compile"], None, 30)) as disabled:
        [observation] = disabled.run([call("torch", "torch.neg(x)", X)])
    assert observation == Refused("torch.compile fell back to eager mode")


def test_a_case_that_cannot_be_compiled_does_not_fail_its_batch(worker, call):
    sources = ["torch.neg(x)", "torch.abs(x)", "x + (torch._dynamo.graph_break() or 0)"]
    observations = worker("torch:compile").run([call("torch", each, X) for each in sources])
    assert [isinstance(each, Returned) for each in observations] == [True, True, False]


@pytest.mark.long
def test_nnef_gets_no_copy_of_a_result_which_would_corrupt_its_heap(worker, call):
    x = np.arange(5000, dtype=np.float32)
    [seen] = worker("nnef:tensorflow").run([call("nnef:tensorflow", "tf.greater(x, 9.5)", x)])
    assert np.array_equal(seen.outputs[0], x > 9.5)


@pytest.mark.long
def test_nnef_gives_results_in_the_order_of_the_binding(worker, call):
    source = "(lambda y: (tf.abs(y), tf.split(x, 2)[1], y, x, y))(tf.negative(x))"
    [seen] = worker("nnef:tensorflow").run([call("nnef:tensorflow", source, X * 3)])
    assert [each.tolist() for each in seen.outputs] == [[3, 6], [6], [-3, -6], [3, 6], [-3, -6]]


@pytest.mark.long
def test_nnef_runs_the_compound_operations_that_its_own_tool_does(worker, call):
    [seen] = worker("nnef").run([call("nnef", "LeakyRelu(x, alpha=0.5)", -X)])
    assert seen.outputs[0].tolist() == [-0.5, -1]


WRONG = """\
  tensorflow: tf.abs(x)
  keras: ops.abs(x)
  jax: jnp.abs(x)
"""


@pytest.mark.parametrize(
    "backend",
    [
        *("nnef", "openvino", "jax:jit"),
        *long("litert", "torch:compile", "tensorflow:xla", "nnef:tensorflow", "keras:torch"),
    ],
)
def test_the_reproducer_of_each_driver_stands_alone(write, tmp_path, backend):
    write("specs/negative.py", NEGATIVE_REFERENCE)
    spec = NEGATIVE.replace("Neg(", "Abs(").replace("neg(", "abs(") + WRONG
    specs = write("specs/negative.yaml", spec).parent
    options = {"ops": ["negative"], "backends": [backend], "specs": [specs], "cases": 2}
    result = opconform.run(out=tmp_path / "run", **options)
    shown = reproduce(result.folder / "findings" / f"{result.findings[0].id}.py")
    assert (shown.returncode, "AssertionError: expected" in shown.stderr) == (1, True)
