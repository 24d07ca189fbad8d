"""Checks one op on a user's own data, and stores it as a case."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from opconform import defaults
from opconform.arguments.fitting import case_of
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.checks.check import Check
from opconform.checks.choice import check_for
from opconform.checks.model import NodeResult, Stage
from opconform.errors import UsageError, unknown
from opconform.formats.tensors import MAX_BYTES
from opconform.formats.writing import write_whole
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.verdict import Verdict
from opconform.presentations.constant import Constant
from opconform.runner.evidence import case_file
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.op.subject import Op

Paths = Sequence[str | PathLike[str]]


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    """What became of the user's data, which ``file`` now holds as a case.

    Attributes:
        op: The op of that case, or None if it is a whole model.
        node: Of a model, the first that is wrong.
        nodes: The nodes of a model, but for its constants and the ``unreached`` ones, which lie in
            branches that the inputs do not take.
        stage: What is at fault in a model. Without any one of its ``passes``, the optimiser is not.
        remarks: What a model's user should know, whatever the outcome.
    """

    backend: str
    version: str
    outcome: Outcome
    kind: Kind | None
    detail: str
    file: Path
    op: str | None
    node: NodeResult | None = None
    nodes: tuple[NodeResult, ...] = ()
    unreached: int = 0
    stage: Stage | None = None
    passes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def checked(self) -> float:
        """The share of a model's nodes that were held to their ops. One op is 0 or 1."""
        if self.nodes:
            return sum(node.checked for node in self.nodes) / len(self.nodes)
        return float(self.outcome in (Outcome.PASSED, Outcome.FAILED))

    @property
    def exit_code(self) -> int:
        return {Outcome.PASSED: 0, Outcome.FAILED: 1}.get(self.outcome, 3)


def check_op(
    op: str,
    arguments: Mapping[str, Any],
    *,
    backend: str,
    out: str | PathLike[str],
    dtype: str | None = None,
    constants: Sequence[str] = (),
    python: Mapping[str, str | PathLike[str]] | None = None,
    specs: Paths = (),
    plugins: Paths = (),
    timeout: float = defaults.TIMEOUT,
) -> CaseResult:
    """Check one call of an op, and write it to ``out`` for `replay` and `bisect`.

    A tensor is an array, or nested lists. ``dtype`` is what the first tensor, and those that share
    its dtype, are turned into. Without it, lists get the op's usual dtype. The tensors named in
    ``constants`` are embedded in the graph, as weights are, if the backend has one.
    """
    catalogue, registry = Catalogue(specs), Registry(plugins)
    name = catalogue.select_one(op)
    if dtype is not None and dtype.lower() not in DTYPES:
        raise UsageError(unknown("dtype", dtype, DTYPES))
    spec, target, file = catalogue.spec(name), registry[backend], destination(out)
    if spec is None:
        raise UsageError(f"{name} has no spec, which arguments could be held to")
    case = case_of(spec, arguments, DTYPES[dtype.lower()] if dtype else None)
    for each in (each for each in constants if each.lower() not in case.operands):
        raise UsageError(unknown("tensor", each, case.operands))
    case = Constant.set(case, Constant.on(each.lower() for each in constants))
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker:
        check = check_for(Op(spec), worker)
        verdict = check(case)
        if verdict.fault:
            raise UsageError(f"the arguments do not fit {name}: {verdict.detail}")
        if not store_case(check, case, verdict, file):
            raise UsageError(f"the case is larger than the limit of {MAX_BYTES} bytes")
        return result_of(worker, verdict, file, name)


def destination(out: str | PathLike[str]) -> Path:
    file = Path(out)
    if file.suffix.lower() != ".json" or file.is_dir():
        raise UsageError(f"--out takes a file whose name ends in .json, not {file}")
    return file


def store_case(check: Check, case: Case, verdict: Verdict, file: Path) -> bool:
    """Write a case file, unless it would be too large to be read again."""
    record = case_file(check, case, verdict)
    for text in (record.text(), record.model_copy(update={"expected": [], "observed": []}).text()):
        if len(text) <= MAX_BYTES:
            write_whole(file, text)
            return True
    return False


def result_of(worker: Worker, verdict: Verdict, file: Path, op: str | None) -> CaseResult:
    return CaseResult(
        backend=worker.backend.name,
        version=worker.version,
        outcome=verdict.outcome,
        kind=verdict.kind,
        detail=verdict.detail,
        file=file,
        op=op,
    )
