"""How the users of torch, TensorFlow, JAX and Keras make a tensor, and call a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from opconform.formats.reproducer.literals import (
    array_literal,
    list_literal,
    operand_literal,
    values_of,
)
from opconform.formats.reproducer.program import NoPlainForm, Reading
from opconform.oracle.expected import flush
from opconform.presentations.strided import CONJUGATED, EXPANDED, Strided
from opconform.worker.layouts import placement
from opconform.worker.protocol import Tensor

Inputs = Mapping[str, Tensor]
# Gives the statements that set `result` or `inferred` by calling `model`.
Calling = Callable[[Inputs, Mapping[str, Any]], list[str]]


@dataclass(frozen=True, kw_only=True)
class Idiom:
    """How a framework's users write things.

    Attributes:
        tensor: The statements that make an operand of a name. The first assigns one expression.
        calls: By the driver's function, how a model is called. An eager call needs none.
    """

    tensor: Callable[[str, Tensor], list[str]]
    calls: Mapping[tuple[str, str], Calling]
    reading: Reading
    no_kernel: str
    setup: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()


def _torch_tensor(name: str, x: Tensor) -> list[str]:
    shape, dtype = x.array.shape, f"dtype=torch.{x.dtype}"
    values, flat = list_literal(x.array) or (array_literal(x.array), False)
    lines = [f"{name} = torch.tensor({values}, {dtype})" + (f".reshape{shape}" if flat else "")]
    if x.presentation not in Strided.variants:
        return lines
    strides, offset, extent = placement(values_of(x.array), x.presentation, shape)
    if x.presentation == CONJUGATED:
        view = f"{name}.conj().resolve_conj().conj()"
    elif x.presentation == EXPANDED:
        own = ", ".join(":" if stride else ":1" for stride in strides) or "..."
        part = f"torch.zeros({extent}, {dtype}).as_strided({shape}, {strides})[{own}]"
        view = f"{part}.copy_({name}[{own}]).expand({shape})"
    else:
        view = f"torch.zeros({extent}, {dtype}).as_strided({shape}, {strides}, {offset})"
        view += f".copy_({name})"
    return [*lines, f"{name} = {view}  # {x.presentation}"]


def _torch_compiled(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    axes = ((name, axis) for name, x in inputs.items() for axis in x.hidden or ())
    return [
        "torch._dynamo.config.specialize_float = True",
        *(f"torch._dynamo.maybe_mark_dynamic({name}, {axis})" for name, axis in axes),
        f"result = torch.compile(model, fullgraph=True)({', '.join(inputs)})",
    ]


def _torch_exported(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    names = "".join(f"{name}, " for name in inputs).strip()
    return [
        "module = torch.nn.Module().eval()",
        "module.forward = model",
        f"program = torch.onnx.export(module, ({names}), dynamo=True, verbose=False)",
        f"result = program({', '.join(inputs)})",
    ]


def _torch_meta(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    strided = 'torch.empty_strided({0}.shape, {0}.stride(), dtype={0}.dtype, device="meta")'
    kept = ("fed", "transposed", CONJUGATED)
    forms = {n: '{}.to("meta")' if x.presentation in kept else strided for n, x in inputs.items()}
    return [f"inferred = model({', '.join(form.format(name) for name, form in forms.items())})"]


def _tensorflow_tensor(name: str, x: Tensor) -> list[str]:
    # On their way from a list, TensorFlow flushes subnormal numbers of some dtypes.
    if (listed := list_literal(x.array)) is None or flush(x.array) is not x.array:
        return [f"{name} = tf.constant({operand_literal(x, 'tf.bfloat16.as_numpy_dtype')})"]
    values, flat = listed
    shape = f", shape={list(x.array.shape)}" if flat else ""
    return [f"{name} = tf.constant({values}, tf.{x.dtype}{shape})"]


def _tensorflow_function(inputs: Inputs, facts: Mapping[str, Any]) -> list[str]:
    options = ", jit_compile=True" if facts.get("xla") else ""
    if any(x.hidden != () for x in inputs.values()):
        specs = (f"tf.TensorSpec({x.declared}, tf.{x.dtype})" for x in inputs.values())
        options += f", input_signature=[{', '.join(specs)}]"
    return [f"result = tf.function(model, autograph=False{options})({', '.join(inputs)})"]


def _litert(inputs: Inputs, facts: Mapping[str, Any]) -> list[str]:
    plain = all(x.hidden == () and x.array.size for x in inputs.values())
    if not (plain and facts["converter"] == "mlir") or facts["version"].startswith("built in"):
        raise NoPlainForm
    feeds = ", ".join(f'"{name}": {name}' for name in inputs)
    return [
        f"graph = tf.function(model, autograph=False).get_concrete_function({', '.join(inputs)})",
        "content = tf.lite.TFLiteConverter.from_concrete_functions([graph]).convert()",
        "runtime = Interpreter(model_content=content, num_threads=1)",
        "runtime.allocate_tensors()",
        "for each in runtime.get_input_details():",
        f'    runtime.set_tensor(each["index"], np.asarray({{{feeds}}}[each["name"]]))',
        "runtime.invoke()",
        'result = [runtime.get_tensor(each["index"]) for each in runtime.get_output_details()]',
    ]


def _tensorflow_graph(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    given = (f"tf.compat.v1.placeholder(tf.{x.dtype}, {x.declared})" for x in inputs.values())
    return ["with tf.Graph().as_default():", f"    inferred = model({', '.join(given)})"]


def _jax_tensor(name: str, x: Tensor) -> list[str]:
    return [f"{name} = jnp.asarray({operand_literal(x, 'jnp.bfloat16')})"]


def _jax_abstract(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    if any(x.hidden != () for x in inputs.values()):
        raise NoPlainForm
    return [f"inferred = jax.eval_shape({', '.join(['model', *inputs])})"]


def _keras_tensor(name: str, x: Tensor) -> list[str]:
    return [f'{name} = ops.convert_to_tensor({operand_literal(x)}, "{x.dtype}")']


def _keras_symbolic(inputs: Inputs, _: Mapping[str, Any]) -> list[str]:
    given = (f'keras.KerasTensor({x.declared}, "{x.dtype}")' for x in inputs.values())
    return [f"inferred = model({', '.join(given)})"]


_NO_TORCH_KERNEL = "not implemented for"
_NO_TENSORFLOW_KERNEL = "Could not find device|No OpKernel|allowed values"
_NO_JAX_KERNEL = "does not accept dtype|Unsupported dtype"
_KERAS_DTYPE = "keras.backend.standardize_dtype({}.dtype)"
IDIOMS = {
    "torch": Idiom(
        tensor=_torch_tensor,
        calls={
            ("torch_compile", "run"): _torch_compiled,
            ("torch_onnx", "run"): _torch_exported,
            ("torch_eager", "infer_meta"): _torch_meta,
        },
        reading=Reading(
            named="torch.{}",
            array="{}.numpy()",
            widened="{}.float().numpy()",
            inferred_shape="list({}.shape)",
            fits="{}.shape == {}",
        ),
        no_kernel=_NO_TORCH_KERNEL,
        threads=("torch.set_num_threads({})",),
    ),
    "tensorflow": Idiom(
        tensor=_tensorflow_tensor,
        calls={
            ("tensorflow_graph", "run_graph"): _tensorflow_function,
            ("litert", "run"): _litert,
            ("tensorflow_graph", "infer_graph"): _tensorflow_graph,
        },
        reading=Reading(
            named="tf.{}",
            array="{}.numpy()",
            widened="np.float32({}.numpy())",
            inferred_shape="None if {0}.shape.rank is None else {0}.shape.as_list()",
            fits="{}.shape.is_compatible_with({})",
        ),
        no_kernel=_NO_TENSORFLOW_KERNEL,
        setup=('tf.config.set_visible_devices([], "GPU")',),
        threads=("tf.config.threading.set_intra_op_parallelism_threads({})",),
    ),
    "jax": Idiom(
        tensor=_jax_tensor,
        calls={
            ("jax_ops", "run"): lambda inputs, _: [f"result = jax.jit(model)({', '.join(inputs)})"],
            ("jax_ops", "infer_abstract"): _jax_abstract,
        },
        reading=Reading(array="np.asarray({})", widened="np.asarray({}, np.float32)"),
        no_kernel=_NO_JAX_KERNEL,
        setup=(
            'jax.config.update("jax_enable_x64", True)',
            'jax.config.update("jax_platforms", "cpu")',
        ),
    ),
    "keras": Idiom(
        tensor=_keras_tensor,
        calls={("keras_ops", "infer_symbolic"): _keras_symbolic},
        reading=Reading(
            dtype=_KERAS_DTYPE,
            array="ops.convert_to_numpy({})",
            widened='ops.convert_to_numpy(ops.cast({}, "float32"))',
            inferred_dtype=_KERAS_DTYPE,
        ),
        no_kernel=f"{_NO_TORCH_KERNEL}|{_NO_TENSORFLOW_KERNEL}|{_NO_JAX_KERNEL}",
        setup=(
            'if hasattr(keras.config, "set_x64_mode"):',
            '    keras.config.set_x64_mode("explicit_x64")',
        ),
    ),
}
