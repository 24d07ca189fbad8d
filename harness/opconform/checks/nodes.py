"""The verdict on one node of a model: its results alone, against the reference on its inputs."""

from collections.abc import Iterator
from dataclasses import replace

from opconform_specs.onnx_nodes import rounding
from opconform_specs.onnx_nodes.losses import may_clamp
from opconform_specs.onnx_nodes.pieces import Piece, pieces, windows

from opconform.checks.observations import verdict_on
from opconform.model.observation import Returned
from opconform.model.target import Target
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict
from opconform.spec.draws import MAX_GIVEN_ELEMENTS
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.onnx_model.nodes import NodeCase, NotCovered, read_node
from opconform.subjects.onnx_model.walk import NodeRun


def graver(verdict: Verdict, than: Verdict) -> bool:
    slight = (None,) if verdict.kind is Kind.ACCURACY else (None, Kind.ACCURACY)
    return verdict.kind is not None and than.kind in slight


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
            parts = list(pieces(step, inputs, observation.outputs))
            chosen = windows(step, parts)
            reading, verdict = _gravest(_of_piece(ran, x, target, catalogue) for x in chosen)
            if len(chosen) < len(parts) and verdict.outcome is Outcome.PASSED:
                verdict = replace(verdict, detail=f"in {len(chosen)} of {len(parts)} windows")
            return reading, verdict
        reading = read_node(step, inputs, target, catalogue)
        return reading, verdict_on(observation, reading.expectation)
    except Undecidable as reason:
        return None, Verdict(Outcome.INCONCLUSIVE, detail=str(reason))
    except NotCovered as reason:
        verdict = verdict_on(observation, None)
        if verdict.detail == str(reason):  # the runtime was not asked
            verdict = Verdict(Outcome.SKIPPED)
        return None, replace(verdict, detail=verdict.detail or str(reason))


def _of_piece(
    ran: NodeRun, piece: Piece, target: Target, catalogue: Catalogue
) -> tuple[NodeCase, Verdict]:
    if piece.outputs[0].size > MAX_GIVEN_ELEMENTS and ran.step.operator not in rounding.SELECTING:
        raise NotCovered(f"its result has more than {MAX_GIVEN_ELEMENTS:,} elements")
    assert isinstance(ran.observation, Returned)
    reading = read_node(ran.step, piece.inputs, target, catalogue)
    outputs = [piece.outputs[n] for n in reading.defined or range(len(piece.outputs))]
    verdict = verdict_on(replace(ran.observation, outputs=outputs), reading.expectation)
    if verdict.kind in OF_VALUES and (
        why := may_clamp(target.facts["backend"], ran.step.operator, piece.inputs)
    ):
        return reading, Verdict(Outcome.INCONCLUSIVE, detail=why)
    if verdict.kind in OF_VALUES and not piece.whole:
        where = f"in the piece of {list(piece.outputs[0].shape)} from {list(piece.start)} on"
        verdict = replace(verdict, detail=f"{where}: {verdict.detail}")
    elif verdict.empty:
        verdict = Verdict(Outcome.INCONCLUSIVE, detail="its result has no elements")
    return reading, verdict


def _gravest(judged: Iterator[tuple[NodeCase, Verdict]]) -> tuple[NodeCase, Verdict]:
    """The gravest verdict on the pieces of a node. A pass counts for more than no verdict."""
    kept = next(judged)
    while kept[1].kind in (None, Kind.ACCURACY) and (other := next(judged, None)):
        if graver(other[1], kept[1]) or kept[1].outcome is Outcome.INCONCLUSIVE:
            kept = other
    return kept
