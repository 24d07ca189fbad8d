"""`check_export`: exports a torch module to ONNX, and says who is at fault if it then differs."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from opconform import defaults
from opconform.backends.process import Worker
from opconform.backends.registry import Registry
from opconform.checks.model import NodeResult, Stage
from opconform.errors import BackendError, describe
from opconform.model.observation import Returned
from opconform.model.vocabulary import Outcome
from opconform.runner.own_model import check_model
from opconform.subjects.onnx_model.subject import for_models, opened
from opconform.subjects.onnx_model.walk import NodeRun
from opconform_reference.answer import Array


@dataclass(frozen=True, kw_only=True)
class ExportResult:
    """What became of an export.

    Attributes:
        stage: Who is at fault, if anyone: the ``exporter``, a ``kernel`` or the ``optimiser``.
        where: The op of the module or the node of the model at which it first goes wrong, or the
            passes without which the optimiser is right.
        checked: The share of the model's ``nodes`` that were held to their ops.
    """

    outcome: Outcome
    stage: Stage | None
    where: str = ""
    detail: str
    nodes: tuple[NodeResult, ...] = ()
    checked: float = 0.0
    remarks: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return self.outcome.exit_code

    def __bool__(self) -> bool:
        """Whether it has passed, so that ``assert check_export(...)`` means what it says."""
        return self.outcome is Outcome.PASSED

    def __str__(self) -> str:
        blame = f"the {self.stage} is at fault" if self.stage else self.outcome
        place = f", in {self.where}" if self.where else ""
        return "\n".join([f"{blame}{place}: {self.detail}", *self.remarks])


def check_export(
    module: Any,
    args: Any,
    kwargs: Mapping[str, Any] | None = None,
    *,
    backend: str = "onnxruntime",
    options: Mapping[str, Any] | None = None,
    out: str | PathLike[str] | None = None,
    fail_on: Sequence[str] = (),
    plugins: Sequence[str | PathLike[str]] = (),
) -> ExportResult:
    """Export a module in evaluation mode, and hold the model to what the module gives for ``args``.

    ``options`` go to `torch.onnx.export`. ``out`` gets a case file, as from `check_model`.
    """
    try:
        import_module("onnxscript")
        torch_export = import_module("opconform.kernels.torch_export")
    except ImportError as error:
        raise BackendError(f"{describe(error)}. The extra opconform[export] installs it.") from None
    export = torch_export.Export(module, args, kwargs or {})
    with tempfile.TemporaryDirectory(prefix="opconform-") as folder, export.evaluating():
        file = Path(folder, "model.onnx")
        if problem := export.write(file, options or {}):
            return ExportResult(outcome=Outcome.FAILED, stage=Stage.EXPORTER, detail=problem)
        feeds, expected = export.feeds(), export.expected()
        if len(expected) != len(export.outputs):
            problem = (
                f"the module gives {len(expected)} results, and the model {len(export.outputs)}"
            )
            return ExportResult(outcome=Outcome.FAILED, stage=Stage.EXPORTER, detail=problem)
        result = check_model(
            file,
            feeds,
            backend=backend,
            out=out or Path(folder, "case.json"),
            expected=dict(zip(export.outputs, expected, strict=True)),
            fail_on=fail_on,
            plugins=plugins,
        )
        where = export.origin_of(result.node.name) if result.node else ""
        if result.stage is Stage.EXPORTER:
            where = export.first_difference(_values_in(file, feeds, backend, plugins))
    return ExportResult(
        outcome=result.outcome,
        stage=result.stage,
        where=where or ", ".join(result.passes),
        detail=result.detail,
        nodes=result.nodes,
        checked=result.checked,
        remarks=result.remarks,
    )


def _values_in(
    file: Path, feeds: Mapping[str, Array], backend: str, plugins: Sequence[str | PathLike[str]]
) -> dict[str, Array]:
    """The result of each node of a model, by its name."""
    values: dict[str, Array] = {}

    def keep(ran: NodeRun) -> None:
        if isinstance(ran.observation, Returned):
            values.update(zip(ran.step.carried, ran.observation.outputs, strict=False))

    worker = Worker(for_models(Registry(plugins)[backend]), None, defaults.TIMEOUT)
    with closing(worker), opened(file, feeds, worker) as model:
        model.walk(keep)
    return values
