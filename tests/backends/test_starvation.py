import sys
from contextlib import closing

import numpy as np
import pytest
from opconform_specs import limits

from opconform.backends.calls import to_wire
from opconform.backends.process import Worker
from opconform.backends.starvation import starvation
from opconform.backends.table import BACKENDS
from opconform.checks.observations import verdict_on
from opconform.model.observation import Died, Hung, Raised, Returned, Starved
from opconform.model.vocabulary import Outcome
from opconform.worker.protocol import Call

pytestmark = pytest.mark.xdist_group("backends")
watched = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a child holds")

MIB = 2**20


def python_call(source):
    program = f"def case():\n    import os, sys, time\n    return lambda x: {source}"
    return Call(program, {}, {"x": to_wire(np.ones(2, np.float32))})


FINE = python_call("-x")


@pytest.fixture
def torch(worker):
    worker("torch").restart()
    return worker("torch")


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("(b'x' * 2**28, time.sleep(50))", marks=watched),
        "os.kill(os.getpid(), 9)",
        "bytearray(2**47)",
        "os.write(2, b'terminate called\\n  what():  std::bad_alloc\\n') and os.abort()",
        "os.write(2, b'libgomp: Thread creation failed: Try again\\n') and os._exit(1)",
    ],
)
def test_a_call_that_runs_out_of_its_ration_is_skipped_and_the_batch_goes_on(torch, source):
    with torch.allowing(memory=100 * MIB, seconds=60):
        observed = torch.run([FINE, python_call(source), FINE])
    assert list(map(type, observed)) == [Returned, Starved, Returned]
    verdict = verdict_on(observed[1], None)
    assert (verdict.outcome, verdict.detail) == (Outcome.SKIPPED, observed[1].message)


def test_a_crash_is_not_excused_by_what_an_earlier_request_has_logged(torch):
    with torch.allowing(memory=100 * MIB, seconds=60):
        torch.run([python_call("os.write(2, b'std::bad_alloc') and -x")])
        assert torch.run([python_call("os.abort()")]) == [Died("the process died of SIGABRT")]


@pytest.mark.parametrize(
    ("backend", "source"),
    [
        ("torch", "torch.empty({}, dtype=torch.uint8)"),
        pytest.param("tensorflow", "tf.fill([{} // 4, 4], True)", marks=pytest.mark.long),
        ("jax", "jnp.zeros({}, bool)"),
        ("onnxruntime", "Expand(x, Cast(Constant(value_ints=[{} // 4]), to=7))"),
    ],
)
def test_a_failed_allocation_is_excused_only_if_rationed_and_sane(worker, call, backend, source):
    x = np.ones(1, np.float32)
    large, absurd = (call(backend, source.format(size), x) for size in (2**47, 2**60))
    with worker(backend).allowing(memory=2**30, seconds=60):
        assert list(map(type, worker(backend).run([large, absurd]))) == [Starved, Raised]
    assert type(worker(backend).run([large])[0]) is Raised


@pytest.mark.parametrize(
    ("message", "excused"),
    [
        ("OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 GiB. GPU 0 has", True),
        ("OutOfMemoryError: CUDA out of memory. Tried to allocate 1048576.00 GiB. GPU 0", False),
        ("OutOfMemoryError: CUDA out of memory. Tried to allocate more than 1EB memory.", False),
        ("RESOURCE_EXHAUSTED: Out of memory while trying to allocate 8.00GiB.", True),
        ("RESOURCE_EXHAUSTED: Out of memory allocating -16 bytes.", False),
        ("MemoryError: Unable to allocate 512. PiB for an array with shape (2,)", False),
        ("RuntimeError: alloc_cpu() seems to have been called with negative number: 1", False),
        ("RuntimeError: Cannot allocate memory for incompatible descriptors.", False),
        ("what():  std::bad_array_new_length", False),
    ],
)
def test_the_size_that_was_asked_for_tells_a_shortage_from_a_defect(message, excused):
    assert starvation(f"first\n{message}\nlast", limits.NO_MEMORY) == (message if excused else "")


@watched
def test_a_ration_may_pass_the_usual_limit_which_holds_again_after_it(monkeypatch):
    monkeypatch.setenv("OPCONFORM_WORKER_MEMORY", str(2**29))
    with closing(Worker(BACKENDS["torch"], None, 60)) as worker:
        worker.wait()
        with worker.allowing(memory=2**30, seconds=60):
            [inside] = worker.run([python_call("(b'x' * 2**29, time.sleep(0.5)) and -x")])
        [after] = worker.run([python_call("(b'x' * 2**29, time.sleep(50))")])
    assert type(inside) is Returned
    assert after == Died("the process took more than 0.5 GiB of memory, and was ended")


@watched
def test_a_peak_costs_no_restart_but_what_is_kept_does(torch):
    child = torch.wait()
    with torch.allowing(memory=2**30, seconds=60):
        torch.run([python_call("b'x' * (600 << 20) and -x")])
    torch.run([FINE])
    assert torch.wait() is child
    with torch.allowing(memory=2**30, seconds=60):
        torch.run([python_call("setattr(sys, 'kept', b'x' * (600 << 20)) or -x")])
        assert torch.wait() is child
    assert torch.wait() is not child


def test_a_ration_has_its_own_time_limit_and_its_hang_shortens_no_other(torch):
    with torch.allowing(memory=2**30, seconds=0.5):
        assert torch.run([python_call("time.sleep(50)")]) == [Hung("no answer within 0.5 s")]
        torch.wait()
    assert not torch.has_hung
    assert type(torch.run([python_call("time.sleep(1) or -x")])[0]) is Returned
