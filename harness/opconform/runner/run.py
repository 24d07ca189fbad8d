"""A whole run, from its options to its folder."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.errors import BackendError, StorageError, UsageError, require_positive
from opconform.formats.baseline.model import Baseline
from opconform.formats.run.database import FILE, FORMAT, RunDatabase, has_record
from opconform.formats.run.folder import claim, content_of, new_folder, require_empty
from opconform.formats.run.header import Header, option_facts
from opconform.history.result import RunResult
from opconform.model.plan import Unit
from opconform.model.provenance import Facts, software_facts, spell_differences
from opconform.report.folder import write_reports
from opconform.runner.cluster import Cluster
from opconform.runner.pool import Pool
from opconform.runner.request import Options, Request

_MOST_DEFAULT_WORKERS = 32  # each job has a worker for every backend, with its framework in memory
_MOST_DEFAULT_JOBS = 8
_REPORT_INTERVAL = 60
_REPORT_SHARE = 0.02  # of the time, at most


def run(
    *,
    ops: Sequence[str] = (),
    exclude: Sequence[str] = (),
    backends: Sequence[str] = (),
    dtypes: Sequence[str] = (),
    checks: Sequence[str] = (),
    cases: int | None = None,
    seed: int = defaults.SEED,
    share: str = defaults.SHARE,
    specs: Sequence[str | PathLike[str]] = (),
    plugins: Sequence[str | PathLike[str]] = (),
    python: Mapping[str, str | PathLike[str]] | None = None,
    baseline: str | PathLike[str] | None = None,
    against: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    fail_on: Sequence[str] = (),
    jobs: int | None = None,
    timeout: float = defaults.TIMEOUT,
    shard: str | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    out: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RunResult:
    """Check ops on backends and write the run folder. The arguments are those of `opconform run`.

    ``progress`` is called with the number of cases done and their total. Raises `UsageError` for a
    bad option or spec, and `BackendError` if no backend can start; then nothing is written.
    """
    require_positive(jobs=jobs)
    if resume and out is None:
        raise UsageError("--resume needs --out, to name the run that it is to finish")
    request = Request(
        Options(
            ops=ops,
            exclude=exclude,
            backends=backends,
            dtypes=dtypes,
            checks=checks,
            cases=cases,
            seed=seed,
            share=share,
            specs=specs,
            plugins=plugins,
            python=python,
            timeout=timeout,
            baseline=baseline,
            against=[against] if isinstance(against, str | PathLike) else against,
            fail_on=fail_on,
            shard=shard,
        )
    )
    folder = new_folder() if out is None else Path(out)
    units = _to_do(request, folder, resume)
    plan, report = request.plan, progress or (lambda *_: None)
    total = sum(plan.size(unit, request.catalogue[unit.op].dtypes) for unit in units)

    def advance(done: int) -> None:
        report(min(done, total), total)

    advance(0)
    count = max(min(jobs or _usual_jobs(len(plan.backends)), len(units)), 1)
    pool = Pool(plan, count, advance) if scheduler is None else Cluster(plan, scheduler, advance)
    with closing(pool):
        header = request.header(pool.handshake())
        # Claimed only now, or the jobs would have been forked with the lock in hand.
        with claim(folder):
            work = {unit: request.known_in(unit) for unit in _to_do(request, folder, resume)}
            try:
                with _record(folder, header, request.units) as record:
                    return _collect(record, pool, work)
            except StorageError as error:
                advice = "What was done is kept; once there is room, --resume finishes the run"
                raise StorageError(f"{error}. {advice}") from None


def _to_do(request: Request, folder: Path, resume: bool) -> list[Unit]:
    """The units left to run. One that had a harness error is redone, as that may be mended."""
    if not resume or not (folder / FILE).exists():
        require_empty(folder)
        return request.units
    if not has_record(folder) and content_of(folder) == [FILE]:
        return request.units
    with RunDatabase.open(folder) as record:
        stored, sound = record.header(), set(record.units(sound=True))
    if record.format != FORMAT:
        raise UsageError(f"{folder} was begun by an earlier release; finish it with that release")
    if stored.shards.merged:
        raise UsageError(f"{folder} is a merged run; resume its shards, and merge them again")
    _require_same(
        folder,
        stored,
        {**option_facts(stored.plan, stored.examined), "--shard": str(stored.shards)},
        {**option_facts(request.plan, request.examined), "--shard": str(request.shards)},
    )
    return [unit for unit in request.units if unit not in sound]


def _record(folder: Path, header: Header, units: Sequence[Unit]) -> RunDatabase:
    if not has_record(folder):
        return RunDatabase.create(folder, header, units)
    with RunDatabase.open(folder) as record:
        stored = record.header()
        _require_same(folder, stored, stored.facts(), header.facts())
        # Notes and --fail-on may have changed, and a backend may start that did not before.
        before, now = stored.provenance.software, header.provenance.software
        software = replace(now, backends={**before.backends, **now.backends})
        provenance = replace(
            header.provenance, software=software, started=stored.provenance.started
        )
        record.revise(replace(header, provenance=provenance))
    return RunDatabase.open(folder)


def _require_same(folder: Path, stored: Header, old: Facts, new: Facts) -> None:
    if lines := spell_differences(old, new, ("then", "now")):
        began = f"It began as: {stored.provenance.command}"
        raise UsageError(f"{folder} cannot be resumed, because this differs:{lines}\n{began}")


def _collect(
    record: RunDatabase, pool: Pool | Cluster, work: Mapping[Unit, Baseline | None]
) -> RunResult:
    """Run and store the units. Reports are written on the way, so a killed run's say so."""
    report = partial(write_reports, record, {})
    report()
    facts = software_facts(record.header().provenance.software)
    due = time.monotonic() + _REPORT_INTERVAL
    try:
        with closing(pool):
            for result in pool.run(work):
                theirs = software_facts(result.handshake.software)
                if lines := spell_differences(facts, theirs, ("first", f"for {result.unit.op}")):
                    raise BackendError(f"not all jobs have the same software:{lines}")
                record.add(result.unit, result.backends, result.handshake.machine)
                if (began := time.monotonic()) > due:
                    report()
                    due = began + max(_REPORT_INTERVAL, (time.monotonic() - began) / _REPORT_SHARE)
    except BaseException:  # after Ctrl-C too, what was done is reported
        with suppress(StorageError):
            report()
        raise
    return report()


def _usual_jobs(backends: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS, _MOST_DEFAULT_WORKERS // backends)
