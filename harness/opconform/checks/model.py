"""The check of a model: every node against the reference, and then the whole against the nodes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from opconform_specs.onnx_nodes.losses import DOCUMENTED_LOSSES

from opconform.checks.gravity import graver
from opconform.checks.nodes import judge_node
from opconform.checks.values import ValueCheck
from opconform.errors import UsageError
from opconform.model.observation import Returned
from opconform.model.target import Target
from opconform.model.vocabulary import OF_VALUES, Kind, Outcome
from opconform.oracle.comparison import compare
from opconform.oracle.expectation import Undecidable
from opconform.oracle.verdict import Verdict
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.onnx_model.nodes import NodeCase
from opconform.subjects.onnx_model.subject import OnnxModel
from opconform.subjects.onnx_model.walk import NodeRun
from opconform.text import counted
from opconform.worker.protocol import Body, Step
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact

_MOST_TO_RELOAD = 2**27  # bytes of weights, for a model that is run once for each pass
# Bytes of weights. A runtime may be unable to load more, since ONNX's messages end at 2 GiB.
_MOST_TO_LOAD = 2**30


class Stage(StrEnum):
    """What is at fault in a model."""

    KERNEL = "kernel"  # a node, when it runs alone
    OPTIMISER = "optimiser"  # the whole, though its nodes are right
    EXPORTER = "exporter"  # the model, which is run rightly and is not what its framework computes


@dataclass(frozen=True, kw_only=True)
class NodeResult:
    """What became of one node. It is ``skipped`` if no op covers it, or an earlier one stopped.

    A node in a loop has the gravest verdict of its turns.
    """

    name: str
    operator: str
    op: str | None = None
    outcome: Outcome
    kind: Kind | None = None
    detail: str = ""

    @property
    def checked(self) -> bool:
        """Whether it was held to its op. If not, ``detail`` says why."""
        return self.outcome in (Outcome.PASSED, Outcome.FAILED)


@dataclass
class ModelVerdict:
    """The verdict on a model, and what became of each of its nodes.

    Attributes:
        culprit: The first wrong node. One that is only inaccurate yields to any other.
        reading: That node as a case of its op, if it is one.
        unreached: The number of nodes in branches that the inputs do not take.
        passes: Those of the optimiser without any one of which the whole is right.
        remarks: What the user should know, whatever the verdict.
    """

    verdict: Verdict = field(default_factory=lambda: Verdict(Outcome.PASSED))
    nodes: list[NodeResult] = field(default_factory=list)
    culprit: NodeResult | None = None
    reading: NodeCase | None = None
    stage: Stage | None = None
    unreached: int = 0
    passes: tuple[str, ...] = ()
    remarks: list[str] = field(default_factory=list)

    def blame_no_node(self, verdict: Verdict, stage: Stage | None = None) -> None:
        """Take a verdict that is not about any one node."""
        self.verdict, self.stage = verdict, stage
        self.culprit = self.reading = None


@np.errstate(all="ignore")
def check_model(
    model: OnnxModel,
    catalogue: Catalogue,
    expected: Mapping[str, Array] | None = None,
    *,
    minor: bool = False,
) -> ModelVerdict:
    """Check a model, and any outputs that are ``expected`` of it.

    A loss of accuracy fails it only with ``minor``.
    """
    check = ValueCheck(model, model.worker)
    nodes = _Nodes(target_of(model), catalogue)
    complete = model.walk(nodes.visit)
    nodes.finish(model.outline.graph, complete=complete)
    found = nodes.found
    if found.verdict.kind is Kind.ACCURACY and not minor:
        slight = sum(node.kind is Kind.ACCURACY for node in found.nodes)
        found.remarks.append(f"minor: accuracy is lost in {counted(slight, 'node')}")
        found.blame_no_node(nodes.stop or Verdict(Outcome.PASSED))
    if complete and found.verdict.kind in (None, Kind.ACCURACY):
        for stage, verdict in _later_verdicts(check, model, expected, found.remarks):
            if verdict.kind is Kind.ACCURACY and not minor:
                found.remarks.append(f"minor: {verdict.detail}")
            elif verdict.kind:
                found.blame_no_node(verdict, stage)
                break
            elif verdict.outcome is not Outcome.PASSED and not found.culprit:
                found.blame_no_node(verdict)
    if found.stage is Stage.OPTIMISER and model.outline.size < _MOST_TO_RELOAD:
        found.passes = tuple(
            name
            for name in model.worker.backend.passes
            if check.with_settings(disabled=name)(model.case).outcome is Outcome.PASSED
        )
        found.remarks += (f"the whole is right without {name}" for name in found.passes)
    if found.verdict.outcome is Outcome.PASSED:
        enough = any(node.checked for node in found.nodes)
        outcome = Outcome.PASSED if enough else Outcome.INCONCLUSIVE
        found.verdict = Verdict(outcome, detail=_share_checked(found.nodes))
    return found


def target_of(model: OnnxModel) -> Target:
    """The runtime, at the model's own opset."""
    target = ValueCheck(model, model.worker).target
    return replace(target, facts={**target.facts, "opset": model.outline.opset})


class _Nodes:
    """Collects the verdicts on the nodes. ``stop`` is that on one which gave no result."""

    def __init__(self, target: Target, catalogue: Catalogue) -> None:
        self._target, self._catalogue, self.found = target, catalogue, ModelVerdict()
        self._results: dict[int, NodeResult] = {}
        self.stop: Verdict | None = None

    def visit(self, ran: NodeRun) -> None:
        found = self.found
        reading, verdict = judge_node(ran, self._target, self._catalogue)
        node = NodeResult(
            name=ran.step.name,
            operator=ran.step.operator,
            op=reading.op if reading else None,
            outcome=verdict.outcome,
            kind=verdict.kind,
            detail=verdict.detail,
        )
        earlier = self._results.setdefault(id(ran.step), node)
        if graver(verdict, Verdict(earlier.outcome, earlier.kind)) or not earlier.checked:
            self._results[id(ran.step)] = node
        named = replace(verdict, detail=f"node {node.name} ({node.operator}): {node.detail}")
        self.stop = None if isinstance(ran.observation, Returned) else named
        if graver(verdict, found.verdict):
            found.verdict, found.culprit, found.reading = named, node, reading
            found.stage = Stage.KERNEL

    def finish(self, graph: Body, *, complete: bool) -> None:
        """List the nodes in the graph's order, with those that the walk has not come to."""
        found, why = self.found, "an earlier node gave no result"
        if complete:
            self.stop = None
        else:
            self.stop = self.stop or Verdict(Outcome.INCONCLUSIVE, detail="a node gave no result")
            found.verdict = found.verdict if found.culprit else self.stop
        for step in _all_steps(graph):
            if id(step) in self._results:
                found.nodes.append(self._results[id(step)])
            elif complete:
                found.unreached += 1
            else:
                left = NodeResult(name=step.name, operator=step.operator, outcome=Outcome.SKIPPED)
                found.nodes.append(replace(left, detail=why))


def _all_steps(graph: Body) -> Iterator[Step]:
    for step in graph.steps:
        yield from (inner for body in step.bodies.values() for inner in _all_steps(body))
        yield step


def _later_verdicts(
    check: ValueCheck, model: OnnxModel, expected: Mapping[str, Array] | None, remarks: list[str]
) -> Iterator[tuple[Stage, Verdict]]:
    """The verdicts on the whole model, and then on the outputs that are ``expected`` of it."""
    if not model.repeats:
        remarks.append("the whole was not compared, for a subgraph or a function draws numbers")
    else:
        whole = _of_the_whole(check, model, remarks)
        unlike = ", unlike its nodes run alone" if whole.kind else ""
        not_run = whole.outcome in (Outcome.UNSUPPORTED, Outcome.SKIPPED)
        if not_run and model.outline.size > _MOST_TO_LOAD:
            remarks.append(f"the whole was not compared: {whole.detail}")
        else:
            yield Stage.OPTIMISER, replace(whole, detail=f"as a whole: {whole.detail}{unlike}")
    if expected is not None:
        yield Stage.EXPORTER, _against(expected, model, check.target)


def _of_the_whole(check: ValueCheck, model: OnnxModel, remarks: list[str]) -> Verdict:
    """The verdict on the whole model. A difference that has a known, honest cause is a remark."""
    first = check(model.case)
    if first.outcome is Outcome.PASSED or first.kind not in (None, *OF_VALUES):
        return first
    if model.notes.overflowed:
        model.wide = True
        if (wide := check(model.case)).outcome is Outcome.PASSED:
            remarks.append("a float16 node overflows alone, and the whole keeps it in float32")
            return wide
        model.wide = False
    operators = {step.operator for step in _all_steps(model.outline.graph)}
    for loss in DOCUMENTED_LOSSES.get(model.worker.backend.framework, ()):
        if loss.operator not in operators:
            continue
        again = check.with_settings(entry=loss.entry)(model.case)
        if again.kind in (None, Kind.ACCURACY) and not again.fault:
            remarks.append(loss.words)
            return again
    return first


def _against(expected: Mapping[str, Array], model: OnnxModel, target: Target) -> Verdict:
    """The verdict on the outputs of the user's own framework, which the model has to give."""
    if model.notes.draws:
        return Verdict(
            Outcome.INCONCLUSIVE, detail="a model that draws numbers has no fixed outputs"
        )
    names, whole = model.outline.graph.outputs, model.expect(model.case, target)
    outputs = []
    for name, due in zip(names, whole.outputs, strict=True):
        theirs = expected.get(name, due.value)
        alike = is_inexact(theirs.dtype) == is_inexact(due.dtype)
        outputs.append(theirs.astype(due.dtype) if alike and theirs.dtype.kind != "c" else theirs)
    try:
        verdict = compare(outputs, whole)
    except Undecidable as reason:
        return Verdict(Outcome.INCONCLUSIVE, detail=str(reason))
    detail = verdict.detail.replace("expected", "the model gives")
    detail = detail.replace("observed", "its framework")
    return replace(verdict, detail=f"against the expected outputs: {detail}")


def by_output(given: Mapping[str, Array], names: Sequence[str]) -> dict[str, Array]:
    """Expected outputs by their names. Those that `np.savez` has numbered go in order."""
    numbered = [f"arr_{n}" for n in range(len(names))]
    if given and list(given) == numbered and not set(names) & set(numbered):
        return dict(zip(names, given.values(), strict=True))
    if not given or not given.keys() <= set(names):
        wanted, had = ", ".join(names), ", ".join(given) or "nothing"
        raise UsageError(f"the expected outputs must be among {wanted}, and are {had}")
    return dict(given)


def _share_checked(nodes: Sequence[NodeResult]) -> str:
    checked = sum(node.checked for node in nodes)
    share = f" ({100 * checked // len(nodes)}%)" if nodes else ""
    return f"checked {checked:,} of {counted(len(nodes), 'node')}{share}"
