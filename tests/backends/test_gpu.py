"""The code for GPUs, on frameworks that pretend to have one."""

import json
import os
import subprocess
import sys
import textwrap
from contextlib import closing

import numpy as np
import pytest

from driving import FAULTY
from opconform.backends.batching import Batcher
from opconform.backends.calls import to_wire
from opconform.backends.process import Worker
from opconform.backends.registry import Registry
from opconform.checks.rejection import rejection
from opconform.model.case import Case
from opconform.model.observation import Died, Raised, Returned, Starved
from opconform.worker.protocol import Call

pytestmark = pytest.mark.xdist_group("gpu")

ASSERTED = Raised("RuntimeError: CUDA error: device-side assert triggered")


def python_call(source):
    program = f"def case():\n    import os, torch\n    return lambda x: {source}"
    return Call(program, {}, {"x": to_wire(np.ones(2, np.float32))})


def raising(message):
    return f"torch._check(False, lambda: {message!r})"


FINE = python_call("-x")


def pretending(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(FAULTY / "on_a_gpu"))
        return closing(Worker(Registry()[name], None, 60))


@pytest.fixture(scope="module")
def gpu():
    with pretending("torch@device=cuda") as worker:
        yield worker


@pytest.mark.parametrize("source", ["torch.launch(x)", "torch.launch(x)[:0]"])
def test_a_late_error_belongs_to_its_call_and_the_batch_goes_on(gpu, source):
    observed = gpu.run([FINE, python_call(source), FINE, python_call(source), FINE])
    assert observed[1::2] == [ASSERTED] * 2
    assert [each.outputs[0].tolist() for each in observed[::2]] == [[-1, -1]] * 3
    assert rejection(Case("float32", {}), observed[1]) == ASSERTED.message


def test_a_call_that_spoils_the_device_and_then_raises_keeps_its_own_error(gpu):
    own, after = gpu.run([python_call(f"(torch.launch(x), {raising('bad index')})"), FINE])
    assert (own, type(after)) == (Raised("RuntimeError: bad index"), Returned)


def test_an_assertion_is_not_taken_for_the_lack_of_memory_that_it_causes(gpu):
    source = f"(torch.launch(x), {raising('CUDA error: CUBLAS_STATUS_ALLOC_FAILED')})"
    assert gpu.run([python_call(source)]) == [ASSERTED]


def test_an_exception_that_leaves_the_device_sound_costs_no_restart(gpu):
    child = gpu.wait()
    assert gpu.run([python_call(raising("no"))]) == [Raised("RuntimeError: no")]
    assert gpu.wait() is child


def test_an_illegal_address_is_a_crash_and_so_no_rejection(gpu):
    error = "CUDA error: an illegal memory access was encountered"
    assert gpu.run([python_call(f"torch.launch(x, {error!r})"), FINE]) == [
        Died(f"RuntimeError: {error}")
    ]
    assert type(gpu.run([FINE])[0]) is Returned


def test_an_abort_after_an_assertion_on_the_device_is_an_error(gpu):
    logged = b"k.cu:1: f: block: [0,0,0], thread: [7,0,0] Assertion `i < n` failed.\n"
    own, after = gpu.run([python_call(f"os.write(2, {logged!r}) and os.abort()"), FINE])
    assert own == Raised("RuntimeError: an assertion on the device: Assertion `i < n` failed.")
    assert type(after) is Returned


@pytest.mark.parametrize(("size", "kind"), [("2.00 GiB", Starved), ("more than 1EB", Raised)])
def test_a_full_device_starves_any_call_but_one_of_an_absurd_size(gpu, size, kind):
    greedy = python_call(raising(f"CUDA out of memory. Tried to allocate {size}"))
    assert list(map(type, gpu.run([greedy, FINE]))) == [kind, Returned]


@pytest.mark.long
def test_a_late_error_in_a_pack_is_traced_to_its_call():
    calls = [FINE, FINE, python_call("torch.launch(x)"), FINE]
    with pretending("torch:compile@device=cuda") as worker:
        observed = Batcher(worker, worker.backend.run, {}).run(calls)
    assert list(map(type, observed)) == [Returned, Returned, Raised, Returned]
    assert observed[2] == ASSERTED


@pytest.mark.parametrize("name", ["torch@device=cuda", "keras:torch@device=cuda"])
def test_torch_sums_in_float32_and_has_not_started_cuda_before_the_fork(name):
    matmul = "torch.backends.cuda.matmul"
    switches = [
        f"{matmul}.allow_tf32",
        f"{matmul}.allow_fp16_reduced_precision_reduction",
        f"{matmul}.allow_bf16_reduced_precision_reduction",
        f"{matmul}.allow_fp16_accumulation",
        "torch.backends.cudnn.allow_tf32",
        "torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()",
        "torch.started_cuda",
    ]
    with pretending(name) as worker:
        asked = python_call(f"torch.tensor([{', '.join(switches)}])")
        [result] = worker.run([asked], None, {"device": "cpu"})
    assert result.outputs[0].tolist() == [False] * len(switches)


def printed_by(script, **environment):
    command = [sys.executable, "-c", f"import json\n{textwrap.dedent(script)}"]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.long
def test_keras_on_tensorflow_takes_one_gpu_as_needed_and_places_nothing_softly():
    script = """
        import tensorflow as tf
        from opconform.worker.drivers import keras_ops
        asked = []
        tf.config.list_physical_devices = lambda kind: ["first", "second"]
        tf.config.set_visible_devices = lambda *given: asked.append(given)
        tf.config.experimental.set_memory_growth = lambda *given: asked.append(given)
        keras_ops.start(engine="tensorflow", device="cuda:1")
        tf32 = tf.config.experimental.tensor_float_32_execution_enabled()
        print(json.dumps([*asked, tf.config.get_soft_device_placement(), tf32]))
    """
    found = printed_by(script, KERAS_BACKEND="tensorflow")
    assert found == [[["second"], "GPU"], ["second", True], False, False]


@pytest.mark.long
def test_tensorflow_s_words_for_a_device_without_the_kernel_mean_unsupported_on_a_gpu():
    script = """
        import tensorflow as tf
        tf.config.set_soft_device_placement(False)
        def placed(x):
            with tf.device("/device:XLA_CPU:0"):
                return tf.raw_ops.AsString(input=x)
        messages = []
        for function in placed, tf.function(placed):
            try:
                function(tf.ones(2))
            except Exception as error:
                messages.append(f"{type(error).__name__}: {error}".replace("XLA_CPU", "GPU"))
        print(json.dumps(messages))
    """
    messages = printed_by(script, TF_XLA_FLAGS="--tf_xla_enable_xla_devices")
    on_gpu, on_cpu = Registry()["tensorflow@device=cuda"], Registry()["tensorflow"]
    assert list(map(on_gpu.says_unsupported, messages)) == [True, True]
    assert not any(map(on_cpu.says_unsupported, messages))


@pytest.mark.parametrize(
    ("provider", "options"),
    [
        ("CUDAExecutionProvider", {"device_id": 1, "use_tf32": 0}),
        ("TensorrtExecutionProvider", {"device_id": 1}),
    ],
)
def test_a_provider_gets_its_device_and_its_failure_does_not_fall_back(provider, options):
    script = f"""
        import os, onnxruntime
        from opconform.worker.drivers import onnx_runtime
        tried = []
        def create(self, providers, *_):
            tried.append(providers)
            self._fallback_providers = ["CPUExecutionProvider"]
            raise RuntimeError("no device")
        onnxruntime.InferenceSession._create_inference_session = create
        onnxruntime.get_available_providers = lambda: [{provider!r}]
        try:
            onnx_runtime.start(opset=13, provider={provider!r}, device="cuda:1")
        except RuntimeError as error:
            print(json.dumps([tried, str(error), os.environ["ORT_CUDA_GEMM_OPTIONS"]]))
    """
    assert printed_by(script) == [[[[provider, options]]], "no device", "2"]
