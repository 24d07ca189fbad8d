"""A whole run, from its options to its folder."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.registry import Registry
from opconform.dtypes import expand
from opconform.errors import BackendError, UsageError
from opconform.execution.jobs import Jobs
from opconform.generate.cases import draw_case
from opconform.generate.plan import Plan
from opconform.report.folder import write_reports
from opconform.spec.catalogue import Catalogue
from opconform.store.record import Record, require_empty
from opconform.store.result import RunResult

_MOST_DEFAULT_WORKERS = 32  # each job has a worker for every backend, with its framework in memory
_MOST_DEFAULT_JOBS = 8


def run(
    *,
    ops: Sequence[str] = (),
    backends: Sequence[str] = (),
    dtypes: Sequence[str] = (),
    cases: int = defaults.CASES,
    seed: int = defaults.SEED,
    specs: Sequence[str | PathLike[str]] = (),
    plugins: Sequence[str | PathLike[str]] = (),
    python: Mapping[str, str | PathLike[str]] | None = None,
    jobs: int | None = None,
    timeout: float = defaults.TIMEOUT,
    out: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RunResult:
    """Check ops on backends and write the run folder. The arguments are those of `opconform run`.

    ``progress`` is called with the number of cases done and their total. Raises `UsageError` for a
    bad option or spec, and `BackendError` if no backend can start; then nothing is written.
    """
    for name, value in (("cases", cases), ("jobs", jobs), ("timeout", timeout)):
        if value is not None and not 0 < value < 2**31:
            raise UsageError(f"{name} must be a positive number below 2^31, not {value}")
    catalogue = Catalogue([Path(folder) for folder in specs])
    registry = Registry(plugins)
    plan = Plan(
        ops=tuple(catalogue.select(ops)),
        backends=registry.select(backends),
        dtypes=expand(tuple(dtypes) or ("any",)),
        cases=cases,
        seed=seed,
        timeout=timeout,
        specs=tuple(os.path.abspath(folder) for folder in specs),
        python=registry.interpreters(python),
        plugins=tuple(os.path.abspath(file) for file in plugins),
    )
    folder = _new_folder() if out is None else Path(out)
    require_empty(folder)
    units = list(plan.units(catalogue))
    for unit in units:
        # A user's spec that cannot be drawn is refused now, before the frameworks take their time.
        if unit.start == 0 and (spec := catalogue.own.get(unit.op)):
            for index in plan.indices(spec, unit):
                draw_case(spec, seed, index)

    usual = min(_cores(), _MOST_DEFAULT_JOBS, _MOST_DEFAULT_WORKERS // len(plan.backends))
    count = max(min(jobs or usual, len(units)), 1)
    total = sum(unit.stop - unit.start for unit in units)
    report = progress or (lambda *_: None)
    report(0, total)
    with closing(Jobs(plan, count, lambda done: report(done, total))) as pool:
        greetings = pool.greet()
        versions = {name: each for name, each in greetings.items() if isinstance(each, str)}
        if not versions:
            raise BackendError("\n".join(map(str, greetings.values())))
        summaries = {op: catalogue[op].file.summary for op in plan.ops}
        with closing(Record.create(folder, plan, units, versions, summaries)) as record:
            try:
                for unit, tallies in pool.run(units):
                    record.add(unit, tallies)
            finally:  # after Ctrl-C too, what was done is reported
                pool.close()
                write_reports(record)
            return record.result()


def _new_folder() -> Path:
    name = datetime.now().strftime("%Y%m%d-%H%M%S")
    folder = Path("runs", name)
    return folder.with_name(f"{name}-{os.getpid()}") if folder.exists() else folder


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
