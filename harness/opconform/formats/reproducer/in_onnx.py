"""Writes a call of a runtime that reads ONNX as its users do, with the model as text."""

from collections.abc import Iterator

from opconform.formats.reproducer.literals import operand_literal
from opconform.formats.reproducer.onnx_text import can_spell, model_text, node_lines, value_name
from opconform.formats.reproducer.program import (
    NoPlainForm,
    Program,
    Reading,
    Request,
)
from opconform.worker.protocol import Graph

_READING = Reading(
    inferred_dtype="onnx.helper.tensor_dtype_to_np_dtype({0}.elem_type) if {0}.elem_type else None",
    inferred_shape='[n.dim_value if n.HasField("dim_value") else None for n in {0}.shape.dim] '
    'if {0}.HasField("shape") else None',
    always_typed=False,
)
_NO_KERNEL = "NOT_IMPLEMENTED|Type Error|IR version|Opset"
_NO_KERNEL_IN = {"openvino_cpu": "|No conversion rule", "plugin": "|NotImplemented"}
# NumPy has no bfloat16, so that goes through the runtime's own values.
_ORT_VALUE = "onnxruntime.OrtValue.ortvalue_from_numpy({})"
_ORT_BFLOAT16 = "onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type({}.view(np.uint16), 16)"
_OF_BFLOAT16 = (
    "def as_array(value):",
    '    if "bfloat16" not in value.data_type():',
    "        return value.numpy()",
    "    bits = ctypes.string_at(value.data_ptr(), 2 * int(np.prod(value.shape())))",
    "    return np.frombuffer(bits, ml_dtypes.bfloat16).reshape(value.shape())",
)
_CPU = "CPUExecutionProvider"


def in_onnx(request: Request) -> Program:
    """The program of a call. Raises `NoPlainForm` if users have no short way to write it."""
    call, facts, backend = request.lowered.call, request.facts, request.backend
    graph, tensors = call.program, call.inputs | call.values
    assert isinstance(graph, Graph)
    if backend.driver not in _RUNNERS or request.task.inference not in ("", "onnx"):
        raise NoPlainForm
    text = model_text(graph, tensors, facts["opset"], facts.get("typed", True))
    setup = ['model = onnx.parser.parse_model("""', *(f"    {line}" for line in text), '""")']
    for name, x in call.values.items():
        if not can_spell(x):
            tensor = f'onnx.numpy_helper.from_array({operand_literal(x)}, "{value_name(name)}")'
            setup.append(f"model.graph.initializer.append({tensor})")
    listed = len(graph.outputs) != 1
    *run, outputs = _RUNNERS[backend.driver](request) if request.runs else [""]
    if backend.driver == "plugin":
        setup.append(f"runtime = {_loading(facts['address'])}")
    if request.runs:
        setup += (f"{name} = {operand_literal(x)}" for name, x in call.inputs.items())
    inferred = "[each.type.tensor_type for each in graph.output]"
    infer = [
        "graph = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph",
        f"inferred = {inferred if listed else 'graph.output[0].type.tensor_type'}",
    ]
    return Program(
        call="\n".join(node_lines(graph)),
        inputs=call.inputs,
        setup=setup,
        run=[*run, f"{'result' if listed else '[result]'} = {outputs}"],
        infer=infer if request.task.inference else [],
        listed=listed,
        reading=_READING,
        no_kernel=_NO_KERNEL + _NO_KERNEL_IN.get(backend.driver, ""),
        environment=backend.environment if backend.driver == "openvino_cpu" else {},
    )


def _feeds(request: Request) -> str:
    return "{" + ", ".join(f'"{name}": {name}' for name in request.lowered.call.inputs) + "}"


def _onnx_runtime(request: Request) -> Iterator[str]:
    call, facts = request.lowered.call, request.facts
    if facts.get("provider", _CPU) != _CPU or facts["device"] != "cpu":
        raise NoPlainForm
    options = []
    if request.may_split:
        options.append(f"options.intra_op_num_threads = {request.threads}")
    if not facts.get("optimized", True):
        level = "onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL"
        options.append(f"options.graph_optimization_level = {level}")
    if options:
        yield from ("options = onnxruntime.SessionOptions()", *options)
    arguments = f'model.SerializeToString(), {"options, " if options else ""}providers=["{_CPU}"]'
    yield f"session = onnxruntime.InferenceSession({arguments})"
    if not request.has_bfloat16:
        yield f"session.run(None, {_feeds(request)})"
        return
    yield from _OF_BFLOAT16
    values = {
        name: (_ORT_BFLOAT16 if x.dtype == "bfloat16" else _ORT_VALUE).format(name)
        for name, x in call.inputs.items()
    }
    yield "feeds = {" + ", ".join(f'"{name}": {value}' for name, value in values.items()) + "}"
    yield "[as_array(each) for each in session.run_with_ort_values(None, feeds)]"


def _openvino(request: Request) -> Iterator[str]:
    if request.has_bfloat16:
        raise NoPlainForm
    yield "core = openvino.Core()"
    yield 'config = {"EXECUTION_MODE_HINT": "ACCURACY", "INFERENCE_PRECISION_HINT": "f32"}'
    yield f'config["INFERENCE_NUM_THREADS"] = {max(request.threads, 2)}'
    yield 'compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)'
    yield f"compiled([{', '.join(request.lowered.call.inputs)}]).to_tuple()"


def _loading(address: str) -> str:
    """The expression that makes a plugin."""
    home, _, name = address.rpartition(":")
    if home.lower().endswith(".py"):
        return f"runpy.run_path({home!r})[{name!r}]()"
    return f"getattr(importlib.import_module({home!r}), {name!r})()"


def _plugin(request: Request) -> Iterator[str]:
    if request.facts["runs_itself"]:
        outputs = f"runtime.run(model, {_feeds(request)})"
    else:
        inputs = ", ".join(request.lowered.call.inputs)
        outputs = f'runtime.onnx_backend.prepare(model, "CPU").run([{inputs}])'
    yield f"[np.asarray(each) for each in {outputs}]"


# By driver: statements, and then the expression of the list of results.
_RUNNERS = {"onnx_runtime": _onnx_runtime, "openvino_cpu": _openvino, "plugin": _plugin}
