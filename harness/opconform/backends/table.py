"""The built-in backends."""

from dataclasses import replace

from opconform.backends import messages
from opconform.backends.backend import Backend, Pace, Task

_DIMS = ("constant", "unknown-dim")
_RANKS = (*_DIMS, "unknown-rank")

_TENSORFLOW = Backend(
    name="tensorflow",
    dialect="tensorflow",
    driver="tensorflow_graph",
    run=Task("run_eagerly", eager=True),
    inferences=(
        Task("infer_graph", _RANKS, Pace(0.25, 60), "graph"),
        Task("infer_full_types", (), Pace(0.1, 20), "full-types", full_types=True),
    ),
    unsupported=messages.TENSORFLOW_GRAPH,
    boilerplate=messages.TENSORFLOW_BOILERPLATE,
    options=("device",),
    engines=("tensorflow",),
    environment={"TF_CPP_MIN_LOG_LEVEL": "3"},
)
_TORCH = Backend(
    name="torch",
    dialect="torch",
    driver="torch_eager",
    run=Task("run", ("strided",), eager=True),
    inferences=(Task("infer_meta", ("strided",), Pace(0.25, 60), "meta"),),
    unsupported=messages.TORCH,
    boilerplate=messages.TORCH_BOILERPLATE,
    options=("device",),
)
_ONNX_RUNTIME = Backend(
    name="onnxruntime",
    dialect="onnx",
    driver="onnx_runtime",
    run=Task("run", _RANKS, joins=True),
    inferences=(Task("infer_onnx", _RANKS, Pace(0.3, 60), "onnx"),),
    unsupported=messages.ONNX_RUNTIME,
    boilerplate=messages.ONNX_RUNTIME_BOILERPLATE,
    options=("device", "opset", "provider"),
    settings={"typed": False, "checked": False},
    # Telemetry starts a thread at import, which a forked child would wait for.
    environment={"ORT_DISABLE_TELEMETRY": "1"},
)
_NNEF = Backend(
    name="nnef",
    dialect="onnx",
    driver="nnef_from_onnx",
    run=Task("run", ("constant",), Pace(0.08, 12)),
    inferences=(Task("infer_converted", ("constant",), Pace(0.032, 8), "converted"),),
    unsupported=messages.NNEF,
    boilerplate=messages.NNEF_BOILERPLATE,
    options=("opset",),
)
_JAX = Backend(
    name="jax",
    dialect="jax",
    driver="jax_ops",
    run=Task("run", (), Pace(0.05, 8), eager=True),
    inferences=(Task("infer_abstract", _DIMS, Pace(0.06, 20), "abstract", guesses=True),),
    unsupported=messages.JAX,
    options=("device",),
    engines=("xla", "jax"),
    patience=20,
    environment={"XLA_PYTHON_CLIENT_PREALLOCATE": "false"},
)


def _keras(engine: Backend, pace: Pace) -> Backend:
    name = engine.name
    return Backend(
        name=f"keras:{name}",
        dialect="keras",
        driver="keras_ops",
        run=Task("run", (), pace, eager=True),
        inferences=(
            Task("infer_symbolic", ("unknown-dim",), Pace(0.1, 12), "symbolic"),
            Task(
                "infer_in_call",
                ("unknown-dim",),
                Pace(0.06, 12),
                "call",
                guesses=name != "tensorflow",
            ),
        ),
        unsupported=(*messages.KERAS, *engine.unsupported),
        boilerplate=(*messages.KERAS_BOILERPLATE, *engine.boilerplate),
        options=("device",),
        engines=(name, *engine.engines),
        patience=engine.patience,
        settings={"engine": name},
        environment={**engine.environment, "KERAS_BACKEND": name},
    )


_TABLE = (
    _TENSORFLOW,
    replace(_TENSORFLOW, name="tensorflow:graph", run=Task("run_graph", _RANKS, Pace(0.2, 12))),
    replace(
        _TENSORFLOW,
        name="tensorflow:xla",
        run=Task("run_graph", _RANKS, Pace(0.08, 12)),
        inferences=(),
        unsupported=messages.XLA,
        engines=("xla",),
        patience=20,
        settings={"xla": True},
    ),
    replace(
        _TENSORFLOW,
        name="litert",
        driver="litert",
        run=Task("run", _DIMS, Pace(0.05, 8)),
        inferences=(Task("infer_converted", _DIMS, Pace(0.016, 4, least=16), "converted"),),
        unsupported=messages.LITERT,
        boilerplate=messages.LITERT_BOILERPLATE,
        options=("converter",),
        patience=110,
    ),
    _TORCH,
    replace(
        _TORCH,
        name="torch:compile",
        driver="torch_compile",
        run=Task("run", (*_DIMS, "strided"), Pace(0.02, 0, least=20, together=True)),
        inferences=(
            Task("infer_fake", ("unknown-dim", "strided"), Pace(0.05, 12), "fake", guesses=True),
        ),
        unsupported=messages.TORCH_COMPILE,
        patience=290,
        most_embedded=64,
        environment={"TORCHINDUCTOR_COMPILE_THREADS": "1", "TORCHINDUCTOR_FX_GRAPH_CACHE": "0"},
    ),
    _ONNX_RUNTIME,
    replace(
        _ONNX_RUNTIME,
        name="onnxruntime:unoptimized",
        inferences=(),
        settings={**_ONNX_RUNTIME.settings, "optimized": False},
    ),
    _NNEF,
    replace(
        _NNEF,
        name="nnef:tensorflow",
        dialect="tensorflow",
        driver="nnef_from_tensorflow",
        unsupported=(*messages.NNEF, *messages.TENSORFLOW),
        options=(),
        environment=_TENSORFLOW.environment,
    ),
    Backend(
        name="openvino",
        dialect="onnx",
        driver="openvino_cpu",
        run=Task("run", _DIMS, Pace(0.12, 20)),
        inferences=(Task("infer_read", _RANKS, Pace(0.06, 12), "read"),),
        unsupported=messages.OPENVINO,
        boilerplate=messages.OPENVINO_BOILERPLATE,
        options=("opset",),
        patience=20,
        settings={"typed": False},
        environment={"OPENVINO_TELEMETRY_OPTOUT": "1", "CI": "true"},
    ),
    _keras(_TENSORFLOW, Pace(0.3, 40)),
    _keras(_TORCH, Pace(0.3, 40)),
    _keras(_JAX, Pace(0.032, 6)),
    _JAX,
    replace(
        _JAX,
        name="jax:jit",
        run=Task("run", ("constant",), Pace(0.032, 6)),
        inferences=(),
        settings={"jit": True},
    ),
    Backend(
        name="caffe2",
        dialect="caffe2",
        driver="caffe2_net",
        run=Task("run"),
        inferences=(Task("infer_net", (), Pace(), "net"),),
        unsupported=messages.CAFFE2,
    ),
)

BACKENDS = {backend.name: backend for backend in _TABLE}
# What `--backend all` means: those that install together.
ALL = tuple(name for name in BACKENDS if name != "caffe2")


def plugin_backend(name: str, address: str) -> Backend:
    return Backend(
        name=name,
        dialect="onnx",
        driver="plugin",
        run=Task("run", _DIMS),
        inferences=(Task("infer_own", _DIMS, Pace(), "own"),),
        options=("opset",),
        settings={"address": address},
        environment=_ONNX_RUNTIME.environment,
    )
