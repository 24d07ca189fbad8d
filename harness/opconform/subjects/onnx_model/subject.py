"""A user's ONNX model as a `Subject`. Its one case is the user's inputs."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from opconform_specs.onnx_nodes import flow
from opconform_specs.onnx_nodes.disturbance import Disturbance

from opconform.backends.backend import Backend, Task
from opconform.backends.calls import Lowered, to_wire
from opconform.backends.memory import SHARE_OF_FREE, free_memory
from opconform.backends.process import Worker
from opconform.errors import BackendError, UsageError
from opconform.model.case import Case
from opconform.model.cycle import DtypeCycle
from opconform.model.observation import Deduced, Misused, Raised, Refused
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation, Undecidable
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.onnx_model.inputs import fitted_inputs
from opconform.subjects.onnx_model.nodes import NotCovered, read_node
from opconform.subjects.onnx_model.spread import expectation_from
from opconform.subjects.onnx_model.walk import NodeRun, Notes, Stopped, Walk
from opconform.subjects.subject import Subject
from opconform.worker.protocol import Call, Outline
from opconform_reference.answer import Array

# Seconds on top of the time limit, since a model is many cases' worth of work.
_PATIENCE = 290


def for_models(backend: Backend) -> Backend:
    """The backend with the time that a model needs. Raises `UsageError` if it reads no ONNX."""
    if backend.dialect != "onnx":
        raise UsageError(f"{backend.name} does not run ONNX models")
    return replace(backend, patience=_PATIENCE)


def _with_the_free_memory(worker: Worker) -> AbstractContextManager[None]:
    return worker.allowing(memory=int(SHARE_OF_FREE * free_memory()), seconds=worker.timeout)


@contextmanager
def opened(
    file: Path, feeds: Mapping[str, Array], worker: Worker, allowed: list[str] | None = None
) -> Iterator["OnnxModel"]:
    """The model in a file, which may name only the ``allowed`` other files, unless that is None."""
    with (
        tempfile.NamedTemporaryFile(prefix="opconform-weights-") as spill,
        _with_the_free_memory(worker),
    ):
        yield OnnxModel(file, feeds, worker, spill.name, allowed)


class OnnxModel(Subject):
    """A model on one worker. What is right for the whole is what its nodes give one by one.

    Raises `UsageError` if the model is damaged, or the inputs do not fit it.

    Attributes:
        wide: Whether the nodes are run with float32 in place of float16, to say what is right.
    """

    name = "model"

    def __init__(
        self,
        file: Path,
        feeds: Mapping[str, Array],
        worker: Worker,
        spill: str,
        allowed: list[str] | None,
    ) -> None:
        self.file, self.worker, self._spill = file.absolute(), worker, spill
        given = {"fed": list(feeds), "allowed": allowed, "random": flow.RANDOM}
        self.outline: Outline = self.ask("outline", **given)
        self.feeds = fitted_inputs(self.outline.inputs, feeds)
        dtype = next((end.dtype for end in self.outline.inputs), "float32")
        self.dtypes, self.case = DtypeCycle({dtype: 1}), Case(dtype, self.feeds)
        self.notes, self.wide = Notes(), False
        self._outputs: dict[bool, dict[str, Array]] = {}  # by `wide`; empty if a node gave none
        self._runs: dict[tuple[bool, Disturbance], dict[str, Array]] = {}

    def ask(self, function: str, **given: Any) -> Any:
        """Call a function of the driver `onnx_reader`, with the onnx beside the runtime."""
        reader = replace(
            self.worker.backend, driver="onnx_reader", run=Task(function, inference="read")
        )
        call = Call(None, {"file": str(self.file), "spill": self._spill, **given}, {})
        with _with_the_free_memory(companion := self.worker.companion(reader)):
            [answer] = companion.run([call], reader.run)
        if isinstance(answer, Raised | Misused):
            raise UsageError(f"not a usable ONNX model: {answer.message}")
        if not isinstance(answer, Deduced):
            raise BackendError(f"cannot read the model: {getattr(answer, 'message', '')}")
        return answer.outputs

    def walk(self, visit: Callable[[NodeRun], None]) -> bool:
        """Run each node alone, until one gives no result. Says whether they all ran."""
        walk = Walk(self.worker, self.outline.opset, self.notes, visit)
        self._outputs[False] = self._through(walk)
        return bool(self._outputs[False])

    def ideally(self, catalogue: Catalogue, target: Target) -> list[Array]:
        """The outputs that a runtime would give whose nodes are all rounded correctly."""

        def ideal(ran: NodeRun) -> list[Array] | None:
            with suppress(NotCovered):
                inputs = list(map(ran.inputs.get, ran.step.inputs))
                outputs = read_node(ran.step, inputs, target, catalogue).expectation.outputs
                if len(outputs) == len(ran.step.carried) and all(x.rounding for x in outputs):
                    return [each.value for each in outputs]
            return None

        walk = Walk(self.worker, self.outline.opset, Notes(), ideal=ideal)
        return list(self._through(walk).values())

    @property
    def repeats(self) -> bool:
        """Whether the whole model can be given the numbers that its nodes have drawn."""
        return self.notes.drawn.keys() <= set(self.outline.drawn)

    def draw(self, seed: int, index: int) -> Case:
        return self.case

    def expect(self, case: Case, target: Target) -> Expectation:
        if not self._outputs:
            self.walk(lambda _: None)
        if self.wide not in self._outputs:
            self._outputs[True] = self._again(None)
        if not self._outputs[self.wide]:
            raise Undecidable("a node gives no result when it runs alone")
        return expectation_from(
            self._outputs[self.wide], self._disturbed, self.notes.unspecified, halves=self.wide
        )

    def lower(self, case: Case, target: Target) -> Lowered | Refused:
        outline = self.outline
        if outline.drawn and not self._outputs:
            self.walk(lambda _: None)
        if not self.notes.drawn.keys() >= set(outline.drawn):
            return Refused("a node gives no result when it runs alone")
        fed = case.operands | {name: self.notes.drawn[name] for name in outline.drawn}
        as_it_is = (
            {} if outline.drawn else {"file": str(self.file), "outputs": outline.graph.outputs}
        )
        return Lowered(Call(outline.whole, as_it_is, {name: to_wire(x) for name, x in fed.items()}))

    def _disturbed(self, disturbance: Disturbance) -> dict[str, Array]:
        if (key := (self.wide, disturbance)) not in self._runs:
            self._runs[key] = self._again(disturbance)
        return self._runs[key]

    def _again(self, disturbance: Disturbance | None) -> dict[str, Array]:
        walk = Walk(self.worker, self.outline.opset, self.notes, None, disturbance, self.wide)
        first = self._outputs[False]
        return {name: x.astype(first[name].dtype) for name, x in self._through(walk).items()}

    def _through(self, walk: Walk) -> dict[str, Array]:
        graph = self.outline.graph
        try:
            outputs = dict(zip(graph.outputs, walk.through(graph, dict(self.feeds)), strict=True))
        except Stopped:
            return {}
        return {} if any(x is None for x in outputs.values()) else outputs
