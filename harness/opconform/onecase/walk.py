"""Goes through a model: every node against the reference, and then the whole against the nodes."""

from dataclasses import dataclass, field, replace

from opconform.backends.observation import Deduced, Observation, Refused, Returned
from opconform.compare.examiner import FAILURES
from opconform.compare.verdict import Verdict
from opconform.onecase.fusion import compare_whole
from opconform.onecase.model import Model, Ran
from opconform.onecase.nodes import NotCovered, Reading, read_node
from opconform.spec.catalogue import Catalogue
from opconform.vocabulary import Kind, Outcome
from opconform_reference.answer import Array


@dataclass(frozen=True, kw_only=True)
class NodeResult:
    """``outcome`` is ``skipped`` for a node that the catalogue does not cover, or did not reach."""

    name: str
    operator: str
    op: str | None = None
    outcome: Outcome
    kind: Kind | None = None
    detail: str = ""


@dataclass
class Inspection:
    """``culprit`` is the first wrong node. One that is only inaccurate yields to any other."""

    verdict: Verdict = field(default_factory=lambda: Verdict(Outcome.PASSED))
    nodes: list[NodeResult] = field(default_factory=list)
    culprit: NodeResult | None = None
    reading: Reading | None = None


def inspect_model(model: Model, catalogue: Catalogue) -> Inspection:
    found, outputs = Inspection(), dict[str, Array]()
    for ran in model.run_nodes(outputs):
        reading, verdict = _examine(model, ran, catalogue)
        node = NodeResult(
            name=ran.step.name,
            operator=ran.step.operator,
            op=reading.spec.op if reading else None,
            outcome=verdict.outcome,
            kind=verdict.kind,
            detail=verdict.detail,
        )
        found.nodes.append(node)
        named = replace(verdict, detail=f"node {node.name} ({node.operator}): {node.detail}")
        if _graver(verdict, found.verdict):
            found.verdict, found.culprit, found.reading = named, node, reading
        elif not (isinstance(ran.observation, Returned) or found.culprit):
            found.verdict = named
    stopped = [(step.name, step.operator) for step in model.outline.steps[len(found.nodes) :]]
    for why, left in (
        ("an earlier node gave no result", stopped),
        ("its result is not a tensor of the fourteen dtypes", model.outline.opaque),
    ):
        found.nodes += (
            NodeResult(name=name, operator=operator, outcome=Outcome.SKIPPED, detail=why)
            for name, operator in left
        )
    if outputs and found.verdict.kind in (None, Kind.ACCURACY):
        whole = _whole(model, outputs)
        if whole.kind or not found.culprit:
            return Inspection(whole, found.nodes)
    return found


def _graver(verdict: Verdict, than: Verdict) -> bool:
    slight = (None,) if verdict.kind is Kind.ACCURACY else (None, Kind.ACCURACY)
    return verdict.kind is not None and than.kind in slight


def _examine(model: Model, ran: Ran, catalogue: Catalogue) -> tuple[Reading | None, Verdict]:
    backend, observation = model.worker.backend, ran.observation
    facts = {"backend": backend.mode, "device": "cpu", "eager": False, "inference": ""}
    facts |= {**backend.settings, **model.worker.facts, "opset": model.outline.opset}
    try:
        reading, why = read_node(ran.step, ran.inputs, facts, catalogue), ""
    except NotCovered as reason:
        reading, why = None, str(reason)
    if not isinstance(observation, Returned):
        # Only the reference can tell that an exception was not the right answer.
        valid = reading is not None and not reading.expectation.may_raise
        return reading, _no_result(observation, valid=valid)
    if reading is None:
        return None, Verdict(Outcome.SKIPPED, detail=why)
    return reading, reading.verdict(observation.outputs)


def _whole(model: Model, stepwise: dict[str, Array]) -> Verdict:
    observation = model.run_whole()
    if isinstance(observation, Returned):
        verdict = compare_whole(model, observation.outputs, stepwise)
    else:
        verdict = _no_result(observation, valid=True)
    return replace(verdict, detail=verdict.detail and f"as a whole: {verdict.detail}")


def _no_result(observation: Observation, *, valid: bool) -> Verdict:
    assert not isinstance(observation, Returned | Deduced)
    if isinstance(observation, Refused):
        return Verdict(Outcome.UNSUPPORTED, detail=observation.message)
    kind = FAILURES.get(type(observation))
    if kind is None or (kind is Kind.ERROR and not valid):
        return Verdict(Outcome.INCONCLUSIVE, detail=observation.message)
    return Verdict(Outcome.FAILED, kind, detail=observation.message)
