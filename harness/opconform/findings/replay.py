"""Runs the case of a finding again."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.process import Worker
from opconform.backends.registry import find_backend, interpreters
from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.errors import UsageError, unknown
from opconform.findings.casefile import read_case_file
from opconform.spec.catalogue import Catalogue
from opconform.spec.spec import Spec
from opconform.vocabulary import Kind, Outcome

CANNOT_TELL = 125


@dataclass(frozen=True, kw_only=True)
class ReplayResult:
    """``exit_code`` is 0 for a pass, 1 for the recorded kind of failure, and else 125."""

    backend: str
    version: str
    outcome: Outcome
    kind: Kind | None
    recorded: Kind
    detail: str
    exit_code: int


def replay(
    file: str | PathLike[str],
    *,
    backend: str | None = None,
    python: Mapping[str, str | PathLike[str]] | None = None,
    specs: Sequence[str | PathLike[str]] = (),
    timeout: float = defaults.TIMEOUT,
) -> ReplayResult:
    """Check the case in ``findings/<id>.json`` against today's spec, on its backend or another.

    A case file names its op and holds no code, so the case of a user's own op needs ``specs``.
    """
    record = read_case_file(Path(file))
    target = find_backend(backend or record.backend)
    catalogue = Catalogue([Path(folder) for folder in specs])
    if record.op not in catalogue.ops:
        advice = "if the spec is your own, name its folder with --specs"
        raise UsageError(f"{file}: {unknown('op', record.op, catalogue.ops)}; {advice}")
    spec = catalogue[record.op]
    case = _with_defaults(spec, record.case(), file)
    with closing(Worker(target, interpreters(python).get(target.framework), timeout)) as worker:
        verdict = Examiner(spec, worker).examine(case)
    # An input with no defined result can still show that a crash or an error has gone.
    survived = verdict.outcome is Outcome.INCONCLUSIVE and not verdict.fault
    mended = survived and record.kind in (Kind.CRASH, Kind.TIMEOUT, Kind.ERROR)
    passed = verdict.outcome is Outcome.PASSED or mended
    return ReplayResult(
        backend=target.name,
        version=worker.version,
        outcome=verdict.outcome,
        kind=verdict.kind,
        recorded=record.kind,
        detail=verdict.detail,
        exit_code=0 if passed else 1 if verdict.kind is record.kind else CANNOT_TELL,
    )


def _with_defaults(spec: Spec, case: Case, file: object) -> Case:
    """An argument that the op gained after the case was stored takes its default."""
    try:
        bound = inspect.signature(spec.reference).bind(**case.arguments)
    except TypeError as error:
        raise UsageError(f"{file}: the arguments do not fit {spec.op}: {error}") from None
    bound.apply_defaults()
    return replace(case, arguments={name: bound.arguments[name] for name in spec.arguments})
