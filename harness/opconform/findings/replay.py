"""Runs the case of a finding again."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.compare.examiner import Examiner
from opconform.errors import UsageError, unknown
from opconform.findings.casefile import read_case_file
from opconform.findings.retrial import Retrial
from opconform.spec.catalogue import Catalogue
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
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker:
        runner = Examiner(catalogue[record.op], worker)
        try:
            retrial = Retrial.of(record, runner)
        except UsageError as error:
            raise UsageError(f"{file}: {error}") from None
        verdict = retrial.verdict()
        passed = retrial.mended(verdict)
    return ReplayResult(
        backend=target.name,
        version=worker.version,
        outcome=verdict.outcome,
        kind=verdict.kind,
        recorded=record.kind,
        detail=verdict.detail,
        exit_code=0 if passed else 1 if verdict.kind is record.kind else CANNOT_TELL,
    )
