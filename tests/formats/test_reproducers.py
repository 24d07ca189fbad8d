"""The scripts that show findings: what they say, and what they exit with."""

import re

import numpy as np
import onnx
import pytest
from hypothesis import given, settings, strategies
from hypothesis.extra import numpy as arrays

import opconform
from driving import NEGATIVE, NEGATIVE_REFERENCE, long, reproduce
from opconform.backends.calls import Lowered
from opconform.formats.reproducer.assertion import on_results
from opconform.formats.reproducer.onnx_text import can_spell, ir_version, model_text
from opconform.formats.reproducer.program import NoPlainForm, Program, Reading
from opconform.model.target import Target
from opconform.oracle.comparison import compare
from opconform.oracle.expectation import Expectation
from opconform.oracle.expected import Expected
from opconform.worker.drivers.onnx_model import make_model
from opconform_reference import Answer

pytestmark = pytest.mark.xdist_group("reproducers")

ALSO = {"raises": ("raises_otherwise", "is_gone")}


def script_of(result):
    return result.folder / "findings" / f"{result.findings[0].id}.py"


@pytest.mark.parametrize("recorded", ["is_off", *long("crashes", "is_flattened", "raises")])
def test_a_script_exits_1_on_its_own_failure_0_on_a_pass_and_125_on_any_other(faulty_run, recorded):
    result = faulty_run(f"Max:{recorded}", ops=["maximum"], dtypes=["float32"], cases=4)
    script = script_of(result)
    assert len(script.read_text().splitlines()) <= 42
    others = {"is_off", "raises", "crashes", *ALSO.get(recorded, ())}
    codes = {
        each: reproduce(script, FAULTS=f"Max:{each}").returncode for each in {recorded, *others}
    }
    assert codes == dict.fromkeys(others, 125) | {recorded: 1}
    assert reproduce(script).returncode == 0
    assert reproduce(script, FAULTS=f"Max:{recorded}", PYTHONOPTIMIZE="1").returncode == 1


def test_a_long_input_is_a_recipe(faulty_run):
    result = faulty_run("Max:is_off_when_huge", ops=["maximum"], dtypes=["float32"], cases=100)
    text = script_of(result).read_text()
    assert (len(text) < 2000, "np.full((4" in text or "] * " in text) == (True, True)
    codes = (
        reproduce(script_of(result), FAULTS=x).returncode for x in ("Max:is_off_when_huge", "")
    )
    assert list(codes) == [1, 0]


@pytest.mark.parametrize(
    ("backend", "binding", "call"),
    [
        ("torch", "torch.abs(x)", "result = torch.abs(x)\n\n"),
        (
            "torch",
            "torch.split(x[None], 1) and [torch.abs(x)]",
            "isinstance(result, (list, tuple))",
        ),
        ("onnxruntime", "Abs(x)", 'opset_import: ["" : 7]'),
    ],
)
def test_a_script_has_the_plain_call_and_one_assertion(write, tmp_path, backend, binding, call):
    write("specs/negative.py", NEGATIVE_REFERENCE)
    spec = NEGATIVE.replace("Neg(x)" if "onnx" in backend else "torch.neg(x)", binding)
    options = {"ops": ["negative"], "backends": [backend], "cases": 2, "jobs": 1}
    specs = [write("specs/negative.yaml", spec).parent]
    script = script_of(opconform.run(specs=specs, out=tmp_path / "run", **options))
    text = script.read_text()
    assert (call in text, text.count("assert "), "def " in text) == (True, 1, False)
    shown = reproduce(script)
    assert shown.returncode == 1
    assert re.search(r"AssertionError: expected \[?-1\.0\]?, observed \[?1\.0", shown.stderr)


def test_the_ir_version_of_each_opset_is_the_one_that_onnx_names():
    for opset in range(7, onnx.defs.onnx_opset_version() + 1):
        known = [row[1] for row in onnx.helper.VERSION_TABLE if row[2] >= opset]
        assert ir_version(opset) == max(known[0], 4), opset


def essence(graph):
    """What a graph says, apart from its names and the way in which it stores its constants."""

    def attribute(each):
        value = onnx.helper.get_attribute_value(each)
        return each.name, essence(value) if each.type == each.GRAPH else value

    def named(names):
        return [name.replace("__", "_") for name in names]

    nodes = [
        (n.op_type, named(n.input), named(n.output), sorted(map(attribute, n.attribute)))
        for n in graph.node
    ]
    constants = [onnx.numpy_helper.to_array(each) for each in graph.initializer]
    ends = [each.type for each in (*graph.input, *graph.output)]
    return nodes, ends, [(x.dtype, x.shape, x.tobytes()) for x in constants]


@pytest.mark.long
@np.errstate(all="ignore")
def test_the_text_of_a_graph_is_the_model_that_the_driver_builds(catalogue):
    target = Target(
        "onnx",
        {
            "opset": onnx.defs.onnx_opset_version(),
            "backend": "",
            "device": "cpu",
            "eager": False,
            "inference": "",
        },
    )
    written = refused = 0
    for op in map(catalogue.__getitem__, catalogue.select(())):
        for case in (op.draw(0, index).with_presentations(()) for index in (0, 31)):
            if not isinstance(lowered := op.lower(case, target), Lowered):
                continue
            graph, tensors = lowered.call.program, lowered.call.inputs | lowered.call.values
            try:
                text = "\n".join(model_text(graph, tensors, target.facts["opset"], typed=True))
            except NoPlainForm:
                refused += 1
                continue
            spelled = {n: x for n, x in tensors.items() if n in graph.inputs or can_spell(x)}
            built = make_model(graph, spelled, opset=target.facts["opset"], checked=False)
            assert essence(onnx.parser.parse_model(text).graph) == essence(built.graph), text
            written += 1
    assert written > max(200, 20 * refused)


PROGRAM = Program(
    call="", inputs={}, setup=(), run=(), infer=(), listed=False, reading=Reading(), no_kernel=""
)
DTYPES = strategies.sampled_from(["float16", "float32", "float64", "complex64"]).map(np.dtype)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(strategies.data(), DTYPES, strategies.sampled_from([None, 0.5, 4]), strategies.booleans())
@np.errstate(all="ignore")
def test_an_assertion_fails_the_wrong_result_and_passes_every_right_one(data, dtype, ulps, flush):
    tensors = arrays.arrays(
        dtype, data.draw(arrays.array_shapes(min_dims=0, max_dims=2, max_side=7))
    )
    right, wrong = data.draw(tensors), data.draw(tensors)
    answer = Answer(right.astype(np.result_type(dtype, np.float64)))
    expected = Expected(answer, dtype, ulps, () if flush else None)
    expectation = Expectation((expected,))
    if not (verdict := compare([wrong], expectation)).kind:
        return

    def passes(result):
        scope = {"np": np, "result": result}
        exec("\n".join(on_results(PROGRAM, verdict, expectation).lines), scope)
        return bool(scope["right"])

    ends = [end for each in expected.ranges for end in each]
    ends = [np.ascontiguousarray(x).view(complex)[..., 0] if dtype.kind == "c" else x for x in ends]
    accepted = [
        x
        for x in (np.asarray(end).astype(dtype) for end in ends)
        if not compare([x], expectation).kind
    ]
    assert (passes(wrong), all(map(passes, [right, *accepted]))) == (False, True)
