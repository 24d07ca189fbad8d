"""Runs a stored case again."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.errors import require_positive
from opconform.model.vocabulary import CANNOT_TELL, Kind, Outcome
from opconform.runner.case_files import open_case


@dataclass(frozen=True, kw_only=True)
class ReplayResult:
    """What became of a stored case.

    ``exit_code`` is 0 for a pass, 1 for the recorded kind of failure, and else 125.
    Of a case that was stored as a pass, no kind is ``recorded``, and any failure gives 1.
    """

    backend: str
    version: str
    outcome: Outcome
    kind: Kind | None
    recorded: Kind | None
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
    """Check a case file against today's spec, on its backend or another.

    A case file names its op and holds no code, so the case of a user's own op needs ``specs``, and
    that of a user's own backend ``plugins``.
    """
    require_positive(timeout=timeout)
    case, registry = open_case(Path(file), specs), Registry(plugins)
    target = case.suited(registry[backend or case.backend])
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker:
        verdict, holds = case.retry(worker)
    return ReplayResult(
        backend=target.name,
        version=worker.version,
        outcome=verdict.outcome,
        kind=verdict.kind,
        recorded=case.recorded,
        detail=verdict.detail,
        exit_code=CANNOT_TELL if holds is None else int(not holds),
    )
