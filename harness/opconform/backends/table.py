"""The built-in backends."""

from dataclasses import replace

from opconform_specs import limits, passes

from opconform.backends.backend import Backend, Task
from opconform.model.target import Budget

_DIMS = ("constant", "unknown-dim")
_RANKS = (*_DIMS, "unknown-rank")

_TENSORFLOW = Backend(
    name="tensorflow",
    dialect="tensorflow",
    driver="tensorflow_graph",
    run=Task("run_eagerly", ("extreme",), eager=True),
    derived=Task("run_eagerly", (), Budget(0.4, 30), eager=True),
    inferences=(
        Task("infer_graph", _RANKS, Budget(0.25, 60), "graph"),
        Task("infer_full_types", (), Budget(0.1, 20), "full-types", on_request=True),
    ),
    unsupported=limits.TENSORFLOW_GRAPH,
    boilerplate=limits.TENSORFLOW_BOILERPLATE,
    options=("device", "threads"),
    engines=("tensorflow",),
    environment={"TF_CPP_MIN_LOG_LEVEL": "3"},
    unneeded=("jax", "keras"),  # which take as long to import as TensorFlow itself
)
_TORCH = Backend(
    name="torch",
    dialect="torch",
    driver="torch_eager",
    run=Task("run", ("strided", "extreme"), eager=True),
    derived=Task("run", ("strided",), Budget(shrinking=80), eager=True),
    inferences=(Task("infer_meta", ("strided",), Budget(0.25, 60), "meta"),),
    unsupported=limits.TORCH,
    boilerplate=limits.TORCH_BOILERPLATE,
    options=("device", "threads"),
)
_ONNX_RUNTIME = Backend(
    name="onnxruntime",
    dialect="onnx",
    driver="onnx_runtime",
    run=Task("run", (*_RANKS, "extreme"), batching="joined"),
    graphs=Task("run", _RANKS),
    optimiser="onnxruntime",
    passes=passes.ONNX_RUNTIME,
    inferences=(Task("infer_onnx", _RANKS, Budget(0.3, 60), "onnx"),),
    unsupported=limits.ONNX_RUNTIME,
    boilerplate=limits.ONNX_RUNTIME_BOILERPLATE,
    options=("device", "opset", "provider", "threads"),
    settings={"typed": False, "checked": False},
    # Telemetry starts a thread at import, which a forked child would wait for.
    environment={"ORT_DISABLE_TELEMETRY": "1"},
)
_NNEF = Backend(
    name="nnef",
    dialect="onnx",
    driver="nnef_from_onnx",
    run=Task("run", ("constant",), Budget(0.08, 12)),
    graphs=Task("run", ("constant",), Budget(0.1, 12, least=8)),
    inferences=(Task("infer_converted", ("constant",), Budget(0.032, 8), "converted"),),
    unsupported=limits.NNEF,
    boilerplate=limits.NNEF_BOILERPLATE,
    corrupts_memory=True,
    options=("opset",),
)
_JAX = Backend(
    name="jax",
    dialect="jax",
    driver="jax_ops",
    run=Task("run", (), Budget(0.05, 8), eager=True),
    graphs=Task("run", (), Budget(0.03, 8, least=6), eager=True),
    derived=Task("run", (), Budget(0.2, 8, least=16), eager=True),
    inferences=(Task("infer_abstract", _DIMS, Budget(0.06, 20), "abstract", guesses=True),),
    unsupported=limits.JAX,
    options=("device", "threads"),
    engines=("xla", "jax"),
    patience=50,  # each primitive is compiled alone, and the gradient of a long scan has hundreds
    environment={"XLA_PYTHON_CLIENT_PREALLOCATE": "false"},
)


def _keras(engine: Backend, budget: Budget) -> Backend:
    name = engine.name
    return Backend(
        name=f"keras:{name}",
        dialect="keras",
        driver="keras_ops",
        run=Task("run", (), budget, eager=True),
        graphs=Task("run", (), replace(budget, least=6), eager=True),
        derived=Task(
            "run", (), replace(budget, share=min(budget.share * 2, 0.2), least=16), eager=True
        ),
        inferences=(
            Task("infer_symbolic", ("unknown-dim",), Budget(0.1, 12), "symbolic"),
            Task(
                "infer_in_call",
                ("unknown-dim",),
                Budget(0.06, 12),
                "call",
                guesses=name != "tensorflow",
            ),
        ),
        unsupported=(*limits.KERAS, *engine.unsupported),
        boilerplate=(*limits.KERAS_BOILERPLATE, *engine.boilerplate),
        options=("device", "threads"),
        engines=(name, *engine.engines),
        patience=engine.patience,
        settings={"engine": name},
        environment={**engine.environment, "KERAS_BACKEND": name},
    )


def _packed(function: str, takes: tuple[str, ...], budget: Budget, pack: int | None) -> Task:
    return Task(function, takes, budget, batching="compiled", pack=pack)


_TABLE = (
    _TENSORFLOW,
    replace(
        _TENSORFLOW,
        name="tensorflow:graph",
        run=Task("run_graph", _RANKS, Budget(0.2, 12)),
        graphs=_packed("run_graph", _RANKS, Budget(0.5, 16), 16),
        derived=Task("run_graph", (), Budget(0.12, 8, least=16)),
        optimiser="grappler",
        passes=passes.GRAPPLER,
    ),
    replace(
        _TENSORFLOW,
        name="tensorflow:xla",
        run=Task("run_graph", _RANKS, Budget(0.08, 12)),
        graphs=_packed("run_graph", _RANKS, Budget(0.5, 10, 8, foreign=0.2), 16),
        derived=Task("run_graph", (), Budget(0.06, 6, least=16)),
        optimiser="xla",
        inferences=(),
        unsupported=limits.XLA,
        engines=("xla",),
        patience=20,
        settings={"xla": True},
    ),
    replace(
        _TENSORFLOW,
        name="litert",
        driver="litert",
        run=Task("run", _DIMS, Budget(0.05, 8)),
        graphs=_packed("run", _DIMS, Budget(0.5, 10, 8, foreign=0.3), 8),
        derived=None,
        optimiser="litert",
        inferences=(Task("infer_converted", _DIMS, Budget(0.016, 4, least=16), "converted"),),
        unsupported=limits.LITERT,
        boilerplate=limits.LITERT_BOILERPLATE,
        options=("converter", "threads"),
        patience=110,
        unneeded=(),
    ),
    _TORCH,
    replace(
        _TORCH,
        name="torch:compile",
        driver="torch_compile",
        run=Task("run", (*_DIMS, "strided"), Budget(0.02, 0, least=20), batching="compiled"),
        graphs=_packed("run", _DIMS, Budget(0.17, 3, 3, foreign=0.04), None),
        derived=_packed("run", (), Budget(0.02, 0, least=20), None),
        optimiser="inductor",
        passes=passes.INDUCTOR,
        inferences=(
            Task("infer_fake", ("unknown-dim", "strided"), Budget(0.05, 12), "fake", guesses=True),
        ),
        unsupported=limits.TORCH_COMPILE,
        # A trace that fails can leave a level open in C++, which Python's counter does not show.
        leftovers=("Nested forward mode AD is not supported",),
        patience=290,
        most_embedded=64,
        environment={"TORCHINDUCTOR_COMPILE_THREADS": "1", "TORCHINDUCTOR_FX_GRAPH_CACHE": "0"},
    ),
    Backend(
        name="torch:onnx",
        dialect="torch",
        driver="torch_onnx",
        run=_packed("run", ("constant",), Budget(0.02, 3, least=20), None),
        graphs=_packed("run", ("constant",), Budget(0.04, 3, least=8), None),
        exports_to="onnxruntime",
        unsupported=limits.TORCH_ONNX,
        boilerplate=(*limits.TORCH_BOILERPLATE, *limits.ONNX_RUNTIME_BOILERPLATE),
        options=("threads",),
        engines=("onnxruntime",),
        patience=50,
        most_embedded=64,
        environment=_ONNX_RUNTIME.environment,
    ),
    _ONNX_RUNTIME,
    replace(
        _ONNX_RUNTIME,
        name="onnxruntime:unoptimized",
        passes=(),
        inferences=(),
        settings={**_ONNX_RUNTIME.settings, "optimized": False},
    ),
    _NNEF,
    replace(
        _NNEF,
        name="nnef:tensorflow",
        dialect="tensorflow",
        driver="nnef_from_tensorflow",
        unsupported=(*limits.NNEF, *limits.TENSORFLOW),
        options=(),
        environment=_TENSORFLOW.environment,
    ),
    Backend(
        name="openvino",
        dialect="onnx",
        driver="openvino_cpu",
        run=Task("run", _DIMS, Budget(0.12, 20)),
        graphs=Task("run", _DIMS, Budget(0.5, 16, foreign=0.5), batching="joined", pack=32),
        optimiser="openvino",
        inferences=(Task("infer_read", _RANKS, Budget(0.06, 12), "read"),),
        unsupported=limits.OPENVINO,
        boilerplate=limits.OPENVINO_BOILERPLATE,
        options=("opset", "threads"),
        patience=20,
        settings={"typed": False},
        environment={"OPENVINO_TELEMETRY_OPTOUT": "1", "CI": "true"},
    ),
    _keras(_TENSORFLOW, Budget(0.3, 40)),
    _keras(_TORCH, Budget(0.3, 40)),
    _keras(_JAX, Budget(0.032, 6)),
    _JAX,
    replace(
        _JAX,
        name="jax:jit",
        run=Task("run", ("constant",), Budget(0.032, 6)),
        graphs=_packed("run", ("constant",), Budget(0.5, 10, 8, foreign=0.2), 16),
        derived=Task("run", (), Budget(0.1, 6, least=16)),
        optimiser="xla",
        passes=passes.XLA,
        inferences=(),
        settings={"jit": True},
    ),
    Backend(
        name="caffe2",
        dialect="caffe2",
        driver="caffe2_net",
        run=Task("run"),
        inferences=(Task("infer_net", (), Budget(), "net"),),
        unsupported=limits.CAFFE2,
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
        inferences=(Task("infer_own", _DIMS, Budget(), "own"),),
        options=("opset",),
        settings={"address": address},
        environment=_ONNX_RUNTIME.environment,
    )
