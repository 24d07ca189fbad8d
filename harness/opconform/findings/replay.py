"""Runs the case of a finding again."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.backend import Backend, Task
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.compare.static import StaticExaminer
from opconform.errors import UsageError, unknown
from opconform.findings.casefile import read_case_file
from opconform.generate.drawing import options_of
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
    plugins: Sequence[str | PathLike[str]] = (),
    timeout: float = defaults.TIMEOUT,
) -> ReplayResult:
    """Check the case in ``findings/<id>.json`` against today's spec, on its backend or another.

    A case file names its op and holds no code, so the case of a user's own op needs ``specs``, and
    that of a user's own backend ``plugins``.
    """
    record = read_case_file(Path(file))
    registry = Registry(plugins)
    target = registry[backend or record.backend]
    catalogue = Catalogue([Path(folder) for folder in specs])
    if record.op not in catalogue.ops:
        advice = "if the spec is your own, name its folder with --specs"
        raise UsageError(f"{file}: {unknown('op', record.op, catalogue.ops)}; {advice}")
    spec = catalogue[record.op]
    case = _with_defaults(spec, record.case(), file)
    if case.invalid and case.invalid.rule not in spec.file.invalid:
        raise UsageError(
            f"{file}: {unknown('invalid input', case.invalid.rule, spec.file.invalid)}"
        )
    task = _inference(target, record.inference, file)
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker:
        runner = Examiner(spec, worker)
        examiner = StaticExaminer(runner, task) if task else runner
        verdict = examiner.examine(case)
        # Where the valid call passes and the invalid one is not made, nothing has been shown.
        untested = case.invalid is not None and not examiner.caller.forbids(case)
    # An input with no defined result can still show that a crash or an error has gone.
    survived = verdict.outcome is Outcome.INCONCLUSIVE and not verdict.fault
    mended = survived and record.kind in (Kind.CRASH, Kind.TIMEOUT, Kind.ERROR)
    passed = (verdict.outcome is Outcome.PASSED or (mended and not task)) and not untested
    return ReplayResult(
        backend=target.name,
        version=worker.version,
        outcome=verdict.outcome,
        kind=verdict.kind,
        recorded=record.kind,
        detail=verdict.detail,
        exit_code=0 if passed else 1 if verdict.kind is record.kind else CANNOT_TELL,
    )


def _inference(backend: Backend, name: str, file: object) -> Task | None:
    """The inference of that name; or else, on another backend, the one that it has."""
    tasks = [task for task in backend.inferences if task.inference == name] or backend.inferences
    if name and not tasks:
        raise UsageError(f"{file}: the case is about inference, and {backend.name} has none")
    return tasks[0] if name else None


def _with_defaults(spec: Spec, case: Case, file: object) -> Case:
    """An argument that the op gained after the case was stored takes its default."""
    try:
        bound = inspect.signature(spec.reference).bind(**spec.without_forms(case.arguments))
    except TypeError as error:
        raise UsageError(f"{file}: the arguments do not fit {spec.op}: {error}") from None
    bound.apply_defaults()
    forms = {name: next(iter(options_of(spec.file.draw[name])), None) for name in spec.forms}
    arguments = {**forms, **case.arguments, **bound.arguments}
    return replace(case, arguments={name: arguments[name] for name in spec.arguments})
