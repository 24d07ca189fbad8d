"""Each message in the tables, drawn from the real framework."""

import re
from contextlib import closing

import numpy as np
import pytest
from onnx.parser import parse_model
from opconform_specs.limits import TOO_LARGE

from opconform import SpecError
from opconform.backends.complaints import Complaints
from opconform.backends.process import Worker
from opconform.backends.table import ALL, BACKENDS
from opconform.model.dtypes import DTYPES
from opconform.model.observation import Misused, Raised, Refused, Starved
from opconform.presentations.hidden import Hidden
from opconform.worker.protocol import Call

pytestmark = pytest.mark.xdist_group("backends")

RESIZE = "Resize(x, None, [1.0, 1.0, 2.0, 2.0]"
PER_CHANNEL = "fake_quant_with_min_max_vars_per_channel"
OFFSETS = "offs=x.new_full([1], 2).int()"
ALIGNED = "coordinate_transformation_mode='align_corners'"
WEIGHTS = "array([[[1]] * 3], x.dtype)"
GRU = f"GRU(Reshape(x, [4, 1, 1]), {WEIGHTS}, {WEIGHTS}, hidden_size=1"
TWO_SCALES = "array([1, 1], 'float32')"
QINT8 = "scales=1., zero_points=0, Tout=tf.qint8, quantization_min_val=-9, quantization_max_val=9"
STEPPED = "begin=[0], end=[1], strides=[2], value=x"
GROUPS = "array([0] * 4, 'int32')"
TWO_BITS = "K=1, N=1, bits=2, block_size=16, domain='com.microsoft'"
VOXELS = "*[x[..., :1, :1, None]] * 2"
GROWING = "lambda a: tf.reduce_sum(a) < 9, lambda a: [tf.concat([a, a], 0)]"
# As an optimiser that puts in nodes whose schema or whose kernels lack the dtype.
REWRITING = """
import onnx
import onnxruntime

real = onnxruntime.InferenceSession


def session(content, options, providers):
    model = onnx.load_from_string(content)
    if options.graph_optimization_level != onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL:
        for node in model.graph.node:
            node.op_type = {"Neg": "Not", "Abs": "Relu"}.get(node.op_type, node.op_type)
    return real(model.SerializeToString(), options, providers)


onnxruntime.InferenceSession = session
"""


def nbits(bits, block_size, *optional):
    packed = f"array([[[0] * {bits * block_size // 8}]], 'uint8')"
    inputs = ", ".join(["Reshape(x, [1, 4])", packed, "[[1.0]]", *optional])
    return f"MatMulNBits({inputs}, K=4, N=1, {bits=}, {block_size=}, domain='com.microsoft')"


# Backend, binding and dtype; then maybe the hidden axes, and which inference to ask.
UNSUPPORTED = [
    ("torch", "torch.add(x, x)", "uint32"),
    ("torch", "torch.cat([x, x.bool()])", "uint16"),
    ("torch", "torch.argmax(x)", "bool"),
    ("torch", "x.conj().view(torch.float64)", "complex64"),
    ("torch", "torch.view_as_real(x.conj())", "complex64"),
    ("tensorflow", "tf.raw_ops.TruncateMod(x=x, y=x)", "float16"),
    ("tensorflow", "tf.math.erf(x)", "int8"),
    ("tensorflow", "tf.experimental.numpy.matmul(x[0, 0, 0], x[0, 0])", "int16"),
    ("tensorflow", "tf.tile(x, [2, 1, 1, 1])", "uint16"),
    ("tensorflow", "tf.add(tf.ones([2, 1] * 3), tf.ones([1, 2] * 3))", "float32"),
    ("onnxruntime", "Erf(x)", "float64"),
    ("openvino", "Identity(x)", "complex64"),
    ("openvino", "Constant(value=TensorProto(data_type=14, float_data=[1, 1]))", "float32"),
    ("openvino", "DequantizeLinear(x, Cast(x, to=1), axis=3, block_size=1)", "int8", (3,)),
    ("onnxruntime", "Add(x, x)", "bool"),
    ("onnxruntime", "Tile(x, [1, 1, 1, 1])", "complex64"),
    ("onnxruntime", "Conv(x, x, auto_pad='SAME_UPPER', dilations=[2, 2])", "float32"),
    ("onnxruntime", "ConvInteger(x, Concat(x, x, axis=0), None, array([1, 2], x.dtype))", "uint8"),
    ("onnxruntime", "Swish(x)", "float16"),
    (
        "onnxruntime",
        "RotaryEmbedding(Reshape(x, [1, 1, 2, 2]), [[1.]], [[0.]], [[0, 0]])",
        "float32",
    ),
    ("onnxruntime", "Scan(x, num_scan_inputs=1, body=lambda row: Neg(row))", "float32", None),
    ("onnxruntime@opset=13", "Clip(x, array(0, x.dtype))", "bfloat16"),
    ("tensorflow", "tf.math.round(x)", "complex64"),
    (
        "tensorflow",
        "tf.nn.conv3d(*[x[..., :1, :1, None]] * 2, [1] * 5, 'SAME', dilations=[1, 2, 1, 1, 1])",
        "float64",
    ),
    ("tensorflow", "tf.nn.conv2d_transpose(x, x, x.shape, 1, 'VALID', dilations=2)", "float64"),
    ("tensorflow", "tf.nn.depthwise_conv2d(x, x, [1, 2, 1, 1], 'VALID')", "float64"),
    ("tensorflow", f"tf.nn.conv3d_transpose({VOXELS}, [1] * 5, 1, 'SAME', dilations=2)", "float64"),
    ("tensorflow", f"tf.nn.conv3d_transpose({VOXELS}, [1] * 5, 1, 'SAME', 'NCDHW')", "float64"),
    ("tensorflow", f"tf.nn.conv3d({VOXELS}, [1] * 5, 'SAME', 'NCDHW')", "float64"),
    ("tensorflow", "tf.nn.conv2d(x, x[..., :1, :1], 1, 'SAME', 'NCHW')", "float64"),
    ("tensorflow", "tf.nn.depthwise_conv2d(x, x[..., :1, :1], [1] * 4, 'SAME', 'NCHW')", "float64"),
    ("tensorflow", "tf.nn.avg_pool2d(x, 1, 1, 'SAME', 'NCHW')", "float64"),
    (
        "tensorflow",
        "tf.nn.conv2d_transpose(x, x[..., :1, :1], x.shape, 1, 'SAME', 'NCHW')",
        "float64",
    ),
    ("openvino", "ConvTranspose(x, x)", "float32", (3,)),
    ("openvino", "GlobalLpPool(x)", "float32", (1,)),
    ("openvino", "GlobalLpPool(x)", "float32", (0,)),
    ("openvino", "DequantizeLinear(x, array([1, 2], 'float32'), axis=3)", "uint8", None),
    ("openvino", "DeformConv(x, x, x)", "float32", None),
    ("openvino", "Pad(x, [0, 0], None, [0])", "float32", None),
    (
        "openvino",
        "Scan(x, num_scan_inputs=1, scan_input_axes=[-1], body=lambda row: Neg(row))",
        "float32",
        None,
    ),
    ("keras:torch", "ops.dot_product_attention(x, x, x, x, x > 0)", "float32"),
    ("keras:tensorflow", "ops.adaptive_max_pool(x, 1)", "float32", (2,), 1),
    ("tensorflow", "tf.where(x)", "float16"),
    ("tensorflow:graph", "tf.boolean_mask(x, x > 0)", "float32", None),
    ("tensorflow:graph", "tf.experimental.numpy.tril(x, -1)", "float32", (3,)),
    ("tensorflow:graph", "tf.experimental.numpy.rot90(x, 1, [0, -1])", "float32", None),
    ("tensorflow:graph", "tf.repeat(x, 1, -1)", "float32", None),
    (
        "tensorflow:graph",
        "tf.quantization.quantize_and_dequantize_v2(x, 0., 1., axis=-1)",
        "float32",
        None,
    ),
    ("tensorflow:graph", "tf.experimental.numpy.diff(x)", "float32", None),
    ("tensorflow:graph", "tf.experimental.numpy.triu(x, 1)", "float32", None),
    ("torch", "torch.linalg.vecdot(x, x)", "int32"),
    ("torch", "torch.isin(x, x)", "bool"),
    ("torch", "torch.linalg.inv(x)", "float16"),
    ("torch", "torch.linalg.pinv(x)", "float16"),
    ("torch", "torch.linalg.lstsq(x, x)[0]", "float16"),
    ("torch", "F.grouped_mm(x[0], x[0])", "float64"),
    ("torch", "F.grouped_mm(x[0], x[0])", "float32"),
    ("torch", "F.grouped_mm(x[0], x[0])", "float32", (), 0),
    ("torch", "F.grouped_mm(x[0], x[0])", "bfloat16", (), 0),
    ("torch", "F.grouped_mm(*[x.new_ones(1, 8, 8, 2)[..., 0]] * 2)", "float32"),
    ("torch", "torch.fft.rfft(x)", "float16"),
    ("torch", "torch.stft(x.flatten(), 1, 1, return_complex=True)", "float16"),
    ("torch", "torch.nansum(x)", "complex64"),
    ("torch", "torch.quantile(x, 0.5)", "float16"),
    ("torch", "torch.unique(x[:0], dim=1)", "float32"),
    ("torch", "torch.bincount(x.flatten())", "int64", (), 0),
    ("torch", "torch.nonzero(x)", "float32", (), 0),
    ("onnxruntime", "Shape(array(1, x.dtype))", "complex64"),
    ("onnxruntime", "SequenceAt(SplitToSequence(x), 0)", "bfloat16"),
    ("onnxruntime", f"{GRU}, layout=1)", "float32"),
    ("onnxruntime", f"{GRU})", "float64"),
    ("onnxruntime", nbits(2, 512), "float32"),
    ("onnxruntime", nbits(8, 16, "[[1.0]]"), "float32"),
    ("onnxruntime", nbits(4, 512, "None", GROUPS), "float32"),
    ("onnxruntime", nbits(2, 16, "[[1.0]]", GROUPS), "float32"),
    ("onnxruntime", nbits(8, 16, "None", GROUPS), "float32"),
    ("onnxruntime@opset=23", "QuantizeLinear(x, 1.0, precision=11)", "float32"),
    ("onnxruntime", "GlobalAveragePool(Unsqueeze(x, [0, 1]))", "float32"),
    ("onnxruntime", "ScatterND(x, [[0]], x, reduction='add')", "float16"),
    ("onnxruntime", "GridSample(Reshape(x, [1, 1, 4]), Reshape(x, [1, 4, 1]))", "float32"),
    ("onnxruntime", "GridSample(Unsqueeze(x, [0]), [[[[[0.0] * 3]]]], mode='cubic')", "float32"),
    (
        "onnxruntime",
        "Resize(Reshape(x, [1, 1, 4]), None, None, [1, 1, 2], mode='cubic')",
        "float32",
    ),
    ("keras:torch", "ops.imag(x)", "float32"),
    ("keras:tensorflow", "ops.rfft(x)", "float16"),
    ("keras:tensorflow", "ops.linalg.pinv(x)", "complex64"),
    ("jax", "jnp.fft.rfft(x)", "float16"),
    ("openvino", "DFT(Reshape(x, [1, 4, 1]), 9, 1, onesided=1)", "float32"),
    ("litert", "tf.math.reciprocal(x[:, :, :, :0])", "float16", (0,)),
    ("keras:torch", "ops.fft((x, x))", "float32", (3,), 0),
    ("tensorflow", "tf.complex(x, x)", "float16"),
    ("torch", "torch.complex(x, x)", "bfloat16"),
    ("jax", "jnp.linalg.inv(x)", "float16"),
    ("jax", "jax.scipy.linalg.expm(x)", "float16"),
    ("jax", "lax.complex(x, x)", "float16"),
    ("tensorflow:xla", "tf.bitcast(x, tf.int64)", "complex64"),
    ("tensorflow:xla", f"tf.raw_ops.TensorStridedSliceUpdate(input=x, {STEPPED})", "float32"),
    ("tensorflow:xla", "tf.bitcast(x, tf.complex64)", "float32"),
    ("nnef", "DFT(x, axis=1)", "float32"),
    ("torch:compile", "x + (torch._dynamo.graph_break() or 0)", "float32"),
    ("torch:compile", "x[x.flatten()[0] - 1]", "int64"),
    ("torch:compile", "torch.nn.utils.rnn.pack_padded_sequence(x[0], [1, 1]).data", "float32"),
    (
        "torch:compile",
        f"F.grouped_mm(x.new_ones(2, 3), x.new_ones(1, 3, 8), {OFFSETS})",
        "bfloat16",
    ),
    ("torch:compile", "x + torch.equal(x, x)", "float32", (), 0),
    ("torch:compile", "x if x.sum() > 0 else -x", "float32"),
    ("torch:compile", "x.random_()", "float32"),
    ("torch:compile", "torch._make_per_tensor_quantized_tensor(x, 1.0, 0).dequantize()", "uint8"),
    ("torch:compile", "torch.fft.fft(x)", "bfloat16"),
    ("torch:onnx", "torch.lgamma(x)", "float32"),
    ("torch:onnx", "torch.linalg.lstsq(x, x)[0]", "float32"),
    ("torch:onnx", "torch.quantize_per_tensor(x, 1.0, 0, torch.qint8).int_repr()", "float32"),
    ("torch:onnx", "F.scaled_dot_product_attention(x[0], x[0], x[0])", "float32"),
    ("torch:onnx", "torch.onnx.ops.attention(x, x, x)[0]", "float32"),
    ("torch:onnx", "x if x.sum() > 0 else -x", "float32"),
    ("torch:onnx", "torch._make_per_tensor_quantized_tensor(x, 1.0, 0).dequantize()", "uint8"),
    ("tensorflow:graph", "tf.math.erf(x)", "int8"),
    ("tensorflow:graph", "tf.raw_ops.TruncateMod(x=x, y=x)", "float16"),
    ("tensorflow:xla", "tf.strings.length(tf.strings.as_string(x))", "float32"),
    ("tensorflow:xla", "tf.nn.max_pool2d(x, 2, 1, [[0, 0], [1, 1], [1, 1], [0, 0]])", "float32"),
    ("tensorflow:xla", "tf.cond(x[0, 0, 0, 0] > 0, lambda: x, lambda: x[0])", "float32"),
    ("tensorflow:xla", f"tf.while_loop({GROWING}, [x], [tf.TensorShape(None)])", "float32"),
    ("litert", "tf.truncatemod(x, x)", "float32"),
    ("litert", "tf.experimental.numpy.var(x, [0, 1], ddof=1)", "float32"),
    ("litert", "tf.add(x, x)", "bfloat16"),
    ("litert", "tf.scan(lambda a, b: b, x)", "complex64"),
    ("litert", "tf.scan(lambda a, b: b, x)", "float32", (1,)),
    ("litert", "tf.subtract(x[:, :, :, :0], 1)", "float16", (0,)),
    ("litert", f"x + tf.quantization.{PER_CHANNEL}([[1., 1.]], [0., 0.], [3., 2.], 2)", "float32"),
    ("openvino", "RegexFullMatch(Cast(x, to=8), pattern='a')", "float32"),
    ("openvino", "Add(x, x)", "bool"),
    ("openvino", f"DequantizeLinear(Reshape(x, [4]), {TWO_SCALES}, axis=0, block_size=3)", "int32"),
    ("litert", f"tf.bitcast(tf.raw_ops.UniformQuantize(input=x, {QINT8}), tf.int8)", "float32"),
    ("keras:jax", "ops.segment_sum(x, ops.zeros(1, 'int32'))", "float32"),
    ("keras:torch", "ops.cholesky(x)", "float16"),
    ("keras:torch", "ops.cholesky_inverse(x)", "float16"),
    ("openvino", "DFT(Reshape(x, [1, 2, 2]))", "float64"),
    ("openvino", "SequenceAt(SplitToSequence(x, axis=3), 0)", "float32", (3,)),
    ("openvino", "GridSample(Reshape(x, [1, 1, 4]), Reshape(x, [1, 4, 1]))", "float32"),
    ("openvino", f"{GRU}, activations=['Sigmoid', 'Softsign'])", "float32"),
    ("jax:jit", "jnp.einsum('abcd,abcd', x, x, precision='F16_F16_F32')", "float16"),
    ("openvino", "Pad(x, [0] * 8, mode='wrap')", "float32"),
    ("openvino", f"MatMulNBits([[1.0]], Reshape(x, [1, 1, 4]), [[1.0]], {TWO_BITS})", "uint8"),
    ("openvino", f"{RESIZE})", "bool"),
    ("openvino", f"{RESIZE}, coordinate_transformation_mode='half_pixel_symmetric')", "float32"),
    ("openvino", "Conv(x, x)", "float32", (0, 1, 2, 3)),
    ("openvino", "Conv(x, x)", "float32", None),
    ("openvino", "Neg(x)", "float32", None),
    ("nnef", "Det(x)", "float32"),
    ("nnef", "Erf(x)", "float32"),
    ("nnef", f"{RESIZE}, mode='linear', {ALIGNED})", "float32"),
    ("nnef", "Reshape(x, Cast(Reshape(x, [4]), to=7))", "float32"),
    ("nnef", "Add(x, float('inf'))", "float32"),
    ("nnef", "Neg(x)", "float32", (0,)),
    ("keras:torch", "ops.cast(x, 'uint64')", "float32"),
    ("keras:torch", "ops.sign(x)", "complex64"),
    (
        "keras:torch",
        "ops.pad(x[0] + x[0, 0, :, None], [(0, 1), (0, 1), (0, 1)], 'reflect')",
        "float32",
    ),
    (
        "keras:tensorflow",
        "ops.while_loop(lambda a: ops.any(a > 2), lambda a: [x], [ops.ones(x.shape)])",
        "float32",
        (0,),
        1,
    ),
    ("torch", "torch.tensor(x.sum().item())", "float32", (), 0),
]
MISUSED = [
    ("torch", "torch.tilee(x, [1])"),
    ("torch", "torch.tile(x)"),
    ("torch", "torch.exp(x, x)"),
    ("torch", "torch.add(x)"),
    ("torch", "torch.softmax(x, 0, wrong=1)"),
    ("torch", "torch.exp(3)"),
    ("torch", "torch.exp"),
    ("torch", "torch.nn(x)"),
    ("torch", "torch.unbind(x)[1]"),
    ("torch", "torch.neg(x) * (1 // (torch.numel(x) - 4))"),
    ("torch:compile", "torch.unbind(x)[1]"),
    ("tensorflow", "tf.math.expp(x)"),
    ("tensorflow", "tf.tile(x)"),
    ("tensorflow", "tf.math.exp(x, wrong=1)"),
    ("tensorflow", "tf.math.add(x)"),
    ("tensorflow", "tf.math.exp(x, None, 3)"),
    ("tensorflow", "tf.math.exp(x, x=x)"),
    ("tensorflow", "tf.nn.softmax(x, wrong=1)"),
    ("onnxruntime", "Tilee(x)"),
    ("onnxruntime", "Tile(x)"),
    ("onnxruntime", "Exp(x, wrong=1)"),
    ("onnxruntime", "Softmax(x, axis='a')"),
    ("onnxruntime", "Reshape(x, [4.0])"),
    ("onnxruntime", "Add(x, 1)"),
    ("onnxruntime", "If(Cast(1, to=9), then_branch=lambda: Tile(x), else_branch=lambda: Neg(x))"),
    ("openvino", "Reshape(x, [4.0])"),
    ("keras:torch", "ops.tilee(x)"),
    ("keras:torch", "ops.tile(x)"),
    ("jax", "jnp.exp(x, wrong=1)"),
    ("jax:jit", "jnp.tile(x)"),
    ("tensorflow:graph", "tf.tile(x)"),
    ("litert", "tf.tile(x)"),
    ("openvino", "Tile(x)"),
    ("torch:compile", "torch.tile(x)"),
    ("torch:compile", "torch.tilee(x)"),
]


@pytest.fixture
def observe(worker, call):
    def observation(backend, source, dtype="float32", hidden=(), inference=None):
        x = np.ones((1, 1, 2, 2), DTYPES[dtype])
        task = None if inference is None else BACKENDS[backend].inferences[inference]
        made = call(backend, source, x, Hidden.on({"x": hidden}))
        return worker(backend).run([made], task)[0]

    return observation


def too_new(ir_version, opset):
    model = parse_model("g () => (float y) {y = Constant<value_float = 1.0>()}")
    model.ir_version = ir_version
    model.opset_import.add(version=opset)
    return Call(model.SerializeToString(), {}, {})


@pytest.fixture
def left_to_the_cpu(worker, call):
    """The wheel for the CPU has one further provider, which has no kernel of its own."""
    made = call("onnxruntime", "Neg(x)", np.ones(2, np.float32))
    return worker("onnxruntime").run([made], None, {"provider": "AzureExecutionProvider"})[0]


def test_a_node_that_a_provider_leaves_to_the_cpu_is_unsupported(left_to_the_cpu):
    assert isinstance(left_to_the_cpu, Refused)
    assert "fallback to CPU EP has been explicitly disabled" in left_to_the_cpu.message


def test_each_message_for_a_missing_kernel_is_real_and_means_unsupported_only_as_it_stands(
    observe, worker, left_to_the_cpu
):
    observations = {row: observe(*row) for row in UNSUPPORTED} | {"provider": left_to_the_cpu}
    for row in (99, 21), (10, 99):
        [observations[row]] = worker("onnxruntime").run([too_new(*row)])
    assert {row: each for row, each in observations.items() if not isinstance(each, Refused)} == {}
    patterns = {pattern for name in ALL for pattern in BACKENDS[name].unsupported}
    messages = [each.message for each in observations.values()]
    assert {p for p in patterns if not any(re.search(p, each) for each in messages)} == set()
    parts = [each.partition(": ") for each in messages]
    defects = [f"ZeroDivisionError: {words}" for _, _, words in parts]
    defects += [f"{kind}: read past the end, since {words}" for kind, _, words in parts]
    # A hint of Dynamo's counts under any title.
    hidden = [each for each in defects if any(re.search(p, each) for p in patterns)]
    assert [each for each in hidden if not re.match("(?s)Unsupported: .*Hint: ", each)] == []


@pytest.mark.parametrize(
    ("backend", "source"),
    [
        ("tensorflow", "tf.math.top_k(tf.ones([2**15, 1]), 1, True, tf.int16)"),
        ("tensorflow", "tf.math.top_k(tf.ones([1, 2**15]), 1, True, tf.int16)"),
        ("openvino", "MaxUnpool(x, Cast(x, to=7), kernel_shape=[1, 2**31])"),
    ],
)
def test_a_stated_limit_on_sizes_is_known_by_its_message(observe, backend, source):
    raised = observe(backend, source)
    assert any(re.search(each, raised.message) for each in TOO_LARGE)


def test_a_graph_break_that_an_exception_causes_only_in_compiling_is_an_error(observe):
    raised = observe("torch:compile", "x * [1][torch.compiler.is_compiling()]")
    assert isinstance(raised, Raised)
    assert raised.message.startswith("Unsupported: Observed exception")


def test_a_failed_lowering_reads_alike_however_its_operands_were_made(observe):
    plain, computed = (
        observe("torch:compile", f"torch.sort({x}, 4).values") for x in ("x", "(x + 1).sin()")
    )
    assert plain == computed
    assert plain.message.endswith("target: aten.sort.default")


def test_it_is_an_error_that_keras_fails_while_it_rewords_an_exception(observe):
    raised = observe("keras:jax", "ops.unique(x)", inference=1)
    assert raised == Raised("AttributeError: 'str' object has no attribute '_error_repr'")


def test_a_node_that_an_optimiser_makes_and_cannot_run_is_an_error(write, monkeypatch, call):
    monkeypatch.setenv("PYTHONPATH", str(write("path/sitecustomize.py", REWRITING).parent))
    x = np.ones(2, np.int16)
    with closing(Worker(BACKENDS["onnxruntime"], None, 60)) as faulty:
        found = faulty.run([call("onnxruntime", each, x) for each in ("Neg(x)", "Abs(x)")])
    assert [type(each) for each in found] == [Raised, Raised]
    assert "(Not) in node () is invalid" in found[0].message
    assert "Could not find an implementation for Relu" in found[1].message


def test_a_binding_that_is_no_graph_is_our_fault(observe):
    with pytest.raises(SpecError, match="attributes are given by keyword"):
        observe("onnxruntime", "Pad(x, 'reflect')")


@pytest.mark.parametrize(("backend", "source"), MISUSED)
def test_a_call_that_does_not_fit_the_api_is_our_fault(observe, backend, source):
    assert isinstance(observe(backend, source), Misused)


@pytest.mark.parametrize(
    ("backend", "source"),
    [
        ("torch", "torch.reshape(x, [3])"),
        ("tensorflow", "tf.reshape(x, [3])"),
        ("onnxruntime", "Reshape(x, [3])"),
    ],
)
def test_any_other_exception_is_the_frameworks(observe, backend, source):
    assert isinstance(observe(backend, source), Raised)


@pytest.mark.parametrize(
    ("words", "kind"),
    [("internal compiler error: in extract_insn", Starved), ("error: no match for call", Raised)],
)
def test_a_crash_of_the_systems_compiler_is_no_finding_but_code_that_it_rejects_is(words, kind):
    message = f"InductorError: CppCompileError: C++ compile error\n\nOutput:\nk.cpp:9:1: {words}"
    complaints = Complaints(BACKENDS["torch:compile"], str)
    assert type(complaints.read("raised", message, None, False)) is kind
