"""Checks one op on a user's own data, and stores it as a case."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from opconform import defaults
from opconform.arguments.arrays import MAX_BYTES, size_text
from opconform.arguments.fitting import case_of
from opconform.arguments.limits import require_within
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.checks.given import GivenCheck, given_check
from opconform.checks.model import NodeResult, Stage
from opconform.errors import UsageError, require_positive, unknown
from opconform.formats.beside import arrays_beside, require_room, too_large_to_embed
from opconform.formats.tensors import encode_all, named
from opconform.formats.writing import write_whole
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.model.vocabulary import Kind, Outcome
from opconform.oracle.expectation import Expectation
from opconform.oracle.verdict import Verdict
from opconform.presentations.constant import Constant
from opconform.runner.evidence import case_file
from opconform.spec.draws import MAX_ELEMENTS
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.op.given import GivenOp

Paths = Sequence[str | PathLike[str]]

# A graph with its constants is one protocol buffer, which cannot hold 2 GiB.
_MOST_CONSTANT_BYTES = 3 * 2**29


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
        elements: The number of elements in an op's results, of which ``checked_elements`` were
            found right. The others lay in no window, are undefined, or came after a wrong one.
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
    elements: int = 0
    checked_elements: int = 0

    @property
    def checked(self) -> float:
        """The share that was checked: of a model's nodes, or of a passing op's elements."""
        if self.nodes:
            return sum(node.checked for node in self.nodes) / len(self.nodes)
        if self.elements and self.outcome is Outcome.PASSED:
            return self.checked_elements / self.elements
        return float(self.outcome in (Outcome.PASSED, Outcome.FAILED))

    @property
    def exit_code(self) -> int:
        return self.outcome.exit_code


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
    require_positive(timeout=timeout)
    catalogue, registry = Catalogue(specs), Registry(plugins)
    name = catalogue.select_one(op)
    if dtype is not None and dtype.lower() not in DTYPES:
        raise UsageError(unknown("dtype", dtype, DTYPES))
    spec, target, file = catalogue.spec(name), registry[backend], destination(out)
    if spec is None:
        raise UsageError(f"{name} has no spec, which arguments could be held to")
    require_within(arguments, MAX_BYTES)
    case = case_of(spec, arguments, DTYPES[dtype.lower()] if dtype else None)
    case = Constant.set(case, Constant.on(_operand_named(each, case) for each in constants))
    subject = GivenOp(spec, whole=bool(target.exports_to))
    subject.require_within_limits(case)
    _require_small_constants(case)
    require_room(case.operands, file)
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker:
        check = given_check(subject, worker)
        verdict = check(case)
        if verdict.fault:
            raise UsageError(f"the arguments do not fit {name}: {verdict.detail}")
        store_case(check, case, verdict, file)
        result = result_of(worker, verdict, file, name)
    return replace(result, elements=check.share.size, checked_elements=check.share.checked)


def _operand_named(name: str, case: Case) -> str:
    for spelling in (name, name.lower()):
        if spelling in case.operands:
            return spelling
    raise UsageError(unknown("tensor", name, case.operands))


def _require_small_constants(case: Case) -> None:
    size = sum(x.nbytes for name, x in case.operands.items() if name not in case.fed)
    if size > _MOST_CONSTANT_BYTES:
        limit = f"more than the limit of {size_text(_MOST_CONSTANT_BYTES)}"
        raise UsageError(f"the constants hold {size_text(size)}, {limit}; leave them to be fed")


def destination(out: str | PathLike[str]) -> Path:
    file = Path(out)
    if file.suffix.lower() != ".json" or file.is_dir():
        raise UsageError(f"--out takes a file whose name ends in .json, not {file}")
    return file


def store_case(check: GivenCheck, case: Case, verdict: Verdict, file: Path) -> None:
    """Write a case file. Large operands go beside it, and large results are left out."""
    due = verdict.expectation
    results = [*verdict.outputs, *(each.answer.value for each in due.outputs)] if due else []
    if check.subject.workload(case).cuts or sum(x.size for x in results) > MAX_ELEMENTS:
        due = due and Expectation((), differences=due.differences)
        verdict = replace(verdict, outputs=(), expectation=due)
    if not too_large_to_embed(case.operands):
        write_whole(file, case_file(check, case, verdict).text())
        return
    blanks = {name: np.zeros((0,) * x.ndim, x.dtype) for name, x in case.operands.items()}
    record = case_file(check, case.with_operands(blanks), verdict)
    names = case.arguments_with({name: named(name, x) for name, x in case.operands.items()})
    with arrays_beside(case.operands, file) as digest:
        large = {"arguments": encode_all(names), "tensors": digest}
        write_whole(file, record.model_copy(update=large).text())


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
