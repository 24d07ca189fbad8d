"""The verdict on one node of a model: its results alone, against the reference on its inputs."""

import math
from dataclasses import replace

from opconform_specs.divisions.division import Arguments
from opconform_specs.onnx_nodes import rounding
from opconform_specs.onnx_nodes.losses import may_clamp
from opconform_specs.onnx_nodes.pieces import division_of

from opconform.checks.observations import verdict_on
from opconform.checks.pieces import in_pieces, masking_vacuous
from opconform.model.observation import Returned
from opconform.model.target import Target
from opconform.model.vocabulary import OF_VALUES, Outcome
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict
from opconform.spec.draws import MAX_GIVEN_ELEMENTS
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.onnx_model.nodes import NodeCase, NotCovered, read_node
from opconform.subjects.onnx_model.walk import NodeRun
from opconform.subjects.windows import Workload
from opconform_reference.answer import Array

# The reference of a product or a convolution that would take longer is computed in windows.
SECONDS = 3.0


def judge_node(
    ran: NodeRun, target: Target, catalogue: Catalogue
) -> tuple[NodeCase | None, Verdict]:
    """The node as a case, if it is one, and the verdict."""
    step, observation = ran.step, ran.observation
    try:
        if ran.expectation:
            return None, verdict_on(observation, ran.expectation)
        if ran.why_not:
            raise NotCovered(ran.why_not)
        if any(name not in ran.inputs for name in step.inputs) or step.carried != step.outputs:
            raise NotCovered("an input or a result is not a tensor of the fourteen dtypes")
        inputs = [ran.inputs[name] for name in step.inputs]
        if isinstance(observation, Returned) and len(observation.outputs) == len(step.outputs):
            return _in_pieces(ran, inputs, observation, target, catalogue)
        reading = read_node(step, inputs, target, catalogue)
        return reading, verdict_on(observation, reading.expectation)
    except Undecidable as reason:
        return None, Verdict(Outcome.INCONCLUSIVE, detail=str(reason))
    except NotCovered as reason:
        verdict = verdict_on(observation, None)
        if verdict.detail == str(reason):  # the runtime was not asked
            verdict = Verdict(Outcome.SKIPPED)
        return None, replace(verdict, detail=verdict.detail or str(reason))


def _in_pieces(
    ran: NodeRun, inputs: list[Array | None], seen: Returned, target: Target, catalogue: Catalogue
) -> tuple[NodeCase, Verdict]:
    step, arguments = ran.step, {str(n): x for n, x in enumerate(inputs)}
    selecting = step.operator in rounding.SELECTING
    terms = _terms(step.operator, [x for x in inputs if x is not None], seen.outputs[0])

    def judge(piece: Arguments, outputs: list[Array]) -> tuple[NodeCase, Verdict]:
        if outputs[0].size > MAX_GIVEN_ELEMENTS and not selecting:
            raise NotCovered(f"its result has more than {MAX_GIVEN_ELEMENTS:,} elements")
        own = list(piece.values())
        reading = read_node(step, own, target, catalogue)
        defined = [outputs[n] for n in reading.defined or range(len(outputs))]
        verdict = verdict_on(replace(seen, outputs=defined), reading.expectation)
        if verdict.kind in OF_VALUES and (
            why := may_clamp(target.facts["backend"], step.operator, own)
        ):
            return reading, Verdict(Outcome.INCONCLUSIVE, detail=why)
        if verdict.empty:
            return reading, Verdict(Outcome.INCONCLUSIVE, detail="its result has no elements")
        left_out = sum(y.size for y in outputs) - sum(y.size for y in defined)
        verdict = replace(verdict, masked=verdict.masked + left_out)
        return reading, masking_vacuous(verdict, reading.expectation, terms)

    workload = Workload.of(division_of(step, inputs, seen.outputs), arguments, exact=selecting)
    seconds = SECONDS if step.operator in rounding.MULTIPLYING else math.inf
    found = in_pieces(workload, arguments, seen.outputs, judge, seconds)
    if found.verdict.outcome is not Outcome.PASSED or found.share.checked == found.share.size:
        return found.kept, found.verdict
    if not found.share.checked:
        return found.kept, found.too_wide(terms).verdict
    return found.kept, replace(found.verdict, detail=str(found.share))


def _terms(operator: str, tensors: list[Array], result: Array) -> int:
    """About how many numbers a node adds up for one element, along however many axes."""
    per_result = max((x.size for x in tensors), default=0) // max(result.size, 1)
    return max(round(rounding.terms(operator, tensors, result)), per_result)
