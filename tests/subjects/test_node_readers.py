"""A node that a binding makes of a case must be read as that case again."""

import numpy as np
import onnx.defs
import pytest
from opconform_specs.onnx_nodes import READERS

from opconform import Outcome
from opconform.backends.calls import from_wire, make_call
from opconform.generate.cases import draw_case
from opconform.model.target import Target
from opconform.oracle.comparison import compare
from opconform.presentations.invalid import valid_call
from opconform.spec.expression import scope_of
from opconform.subjects.onnx_model.nodes import NotCovered, read_node
from opconform.subjects.op.reference import expectation_of
from opconform.worker.drivers.onnx_model import make_model
from opconform.worker.drivers.onnx_reader import outline_of
from opconform.worker.protocol import Unsupported
from opconform_reference.precision import round_to

# No binding writes these. ONNX's own cases have them, or tests/checks/test_model.py does.
UNBOUND = {name for name in READERS if "." in name} | {"SimplifiedLayerNormalization", "Dropout"}
UNBOUND |= {"Mean"}


def single_nodes(spec, facts):
    for case in (draw_case(spec, 0, index) for index in range(70)):
        scope = scope_of({**facts, **case.arguments})
        template = spec.template("onnx", scope)
        if isinstance(template, str) or case.size > (30_000 if spec.op == "conv2d" else 3000):
            continue
        call = make_call(template, valid_call(case), Target("onnx", facts)).call
        if len(call.program.nodes) == 1 and call.program.outputs == call.program.nodes[0].outputs:
            tensors = call.inputs | call.values
            try:
                model = make_model(call.program, tensors, opset=facts["opset"], typed=False)
            except Unsupported:
                continue
            for step in outline_of(model, [], {}).graph.steps:
                given = {"": None} | {n: from_wire(x) for n, x in tensors.items()}
                if given.keys() >= set(step.inputs):
                    yield case, step, [given[name] for name in step.inputs]


@pytest.mark.long
@pytest.mark.parametrize("opset", [29, 11])
@np.errstate(all="ignore")
def test_the_result_of_the_case_is_right_for_its_node(catalogue, opset):
    facts = {"opset": opset, "backend": "onnxruntime", "inference": "", "eager": False}
    read, wrong, target = set(), {}, Target("onnx", facts)
    for spec in (
        catalogue.spec(op) for op in catalogue.ops if "onnx" in catalogue.spec(op).dialects
    ):
        for case, step, inputs in single_nodes(spec, facts):
            try:
                reading = read_node(step, inputs, target, catalogue)
            except NotCovered:
                continue
            outputs = expectation_of(spec, case, target).outputs
            verdict = compare([round_to(x.value, x.dtype) for x in outputs], reading.expectation)
            if verdict.outcome is Outcome.PASSED:
                read.add(step.operator)
            if verdict.kind:
                wrong[spec.op] = verdict.detail
    assert wrong == {}
    existing = {name for name in READERS if onnx.defs.has(name, opset)}
    assert len(unread := existing - read - UNBOUND) <= 2, sorted(unread)
