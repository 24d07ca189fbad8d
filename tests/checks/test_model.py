"""The models that people bring: control flow, functions, chance, quantized and large weights."""

import numpy as np
import onnx
import pytest
from onnx.parser import parse_model

import opconform
from driving import FAULTY, cli, long
from opconform.checks import nodes

REWRITING = {"backend": "rewriting", "plugins": [FAULTY / "rewriting.py"]}
HEADER = '<ir_version: 10, opset_import: ["" : 21, "com.microsoft" : 1, "local" : 1]>'
rng = np.random.default_rng(0)
X = rng.normal(size=(3, 32)).astype("f4")


@pytest.fixture
def check(tmp_path):
    def checked(text, weights=None, inputs=None, **options):
        made = parse_model(
            HEADER + (text if text.startswith("g (") else f"g (float[3, 32] x) => (y) {{{text}}}")
        )
        for name, x in (weights or {}).items():
            stored = (
                x
                if isinstance(x, onnx.TensorProto)
                else onnx.numpy_helper.from_array(np.array(x), name)
            )
            made.graph.initializer.append(stored)
        onnx.save(made, tmp_path / "model.onnx")
        options = {"backend": "onnxruntime", "out": tmp_path / "case.json"} | options
        return opconform.check_model(tmp_path / "model.onnx", inputs or {"x": X}, **options)

    return checked


def passes_whole(result):
    assert (result.exit_code, result.checked) == (0, 1), (result.detail, result.nodes)


ERF_IN = {
    "if": """yes = Constant<value = bool {1}>() y = If(yes) <
        then_branch = a () => (float[3, 32] p) {[e] p = Erf(x)},
        else_branch = b () => (float[3, 32] q) {q = Abs(x)}>""",
    "loop": """n = Constant<value_int = 3>() last, y = Loop(n, , x) <body = b
        (int64 i, bool go, float[3, 32] h) => (bool on, float[3, 32] next, float[3, 32] row)
        {on = Identity(go) [e] next = Erf(h) row = Neg(next)}>""",
    "scan": """first = ReduceSum<keepdims = 0>(x) last, y = Scan(first, x) <num_scan_inputs = 1,
        scan_input_axes = [1], scan_input_directions = [1], scan_output_axes = [1],
        body = b (float h, float[3] column) => (float next, float[3] row)
        {[e] row = Erf(column) total = ReduceSum<keepdims = 0>(row) next = Add(h, total)}>""",
    "function": """g (float[3, 32] x) => (y) {y = local.f(x)}
        <domain: "local", opset_import: ["" : 21]> f (a) => (b) {[e] c = Erf(a) b = Neg(c)}""",
}


@pytest.mark.parametrize("where", ["loop", "function", *long("if", "scan")])
def test_a_node_in_a_body_is_checked_and_named(check, monkeypatch, where):
    passes_whole(check(ERF_IN[where]))
    monkeypatch.setenv("FAULT", "kernel")
    result = check(ERF_IN[where], **REWRITING)
    assert (result.node.name[0], result.node.operator, result.op) == ("e", "Erf", "erf")


def test_a_loop_that_fills_a_sequence_is_followed(check):
    result = check("""n = Constant<value_int = 3>() none = SequenceEmpty()
        all = Loop(n, , none) <body = b (int64 i, bool go, seq(float) old)
            => (bool on, seq(float) new)
            {on = Identity(go) h = Erf(x) new = SequenceInsert(old, h)}>
        y = ConcatFromSequence<axis = 0>(all)""")
    checked = {node.operator for node in result.nodes if node.checked}
    assert (result.exit_code, checked) == (0, {"Identity", "Erf", "ConcatFromSequence"})


@pytest.mark.parametrize(
    "text",
    [
        "g (float[3, 32] x) => (y, y) {y = Erf(x)}",
        "y = Neg(h) h = Erf(x)",
        "a = com.microsoft.QuickGelu(x) z = Constant<value_ints = [0]>() r = Unsqueeze(a, z) "
        "w = ReduceMin<keepdims = 0>(x, z) b = com.microsoft.BiasGelu(r, w) "
        "c = SimplifiedLayerNormalization(b, w) "
        "y = com.microsoft.SkipSimplifiedLayerNormalization(c, r, w)",
        "g (float[3, 32] x) => (y, x) {y = Sum(x, x, x)}",
        "h = com.microsoft.FusedMatMul<transB = 1, alpha = 0.5>(x, x) "
        "y = com.microsoft.FastGelu(h)",
        "g (float[3, 32] x) => (y, total) {z = Constant<value_ints = [0]>() r = Unsqueeze(x, z) "
        "w = ReduceMax<keepdims = 0>(x, z) "
        "y, , , total = com.microsoft.SkipLayerNormalization(r, r, w)}",
    ],
)
def test_what_the_runtime_takes_is_taken(check, text):
    passes_whole(check(text))


def test_an_initializer_may_be_fed_or_left(check):
    text = "g (float[3, 32] x, float k) => (y) {y = Mul(x, k)}"
    passes_whole(check(text, {"k": np.float32(2)}, expected={"y": 2 * X}))
    passes_whole(
        check(text, {"k": np.float32(2)}, {"x": X, "k": np.float32(3)}, expected={"y": 3 * X})
    )


def test_a_sequence_after_an_operator_of_another_domain_is_one(check):
    result = check(
        "h = com.microsoft.Gelu(x) s = SplitToSequence(h) y = ConcatFromSequence<axis = 1>(s)"
    )
    assert (result.exit_code, [node.checked for node in result.nodes]) == (0, [True, False, True])


def test_the_whole_gets_the_numbers_that_its_random_nodes_drew(check, monkeypatch):
    text = "noise = RandomNormalLike(x) h = Add(x, noise) y = Erf(h)"
    assert check(text).exit_code == 0
    monkeypatch.setenv("FAULT", "fusion")
    assert check(text, **REWRITING).stage == "optimiser"


def test_a_float16_node_that_overflows_only_alone_is_no_finding(check):
    text = "g (float16[2] x) => (y) {square = Mul(x, x) y = Sqrt(square)}"
    result = check(text, inputs={"x": np.float16([300, 1000])})
    passes_whole(result)
    assert "overflows alone" in result.remarks[0]


@pytest.mark.parametrize("dtype", ["int8", "int4"])
def test_a_documented_accuracy_level_is_named_with_its_option(check, dtype):
    codes = rng.integers(-8, 8, (64, 16)).ravel().tolist()
    weights = {
        "w": onnx.helper.make_tensor("w", getattr(onnx.TensorProto, dtype.upper()), [64, 16], codes)
    }
    weights["scale"] = rng.random((2, 16), "f4")
    text = """g (float[8, 64] x) => (y) {
        h = DequantizeLinear<axis = 0, block_size = 32>(w, scale) y = MatMul(x, h)}"""
    result = check(text, weights, {"x": rng.normal(size=(8, 64)).astype("f4")})
    passes_whole(result)
    assert "session.qdq_matmulnbits_accuracy_level=1" in result.remarks[0]


def test_quantized_operators_are_checked(check):
    weights = {
        "w": rng.integers(-127, 127, (32, 32)).astype("i1"),
        "s": np.float32(0.5),
        "zero": np.int8(0),
    }
    weights |= {
        "packed": rng.integers(0, 255, (4, 2, 8)).astype("u1"),
        "scales": rng.random(8, "f4"),
    }
    weights |= {"kernel": rng.integers(-60, 60, (2, 3, 3)).astype("i1"), "shape": [1, 3, 32]}
    text = """g (float[3, 32] x) => (y, p, c, n, t) {
        q, scale, z = DynamicQuantizeLinear(x)
        p = MatMulInteger(q, w, z) m = QLinearMatMul(q, scale, z, w, s, zero, s, z)
        r = Reshape(m, shape)
        c = ConvInteger(r, kernel, z) y = QLinearConv(r, scale, z, kernel, s, zero, s, z)
        t = com.microsoft.QLinearAdd(q, scale, z, m, s, z, s, z)
        n = com.microsoft.MatMulNBits<K = 32, N = 4, block_size = 16>(x, packed, scales)}"""
    passes_whole(check(text, weights))


@pytest.mark.long
def test_a_minor_loss_is_shown_and_fails_only_if_asked(check, tmp_path):
    text, tail = "y = Sigmoid(x)", {"x": X - 12}
    result = check(text, inputs=tail)
    assert (result.exit_code, result.nodes[0].kind) == (0, "accuracy")
    assert result.remarks == ("minor: accuracy is lost in 1 node",)
    assert opconform.replay(result.file).exit_code == 0
    strict = check(text, inputs=tail, fail_on=["minor"], whole=True)
    assert (strict.exit_code, opconform.replay(strict.file).exit_code) == (1, 1)


@pytest.mark.long
def test_the_outputs_of_the_models_own_framework_are_compared(check, tmp_path):
    passes_whole(check("y = Tanh(x)", expected={"arr_0": np.tanh(X.astype("f8"))}))
    np.savez(tmp_path / "in.npz", x=X)
    np.savez(tmp_path / "theirs.npz", y=np.tanh(1.001 * X))
    files = ("--inputs", tmp_path / "in.npz", "--expected", tmp_path / "theirs.npz")
    done = cli(
        "case",
        tmp_path / "model.onnx",
        *files,
        "--backend=onnxruntime",
        "--out",
        tmp_path / "a.json",
    )
    assert (done.returncode, "against the expected outputs" in done.stdout) == (1, True)
    assert opconform.replay(tmp_path / "a.json").exit_code == 1
    with pytest.raises(opconform.UsageError, match="must be among y, and are z"):
        check("y = Tanh(x)", expected={"z": X})


def test_a_product_that_is_too_much_work_is_checked_in_windows(check, monkeypatch):
    monkeypatch.setattr(nodes, "SECONDS", 1e-4)
    weights = {"w": rng.normal(size=(600, 32)).astype("f4"), "b": rng.normal(size=600).astype("f4")}
    result = check("y = Gemm<transB = 1>(x, w, b)", weights)
    passes_whole(result)
    assert "windows" in result.nodes[0].detail


def test_the_pass_that_breaks_the_whole_is_named(check):
    text = "g (int32[1] x) => (y) {h = Div(one, x) y = Mul(h, x)}"
    result = check(text, {"one": np.int32(1)}, {"x": np.int32([4])})
    assert (result.stage, result.passes) == ("optimiser", ("DivMulFusion",))
