"""The default run, on the releases in constraints.txt."""

import pytest

import opconform
from driving import assert_shows
from opconform import Status
from opconform.model.dtypes import DTYPES

pytestmark = pytest.mark.xdist_group("default-run")

# Backend, op, dtype, kind, and a tag of the trigger.
KNOWN_DEFECTS = [
    ("torch", "fmod", "float32", "value", "magnitude"),
    ("torch", "trunc_divide", "int32", "crash", "large-int"),
    ("onnxruntime", "trunc_divide", "int32", "crash", "large-int"),
    ("tensorflow", "erf", "float64", "value", "inf"),
    ("tensorflow", "mean", "float16", "value", "plain"),
    ("onnxruntime", "sum", "int64", "value", "large-int"),
    ("onnxruntime", "prod", "int64", "value", "plain"),
    ("onnxruntime", "pow", "int64", "value", "large-int"),
    ("onnxruntime", "max_pool2d", "float32", "shape", "dilated=true"),
    ("onnxruntime", "einsum", "float32", "crash", "empty"),
    ("onnxruntime", "einsum", "float32", "error", "uppercase=true"),
    ("torch", "max_pool1d", "float64", "crash", "invalid=extreme-strides"),
]
# The same of further ops and of slower backends.
MORE_DEFECTS = [
    ("tensorflow", "gammainc", "float32", "value", "magnitude"),
    ("tensorflow", "erf", "float64", "value", "magnitude"),
    ("torch", "floor_divide", "float16", "value", "magnitude"),
    ("torch", "i0", "float32", "value", "magnitude"),
    ("torch:compile", "cosh", "float32", "value", "magnitude"),
    ("torch:compile", "any", "uint8", "dtype", "plain"),
    (
        "torch:compile",
        "binary_cross_entropy",
        "float32",
        "accepts-invalid",
        "invalid=target-out-of-range",
    ),
    ("tensorflow:graph", "divide", "float32", "value", "constant"),
    ("tensorflow:graph", "trunc_divide", "float32", "value", "constant"),
    ("tensorflow:xla", "argmin", "float32", "value", "nan"),
    ("tensorflow:xla", "max", "float32", "value", "nan"),
    ("tensorflow:xla", "pow", "int32", "value", "large-int"),
    ("jax", "max", "float32", "value", "nan"),
    ("jax", "det", "float32", "value", "magnitude"),
    ("jax", "gcd", "int32", "timeout", "large-int"),
    ("onnxruntime@opset=21", "max_pool2d", "float32", "static-shape", "ceil_mode=true"),
    ("onnxruntime", "nonzero", "float32", "static-shape", "plain"),
    ("litert", "softplus", "float32", "value", "magnitude"),
    ("litert", "expm1", "float32", "accuracy", "plain"),
    ("keras:tensorflow", "einsum", "float32", "shape", "implicit=true"),
    ("keras:tensorflow", "i0", "float64", "value", "magnitude"),
    ("litert", "divide", "float32", "value", "constant"),
    ("openvino", "trunc_divide", "int32", "value", "large-int"),
    ("openvino", "abs", "float64", "value", "plain"),
    ("openvino", "trunc_divide", "int64", "value", "large-int"),
    ("openvino", "remainder", "int64", "value", "large-int"),
    ("openvino", "pow", "int64", "value", "plain"),
    ("torch", "vector_norm", "float32", "value", "magnitude"),
    ("tensorflow", "cumulative_sum", "bfloat16", "value", "plain"),
]
# Where a naive comparison reports what is no defect.
CLEAN = [
    ("torch", "top_k", "float32"),
    ("torch", "max_pool2d", "float32"),
    ("tensorflow", "matmul", "float32"),
    ("tensorflow", "max", "float32"),
    ("tensorflow", "sum", "float32"),
    ("tensorflow", "astype", "float32"),
    ("onnxruntime", "trunc_divide", "int8"),
]
# The same of further ops and of slower backends.
MORE_CLEAN = [
    ("torch", "median", "float32"),
    ("tensorflow:xla", "astype", "float32"),
    ("jax", "log", "float32"),
    ("jax", "add", "float64"),
]
HALVES = ("float16", "bfloat16")
# Where values are wrong in both of them.
HALF_PRECISION = [("tensorflow", "top_k"), ("torch", "sign"), ("onnxruntime", "sign")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """By backend, the default run's cases of the cells named above, and of integer division."""

    def run(backend):
        cells = {(op, dtype) for name, op, dtype, *_ in KNOWN_DEFECTS + CLEAN if name == backend}
        cells |= {(op, half) for name, op in HALF_PRECISION if name == backend for half in HALVES}
        ops = sorted({op for op, _ in cells})
        others = [f"{op}:{x}" for op in ops for x in DTYPES if (op, x) not in cells]
        others = [each for each in others if not each.startswith("trunc_divide")]
        out = tmp_path_factory.mktemp(backend)
        return opconform.run(ops=ops, exclude=others, backends=[backend], jobs=1, out=out)

    return {backend: run(backend) for backend, _ in HALF_PRECISION}


@pytest.fixture(scope="module")
def every_op(tmp_path_factory):
    return opconform.run(out=tmp_path_factory.mktemp("every"))


def matching(result, backend, op, dtype, kind, tag):
    return [
        finding
        for finding in result.findings
        if (finding.backend, finding.op, finding.dtype, finding.kind) == (backend, op, dtype, kind)
        and tag in finding.trigger.split("+")
        and finding.status is Status.NEW
    ]


@pytest.mark.long
def test_it_is_complete_and_little_of_it_is_inconclusive(every_op):
    assert (every_op.exit_code, every_op.harness_errors) == (1, ())
    assert every_op.total().inconclusive < 0.01 * every_op.total().cases


@pytest.mark.long
def test_every_binding_passes_real_cases(every_op):
    backends = {"onnx": "onnxruntime", "torch": "torch", "tensorflow": "tensorflow"}
    few = {
        (backends[dialect], op.op): counts.passed > 5
        for op in opconform.list_ops()
        for dialect in backends.keys() & op.bindings
        if (counts := every_op.total(backends[dialect], op.op)).passed < counts.cases / 10
    }
    # Merge needs a graph, and the others an opset that the runtime does not load.
    none = {("tensorflow", "merge")}
    none |= {("onnxruntime", op) for op in ("expm1", "log1p", "logcumsumexp", "grouped_matmul")}
    none |= {("onnxruntime", op) for op in ("swiglu", "geglu")}
    # torch compiles its control flow, and TensorFlow has only a part of the other ops' options.
    some = {("torch", op) for op in ("cond", "scan", "while_loop")}
    some |= {("tensorflow", op) for op in ("gemm", "gru", "qlinear_conv")}
    assert few == dict.fromkeys(none, False) | dict.fromkeys(some, True)


@pytest.mark.parametrize("defect", KNOWN_DEFECTS, ids="-".join)
def test_it_finds_a_known_defect_and_the_reproducer_shows_it(results, defect):
    result = results[defect[0]]
    [finding, *_] = matching(result, *defect)
    assert_shows(result.folder / "findings" / f"{finding.id}.py", finding.kind)


@pytest.mark.long
@pytest.mark.parametrize("defect", MORE_DEFECTS, ids="-".join)
def test_it_finds_a_further_defect_and_the_reproducer_shows_it(defect, tmp_path):
    result = opconform.run(ops=[defect[1]], backends=[defect[0]], out=tmp_path)
    [finding, *_] = matching(result, *defect)
    assert_shows(tmp_path / "findings" / f"{finding.id}.py", finding.kind)


@pytest.mark.long
@pytest.mark.parametrize(("backend", "op", "dtype"), MORE_CLEAN)
def test_it_reports_nothing_for_a_further_op_with_no_defect(backend, op, dtype, tmp_path):
    result = opconform.run(ops=[op], backends=[backend], out=tmp_path)
    # torch's median does misread a view with a stride of 0.
    found = (each for each in result.findings if (each.op, each.trigger) != ("median", "strided"))
    assert [each for each in found if each.dtype == dtype] == []
    assert (result.incomplete, result.counts[backend, op, dtype].passed > 0) == ((), True)


@pytest.mark.parametrize(("backend", "op", "dtype"), CLEAN)
def test_it_reports_nothing_where_there_is_no_defect(results, backend, op, dtype):
    found = (f for f in results[backend].findings if (f.op, f.dtype) == (op, dtype))
    assert [each for each in found if each.kind != "late-rejection"] == []
    counts = results[backend].counts[backend, op, dtype]
    assert (results[backend].incomplete, counts.passed > counts.cases / 4) == ((), True)


def test_integer_division_is_wrong_only_in_crashing(results):
    found = (finding for result in results.values() for finding in result.findings)
    assert {finding.kind for finding in found if finding.op == "trunc_divide"} == {"crash"}


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize(("backend", "op"), HALF_PRECISION)
@pytest.mark.long
def test_a_reproducer_carries_half_precision_values(results, backend, op, dtype):
    result = results[backend]
    compared = [f for f in result.findings if (f.op, f.dtype, f.kind) == (op, dtype, "value")]
    assert_shows(result.folder / "findings" / f"{compared[0].id}.py", "value")
