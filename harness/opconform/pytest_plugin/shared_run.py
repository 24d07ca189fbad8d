"""One pytest process's part in a run whose folder it may share with pytest-xdist's others."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from opconform.baseline.standing import result_of, standing
from opconform.execution.job import Job
from opconform.execution.request import Request
from opconform.store.record import Record, has_record
from opconform.store.result import RunResult


class SharedRun:
    """An op's first test runs its units, which cover every backend. Its others read the results."""

    def __init__(self, request: Request, folder: Path, locks: Path) -> None:
        self._request, self._folder, self._locks = request, folder, locks
        self._latest: tuple[str, RunResult] | None = None

    def result(self, op: str) -> RunResult:
        if self._latest is None or self._latest[0] != op:
            job = self._job
            with self._turn(f"op-{op}"), self._record(job) as record:
                done = record.units(done=True)
                for unit in self._request.units:
                    if unit.op == op and unit not in done:
                        result = job.run(unit, self._request.known_in(unit))
                        record.add(unit, result.tallies, result.greeting.machine)
                contents = record.contents(op)
            self._latest = op, result_of(self._folder, contents, standing(contents))
        return self._latest[1]

    def close(self) -> None:
        if "_job" in vars(self):
            self._job.close()

    @cached_property
    def _job(self) -> Job:
        job = Job(self._request.plan)
        job.launch()
        return job

    def _record(self, job: Job) -> Record:
        header = self._request.header(job.greet())
        with self._turn("record"):
            if has_record(self._folder):
                return Record(self._folder)
            return Record.create(self._folder, header, self._request.units)

    @contextmanager
    def _turn(self, name: str) -> Iterator[None]:
        with (self._locks / name).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
