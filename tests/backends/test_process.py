import ast
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from driving import ROOT
from opconform import BackendError
from opconform.backends import lifecycle
from opconform.backends.calls import to_wire
from opconform.backends.process import Worker
from opconform.backends.table import BACKENDS
from opconform.model.dtypes import DTYPES
from opconform.model.observation import Died, Hung, Returned
from opconform.model.target import Budget
from opconform.presentations.constant import Constant
from opconform.presentations.strided import Strided
from opconform.worker.protocol import Call

pytestmark = pytest.mark.xdist_group("backends")


def python_call(source):
    program = f"def case():\n    return lambda x: {source}"
    return Call(program, {}, {"x": to_wire(np.ones(2, np.float32))})


FINE = python_call("-x")


@pytest.fixture(scope="module")
def impatient():
    with closing(Worker(BACKENDS["torch"], None, 3)) as worker:
        yield worker


@pytest.mark.parametrize(
    ("source", "end"),
    [
        ("__import__('os').abort()", Died("the process died of SIGABRT")),
        ("__import__('os')._exit(0)", Died("the process exited with status 0")),
        ("__import__('time').sleep(600)", Hung("no answer within 3 s")),
    ],
)
def test_a_death_belongs_to_its_call_and_the_worker_goes_on(impatient, source, end):
    first, second = impatient.run([FINE, python_call(source), FINE])
    assert (type(first), second) == (Returned, end)
    assert impatient.run([FINE])[0].outputs[0].tolist() == [-1, -1]


def test_the_answers_that_a_death_takes_with_it_are_fetched_again(impatient):
    calls = [python_call(f"x * {n}") for n in range(5)]
    impatient.run(calls)  # warmed up, they are all held back
    *answers, end = impatient.run([*calls, python_call("__import__('os').abort()"), FINE])
    assert ([each.outputs[0][0] for each in answers], type(end)) == ([0, 1, 2, 3, 4], Died)


@pytest.mark.parametrize("corrupts", [False, True])
def test_a_slow_backend_keeps_its_process_for_the_next_op_unless_it_corrupts_memory(
    impatient, monkeypatch, corrupts
):
    slow = replace(impatient.backend.run, budget=Budget(0.1))
    backend = replace(impatient.backend, run=slow, corrupts_memory=corrupts)
    monkeypatch.setattr(impatient, "backend", backend)
    own_id = python_call("x * 0 + __import__('os').getpid()")
    [before] = impatient.run([own_id])
    impatient.rest()
    [after] = impatient.run([own_id])
    assert np.array_equal(before.outputs[0], after.outputs[0]) is not corrupts


def test_slow_calls_do_not_share_one_time_limit(impatient):
    slow = python_call("__import__('time').sleep(0.9) or -x")
    assert {type(each) for each in impatient.run([slow] * 4)} == {Returned}


def test_a_call_that_waits_for_a_core_is_not_taken_for_a_hang(impatient):
    impatient.rest()
    core = min(os.sched_getaffinity(0))
    # It lasts longer than its limit by the clock, and gets half of a core or less.
    source = f"""
def case():
    def crowded(x):
        import os, time
        os.sched_setaffinity(0, [{core}])
        end = time.monotonic() + 3.6
        while time.monotonic() < end:
            pass
        return -x
    return crowded
"""
    with subprocess.Popen(["yes"], stdout=subprocess.DEVNULL) as rival:
        try:
            os.sched_setaffinity(rival.pid, [core])
            [answer] = impatient.run([FINE._replace(program=source)])
        finally:
            rival.kill()
            impatient.restart()
    assert type(answer) is Returned


def test_after_a_time_out_a_small_call_gets_little_cpu_time_until_the_worker_rests(impatient):
    impatient.rest()
    busy = python_call("[0 for _ in iter(int, 1) if False]")
    ends = [impatient.run([busy])[0].message for _ in range(2)]
    assert ends == ["no answer within 3 s", "no answer within 1 s of CPU time"]
    impatient.rest()
    assert impatient.run([busy]) == [Hung("no answer within 3 s")]


def test_torch_gets_the_bits_of_a_bfloat16_nan(worker, call):
    x = np.array([np.nan, -np.nan] * 20, DTYPES["bfloat16"])
    [result] = worker("torch").run([call("torch", "x.view(torch.int16)", x)])
    assert result.outputs[0].tobytes() == x.tobytes()


def test_a_call_that_takes_too_much_memory_is_ended(worker):
    greedy = python_call("[b'x' * 2**26 for _ in range(40)] and __import__('time').sleep(50)")
    [end] = worker("torch").run([greedy])
    assert end == Died("the process took more than 2 GiB of memory, and was ended")


def test_of_a_result_that_no_case_can_have_only_the_shape_is_kept(worker):
    [huge, _] = worker("torch").run([python_call("x.repeat(2**22, 1)"), python_call("x")])
    assert (huge.outputs[0].shape, huge.outputs[0].strides) == ((2**22, 2), (0, 0))
    [alone] = worker("torch").run([python_call("x.bool().repeat(2**25, 1)")])
    assert (alone.outputs[0].shape, alone.outputs[0].strides) == ((2**25, 2), (0, 0))


def test_what_a_framework_prints_does_not_reach_the_pipe(impatient, capfd):
    [result] = impatient.run([python_call("print('noise' * 10**5, flush=True) or -x")])
    assert isinstance(result, Returned)
    assert capfd.readouterr() == ("", "")


def test_a_worker_that_has_grown_is_replaced(impatient, monkeypatch):
    monkeypatch.setattr(lifecycle, "_MAX_GROWTH", 2**26)
    impatient.restart()
    child = impatient.wait()
    impatient.run([FINE])
    assert impatient.wait() is child
    impatient.run([python_call("b'x' * 2**28 and -x")])
    assert impatient.wait() is not child


def test_a_worker_that_grows_is_replaced_between_the_calls_of_one_request(impatient, monkeypatch):
    monkeypatch.setattr(lifecycle, "_MAX_GROWTH", 2**26)
    impatient.restart()
    leaks = python_call("(b'x' * 2**28, __import__('time').sleep(0.3)) and -x")
    names_its_process = python_call("x * 0 + __import__('os').getpid()")
    calls = [names_its_process, leaks, leaks, names_its_process]
    first, *_, last = impatient.run(calls)
    assert first.outputs[0][0] != last.outputs[0][0]


STRIDED = [Strided.on("x", variant) for variant in Strided.variants]


@pytest.mark.parametrize(
    ("backend", "way"),
    [
        *product(("torch", "tensorflow", "jax"), (None, Constant.on("x"))),
        *product(["torch"], STRIDED),
    ],
)
def test_every_dtype_makes_the_round_trip_in_every_presentation(worker, call, backend, way):
    source = "x"
    if backend == "torch" and isinstance(way, Constant):
        backend, source = "onnxruntime", "Identity(x)"
    dtypes = [each for each in DTYPES.values() if each.kind != "c" or backend != "onnxruntime"]
    arrays = [np.arange(6).astype(dtype).reshape(2, 3) for dtype in dtypes]
    calls = [call(backend, source, array, way) for array in arrays]
    for sent, result in zip(arrays, worker(backend).run(calls), strict=True):
        [got] = result.outputs
        assert (got.dtype, got.tobytes()) == (sent.dtype, sent.tobytes())


def test_strided_operands_really_are(worker, call):
    source = "torch.tensor([*x.stride(), x.storage_offset(), x.is_conj()])"
    x = np.broadcast_to(np.arange(8).reshape(2, 1, 1, 4), (2, 3, 5, 4)) * 1j
    calls = [call("torch", source, x, way) for way in STRIDED]
    found = [each.outputs[0].tolist() for each in worker("torch").run(calls)]
    assert dict(zip(Strided.variants, found, strict=True)) == {
        "transposed": [1, 2, 6, 30, 0, 0],
        "stepped": [120, 40, 8, 2, 1, 0],
        "padded": [120, 40, 8, 1, 0, 0],
        "channels-last": [60, 1, 12, 3, 0, 0],
        "column-major": [60, 20, 1, 5, 0, 0],
        "shifted": [60, 20, 4, 1, 1, 0],
        "conjugated": [60, 20, 4, 1, 0, 1],
        "expanded": [4, 0, 0, 1, 0, 0],
    }


def test_an_interpreter_that_ends_at_once_is_reported_with_its_last_words(write):
    python = write("python", "#!/bin/sh\necho broken beyond repair >&2\n")
    python.chmod(0o755)
    with (
        closing(Worker(BACKENDS["torch"], str(python), 5)) as worker,
        pytest.raises(BackendError, match="broken beyond repair"),
    ):
        worker.wait()


def test_the_worker_needs_only_python_3_9_numpy_and_its_framework():
    frameworks = {each.framework for each in BACKENDS.values()}
    allowed = {*sys.stdlib_module_names, *frameworks, "numpy", "onnx", "nnef_tools", "ml_dtypes"}
    paths = list((ROOT / "harness/opconform/worker").rglob("*.py"))
    assert {"serving", *(each.driver for each in BACKENDS.values())} <= {p.stem for p in paths}
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 9))):
            if isinstance(node, ast.Import):
                assert {each.name.split(".")[0] for each in node.names} <= allowed, path
            elif isinstance(node, ast.ImportFrom):
                inside = 0 < node.level <= 1 + (path.parent.name == "drivers")
                assert inside or node.module.split(".")[0] in allowed, path
