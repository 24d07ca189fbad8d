"""Writes a call of torch, TensorFlow, JAX or Keras as its users do."""

import ast
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.formats.reproducer.idioms import IDIOMS, Idiom
from opconform.formats.reproducer.inlining import inlined
from opconform.formats.reproducer.literals import literal, values_of
from opconform.formats.reproducer.program import NoPlainForm, Program, Reading, Request
from opconform.worker.protocol import DTypeName, Tensor

_LONGEST_INLINE = 60
_DRIVERS = (
    "torch_eager",
    "torch_compile",
    "torch_onnx",
    "tensorflow_graph",
    "litert",
    "jax_ops",
    "keras_ops",
)


def in_python(request: Request) -> Program:
    """The program of a call. Raises `NoPlainForm` if users have no short way to write it."""
    backend, call, facts = request.backend, request.lowered.call, request.facts
    if backend.driver not in _DRIVERS or facts["device"] != "cpu":
        raise NoPlainForm
    assert isinstance(call.program, str)
    assert request.lowered.template is not None
    idiom, inputs = IDIOMS[backend.dialect], call.inputs
    tensors = [x for x in (*inputs.values(), *call.values.values()) if isinstance(x, Tensor)]
    if "with_full_type" in call.program or any(map(_has_a_signed_nan, tensors)):
        raise NoPlainForm
    variables, body, expression = _binding(request, idiom)
    first_step = len(body) + 1 - len(ast.parse(request.lowered.template.source).body)
    before, steps = body[:first_step], body[first_step:]

    def calling(function: str) -> list[str]:
        if (backend.driver, function) not in idiom.calls:
            raise NoPlainForm
        return idiom.calls[backend.driver, function](inputs, facts)

    infer = calling(request.task.function) if request.task.inference else []
    if not backend.run.eager:
        run = calling(backend.run.function)
    elif infer:
        run = [f"result = model({', '.join(inputs)})"]
    else:
        run, variables, body = [*steps, f"result = {expression}"], [*variables, *before], []
    if "jax" in backend.engines:  # whose call returns before its kernel hangs, crashes or raises
        run = [*run, "jax.block_until_ready(result)"]
    setup = list(idiom.setup)
    if request.threads > 1 and not (idiom.threads and backend.run.eager):
        raise NoPlainForm
    if request.runs and request.may_split:
        setup += (line.format(request.threads) for line in idiom.threads)
    if request.runs or backend.dialect in ("torch", "jax"):  # these two infer from real tensors
        setup += (line for name, x in inputs.items() for line in idiom.tensor(name, x))
    setup += variables
    if infer or not backend.run.eager:
        lines = (textwrap.indent(line, "    ") for line in (*body, f"return {expression}"))
        setup += ["", f"def model({', '.join(inputs)}):", *lines, ""]
    reading, no_kernel = idiom.reading, idiom.no_kernel
    listed = False if request.bare else None
    if backend.driver == "litert":  # whose interpreter gives a list of NumPy's arrays
        if request.has_bfloat16 or request.has_empty_result:
            raise NoPlainForm
        reading, listed = Reading(), True
        no_kernel += "|custom op nor a flex op"
    if backend.exports_to:  # whose program gives a tuple
        listed = True
    if backend.dialect == "torch" and any(x.array.dtype.kind == "c" for x in tensors):
        reading = replace(reading, array="{}.resolve_conj().resolve_neg().numpy()")
    return Program(
        call="\n".join([*steps, expression]),
        inputs=inputs,
        setup=setup,
        run=run,
        infer=infer,
        listed=listed,
        reading=reading,
        no_kernel=no_kernel,
        environment=dict(_environment(backend.environment)),
    )


def _environment(environment: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The part of a worker's environment that bears on results."""
    if "KERAS_BACKEND" in environment:
        yield from (("KERAS_BACKEND", environment["KERAS_BACKEND"]), ("CUDA_VISIBLE_DEVICES", ""))
    yield from (item for item in environment.items() if item[0].startswith("TORCHINDUCTOR"))


def _has_a_signed_nan(x: Tensor) -> bool:
    """Whether the frameworks would lose a sign on their way from a Python float to bfloat16."""
    values = values_of(x.array)
    return x.dtype == "bfloat16" and bool((np.isnan(values) & np.signbit(values)).any())


def _binding(request: Request, idiom: Idiom) -> tuple[list[str], list[str], str]:
    """A binding with its values written in: the long values, its statements and its result."""
    call = request.lowered.call
    assert isinstance(call.program, str)
    tree = ast.parse(call.program)
    _, model, *_ = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    constants = {n.removesuffix("_data"): x for n, x in call.values.items() if type(x) is Tensor}
    spelled = {n: _spelled(v, idiom) for n, v in call.values.items() if type(v) is not Tensor}
    short = {name: text for name, text in spelled.items() if len(text) <= _LONGEST_INLINE}
    # The model first makes its constants, and last returns.
    (*statements, last), kept = inlined(model.body[len(constants) :], short)
    body = [line for name, x in constants.items() for line in idiom.tensor(name, x)]
    variables = [f"{name} = {text}" for name, text in spelled.items() if name in kept]
    return variables, [*body, *statements], last.removeprefix("return ")


def _spelled(value: Any, idiom: Idiom) -> str:
    if isinstance(value, DTypeName):
        return idiom.reading.named.format(value.name)
    if "DTypeName(" in (text := literal(value)):
        raise NoPlainForm
    return text
